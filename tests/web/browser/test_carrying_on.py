"""The players say that the stones are right, with the real daemon behind the page."""

import time

import pytest
from playwright.sync_api import expect

from tests.demo_process import Demo
from tests.web.scenes import SCENES

OPENING = "red@b3 blue@a5"


@pytest.fixture
def hand(demo, phones):
    demo.play(OPENING)
    return phones(demo.paired_url)


def step_too_far(demo):
    demo.lift("b3")
    demo.put("red", "e5")
    demo.wait(lambda state: state["phase"] == "fixing")


def carried_on(demo):
    return demo.wait(lambda state: state["moves"][-1].startswith("position") and state["phase"] != "fixing")


def in_reserve(phone, side, stone):
    return phone.page.get_by_role("group", name=f"{side}'s reserve").get_by_role("button", name=stone)


def test_two_taps_carry_on_and_history_names_the_right_sides(demo, hand):
    time.sleep(3)  # Any sooner, the step may be East's second thoughts, and then East is to play.
    step_too_far(demo)
    hand.press("The stones are right")
    expect(hand.find(".foot .primary")).to_be_in_viewport(ratio=1)
    assert hand.violations() == []
    hand.press("Carry on: West to play")
    assert carried_on(demo)["board"] == {"e5": "red", "a5": "blue"}
    expect(hand.find("dialog[open]")).to_have_count(0)
    hand.menu("The stones are right", "East", "Carry on: East to play")
    demo.wait(lambda state: state["turn"] == "east")
    demo.play("white@a1")
    demo.command("new-game")
    hand.menu("History", "Carried on from the stones")
    for last in ("East places white on a1.", "with East to play.", "with West to play."):
        expect(hand.find("#sheet .ask")).to_contain_text(last)
        hand.press("Previous turn")
    hand.press("Review this game")
    expect(hand.find(".review .graph")).to_be_visible()


def test_the_reserves_are_corrected_while_stones_move_and_an_ending_is_foretold(demo, hand):
    hand.menu("The stones are right")
    hand.tap(in_reserve(hand, "East", "Gold"))
    hand.press("One fewer")
    expect(in_reserve(hand, "West", "Gold")).to_have_text("4")
    hand.tap(in_reserve(hand, "West", "Green"))
    hand.press(*["One fewer"] * 6)
    expect(hand.find(".foot .warning")).to_have_text("This ends the game: West has no green left.")
    hand.press("One more")
    step_too_far(demo)
    hand.expect_stone("e5", "red", within="#sheet")
    expect(hand.find(".carry-on .note")).to_contain_text("leave 5 green in the chamber")
    hand.press("Carry on")
    assert carried_on(demo)["reserves"] == {
        "east": {"red": 5, "gold": 2, "white": 6},
        "west": {"blue": 5, "gold": 4, "green": 1},
    }


def test_switches_ask_for_each_kind_and_an_unread_cell_takes_the_players_word(browser, tmp_path, phones):
    with Demo(tmp_path, "--sensors", "presence") as demo:
        demo.play(OPENING)
        for cell in ("e1", "e2"):
            demo.command("ignore", cell=cell, on=True)
        phone = phones(demo.paired_url)
        demo.put("green", "c1")
        demo.put("gold", "d4")
        demo.wait(lambda state: "d4" in state["standing"])
        phone.press("The stones are right")
        for cell, kind in [("c1", "Green"), ("d4", "Gold")]:
            expect(phone.find(".foot .ask")).to_contain_text(cell)
            expect(phone.find(".foot .primary")).to_have_count(0)
            phone.tap(phone.find(".foot").get_by_role("button", name=kind))
        for cell, kind in [("b3", "White"), ("e1", "Red"), ("e2", "Red"), ("e2", "No stone")]:
            phone.tap(phone.cell(cell, "#sheet"))
            phone.tap(phone.find(".foot").get_by_role("button", name=kind))
        phone.press("Carry on")
        assert carried_on(demo)["moves"][-1].startswith("position: blue@a5 white@b3 green@c1 gold@d4 red@e1,")
        phone.context.close()


def test_a_seventh_stone_of_a_kind_is_refused_until_it_is_corrected(demo, hand):
    for cell in ("a1", "a2", "c1", "c2", "e1", "e2"):
        demo.put("blue", cell)
    demo.wait(lambda state: len(state["standing"]) == 8)
    hand.press("The stones are right")
    expect(hand.find(".foot .warning")).to_contain_text("blue")
    hand.tap(hand.cell("a1", "#sheet"))
    hand.tap(hand.find(".foot").get_by_role("button", name="Green"))
    expect(in_reserve(hand, "West", "Blue")).to_have_text("0")
    expect(hand.find(".foot .primary")).to_be_enabled()


def test_it_is_offered_only_where_the_stones_are_in_dispute(phone, staged):
    over, lesson = SCENES["over"], {"id": "lesson", "title": "Lesson", "stage": "setup"}
    for number, (scene, offered) in enumerate(
        [
            *((SCENES[name], name != "taking") for name in ("fixing", "taking", "naming", "asking")),
            (over, False),
            (over | {"standing": {"a1": "red"}}, True),
            (SCENES["offline"], False),
            (SCENES["fixing"] | {"exercise": lesson}, False),
        ],
        100,
    ):
        staged.show(scene | {"players": scene["players"] | {"east": {"name": "", "points": number}}})
        expect(phone.find("#near .score")).to_contain_text(str(number))
        assert phone.find("#carry-on").count() == offered, number
