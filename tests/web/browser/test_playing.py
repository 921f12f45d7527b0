"""The page against the real daemon."""

from playwright.sync_api import expect

from firmware_bridge.rules import read_record
from tests.demo_process import Demo, wait_until
from tests.web.browser.phone import LAPTOP, WHOLE_GAME

MARKUP = "<img src=x onerror=alert(1)>"


def test_a_whole_game_by_touch_with_a_second_phone_in_step(demo, phones):
    phone, watcher = phones(demo.paired_url), phones(demo.url)
    assert phone.page.evaluate("isSecureContext") is False
    phone.tap(phone.find("#sound"))
    opening, rest = WHOLE_GAME.split(" c3-c2xb5 ")
    phone.play(opening)
    watcher.expect_stone("e5", "blue")
    phone.play("c3-c2xb5", phone.drag)
    phone.play(rest)

    state = demo.state()
    assert state["moves"] == WHOLE_GAME.split()
    [ending] = [event["text"] for event in state["events"] if event["event"] == "game_over"]
    for screen in (phone, watcher):
        expect(screen.find("#prompt")).to_have_text("East wins with 2 points")
        expect(screen.find("#near .score")).to_have_text("2 pts")
        assert screen.announced.count(ending) == 1
    assert phone.spoken.count(ending) == 1
    assert watcher.spoken == []
    assert phone.violations() == []

    phone.menu("History", "East wins with 2 points", "Previous turn")
    expect(phone.find("#sheet .ask")).to_have_text("Turn 18 of 19: West steps gold from e1 to e2.")
    phone.expect_stone("a1", "blue", within="#sheet")
    with phone.page.expect_download() as download:
        phone.tap(phone.page.get_by_role("link", name="Download the record"))
    assert read_record(download.value.path().read_text()).state()["moves"] == state["moves"]

    phone.close_sheet()
    phone.press("Clear for a new game")
    demo.wait(lambda state: state["next_game"]["ready"])
    phone.tap(phone.reserve("east", "red"))
    phone.tap(phone.cell("a1"))
    watcher.expect_phase("playing")
    assert demo.state()["moves"] == ["red@a1"]


def test_a_mouse_drags_stones_illegally_too_and_is_shown_the_way_back(demo, phones):
    laptop = phones(demo.paired_url, **LAPTOP)
    laptop.play("red@b3", laptop.drag)
    laptop.play("gold@c3", lambda source, target: (source.press("Enter"), target.press("Space")))
    laptop.drag(laptop.cell("b3"), laptop.cell("e5"))
    expect(laptop.cell("e5")).to_have_attribute("data-light", "wrong")
    expect(laptop.cell("b3")).to_have_attribute("data-light", "missing")
    laptop.press("Put it right")
    laptop.expect_phase("playing")
    laptop.play("white@d3xc3", laptop.drag)
    laptop.press("Undo")
    laptop.expect_phase("fixing")
    laptop.carry(laptop.cell("d3"), laptop.reserve("east", "white"))
    laptop.tap(laptop.cell("c3"))
    laptop.expect_phase("playing")
    assert demo.state()["moves"] == ["red@b3", "gold@c3"]


def test_stones_are_named_by_an_answer_or_a_side_button(browser, tmp_path, phones):
    with Demo(tmp_path, "--sensors", "presence") as demo:
        phone = phones(demo.paired_url)
        phone.carry(phone.reserve("east", "white"), phone.cell("c3"))
        phone.tap(phone.find("#offers").get_by_role("button", name="white"))
        demo.wait(lambda state: state["moves"])
        phone.tap(phone.reserve("west", "green"))
        phone.press("West's blue button")
        phone.tap(phone.cell("a1"))
        phone.expect_stone("a1", "green")
        demo.wait(lambda state: state["moves"] == ["white@c3", "blue@a1"])
        phone.press("West's green button")
        # On a slow machine the press comes too late, and the page offers to rename the stone.
        state = demo.wait(
            lambda state: state["board"].get("a1") == "green" or "late" in str(state["events"][-1])
        )
        assert state["named"]["east"] is None
        phone.context.close()


def test_the_page_recovers_when_the_daemon_restarts_mid_game(demo, phones):
    phone = phones(demo.paired_url)
    phone.tap(phone.find("#sound"))
    phone.play("red@b3 gold@c3")
    said = phone.spoken
    demo.stop()
    expect(phone.find("#stale")).to_contain_text("Out of date")
    demo.start()
    phone.expect_current()
    phone.expect_phase("playing")
    phone.play("red@a1")
    assert demo.state()["moves"] == ["red@b3", "gold@c3", "red@a1"]
    assert [text for text in phone.spoken[len(said) :] if text in said] == []
    assert any("A1" in text for text in phone.spoken)
    phone.errors = [error for error in phone.errors if "net::ERR_" not in error]


def test_a_name_is_text_everywhere(demo, phones):
    phone = phones(demo.paired_url)
    phone.menu("Players")
    phone.page.get_by_role("textbox", name="East").fill(MARKUP)
    phone.press("Save names")
    phone.close_sheet()
    expect(phone.find("#near .name")).to_have_text(MARKUP)
    expect(phone.find("#prompt")).to_contain_text(MARKUP)
    phone.play("red@b3")
    phone.menu("Resign", "West resigns")
    expect(phone.find("#prompt")).to_contain_text(f"{MARKUP} wins")
    phone.menu("History", MARKUP)
    expect(phone.find("#sheet .ask")).to_contain_text(f"{MARKUP} places red")
    expect(phone.find("img:not(h1 img)")).to_have_count(0)
    assert MARKUP in demo.get("/api/games/1/record").text


def test_the_computer_is_seated_and_its_move_carried_out(demo, phones):
    phone = phones(demo.paired_url)
    phone.press("Play alone", "Gentle", "East", "Close", "Make its move")
    demo.wait(lambda state: state["moves"])
    phone.press("Hint")
    expect(phone.find("#platform [data-light=hint]")).not_to_have_count(0)


def test_a_tap_right_after_a_quick_drag_is_not_lost(demo, phones):
    phone = phones(demo.paired_url)
    phone.page.evaluate("window.taps = 0; addEventListener('click', () => taps++, true)")
    for taps in range(1, 9):
        phone.drag(phone.reserve("east", "red"), phone.find(".seat[data-side=west]"))
        phone.tap(phone.reserve("west", "blue"))
        wait_until(lambda taps=taps: phone.page.evaluate("taps") == taps)
