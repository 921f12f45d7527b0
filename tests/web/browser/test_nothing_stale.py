"""Nothing on the screen or aloud has been overtaken."""

from playwright.sync_api import expect

from tests.demo_process import wait_until
from tests.web.scenes import SCENES
from tests.web.staged import staged_state

# So that the backlog is all there before the page's wait for it ends, however slow the machine.
_HOLD_TIMERS = """() => {
    const [held, real] = [[], {setTimeout, clearTimeout}];
    window.setTimeout = (act, _, ...values) => -held.push(() => act(...values));
    window.clearTimeout = (id) => delete held[-id - 1];
    window.releaseTimers = () => { Object.assign(window, real); held.forEach((act) => act()); };
}"""
_SLOW_VOICE = """() => {
    window.cancelled = 0;
    speechSynthesis.speak = (utterance) => spoken.push(utterance.text);
    speechSynthesis.cancel = () => cancelled++;
}"""


def test_the_banner_drops_what_is_done(demo, phones):
    phone = phones(demo.paired_url)
    news = phone.find("#news")

    def expect_last_event():
        expect(news).to_have_text(demo.state()["events"][-1]["text"])

    demo.play("red@b3")
    expect_last_event()
    demo.command("computer", side="west", level="gentle")
    move = demo.wait(lambda state: state["computer"]["move"])["computer"]["move"]
    demo.command("computer", side=None)
    for _ in ("before a reload", "after it"):
        expect(phone.find("#platform [data-light=hint]")).to_have_count(0)
        expect(phone.find("#banner")).not_to_contain_text(move[-2:])
        phone.reload()

    demo.command("undo")
    phone.press("Put it right")
    demo.wait(lambda state: state["phase"] == "playing")
    expect_last_event()
    expect(phone.find("#banner")).not_to_contain_text("b3")

    demo.play("red@a1")
    phone.menu("New game", "Start a new game")
    phone.expect_phase("fixing")
    phone.press("Clear the platform")
    phone.expect_phase("playing")
    expect(news).to_be_empty()
    phone.reload()
    expect(news).to_be_empty()


def test_news_that_was_held_up_or_is_settled_is_not_told(phone, staged):
    phone.tap(phone.find("#sound"))
    phone.page.evaluate(_HOLD_TIMERS)
    staged.announce("Held up in the network.", age=5)
    staged.announce("A fault.", "fault", age=1, phase="fixing", fixes=SCENES["fixing"]["fixes"])
    staged.announce("Mended.", age=1, phase="playing", fixes=[])
    expect(phone.find("#news")).to_have_text("Mended.")
    phone.page.evaluate("releaseTimers()")
    staged.announce("Mended already.", "fault")
    staged.announce("Fresh.")
    wait_until(lambda: "Fresh." in phone.spoken)
    assert phone.spoken[1:] == phone.announced == ["Fresh."]


def test_speech_breaks_off_when_the_fault_is_mended(phone, staged):
    phone.tap(phone.find("#sound"))
    phone.page.evaluate(_SLOW_VOICE)
    staged.announce("A long fault.", "fault", phase="fixing", fixes=SCENES["fixing"]["fixes"])
    wait_until(lambda: "A long fault." in phone.spoken)
    assert phone.page.evaluate("cancelled") == 0
    staged.show(staged.state | {"phase": "playing", "fixes": []})
    wait_until(lambda: phone.page.evaluate("cancelled"))


def test_a_box_closes_with_its_game(phone, staged):
    for later in (staged_state("red@a1", game=2), SCENES["over"] | {"game": 2}):
        phone.menu("Resign")
        expect(phone.find("#confirm")).to_be_visible()
        staged.show(later)
        expect(phone.find("#confirm")).to_be_hidden()
    assert staged.commands == []


def test_the_resign_box_follows_the_stake(phone, staged):
    phone.menu("Resign")
    staged.show(staged.state | {"stake": 5})
    expect(phone.find("#confirm")).to_contain_text("5 points")


def test_typed_names_outlast_a_change_of_colour(phone, staged):
    staged.show(staged_state(""))
    phone.menu("Players")
    phone.page.get_by_role("textbox", name="West").fill("Star")
    setup = staged.state["setup"] | {"east": ["red", "blue"], "west": ["white", "green"]}
    staged.show(staged.state | {"setup": setup})
    expect(phone.find(".chooser").first.locator("[data-stone=blue]")).to_be_visible()
    expect(phone.page.get_by_role("textbox", name="West")).to_have_value("Star")


def test_open_sheets_follow_the_table(phone, staged, key):
    staged.show(staged_state(""))
    phone.menu("History")
    expect(phone.find("#sheet .note")).to_be_visible()
    staged.show(staged_state("red@a1"))
    expect(phone.page.get_by_role("button", name="This game")).to_be_visible()

    phone.menu("Lights")
    slider = phone.page.get_by_role("slider")
    staged.show(staged.state | {"brightness": 0.3})
    expect(slider).to_have_value("0.3")
    staged.refusing = True
    slider.fill("0.9")
    expect(slider).to_have_value("0.3")
    assert "409" in phone.errors.pop()

    phone.menu("Pair a phone")
    expect(phone.find("#sheet .address").first).to_contain_text(key.current())
    key.renew()
    phone.page.get_by_role("textbox").fill(key.current())
    phone.page.keyboard.press("Enter")
    expect(phone.find("#sheet .address").first).to_contain_text(key.current())
