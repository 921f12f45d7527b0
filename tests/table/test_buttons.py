"""Playing the computer with no phone."""

import pytest

from firmware_bridge.table.people import LEVELS
from firmware_bridge.table.view import StoneToPlace
from firmware_bridge.trace.replay import replay
from tests.table.games import answer_search
from tests.tabletop import Tabletop

HELD = 2.5


def gauge(table):
    return table.table.view().picture.gauge


def test_the_computer_is_seated_given_a_level_and_sent_away(sensors):
    table = Tabletop(sensors).press("west-left", HELD)
    assert (table.state["computer"]["side"], gauge(table)) == ("west", ("e5",))
    table.press("west-left").press("west-right").press("west-left").press("west-right").press("west-right")
    assert (table.state["computer"]["level"], gauge(table)) == (LEVELS[2], ("e5", "d5", "c5"))
    assert gauge(table.wait(5).press("west-right")) == ()
    assert replay("".join(table.table.recording())).state["computer"] == table.state["computer"]
    assert table.state["computer"]["level"] == LEVELS[2], "a press for one of its stones changes no level"
    assert table.press("west-right", HELD).state["computer"] is None


def test_the_level_stops_at_the_strongest():
    table = Tabletop("linear").press("east-left", HELD)
    for _ in LEVELS:
        table.press("east-right")
    assert (table.state["computer"]["level"], gauge(table)[:2]) == ("strong", ("a1", "b1"))


def test_holding_gold_asks_for_a_hint_and_names_no_stone():
    table = answer_search(Tabletop("presence").press("east-gold", HELD), "white@c3")
    assert (table.state["hint"], table.state["named"]["east"]) == ("white@c3", None)
    assert table.put("white", "c3").wait(4).phase == "asking"


def test_a_slow_press_only_names_a_stone_in_a_replay_too():
    table = Tabletop("presence").press("east-left", 1.5).wait(5).put("red", "a1").wait(5)
    for state in (table.state, replay("".join(table.table.recording())).state):
        assert (state["moves"], state["computer"]) == (["red@a1"], None)


@pytest.mark.parametrize(("stone", "flashes"), [("blue", 1), ("gold", 2), ("green", 3)])
def test_the_lights_know_which_stone_the_computer_places(stone, flashes):
    table = answer_search(Tabletop("linear", "red@a1").phone("computer", side="west"), f"{stone}@c3")
    assert table.table.view().picture.to_place == StoneToPlace("c3", stone, flashes)
    assert table.put(stone, "c3").table.view().picture.to_place is None


@pytest.mark.parametrize(("button", "stone"), [("west-left", "blue"), ("west-right", "green")])
def test_pondering_with_a_finger_on_a_button_only_names_the_stone(button, stone):
    table = Tabletop("presence", "red@a1").press(button, 5).put(stone, "c3")
    assert (table.last_move, table.state["computer"]) == (f"{stone}@c3", None)


def test_so_does_holding_it_while_the_stone_is_placed():
    table = Tabletop("presence")
    table.board.press("east-left", table.now, 4)
    table.wait(0.3).put("red", "a1").wait(5)
    assert (table.moves, table.state["computer"]) == ("red@a1", None)
