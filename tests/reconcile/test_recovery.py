"""Knocks, a lifted platform, power cuts and pulled cables."""

import pytest

from tests.reconcile.conftest import ONE_AWAY
from tests.tabletop import Tabletop
from tests.wording.messages import asked, last_told


def put_down_together(table, stones):
    for cell, stone in stones.items():
        table.put(stone, cell, wait=0)
    return table.wait(0.7)


def turned_round(stones, quarters):
    for _ in range(quarters):
        stones = {
            "abcde"[int(row) - 1] + "54321"["abcde".index(column)]: it for (column, row), it in stones.items()
        }
    return stones


def test_knocked_stones_are_lit_until_all_are_back(table):
    table.lift("a1", "b3", "e5").wait(2)
    assert (table.phase, table.lit("missing")) == ("fixing", {"a1", "b3", "e5"})
    table.put("blue", "e5").put("red", "b3").wait(30)
    assert (table.lit("missing"), table.lit("legal")) == ({"a1"}, set())
    assert (table.put("red", "a1").phase, table.moves, len(table.said("fault"))) == ("playing", ONE_AWAY, 1)


def test_a_stone_knocked_onto_the_next_cell_has_not_stepped(table):
    table.lift("a1", "b3", wait=0.1).put("red", "a2").wait(3).put("red", "b3").wait(30)
    assert (table.moves, table.lit("wrong"), table.lit("missing")) == (ONE_AWAY, {"a2"}, {"a1"})


def test_no_removal_is_final_during_an_upset(table):
    table.place("white", "d3").lift("e5", "a5").wait(20).put("green", "a5").wait(20)
    assert (table.moves, table.lit("missing")) == (ONE_AWAY, {"e5"})
    assert table.put("blue", "e5").phase == "taking"
    assert table.lift("a5").sink().last_move == "white@d3xa5"


def test_a_removal_begun_before_an_upset_waits_for_it(table):
    table.place("white", "d3").lift("e1").lift("a1", "b3").wait(20)
    assert (table.moves, table.lit("missing")) == (ONE_AWAY, {"a1", "b3"})
    assert table.obey_all().last_move == "white@d3xe1"


def test_an_unnamed_stone_need_not_be_lifted_for_a_knock(presence):
    presence.put("red", "b1").lift("a1", "e5").wait(3)
    assert presence.lit("wrong") == set()
    assert presence.obey_all().wait(3).press("east-left").last_move == "red@b1"


@pytest.mark.parametrize("taking", [False, True])
def test_the_platform_lifted_off_and_put_back(table, taking):
    if taking:
        table.place("white", "d3")
    stones, phase = table.stones, table.phase
    assert asked(table.lift(*stones).wait(60)) == [("fault.platform_off", {})]
    assert (put_down_together(table, stones).wait(10).phase, table.moves) == (phase, ONE_AWAY)


@pytest.mark.parametrize("quarters", [1, 2, 3])
def test_the_platform_put_back_turned_round(table, quarters):
    stones = table.stones
    put_down_together(table.lift(*stones).wait(3), turned_round(stones, quarters)).wait(10)
    assert last_told(table, "fault") == [("fault.platform_turned", {})]
    put_down_together(table.lift(*table.stones).wait(3), stones).wait(10)
    assert (table.phase, table.moves) == ("playing", ONE_AWAY)


def test_a_lone_stone_in_the_opposite_corner_is_no_turned_platform(sensors):
    table = Tabletop(sensors, "red@a1").wait(5).move("a1", "e5").wait(3)
    assert last_told(table, "fault")[1] == ("fix.move", {"stone": "red", "origin": "e5", "cell": "a1"})


def test_the_platform_put_back_without_one_stone_is_no_longer_said_to_be_off(table):
    stones = table.stones
    table.lift(*stones).wait(3)
    del stones["e5"]
    put_down_together(table, stones).wait(3)
    assert ("fault.platform_off", {}) not in asked(table)
    assert table.lit("missing") == {"e5"}


def test_a_stone_that_moved_while_the_board_was_off_is_fetched_from_where_it_stands(table):
    stones = table.stones
    stones["e3"] = stones.pop("a1")
    table = Tabletop(table.sensors, ONE_AWAY, stones=stones).wait(3)
    assert asked(table)[0] == ("fault.differs", {})
    assert last_told(table, "fault")[1] == ("fix.move", {"stone": "red", "origin": "e3", "cell": "a1"})


def test_two_new_stones_that_come_back_with_the_platform_have_no_order(linear):
    stones = linear.stones
    linear.lift(*stones).wait(3)
    put_down_together(linear, stones | {"a2": "gold", "c5": "gold"}).wait(8)
    assert (linear.moves, linear.lit("wrong")) == (ONE_AWAY, {"a2", "c5"})
    assert (linear.obey_all().wait(5).phase, linear.moves) == ("playing", ONE_AWAY)


def test_stones_on_the_platform_at_start_up_must_all_go(sensors):
    table = Tabletop(sensors, stones={"a1": "blue", "b2": "green", "c3": "red"}).wait(2)
    assert table.lit("wrong") == {"a1", "b2", "c3"}
    table.lift("a1").lift("b2").wait(30)
    assert (table.moves, table.lit("wrong")) == ("", {"c3"})
    assert table.lift("c3").phase == "playing"


def test_power_comes_on_with_the_stones_packed_away(sensors):
    table = Tabletop(sensors, ONE_AWAY, stones={}).wait(2)
    assert asked(table)[0] == ("fault.unfinished_game", {})
    assert (table.restarted().obey_all().wait(2).obey_all().phase, table.moves) == ("playing", ONE_AWAY)
    assert (table.phone("new-game").phase, table.moves) == ("playing", "")


def test_one_stone_missing_at_start_up_is_not_taken_to_be_in_a_hand(table):
    assert table.lift("a1").restarted().wait(2).lit("missing") == {"a1"}


def test_a_removal_that_was_due_is_due_again_after_a_restart(table):
    table = table.place("white", "d3").restarted().wait(10)
    assert (table.phase, table.lit("code")) == ("taking", {"b3", "c3", "d3"})
    assert table.lift("e5").sink().last_move == "white@d3xe5"


def test_several_turns_played_while_offline_are_led_back(table):
    table.unplug().move("a1", "a2").move("e5", "e4").put("red", "c1").plug_in().wait(10)
    assert (table.phase, table.moves) == ("fixing", ONE_AWAY)
    assert (table.obey_all().wait(5).phase, table.moves) == ("playing", ONE_AWAY)


def test_no_removal_becomes_final_while_offline(table):
    table.place("white", "d3").lift("c3").unplug().wait(1).put("gold", "c3").wait(60).plug_in().wait(10)
    assert (table.phase, table.moves) == ("taking", ONE_AWAY)


def test_a_name_is_heard_though_a_step_fits_too_and_play_went_on():
    table = Tabletop("presence", "red@b3 gold@c2 white@d3 blue@e5").unplug().move("c2", "c3").plug_in()
    table.wait(1).press("east-gold").wait(1).place("blue", "a5").wait(3)
    assert table.state["moves"][-2:] == ["gold@c3xc2", "blue@a5"]


def test_the_last_knocked_stone_may_be_stepped_as_soon_as_it_is_back(linear):
    linear.lift("a1", "e5", "a5", wait=3).put("blue", "e5").put("green", "a5").wait(1)
    linear.put("red", "a1", wait=0.35).move("a1", "a2").wait(4)
    assert (linear.phase, linear.last_move) == ("playing", "a1-a2")
