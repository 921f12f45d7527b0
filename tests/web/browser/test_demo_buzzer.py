"""The demo's tunes, as Chromium's audio graph gets them."""

from firmware_bridge.sound import TUNES

_RECORD = """() => {
    window.tunes = [];
    window.OscillatorNode = class extends OscillatorNode {
        constructor(...given) {
            super(...given);
            const notes = [], set = this.frequency.setValueAtTime.bind(this.frequency);
            this.frequency.setValueAtTime = (hertz, when) => notes.push(hertz) && set(hertz, when);
            tunes.push(notes);
        }
    };
}"""


def test_the_page_plays_each_tune_once_and_only_while_both_switches_are_on(demo, phones):
    phone = phones(demo.paired_url)
    phone.page.evaluate(_RECORD)

    def hears(*names):
        phone.page.wait_for_function("(count) => tunes.length >= count", arg=len(names))
        assert phone.page.evaluate("tunes") == [[hertz for hertz, _ in TUNES[name]] for name in names]

    phone.play("red@b3")
    with phone.page.expect_response("**/demo-buzzer.js*"):
        phone.tap(phone.find("#sound"))
    phone.play("blue@a5")
    hears("move")
    phone.menu("Lights and sensors", "Off")
    hears("move", "muted")
    phone.close_sheet()
    phone.play("white@e1")
    phone.menu("Lights and sensors")
    phone.tap(phone.page.get_by_role("button", name="On", exact=True))
    hears("move", "muted", "unmuted")
    turns = [event["text"] for event in demo.wait(bool)["events"] if event["event"] == "move"]
    assert len(phone.page.evaluate("spoken")) == 1 + len(turns[1:]), "the page's own voice goes on, once"
