"""Each illegal act gets its own sentence, lights for the way back, and no turn."""

import pytest

from tests.reconcile.conftest import ONE_AWAY, ONLY_WHITE_LEFT
from tests.tabletop import Tabletop
from tests.wording.messages import asked, last_told, told

NO_GOLD_LEFT = "gold@a1 blue@e5 gold@c1 blue@d5 gold@e1 blue@c5"
NOTHING_LEFT = (
    f"{ONLY_WHITE_LEFT} white@a2 green@d7 white@b2 green@e7 white@c2 green@f7 "
    "white@d2 gold@g5 white@e2 gold@g7 white@f2 gold@g6"
)


def cause(table):
    key, params = last_told(table, "fault")[0]
    return params["why"]["key"] if key == "fault.rule" else key


def assert_taught(table, why, *, wrong=(), missing=(), then="playing"):
    moves = table.moves
    table.wait(2)
    assert table.phase == "fixing"
    assert len(table.said("fault")) == 1
    assert cause(table) == why
    assert (table.lit("wrong"), table.lit("missing")) == (set(wrong), set(missing))
    assert table.wait(20).obey_all().wait(6).phase == then
    assert table.moves == moves
    assert table.state["standing"] == table.stones


def test_out_of_turn_or_the_wrong_colour(table):
    why = "rule.opposing_colour" if table.sensors == "linear" else "fault.named_out_of_turn"
    assert_taught(table.place("blue", "b1"), why, wrong=["b1"])


def test_stepping_the_other_sides_stone(table):
    assert_taught(table.move("e5", "e4"), "rule.opposing_colour", wrong=["e4"], missing=["e5"])
    assert last_told(table, "fault")[1] == ("fix.move", {"stone": "blue", "origin": "e4", "cell": "e5"})


@pytest.mark.parametrize("origin", ["a1", "e1"])
def test_too_long_a_step(table, origin):
    assert_taught(table.move(origin, "c5"), "rule.too_far", wrong=["c5"], missing=[origin])


def test_a_diagonal_step_under_the_house_rule(sensors):
    table = Tabletop(sensors, ONE_AWAY, steps="orthogonal")
    assert_taught(table.move("a1", "b2"), "rule.diagonal", wrong=["b2"], missing=["a1"])


def test_a_kind_that_the_reserve_no_longer_holds(sensors):
    table = Tabletop(sensors, NO_GOLD_LEFT)
    assert_taught(table.place("gold", "c3"), "rule.none_in_reserve", wrong=["c3"])


def test_the_right_button_mends_the_wrong_one():
    table = Tabletop("presence", NO_GOLD_LEFT).press("east-gold").put("red", "c3").wait(3)
    assert table.press("east-left").last_move == "red@c3"


def test_a_removal_skipped(table):
    table.place("white", "d3").place("green", "b1")
    assert_taught(table, "fault.removal_first", wrong=["b1"], then="taking")


def test_a_removal_made_late_lets_both_turns_count(table):
    table.place("white", "d3").wait(1).place("green", "b1").wait(3).lift("e5").sink()
    assert table.state["moves"][-2:] == ["white@d3xe5", "green@b1"]


def test_a_removal_not_earned(sensors):
    table = Tabletop(sensors, "red@b3 blue@e5").lift("e5")
    assert_taught(table, "fault.opposing_lifted", missing=["e5"])


def test_a_stone_sunk_for_no_code_must_come_out_of_the_chamber(table):
    table.place("red", "d3").lift("e5").sink()
    assert_taught(table, "fault.unearned_removal", missing=["e5"])
    assert last_told(table, "fault")[1] == ("fix.from_chamber", {"stone": "blue", "cell": "e5"})


def test_gold_taken_for_no_code_is_missed_when_it_stays_away_over_a_turn(linear):
    linear.lift("e1").put("red", "c5").wait(5)
    assert_taught(linear, "fault.unearned_removal", missing=["e1"])


def test_gold_taken_for_no_code_is_missed_amid_quick_turns_and_is_never_a_removal(table):
    table.place("red", "c5").wait(0.5).lift("e1").wait(2).place("blue", "a3").wait(2.4)
    assert (table.phase, cause(table), table.lit("missing")) == ("fixing", "fault.unearned_removal", {"e1"})
    table.place("white", "d3").wait(10)
    assert (table.phase, table.last_move) == ("fixing", "blue@a3")
    assert table.obey_all().phase == "taking"
    assert table.lift("e5").sink().last_move == "white@d3xe5"


def test_taking_the_gold_just_played(sensors):
    table = Tabletop(sensors, "red@b3 blue@a1 white@d3 blue@e5").place("gold", "c3").wait(3).lift("c3")
    assert_taught(table, "rule.gold_just_played", missing=["c3"], then="taking")


def test_removing_ones_own_stone_gets_lights_and_words_at_once(table):
    table.place("white", "d3").lift("a1", wait=0.2)
    assert table.lit("missing") == {"a1"}
    assert asked(table) == [("prompt.not_removable", {"cells": ["a1"]})]
    assert_taught(table.sink(), "rule.own_stone", missing=["a1"], then="taking")
    assert "fix.from_chamber" in told(table, "fault")


def test_a_stone_that_has_completed_a_code_stays_played(table):
    table.place("white", "d3").wait(3).move("d3", "d4")
    assert_taught(table, "fault.already_played", wrong=["d4"], missing=["d3"], then="taking")


def test_reversing_a_turn_by_hand_is_never_an_undo(table):
    table.move("a1", "a2").move("a2", "a1")
    assert_taught(table, "fault.already_played", wrong=["a1"], missing=["a2"])


def test_two_stones_in_the_hand(sensors):
    table = Tabletop(sensors, ONE_AWAY).lift("a1").lift("b3")
    assert_taught(table, "fault.two_steps", missing=["a1", "b3"])


def test_nothing_is_played_while_a_fault_stands(linear):
    linear.lift("e5").wait(7).put("red", "b1").wait(10)
    assert (linear.moves, linear.phase) == (ONE_AWAY, "fixing")
    assert linear.put("blue", "e5").wait(3).last_move == "red@b1"


def test_a_second_illegal_act_is_told_too(linear):
    linear.put("blue", "b1").wait(2).put("green", "c1").wait(2)
    assert len(linear.said("fault")) == 2
    assert linear.lit("wrong") == {"b1", "c1"}


def test_an_illegal_act_is_told_within_two_seconds_while_a_question_is_open(presence):
    presence.put("white", "b1").wait(5)
    assert presence.phase == "asking"
    presence.move("e5", "c1").wait(1.5)
    assert (presence.phase, presence.lit("wrong"), presence.lit("missing")) == ("fixing", {"c1"}, {"e5"})
    assert presence.obey_all().phase == "asking"
    assert presence.answer("option.stone", stone="white").last_move == "white@b1"


def test_linear_sensors_see_two_stones_swapped(linear):
    linear.lift("a1").lift("e5").put("blue", "a1").put("red", "e5")
    assert_taught(linear, "fault.wrong_kind", wrong=["a1", "e5"])


def test_presence_sensors_cannot_so_the_page_shows_the_position(presence):
    assert not presence.state["compare"]
    presence.lift("a1").lift("e5").put("blue", "a1").put("red", "e5")
    assert presence.state["compare"]
    assert not presence.place("red", "b1").state["compare"]


def test_an_old_stone_that_is_exchanged_with_no_gap_is_a_fault_and_changes_no_turn():
    steps = " ".join(["a1-a2 e5-e4 a2-a1 e4-e5", "a1-b1 e5-d5 b1-a1 d5-e5", "a1-b2 e5-d4"])
    table = Tabletop("linear", "red@a1 blue@e5").play(f"red@c3 green@a5 {steps}")
    moves = table.moves
    table.force("c3", 40).wait(2).force("c3", 445).wait(4)
    assert (table.moves, told(table, "fault")[0]) == (moves, "fault.wrong_kind")


def test_a_handful_of_stones_put_down_at_once(linear):
    linear.put("red", "a3", wait=0).put("white", "c5", wait=0).put("gold", "e3")
    assert_taught(linear, "fault.differs", wrong=["a3", "c5", "e3"])


def test_a_stone_from_an_empty_reserve():
    table = Tabletop("presence", NOTHING_LEFT, platform="7x7").put("red", "g1")
    assert_taught(table, "rule.reserve_empty", wrong=["g1"])


def test_a_stone_that_is_taken_away_again_has_been_played(table):
    table.place("red", "b1").lift("b1").wait(3)
    assert_taught(table, "fault.already_played", missing=["b1"])


def test_a_stone_that_may_be_anywhere_is_not_said_to_be_in_the_chamber(sensors):
    table = Tabletop(sensors, "red@b3 blue@e5").lift("e5").wait(3)
    assert last_told(table, "fault")[1] == ("fix.put", {"stone": "blue", "cell": "e5"})


def test_no_step_is_lit_while_a_removal_is_due_or_a_stone_is_astray(linear):
    assert linear.put("blue", "b1").lift("a1").lit("legal") == set()
    linear.put("red", "a1").lift("b1").wait(3).put("white", "d3").wait(3)
    assert (linear.phase, linear.lift("e5", wait=0.06).lit("legal")) == ("taking", set())


def test_only_the_steps_that_the_rules_allow_are_lit(table):
    assert table.lift("b3").lit("legal") == {"a2", "a3", "a4", "b2", "b4", "c2", "c4"}
