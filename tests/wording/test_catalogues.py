"""After changing any text, run `python -m tests.wording.update`, and translate what it lists."""

import ast
import re

import polib
import pytest

from firmware_bridge.message import Message
from firmware_bridge.wording import ENGLISH, catalogues
from firmware_bridge.wording.english import TEMPLATES
from firmware_bridge.wording.language import FIELD, STYLES, fields
from tests.wording.sources import ROOT, texts
from tests.wording.update import plural_count, updated


@pytest.fixture(params=sorted(catalogues.FOLDER.glob("*.po")), ids=lambda path: path.stem, scope="module")
def catalogue(request):
    return polib.pofile(request.param)


def test_no_text_lacks_a_translation(catalogue):
    assert [entry.msgid for entry in updated(catalogue) if not entry.translated()] == []


def test_no_entry_is_left_over_or_of_the_wrong_sort(catalogue):
    held = sorted((entry.msgctxt or "", entry.msgid, entry.comment) for entry in catalogue)
    assert held == sorted((entry.msgctxt or "", entry.msgid, entry.comment) for entry in updated(catalogue))


def test_no_translation_lacks_a_parameter_or_makes_one_up(catalogue):
    for entry in catalogue.translated_entries():
        english = fields(entry.msgid) | fields(entry.msgid_plural)
        # A plural form may spell its number out.
        optional = {"n"} if entry.msgid_plural else set()
        forms = list(entry.msgstr_plural.values()) or [entry.msgstr]
        assert len(forms) == (plural_count(catalogue) if entry.msgid_plural else 1), entry.msgid
        for form in forms:
            assert fields(form) | optional == english | optional, form
            assert {style for _, style in FIELD.findall(form)} <= {"", *STYLES}, form


def test_english_asks_only_for_styles_that_exist():
    styles = {style for text in texts().values() for _, style in FIELD.findall("".join(text.forms))}
    assert styles <= {"", *STYLES}


def messages_in_the_source():
    for path in ROOT.glob("firmware_bridge/**/*.py"):
        for call in ast.walk(ast.parse(path.read_text())):
            if isinstance(call, ast.Call) and getattr(call.func, "id", "") == "Message":
                key = call.args[0]
                for choice in (key.body, key.orelse) if isinstance(key, ast.IfExp) else (key,):
                    if isinstance(choice, ast.Constant) and choice.value != "verbatim":
                        yield choice.value, {keyword.arg for keyword in call.keywords}


def test_every_message_in_the_source_has_its_english_and_gives_its_parameters():
    found = list(messages_in_the_source())
    assert len(found) > 50
    for key, given in found:
        english = TEMPLATES[key]
        needed = fields("".join(english)) | (set() if isinstance(english, str) else {"n"})
        assert None in given or needed <= given, key


@pytest.mark.parametrize(
    ("wanted", "code"),
    [
        (None, "en"),
        ("de", "de"),
        ("DE_at", "de"),
        ("tlh,de;q=0.8,en", "de"),
        ("en-GB,de", "en"),
        ("../de", "en"),
    ],
)
def test_the_first_language_that_there_is_gets_chosen(wanted, code):
    assert catalogues.language(wanted).code == code


def test_the_page_gets_its_own_words_and_no_others():
    words = catalogues.page_words("de-CH")
    assert (words["language"], words["languages"]["de"], words["plural"][:3]) == ("de", "Deutsch", [1, 0, 1])
    assert len(words["messages"]) == sum(text.on_page for text in texts().values())
    assert catalogues.page_words("en")["messages"] == {}


@pytest.mark.parametrize(
    "text",
    [
        b'msgctxt "fix.lift"\nmsgid "Lift the {stone} from {cell}."\nmsgstr "{pierre} {cell}"\n',
        b'msgid ""\nmsgstr "Plural-Forms: nplurals=2; plural=n +;\\n"\n',
        b"\xff not a catalogue",
    ],
    ids=["a made-up field", "a broken plural rule", "no catalogue"],
)
def test_a_translators_mistake_falls_back_to_english(tmp_path, monkeypatch, text):
    (tmp_path / "fr.po").write_bytes(text)
    monkeypatch.setattr(catalogues, "_files", lambda: {"fr": tmp_path / "fr.po"})
    message = Message("fix.lift", stone="red", cell="a1")
    assert catalogues._catalogue.__wrapped__("fr").language.say(message) == ENGLISH.say(message)


def test_no_text_that_the_page_can_show_has_a_terminal_command():
    """The demo's is let off, since whoever reads it has just started the demo in a terminal."""
    command = re.compile(r"`|\b(sudo|pip|apt|systemctl|journalctl|maya-bridge) \w")
    found = [text.context or text.forms for text in texts().values() if command.search(" ".join(text.forms))]
    assert found == ["setup.not_in_demo"]
