"""A turn needs a witness or a yes, however the board comes back to play."""

import pytest

from firmware_bridge.rules import Move
from tests.reconcile.conftest import ONE_AWAY, played
from tests.reconcile.test_recovery import put_down_together
from tests.tabletop import Tabletop
from tests.wording.messages import asked, told


@pytest.fixture(params=["cable", "power"])
def unwatched(request, sensors):
    """Does something while the board is not watching, and gives the table afterwards."""

    def meanwhile(deed, table=None):
        table = table or Tabletop(sensors, ONE_AWAY).wait(1)
        deed(table.unplug())
        return (table.plug_in() if request.param == "cable" else table.cut_the_power()).wait(2)

    return meanwhile


def test_a_turn_that_explains_the_change_is_asked_about_and_never_assumed(unwatched):
    table = unwatched(lambda table: table.move("a1", "a2")).wait(600)
    assert (table.phase, played(table), table.lit("ask")) == ("asking", "", {"a1", "a2"})
    assert told(table, "question") == ["question.landing", "question.unwatched"]
    assert played(table.answer("option.stepped_from")) == "a1-a2"


@pytest.mark.parametrize("reply", ["green@c5", "e5-e4", "gold@d5", "e1-e2"])
def test_playing_on_is_a_yes(unwatched, reply):
    assert played(unwatched(lambda table: table.move("a1", "a2")).play(reply, "west")) == f"a1-a2 {reply}"


def test_putting_the_stones_back_is_a_no_though_that_looks_like_the_next_turn(unwatched):
    table = unwatched(lambda table: table.move("e1", "e2")).move("e2", "e1").wait(10)
    assert (table.phase, played(table)) == ("playing", "")
    table = unwatched(lambda table: table.put("white", "d3").lift("e5")).put("blue", "e5").wait(10)
    assert (table.lit("wrong"), played(table.lift("d3").wait(10)), table.phase) == ({"d3"}, "", "playing")


def test_after_a_no_the_way_back_is_lit_and_outlasts_a_power_cut(unwatched):
    table = unwatched(lambda table: table.move("a1", "a2")).answer("option.no").cut_the_power().wait(5)
    assert (table.phase, table.lit("wrong"), table.lit("missing")) == ("fixing", {"a2"}, {"a1"})
    assert played(table.play("green@c5")) == ""


def test_a_turn_with_a_removal_is_confirmed_as_a_whole(unwatched):
    table = unwatched(lambda table: table.put("white", "d3").lift("e5"))
    assert (played(table), table.lit("ask")) == ("", {"d3", "e5"})
    assert played(table.phone("answer", option=0).wait(1)) == "white@d3xe5"


def test_a_code_that_was_made_unwatched_still_gets_its_removal(unwatched):
    table = unwatched(lambda table: table.put("white", "d3"))
    table = table.answer("option.placed" if table.sensors == "linear" else "option.stone", stone="white")
    assert (table.phase, played(table.lift("a5").sink())) == ("taking", "white@d3xa5")


def test_a_removal_that_was_made_unwatched_is_asked_about(unwatched, sensors):
    table = unwatched(lambda table: table.lift("e5"), Tabletop(sensors, ONE_AWAY).place("white", "d3")).wait(
        30
    )
    assert (table.phase, played(table)) == ("asking", "")
    assert played(table.play("green@c5")) == "white@d3xe5 green@c5"


def test_a_stone_that_was_in_a_hand_as_the_board_came_back_is_asked_about(unwatched):
    table = unwatched(lambda table: table.lift("a1")).put("red", "a2").wait(5)
    assert (table.phase, played(table.answer("option.stepped_from"))) == ("asking", "a1-a2")


def test_what_no_turn_explains_gets_the_way_back_and_none_of_that_is_played(unwatched):
    table = unwatched(lambda table: table.put("white", "b1").put("blue", "c5"))
    assert asked(table)[0] == ("fault.differs", {})
    assert (table.lift("c5").wait(30).phase, played(table)) == ("fixing", "")


def test_two_turns_that_fit_are_both_offered():
    table = Tabletop("linear", "red@b3 gold@c2 white@d3 blue@e5").unplug().move("c2", "c3").plug_in().wait(9)
    assert table.answer("option.placed").last_move == "gold@c3xc2"


def test_a_button_names_a_stone_that_came_unwatched_unless_another_follows_the_press():
    def left_standing():
        return Tabletop("presence", stones={"c3": "red"}).wait(3).press("east-right")

    assert left_standing().wait(5).moves == "white@c3"
    assert left_standing().put("white", "a1").wait(20).moves == ""


@pytest.mark.parametrize("moves", ["red@b1", "a1-a2", "white@d3xe5"])
def test_a_way_back_is_still_pending_after_a_power_cut(sensors, moves):
    table = Tabletop(sensors, ONE_AWAY).play(moves).press("undo")
    fixes = table.state["fixes"]
    table.cut_the_power().wait(30)
    assert (table.phase, played(table), table.state["fixes"]) == ("fixing", "", fixes)
    assert played(table.phone("redo").wait(1)) == moves


def test_a_turn_played_while_the_platform_was_off_is_asked_about():
    table = Tabletop("linear", ONE_AWAY)
    stones = {cell: stone for cell, stone in table.stones.items() if cell != "e5"}
    put_down_together(table.lift(*table.stones).wait(3), stones | {"d3": "white"}).wait(8)
    assert (played(table), played(table.answer("option.placed").wait(1))) == ("", "white@d3xe5")


def test_a_cell_that_is_read_again_is_asked_about(sensors):
    table = Tabletop(sensors, ONE_AWAY).phone("ignore", cell="d1").put("white", "d1").wait(9)
    assert (table.phone("ignore", cell="d1", on=False).wait(9).lit("ask"), played(table)) == ({"d1"}, "")
    assert played(table.press("east-right").wait(5)) == "white@d1"


def test_the_computers_move_outlasts_a_power_cut_and_counts_once_it_is_confirmed(unwatched, sensors):
    table = Tabletop(sensors, "red@a1").phone("computer", side="west")
    table.table.found(table.now, table.table.view().search.number, Move.parse("green@d4"))
    unwatched(lambda table: table.put("green", "d4"), table)
    assert (table.state["computer"]["move"], table.state["thinking"], table.moves) == (
        "green@d4",
        False,
        "red@a1",
    )
    assert table.play("white@b1").moves == "red@a1 green@d4 white@b1"


def test_a_stone_that_was_named_before_the_gap_keeps_its_name():
    table = Tabletop("presence", ONE_AWAY).press("east-right").unplug().put("white", "b1").plug_in().wait(1)
    assert played(table.play("green@c5")) == "white@b1 green@c5"


@pytest.mark.parametrize("victim", ["e5", "e1"])
def test_to_make_the_removal_for_an_unwatched_code_and_play_on_is_a_yes(unwatched, victim):
    table = unwatched(lambda table: table.put("white", "d3")).lift(victim)
    (table.sink() if victim == "e5" else table).wait(3)
    table.play("green@c5").wait(9)
    if table.sensors == "presence":
        table.answer("option.stone", stone="white").wait(5)
    assert played(table) == f"white@d3x{victim} green@c5"


@pytest.mark.parametrize(("stone", "option", "turn"), [("gold", 0, "e3-d3"), ("white", 1, "white@d3xe3")])
def test_playing_on_does_not_say_whether_gold_was_stepped_or_taken(stone, option, turn):
    table = Tabletop("presence", before := "red@b3 gold@c3 gold@e3 blue@a5").unplug()
    table.lift("e3").put(stone, "d3").plug_in().wait(3).place("green", "e5").wait(15)
    assert (table.moves, table.phase) == (before, "asking")
    assert table.phone("answer", option=option).wait(8).moves == f"{before} {turn} green@e5"
