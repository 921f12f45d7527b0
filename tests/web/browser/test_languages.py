"""Each phone has its own language, and a language with longer words fits the narrowest screen."""

import copy
from pathlib import Path

import pytest
from playwright.sync_api import expect

from firmware_bridge.learning.puzzles import all_puzzles
from firmware_bridge.wording import catalogues
from tests.demo_process import Demo
from tests.web.browser.test_setting_up import Maker, green_among_the_blues
from tests.web.scenes import SCENES
from tests.wording.made_up import CODE, made_up, write_made_up

NARROW = {"viewport": {"width": 320, "height": 568}, "locale": CODE}
# Names, addresses, and values from the settings.
NOT_TRANSLATED = r"Maya Code|English|Deutsch|BOOTSEL|http\S+|\S+\.(toml|zip)|pico|[Ll]agoon|[Tt]eal"
_PROOFREAD = Path(__file__).with_name("proofread.js").read_text()
_VOICES = """() => {
    window.utterances = [];
    window.SpeechSynthesisUtterance = function (text) { this.text = text; };
    speechSynthesis.speak = ({text, lang, voice}) => utterances.push([text, lang, voice?.name]);
    speechSynthesis.getVoices = () =>
        [{name: "Daniel", lang: "en-GB", default: true}, {name: "Anna", lang: "de_DE"}];
}"""


@pytest.fixture(scope="module")
def catalogue(tmp_path_factory):
    return write_made_up(tmp_path_factory.mktemp("languages"))


@pytest.fixture
def made_up_demo(browser, tmp_path, catalogue):
    return lambda *options: Demo(tmp_path, *options, env={catalogues.MORE_LANGUAGES: str(catalogue.parent)})


class Proofreader:
    """Works a phone in the made-up language by the English words, and gathers the flaws of each screen."""

    def __init__(self, phone):
        self.phone, self.flaws = phone, {}

    def read(self, once="body"):
        """`once` is a selector to wait for."""
        expect(self.phone.find(once).first).to_be_attached()
        expect(self.phone.find("#sheet[open] :is(#sheet-body, fieldset) > .stack:empty")).to_have_count(0)
        self.phone.page.evaluate(f"() => {{ {_PROOFREAD} }}")
        self.flaws |= dict.fromkeys(self.phone.page.evaluate("proofread", NOT_TRANSLATED))

    def press(self, *labels):
        for label in labels:
            self.phone.press(made_up(label))
            self.read()

    def menu(self, *labels):
        self.phone.menu()
        self.press(*labels)

    def read_every_sheet(self):
        self.menu()
        self.read()
        for index in range(self.phone.find("#sheet .entries button").count()):
            self.menu()
            self.phone.tap(self.phone.find("#sheet .entries button").nth(index))
            self.read()
        self.phone.close_sheet()

    def finish(self, *others):
        for reader in (self, *others):
            reader.phone.context.close()
            self.flaws |= reader.flaws
        if self.flaws:
            pytest.fail("\n".join(self.flaws))


def in_made_up(value, field=None):
    """A staged state, as the daemon would translate it."""
    if isinstance(value, dict):
        return {key: in_made_up(item, key) for key, item in value.items()}
    if isinstance(value, list):
        return [in_made_up(item, field) for item in value]
    return made_up(value) if field in ("prompt", "text", "label", "warnings", "name") else value


def test_each_phone_follows_its_browser_or_its_choice_and_speaks_with_that_voice(demo, phones):
    german, french = phones(demo.paired_url, locale="de-AT"), phones(demo.url, locale="fr-FR")
    german.page.evaluate(_VOICES)
    german.tap(german.find("#sound"))
    demo.play("red@b3")
    said = {lang: demo.get(f"/api/state?lang={lang}").json["events"][-1]["text"] for lang in ("de", "en")}
    assert said["de"] != said["en"]
    expect(german.find("html[lang=de] #news")).to_have_text(said["de"])
    expect(french.find("html[lang=en] #news")).to_have_text(said["en"])
    assert german.page.evaluate("utterances.at(-1)") == [said["de"], "de-DE", "Anna"]

    french.tap(french.find("#sound"))
    french.menu("This phone", "Deutsch")
    expect(french.find("html[lang=de] #news")).to_have_text(said["de"])
    french.press("Automatisch")
    expect(french.find("html[lang=en] #news")).to_have_text(said["en"])
    expect(french.find("#sound")).to_have_attribute("aria-pressed", "true")
    french.page.go_back()
    expect(french.find("dialog[open] h2")).to_have_text("Menu")
    french.reload()
    french.close_sheet()
    french.page.go_back()
    assert french.page.url == "about:blank"


def test_the_proofreader_would_see_each_flaw(phone):
    phone.find("#hint").evaluate("(hint) => hint.style.cssText = 'min-width: 0; width: 12px; font-size: 9px'")
    phone.find("#prompt").evaluate("(prompt) => prompt.textContent = 'W'.repeat(40)")
    reader = Proofreader(phone)
    reader.read()
    assert {
        "English: Undo",
        "cut off: Hint",
        "under 12 px: Hint",
        f"broken word: {'W' * 40}",
    } <= reader.flaws.keys()
    assert any(flaw.startswith("under 44 px") for flaw in reader.flaws)


def test_every_scene_fits_in_a_longer_language(server, staged, phones, catalogue):
    words = {"language": CODE, "languages": {}, "plural": [1, 0, *[1] * 198]}
    staged.page_words = lambda _: words | {"messages": catalogues.read_catalogue(CODE, catalogue).page}
    staged.show(in_made_up(staged.state))
    reader = Proofreader(phones(server.paired_url, **NARROW))
    for number, scene in enumerate(SCENES.values(), 100):
        players = {side: {"name": "", "points": number} for side in ("east", "west")}
        staged.show(in_made_up(scene) | {"players": players})
        expect(reader.phone.find("#near .score")).to_contain_text(str(number))
        reader.read()
    staged.show(in_made_up(SCENES["troubled"]) | {"players": players})
    reader.press("Compare")
    watcher = Proofreader(phones(server.url, **NARROW))
    watcher.read()
    watcher.menu("Pair a phone")
    reader.finish(watcher)


def test_a_game_and_every_sheet_fit_in_a_longer_language(made_up_demo, phones):
    with made_up_demo() as demo:
        reader = Proofreader(phones(demo.paired_url, **NARROW))
        phone = reader.phone
        reader.read()
        reader.menu("Players and colours", "Change red")
        phone.close_sheet()
        demo.play("red@b3 blue@a5 gold@c3 blue@b5")
        demo.put("white", "d3")
        phone.expect_phase("taking")
        reader.read()
        phone.tap(phone.cell("a5"))
        reader.read()
        phone.tap(phone.find("#chamber"))
        phone.expect_phase("playing")
        reader.press("Undo")
        phone.expect_phase("fixing")
        reader.press("The stones are right")
        for part in (".banks button", "#sheet [data-cell=b3]"):
            phone.tap(phone.find(part).first)
            reader.read()
        phone.close_sheet()
        reader.read()
        reader.press("Put it right")
        phone.expect_phase("playing")
        reader.read_every_sheet()
        for path in (["New game"], ["Agree a draw"], ["Players and colours", "New series"], ["Resign"]):
            reader.menu(*path)
        phone.tap(phone.find("#confirm .primary").first)
        phone.expect_phase("over")
        expect(phone.find("dialog[open]")).to_have_count(0)
        reader.read()
        reader.menu("History")
        phone.tap(phone.find("#sheet .games button").first)
        reader.read()
        demo.command("undo")
        reader.menu("Lights and sensors", "Enter a turn")
        reader.finish()


def test_learning_and_keeping_fit_in_a_longer_language(made_up_demo, phones):
    with made_up_demo() as demo:
        watcher = Proofreader(phones(demo.url, **NARROW))
        demo.play("red@b3 blue@a1 white@d3 green@e5")
        demo.command("resign", side="west")
        reader = Proofreader(phones(demo.paired_url, **NARROW))
        phone = reader.phone
        reader.menu("History")
        reader.read(".standings tbody tr")
        phone.tap(phone.find("#sheet .games button").first)
        reader.press("Review this game")
        reader.read(".review .entries small")

        reader.menu("Backup")
        with phone.page.expect_download() as saved:
            reader.press("Save a backup")
        phone.find("#sheet input[type=file]").set_input_files(saved.value.path())
        reader.read("#confirm[open]")

        reader.menu("Learn", "Begin the lesson", "Set it up")
        reader.read("[data-stage=playing]")
        reader.menu("Learn")
        phone.tap(phone.find(".puzzles button").first)
        reader.press("Set it up")
        reader.read("[data-stage=playing]")
        demo.command("move", move=next(iter(all_puzzles()["code1-1"].solution.answers)))
        reader.read("[data-stage=solved]")
        reader.press("Leave")

        watcher.menu("Pair a phone", "Pair at the table", "Show the cells")
        watcher.read(".taps li")
        reader.finish(watcher)


class ProofreadingMaker(Maker):
    def __init__(self, demo, reader):
        super().__init__(demo, copy.copy(reader.phone))
        self.phone.press, self._read = reader.press, reader.read

    def _do(self, **seen):
        self._read()
        super()._do(**seen)


def test_set_up_fits_in_a_longer_language(made_up_demo, phones):
    with made_up_demo("--new-board", "--platform", "3x2") as demo:
        reader = Proofreader(phones(demo.paired_url, **NARROW))
        maker = ProofreadingMaker(demo, reader)
        reader.read()
        maker.mishap("no_firmware")
        reader.press("Set-up")
        reader.read("#sheet .trouble")
        reader.press("Put the firmware on the Pico", "Check the sensors and lights", "Test the LEDs")
        reader.read("[data-health=ok]")
        reader.press("Back", "Platform, colours and rules", "Back", "Start calibrating")
        green_among_the_blues(maker)
        maker.finish()
        reader.read()
        reader.finish()
