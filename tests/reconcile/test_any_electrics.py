"""Whatever the wires, the supply and the phone do meanwhile, doing as the board says leads back to play."""

from contextlib import suppress

import pytest
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import precondition, rule

from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import GOLD
from tests.reconcile import test_any_hands as hands
from tests.reconcile.test_any_hands import CELLS, OPENINGS, PAUSES, find_the_way_back, free_the_switches
from tests.tabletop import Tabletop

ANY_CELL = st.sampled_from(CELLS)


def mend_everything(table):
    if not table.online:
        table.plug_in()
    table.wait(15)
    if table.phase == "offline":
        table.lift(*(cell for cell, stone in table.stones.items() if stone == GOLD), wait=3)
    for cell in table.state["ignored"]:
        if table.stones.get(cell) == GOLD:  # It may read like a broken wire, since nobody saw it come.
            table.lift(cell, wait=3)
        table.phone("ignore", cell=cell, on=False).wait(1)
    return table


def plays_on_with_what_stands(table):
    find_the_way_back(mend_everything(table).wait(13))
    free_the_switches(table)
    return table.phase == "over" or table.state["standing"].keys() == table.stones.keys()


class AnyElectrics(hands.AnyHands):
    @precondition(lambda self: self.table.sensors == "linear")
    @rule(
        cell=ANY_CELL, rail=st.sampled_from([0, 1023]), seconds=st.sampled_from([0.1, 0.5, 10]), pause=PAUSES
    )
    def break_a_wire(self, cell, rail, seconds, pause):
        self.table.break_wire(cell, rail, seconds).wait(pause)

    @precondition(lambda self: self.table.sensors == "linear")
    @rule(share=st.sampled_from([0.88, 1]), pause=PAUSES)
    def step_the_supply(self, share, pause):
        self.table.board.sensors.set_supply(share)
        self.table.wait(pause)

    @rule(pause=PAUSES)
    def pull_or_push_the_cable(self, pause):
        (self.table.unplug() if self.table.online else self.table.plug_in()).wait(pause)

    @rule(pause=PAUSES)
    def cut_the_power(self, pause):
        self.table.cut_the_power().wait(pause)

    @rule(cell=ANY_CELL, pause=PAUSES)
    def ignore_or_read_again(self, cell, pause):
        with suppress(BridgeError):  # Its wire is still broken.
            self.table.phone("ignore", cell=cell, on=cell not in self.table.state["ignored"]).wait(pause)

    @rule(choice=st.integers(0, 999), pause=PAUSES)
    def answer_anything(self, choice, pause):
        if question := self.table.state["question"]:
            self.table.phone("answer", option=choice % len(question["options"])).wait(pause)

    def teardown(self):
        assert not self.table or plays_on_with_what_stands(self.table)


TestAnyElectrics = AnyElectrics.TestCase
TestAnyElectrics.settings = settings(max_examples=60, stateful_step_count=30)


def test_a_stone_may_land_unseen_where_an_unseen_turn_removed_one():
    table = Tabletop("linear", OPENINGS[1], platform="4x4").lift("d1", wait=0.6).put("white", "c3")
    table.lift("b2").put(GOLD, "b1").put("white", "b2").wait(0.2).move("b3", "c2")
    table.unplug().put(GOLD, "b3").move("b1", "a2").break_wire("c2", 0, 3).plug_in().wait(15)
    assert plays_on_with_what_stands(table.phone("ignore", cell="c2", on=False))


def test_two_answers_do_not_undo_each_other_for_ever():
    table = Tabletop("linear", OPENINGS[2], platform="4x4").put("blue", "b4", 2).break_wire("d3", 0, 3)
    table.phone("ignore", cell="c3").press("east-left").press("east-right").put("blue", "c1")
    table.put("green", "c2").press("east-right").break_wire("d1", 1023, 3).wait(13)
    find_the_way_back(table)
    assert table.phase == "playing"


def test_an_answer_does_not_outweigh_what_a_cell_shows_when_it_is_read_again():
    table = Tabletop("linear", "red@c3", platform="4x4").unplug().put("blue", "a1").phone("ignore", cell="a4")
    table.phone("undo").put(GOLD, "d3").cut_the_power().put("red", "a4").press("east-left")
    table.phone("ignore", cell="c3").wait(15).phone("ignore", cell="c3", on=False)
    assert plays_on_with_what_stands(table)


@pytest.mark.parametrize("removed", [False, True])
def test_a_cell_that_is_read_again_while_the_cable_is_out_settles_the_removal_from_it(sensors, removed):
    table = Tabletop(sensors, "red@b3 gold@c3 red@a1 blue@e5").phone("ignore", cell="e5").place("white", "d3")
    if removed:
        table.lift("e5")
    table.wait(13).unplug().phone("ignore", cell="e5", on=False).wait(1).plug_in().wait(13)
    assert table.state["standing"].keys() == table.stones.keys()
    assert (table.phase == "taking") != removed


def test_no_turn_is_assumed_on_a_cell_once_it_has_shown_that_it_is_empty():
    table = Tabletop("linear", platform="4x4").put("white", "b1").wait(7).lift("b1", wait=1)
    table.break_wire("d3", 0, 10).wait(7).put("blue", "c3").wait(2).put(GOLD, "a4").wait(7)
    table.unplug().put(GOLD, "b3").put("red", "a1").plug_in()
    assert plays_on_with_what_stands(table)


def test_no_turn_is_assumed_on_an_ignored_cell_where_a_stone_was_seen_to_land():
    table = Tabletop("linear", OPENINGS[1], platform="4x4").move("b2", "a2").break_wire("b1", 1023, 3)
    table.phone("ignore", cell="a2").wait(0.6).press("east-left").lift("a3", wait=15.6)
    table.phone("ignore", cell="a2", on=False).phone("ignore", cell="b1", on=False)
    assert plays_on_with_what_stands(table)
