"""The one place where tests look at wording."""

import json

import pytest

from firmware_bridge.message import Message, together, translatable, verbatim
from firmware_bridge.wording import ENGLISH, catalogues, translated
from firmware_bridge.wording.catalogues import read_catalogue
from tests.table.games import ALL_BUT_THE_LAST, LAST_TURN
from tests.tabletop import Tabletop
from tests.wording.made_up import write_made_up

GERMAN = catalogues.language("de")


def texts(state):
    return [state["prompt"], *(event["text"] for event in state["events"])]


def test_a_winning_turn_in_both_languages():
    table = Tabletop("linear", ALL_BUT_THE_LAST).phone("players", west="Moon").play(LAST_TURN)
    assert texts(table.state)[1:] == [
        "Moon completed three codes. Remove three stones.",
        "Moon stepped the gold from b2 to b3, sank the red on d1, took the gold on d2 "
        "and sank the white on d3.",
        "Moon wins with 3 points: East has no white left.",
    ]
    assert texts(translated(table.state, GERMAN))[1::2] == [
        "Moon hat drei Codes gebildet. Entferne drei Steine.",
        "Moon gewinnt mit 3 Punkten: Ost hat kein Weiß mehr.",
    ]


def test_a_fault_uses_the_players_names():
    table = Tabletop("linear", "red@a1").phone("players", east="Ann", west="Tom").put("red", "c3").wait(3)
    assert table.state["prompt"] == "Red is Ann's colour, and it is Tom's turn. Lift the red from c3."


def test_an_event_keeps_the_names_that_it_was_told_with():
    table = Tabletop("linear").phone("players", east="Ann").play("red@a1").phone("draw").phone("swap")
    assert translated(table.state, GERMAN)["events"][0]["text"] == "Ann hat Rot auf a1 gesetzt."


def test_translating_changes_the_sentences_and_nothing_else(tmp_path):
    state = Tabletop("presence").phone("players", east="red").put("red", "a1").wait(4).state
    said = translated(state, read_catalogue("xx", write_made_up(tmp_path)).language)
    labels = [option["label"] for option in said["question"]["options"]]
    assert not any(text.isascii() for text in (*texts(said), said["question"]["text"], *labels))
    changed = {key for key in state if json.dumps(said[key]) != json.dumps(state[key])}
    assert changed == {"prompt", "events", "question"}


@pytest.mark.parametrize(
    ("name", "shown"),
    [("\u202eAnn", "Ann"), ("{side} $&", "{side} $&"), ("\u05d3\u05df", "\u2068\u05d3\u05df\u2069")],
    ids=["an override", "a field", "right to left"],
)
def test_no_name_disturbs_its_sentence(name, shown):
    assert ENGLISH.say(Message("prompt.place", side="east"), {"east": name}) == f"{shown}: place a stone."


def test_a_colour_of_the_makers_own_is_said_as_it_is():
    assert GERMAN.say(Message("fix.lift", stone="jade", cell="a1")) == "Nimm jade von a1."


def test_a_text_of_the_page_or_the_hardware_is_translated_with_its_fields():
    message = together(
        verbatim(translatable("There is no game {number}.").format(number=7)), verbatim("Errno {5}")
    )
    assert GERMAN.say(message) == "Es gibt keine Partie 7. Errno {5}"


def test_a_language_may_have_three_plural_forms_and_gaps(tmp_path):
    (tmp_path / "pl.po").write_text(
        'msgid ""\nmsgstr "Plural-Forms: nplurals=3; '
        'plural=(n==1 ? 0 : n%10>=2 && n%10<=4 && (n%100<10 || n%100>=20) ? 1 : 2);\\n"\n\n'
        'msgctxt "rule.codes"\nmsgid "a code"\nmsgid_plural "{n:words} codes"\n'
        'msgstr[0] "kod"\nmsgstr[1] "{n} kody"\nmsgstr[2] "{n} kodow"\n'
    )
    polish = read_catalogue("pl", tmp_path / "pl.po").language
    assert [polish.say(Message("rule.codes", n=n)) for n in (1, 3, 5, 22)] == [
        "kod",
        "3 kody",
        "5 kodow",
        "22 kody",
    ]
    assert polish.say(Message("notice.new_game")) == "New game."
