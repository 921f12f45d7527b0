"""A double tap is one tap, controls keep their places, and a finger can hit them."""

from playwright.sync_api import expect

from tests.demo_process import wait_until
from tests.web.browser.test_looks import stage
from tests.web.scenes import SCENES
from tests.web.staged import staged_state

# Finds out whether a finger would reach the first button of what is offered, the moment that it appears.
_WATCH_OFFERS = """() => new MutationObserver(() => {
    const button = document.querySelector("#offers button");
    const {x, y} = button.getBoundingClientRect();
    window.reached = document.elementFromPoint(x + 20, y + 20) === button;
}).observe(document.querySelector("#offers"), {childList: true})"""


def names_sent(phone, staged):
    """All that was sent, since a last command has come after it."""
    phone.close_sheet()
    staged.show(staged_state())
    phone.press("Hint")
    wait_until(lambda: staged.commands and staged.commands[-1][0] == "hint")
    names = [name for name, _ in staged.commands[:-1]]
    staged.commands.clear()
    return names


def test_a_double_tap_is_one_tap(phone, staged):
    phone.double_tap(phone.find("#undo"))
    assert names_sent(phone, staged) == ["undo"]

    staged.show(SCENES["asking"])
    phone.expect_phase("asking")
    staged.on_command = lambda: staged.show(staged_state())
    phone.double_tap(phone.find("#offers button").first)
    assert names_sent(phone, staged) == ["answer"]

    for entry in ("Resign", "Agree a draw", "Lights and sensors"):
        phone.menu()
        phone.double_tap(phone.page.get_by_role("button", name=entry))
        expect(phone.find("#confirm[open], #sheet .board")).to_be_visible()
        assert names_sent(phone, staged) == [], entry

    phone.double_tap(phone.find("#menu"))
    phone.press("Lights and sensors")
    phone.double_tap(phone.cell("c2", "#sheet"))
    assert names_sent(phone, staged) == ["ignore"]


def test_a_button_that_has_just_appeared_takes_no_tap(phone, staged):
    phone.page.evaluate(_WATCH_OFFERS)
    staged.show(SCENES["asking"])
    phone.expect_phase("asking")
    assert phone.page.evaluate("reached") is False


def test_undo_and_hint_keep_their_places(phone, staged):
    places = set()
    for name in SCENES:
        stage(phone, staged, name)
        boxes = {button: phone.find(button).bounding_box() for button in ("#undo", "#hint")}
        places |= {(button, *map(round, box.values())) for button, box in boxes.items() if box}
    assert len(places) == 2, places


def test_the_browsers_back_button_closes_one_layer_at_a_time(phone):
    address = phone.page.url
    phone.menu("Players", "New series")
    for still_open in ("Players and colours", "Menu"):
        phone.page.go_back()
        expect(phone.find("dialog[open] h2")).to_have_text(still_open)
    phone.page.go_back()
    expect(phone.find("dialog[open]")).to_have_count(0)
    assert phone.page.url == address

    phone.menu("Players", "Close")
    phone.close_sheet()
    phone.page.go_back()
    assert phone.page.url == "about:blank"


def test_a_large_platform_can_be_magnified_to_a_fingers_size(phone, staged):
    stage(phone, staged, "start")
    assert phone.cell("a1").bounding_box()["width"] >= 44
    expect(phone.find("#zoom")).to_be_hidden()

    staged.show(SCENES["9x9"] | {"sim": {"stones": SCENES["9x9"]["board"], "autoplay": False}})
    phone.press("Magnify")
    assert phone.cell("a1").bounding_box()["width"] >= 44
    expect(phone.cell("f6").get_by_text("f6")).to_be_in_viewport()
    phone.tap(phone.cell("a1"))
    wait_until(lambda: staged.commands)
    assert staged.commands == [("sim", {"lift": "a1"})]

    phone.menu("Lights and sensors")
    assert phone.cell("i9", "#sheet").bounding_box()["width"] >= 44
