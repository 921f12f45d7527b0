"""After an undo, the way back says where each stone is."""

from collections import Counter
from random import Random

import pytest

from tests.table.games import ALL_BUT_THE_LAST
from tests.tabletop import Tabletop
from tests.wording.messages import asked, last_told, parts

ONE_AWAY = "red@b3 gold@c3 red@a1 blue@e5 gold@e1 green@a5"


def puts(table):
    return {fix["cell"]: fix.get("from") for fix in table.state["fixes"] if fix["do"] == "put"}


def undo(table, times=1):
    for _ in range(times):
        table.phone("undo")
    return table


def two_blues(sensors):
    return Tabletop(sensors, "red@b3 blue@a5 gold@c3 blue@b5").play("white@d3xb5 a5-a4 red@e1")


def test_of_two_like_stones_one_is_on_a_cell_and_one_in_the_chamber(sensors):
    table = undo(two_blues(sensors), 3)
    assert puts(table) == {"a5": "a4", "b5": "chamber"}
    assert (table.obey_all().phase, table.state["standing"]) == ("playing", table.stones)


def test_it_stays_right_when_stones_are_moved_between_the_undos(sensors):
    table = undo(undo(two_blues(sensors), 2).move("a4", "a5"))
    assert puts(table) == {"b5": "chamber"}


def test_a_like_stone_that_stepped_onto_the_emptied_cell_may_stay_there(sensors):
    table = Tabletop(sensors, "red@b3 blue@a5 gold@c3 blue@b5").play("white@d3xb5 a5-b5")
    assert puts(undo(table, 2)) == {"a5": "chamber"}


def test_taken_gold_is_in_a_reserve(sensors):
    assert puts(undo(Tabletop(sensors, ONE_AWAY).play("white@d3xe1"))) == {"e1": "reserve"}


def test_the_winning_sinks_come_out_of_the_chamber(sensors):
    table = Tabletop(sensors, ALL_BUT_THE_LAST).play("b2-b3xd1xd2xd3")
    assert table.phase == "over"
    assert puts(undo(table)) == {"b2": "b3", "d1": "chamber", "d2": "reserve", "d3": "chamber"}


def test_a_stone_sunk_in_an_unfinished_turn_comes_out_of_the_chamber(sensors):
    table = Tabletop(sensors, ALL_BUT_THE_LAST).move("b2", "b3").lift("d1").sink()
    assert puts(undo(table)) == {"b2": "b3", "d1": "chamber"}


def test_a_stone_that_was_placed_and_then_sunk_goes_back_to_its_reserve(sensors):
    table = undo(Tabletop(sensors, "red@b3 gold@c3 red@a1").play("blue@e5 white@d3xe5"), 2)
    assert ("fix.to_reserve", {"n": 1, "stone": "blue", "side": "west"}) in last_told(table, "undo")
    assert puts(table) == {}


def test_a_stone_on_an_ignored_cell_is_named_though_nobody_can_see_it_go(sensors):
    table = undo(Tabletop(sensors, ONE_AWAY).play("red@d1").phone("ignore", cell="d1"))
    assert last_told(table, "undo")[1:] == [("fix.lift", {"stone": "red", "cell": "d1"})]
    assert table.phase == "playing"


def test_a_stone_that_stepped_to_an_ignored_cell_is_fetched_from_there(sensors):
    table = undo(Tabletop(sensors, ONE_AWAY).play("a1-a2").phone("ignore", cell="a2"))
    assert puts(table) == {"a1": "a2"}
    assert ("fix.move", {"stone": "red", "origin": "a2", "cell": "a1"}) in last_told(table, "undo")


def test_a_sink_that_is_redone_is_asked_for_and_then_undone_again(sensors):
    table = undo(Tabletop(sensors, ONE_AWAY).play("white@d3xe5")).obey_all().phone("redo")
    assert last_told(table, "notice")[0] == ("fix.sink", {"stone": "blue", "cell": "e5"})
    assert (undo(table).phase, last_told(table, "undo")[1:]) == ("playing", [])


def test_once_the_chamber_is_emptied_its_stones_are_to_go_back_in(sensors):
    table = Tabletop(sensors, ALL_BUT_THE_LAST).play("b2-b3xd1xd2xd3")
    undo(table.lift(*table.stones).wait(2))
    assert set(puts(table).values()) == {"reserve"}
    errands = {
        params["stone"]: params["n"] for key, params in last_told(table, "undo") if key == "fix.to_chamber"
    }
    assert errands == {stone: count for stone, count in table.state["sunk"].items() if count}


class Family:
    """They do just as they are told, and keep count of what lies in the chamber."""

    def __init__(self, table):
        self.table, self.chamber = table, Counter(table.state["sunk"])

    def obey(self):
        table = self.table
        errands = [it for it in parts(table.events[-1]["message"]) if it[0].startswith("fix.to_")]
        while table.state["fixes"]:
            key, told = asked(table)[0]
            if key in ("fix.move", "fix.lift", "fix.sink"):
                cell = told.get("origin", told["cell"])
                assert table.stones[cell] == told["stone"]
                table.lift(cell, wait=0.4)
            self.chamber[told["stone"]] += (key == "fix.sink") - (key == "fix.from_chamber")
            if key not in ("fix.lift", "fix.sink"):
                assert told["cell"] not in table.stones
                table.put(told["stone"], told["cell"])
            assert min(self.chamber.values()) >= 0
        for key, told in errands:
            self.chamber[told["stone"]] += told["n"] if key == "fix.to_chamber" else -told["n"]
        table.wait(6)


@pytest.mark.parametrize("seed", range(20))
def test_whoever_does_as_they_are_told_has_every_stone_where_the_game_has_it(sensors, seed):
    chance, table = Random(seed), Tabletop(sensors, ALL_BUT_THE_LAST)
    family = Family(table)
    for _ in range(6):
        for _ in range(chance.randint(1, 5)):
            redo = table.state["can_redo"] and chance.random() < 0.4
            table.phone("redo" if redo else "undo").wait(0.3)
        if chance.random() < 0.3:
            table.cut_the_power().phone("undo")
        family.obey()
        assert (table.stones, family.chamber) == (table.state["board"], Counter(table.state["sunk"]))


@pytest.mark.parametrize("moves", ["white@d3xe1 gold@c5", "a1-a2 gold@c5 white@d3xc5"])
def test_gold_that_has_changed_hands_is_shared_out_again(sensors, moves):
    table = undo(Tabletop(sensors, ONE_AWAY).play(moves), 2)
    shares = "East has 4 red, 2 gold and 6 white in reserve. West has 5 blue, 2 gold and 5 green in reserve."
    assert table.said("undo")[-1].endswith(shares)
    assert table.obey_all().said("notice")[-1].endswith(shares)
