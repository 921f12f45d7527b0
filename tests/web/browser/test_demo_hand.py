"""The demo's hand does what it was told, at any pace."""

import pytest
from playwright.sync_api import expect

from tests.demo_process import Demo

BEFORE_A_CODE = "red@b3 blue@a5 gold@c3 blue@b5"
BEFORE_TWO_CODES = "red@b3 blue@a5 white@d3 blue@b5 red@c2 green@e5 white@c4 green@e1"


@pytest.fixture
def hand(demo, phones):
    return phones(demo.paired_url)


def after(demo, turns):
    return demo.wait(lambda state: len(state["moves"]) == turns and state["phase"] == "playing")


def test_the_advice_to_pick_a_stone_up_goes_once_it_is_taken(hand):
    hand.tap(hand.cell("c3"))
    expect(hand.find("#toast")).to_contain_text("First pick up a stone")
    hand.tap(hand.reserve("east", "red"))
    hand.expect_hand("red")
    assert hand.find("#toast").inner_text() == ""


def test_a_stone_lifted_after_an_undo_stays_off(demo, hand):
    demo.play("red@b3")
    hand.press("Undo")
    hand.expect_phase("fixing")
    hand.tap(hand.cell("b3"))
    hand.expect_phase("playing")
    hand.play("white@c3")
    state = after(demo, 1)
    assert (state["moves"], state["sim"]["stones"]) == (["white@c3"], {"c3": "white"})


def test_a_cell_marked_to_fill_gets_the_stone_that_it_pictures(demo, hand):
    played = demo.play(f"{BEFORE_A_CODE} white@d3xa5")
    hand.press("Undo")
    hand.expect_phase("fixing")
    hand.tap(hand.cell("d3"))
    hand.tap(hand.reserve("east", "red"))
    hand.tap(hand.cell("a5"))
    assert after(demo, 4)["sim"]["stones"]["a5"] == "blue"

    hand.press("Redo")
    hand.press("Put it right")
    state = after(demo, 5)
    assert (state["moves"], state["sim"]["stones"]) == (played["moves"], played["board"])


def test_gold_is_taken_at_reading_speed_and_across_a_reload(demo, hand):
    demo.play(BEFORE_A_CODE)
    hand.carry(hand.reserve("east", "white"), hand.cell("d3"))
    hand.expect_phase("taking")
    asking_for_a_removal = hand.find("#coach").text_content()
    hand.tap(hand.cell("c3"))
    hand.reload()
    hand.expect_hand("gold")
    # Nothing has left the platform yet, so no clock is running.
    assert demo.state()["sim"]["stones"]["c3"] == "gold"
    hand.tap(hand.reserve("east", "gold"))
    assert hand.find("#coach").text_content() != asking_for_a_removal
    hand.expect_hand(None)
    assert after(demo, 5)["moves"][-1] == "white@d3xc3"
    hand.expect_hand(None)


def test_a_lifted_stone_outlasts_a_reload_and_goes_back_for_another(demo, hand):
    demo.play("red@b3 blue@a5")
    hand.tap(hand.cell("b3"))
    expect(hand.cell("b2")).to_have_attribute("data-light", "legal")
    hand.reload()
    hand.expect_hand("red")
    hand.play("white@e1")
    assert after(demo, 3)["board"] == {"b3": "red", "a5": "blue", "e1": "white"}


@pytest.mark.parametrize(
    ("before", "stone", "cell", "turn"),
    [(BEFORE_TWO_CODES, "gold", "c3", "gold@c3xa5xb5"), (BEFORE_A_CODE, "white", "d3", "white@d3xb5")],
    ids=["a second removal in a double code", "a change of mind in a single one"],
)
def test_a_second_marked_stone(demo, hand, before, stone, cell, turn):
    turns = len(demo.play(before)["moves"])
    hand.carry(hand.reserve("east", stone), hand.cell(cell))
    hand.expect_phase("taking")
    expect(hand.find("#news")).to_contain_text("2 codes" if turn.count("x") == 2 else "a code")
    for place in (hand.cell("a5"), hand.cell("b5"), hand.find("#chamber")):
        hand.tap(place)
    assert after(demo, turns + 1)["moves"][-1] == turn


def test_a_stone_that_redo_sinks_goes_to_the_chamber(demo, hand):
    demo.play(f"{BEFORE_A_CODE} white@d3xa5")
    hand.press("Undo", "Put it right")
    after(demo, 4)
    hand.press("Redo")
    with hand.page.expect_request(lambda request: "sink" in (request.post_data or "")):
        hand.press("Put it right")
    after(demo, 5)


def test_a_double_tap_on_what_the_hand_offers_takes_no_turn_back(demo, hand):
    demo.play("red@b3")
    demo.put("red", "e5")
    hand.double_tap(hand.page.get_by_role("button", name="Put it right"))
    after(demo, 1)
    demo.command("computer", side="west", level="gentle")
    hand.double_tap(hand.page.get_by_role("button", name="Make its move"))
    assert "undo" not in [event["event"] for event in after(demo, 2)["events"]]


def test_the_chamber_shows_its_stones_on_presence_sensors_too(browser, tmp_path, phones):
    with Demo(tmp_path, "--sensors", "presence") as demo:
        demo.play(f"{BEFORE_A_CODE} white@d3xa5")
        phone = phones(demo.paired_url)
        expect(phone.find("#chamber [data-stone=blue]")).to_be_visible()
        phone.context.close()
