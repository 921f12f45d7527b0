"""Legal play, however untidy, gives the turns that were meant and no fault."""

import pytest

from tests.reconcile.conftest import ONLY_WHITE_LEFT, played
from tests.tabletop import Tabletop
from tests.wording.messages import asked, last_told, told

# White on c3 completes a row and a column.
TWO_AWAY = "red@a3 gold@b3 red@c1 gold@c2 white@e1 blue@e5 white@d1 green@a5"


def turns_since_start(table):
    assert table.said("fault") == []
    return " ".join(event["move"] for event in table.events if event["event"] == "move")


@pytest.mark.parametrize("cell", ["c3", "d4"])
def test_a_flicker_is_noise(table, cell):
    before = table.state
    flipped = {"c3": -1000, "d4": 300}[cell] if table.sensors == "linear" else int(cell == "d4")
    table.force(cell, max(flipped, -400), 0.06).wait(3)
    assert table.state == before


def test_a_stone_dragged_over_a_cell_is_played_on_the_last(table):
    table.lift("a1").brush("red", "a2", 0.28).put("red", "b2")
    assert turns_since_start(table) == "a1-b2"


def test_a_stone_that_trembles_above_a_cell_is_passing_by(linear):
    channel = linear.cells.index("d4")
    linear.board.hover(channel, "gold", linear.now, height=4, tremble=1)
    linear.wait(4).board.withdraw(channel, linear.now)
    assert turns_since_start(linear.wait(3)) == ""


def test_a_turn_is_finished_once_its_stone_has_rested_half_a_second(table):
    table.press("east-right").put("white", "d5", wait=0.1 + 0.5)
    assert table.last_move == "white@d5"
    assert table.lit("last") == {"d5"}
    assert table.wait(1.1).lit("last") == set()


def test_legal_steps_light_at_once(table):
    table.lift("a1", wait=0.12)
    assert table.lit("legal") == {"a2", "b1", "b2"}


def test_they_light_before_the_debounce_is_over_and_go_out_if_it_was_a_glitch(table):
    assert table.force("a1", 0, 0.06).wait(0.05).lit("legal") == {"a2", "b1", "b2"}
    assert table.wait(0.2).lit("legal") == set()


def test_a_code_lights_within_half_a_second(table):
    table.press("east-right").put("white", "d3", wait=0.5)
    assert table.phase == "taking"
    assert table.lit("code") == {"b3", "c3", "d3"}
    assert table.lit("take") == {"a5", "e1", "e5"}
    assert table.state["also_take"] == ["c3"]


@pytest.mark.parametrize("cell", ["a1", "c3"])
def test_a_stone_held_for_long_and_returned_is_nothing(table, cell):
    table.lift(cell).wait(600)
    assert table.phase == "playing"
    assert turns_since_start(table.put(table.in_hand, cell).wait(3)) == ""


def test_an_opposing_stone_may_be_straightened(sensors):
    table = Tabletop(sensors, "red@b3 blue@e5").lift("e5", wait=1.5)
    assert turns_since_start(table.put("blue", "e5").wait(3)) == ""
    table.lift("e5", wait=2.05)
    assert table.lit("missing") == {"e5"}


def test_a_stone_that_some_turn_removes_may_be_held_for_six_seconds(table):
    assert table.lift("e5", wait=6).said("fault") == []
    assert table.wait(2).phase == "fixing"


def test_the_removed_stone_may_be_lifted_first(table):
    table.lift("e5").wait(4.5).place("white", "d3").wait(1)
    assert table.phase == "taking", "the removal's time starts at the landing"
    assert turns_since_start(table.wait(4)) == "white@d3xe5"


def test_a_removed_stone_lifted_too_early_still_counts_when_the_code_comes(table):
    table.lift("e5").sink().wait(10).place("white", "d3")
    assert table.last_move == "white@d3xe5"


@pytest.mark.parametrize("cell", ["c3", "a5"])
def test_a_stone_put_back_at_once_is_not_removed(table, cell):
    table.place("white", "d3")
    table.lift(cell, wait=1.4).put(table.in_hand, cell)
    table.lift("e5").sink()
    assert turns_since_start(table) == "white@d3xe5"


@pytest.mark.parametrize(("cell", "seconds"), [("c3", 2.5), ("e5", 5)])
def test_a_removal_is_final_when_the_stone_stays_away(table, cell, seconds):
    table.place("white", "d3").lift(cell, wait=1.5)
    assert turns_since_start(table) == ""
    assert turns_since_start(table.wait(seconds - 1.5)) == f"white@d3x{cell}"


def test_a_settling_stone_suspends_the_removal(linear):
    linear.place("white", "d3").lift("c3", wait=1)
    linear.board.hover(linear.cells.index("c3"), "gold", linear.now, height=3, tremble=1)
    linear.wait(4).put("gold", "c3").wait(3)
    assert (linear.phase, turns_since_start(linear)) == ("taking", "")


def test_the_next_stone_makes_a_removal_final(table):
    table.place("white", "d3").lift("e5").place("green", "b1")
    assert turns_since_start(table) == "white@d3xe5 green@b1"


def test_the_first_stones_lifted_are_the_ones_removed(table):
    table.place("white", "d3").lift("e1").lift("e5")
    assert table.lit("legal") == {"d4", "d5", "e4"}
    assert turns_since_start(table.put("blue", "e4")) == "white@d3xe1 e5-e4"


def test_the_next_player_may_think_with_a_stone_while_a_removal_ends(table):
    table.place("white", "d3").lift("a5").lift("e5").wait(30)
    assert turns_since_start(table) == "white@d3xa5"


def test_a_step_onto_the_cell_of_a_stone_just_removed(sensors):
    table = Tabletop(sensors, "red@b3 gold@c3 red@a1 blue@e5 gold@e1 blue@e4")
    table.place("white", "d3").lift("e5").wait(1.5).move("e4", "e5")
    assert turns_since_start(table) == "white@d3xe5 e4-e5"


def test_a_step_its_removal_and_the_reply_within_a_second(sensors):
    table = Tabletop(sensors, "red@b3 gold@c3 white@e3 blue@e5 red@a1 green@a5")
    table.lift("e3").put("white", "d3", wait=0.25).lift("e5").lift("a5").put("green", "a4")
    assert turns_since_start(table) == "e3-d3xe5 a5-a4"


def test_the_next_player_may_lift_before_the_last_stone_lands(table):
    table.press("east-right").lift("e5").put("white", "b1").put("blue", "e4")
    assert turns_since_start(table) == "white@b1 e5-e4"


def test_two_codes_earn_two_removals(sensors):
    table = Tabletop(sensors, TWO_AWAY).place("white", "c3")
    assert last_told(table, "code")[0][1]["n"] == 2
    table.lift("e5").sink().wait(20)
    assert asked(table) == [("prompt.remove_more", {"side": "east", "n": 1})]
    assert turns_since_start(table.lift("b3").wait(2.5)) == "white@c3xb3xe5"


def test_both_removed_stones_may_be_lifted_at_once(sensors):
    table = Tabletop(sensors, TWO_AWAY).place("white", "c3").lift("e5", "a5").sink(0.02).sink().wait(5)
    assert turns_since_start(table) == "white@c3xa5xe5"


def test_a_doubled_pulse_does_not_sink_a_second_stone(sensors):
    table = Tabletop(sensors, TWO_AWAY).place("white", "c3").lift("e5").lift("a5").sink(0.07).sink()
    table.put("green", "a5").lift("b3").wait(2.5)
    assert turns_since_start(table) == "white@c3xb3xe5"


def test_a_late_pulse_does_not_accuse_the_next_player(table):
    table.place("white", "d3").lift("e5").wait(5).lift("a5").sink().wait(5).put("green", "a4")
    assert turns_since_start(table) == "white@d3xe5 a5-a4"


def test_a_stone_that_closes_its_new_cell_before_it_leaves_the_old_has_stepped(presence):
    presence.put("red", "a2", wait=0.1).lift("a1").wait(0.5)
    assert turns_since_start(presence) == "a1-a2"


def test_gold_dropped_in_the_chamber_is_called_back(table):
    table.place("white", "d3").lift("c3").sink().wait(2.5)
    assert turns_since_start(table) == "white@d3xc3"
    assert told(table, "notice") == ["notice.gold_sunk"]


def test_a_pulse_long_after_gold_was_taken_does_not_call_it_back(presence):
    presence.put("white", "d3").lift("c3").wait(20).sink().answer("option.stone", stone="white").wait(3)
    assert (turns_since_start(presence), told(presence, "notice")) == ("white@d3xc3", [])


def test_a_neighbours_field_does_not_change_the_order_of_acts(linear):
    linear.force("d1", 445).wait(0.25).force("d1", 433).lift("e1").wait(0.5).put("gold", "e2")
    assert turns_since_start(linear) == "gold@d1 e1-e2"


@pytest.mark.parametrize("seconds", [0.15, 0.3])
def test_a_reply_on_the_cell_that_a_step_has_just_left(table, seconds):
    table.lift("e1").put("gold", "e2", wait=seconds).put("gold", "e1").press("west-gold")
    assert turns_since_start(table) == "e1-e2 gold@e1"


def test_a_quick_reply_to_a_turn_whose_removal_came_first(table):
    table.lift("e5").wait(2.5).press("east-right").put("white", "d3", wait=0.25).lift("a5").put("green", "a4")
    assert turns_since_start(table) == "white@d3xe5 a5-a4"


def test_a_quick_turn_on_the_cell_of_a_removal_that_the_reply_has_just_made_final(linear):
    linear.place("white", "d3").lift("e1").put("blue", "c5", wait=0.2).put("gold", "e1")
    assert turns_since_start(linear) == "white@d3xe1 blue@c5 gold@e1"


@pytest.mark.parametrize(("cell", "level"), [("a1", 45), ("e5", 100), ("c3", 230)])
def test_a_stone_nudged_aside_has_not_moved_and_keeps_its_kind(linear, cell, level):
    linear.force(cell, level).wait(10)
    assert (linear.events, linear.lit("legal"), linear.state["standing"]) == ([], set(), linear.stones)


@pytest.mark.parametrize(("moves", "stone"), [("", "red"), ("white@a1", "blue")])
def test_whose_turn_it_is_settles_a_field_between_two_kinds(moves, stone):
    assert Tabletop("linear", moves).force("c3", 138).wait(1).last_move == f"{stone}@c3"


def test_a_stone_in_a_steady_hand_is_corrected_when_it_comes_down():
    table = Tabletop("linear", "white@a1").force("c3", 230).wait(1)
    assert table.last_move == "blue@c3"
    assert table.force("c3", 445).wait(1).moves == "white@a1 gold@c3"


def test_a_stone_that_the_reply_removes_before_it_has_rested():
    table = Tabletop("linear", "red@b3 gold@c3 red@a1")
    table.put("blue", "e5", wait=0.3).lift("e5").wait(0.5).put("white", "d3").sink().wait(1)
    assert turns_since_start(table) == "blue@e5 white@d3xe5"


def test_the_pulse_of_a_removal_is_not_that_of_a_stone_lifted_for_an_early_step(table):
    table.place("white", "d3").lift("a5", wait=0.3).lift("e5", wait=0.6).sink().put("green", "a4").wait(3)
    table.play("red@d1")
    assert (played(table), table.said("fault")) == ("white@d3xe5 a5-a4 red@d1", [])


def test_a_stone_that_reads_weak_comes_before_a_reply_that_was_read_sooner(linear):
    weak = 0.6 * linear.table.checkpoint()[1].signature["red"]
    linear.lift("a1").force("b1", weak).wait(0.2).move("e1", "e2").wait(4)
    assert (played(linear), linear.phase) == ("a1-b1 e1-e2", "playing")


def test_gold_may_be_placed_while_the_other_side_already_holds_gold_to_step(linear):
    linear.lift("e1").put("gold", "a4").wait(0.3).put("gold", "e2").wait(4)
    assert (played(linear), linear.said("fault")) == ("gold@a4 e1-e2", [])


def test_an_opposing_stone_that_is_stepped_does_not_pass_for_the_last_kind_in_reserve():
    table = (
        Tabletop("presence", ONLY_WHITE_LEFT, platform="7x7").lift("a5", wait=0.5).put("blue", "a4").wait(2)
    )
    assert (table.phase, table.moves) == ("fixing", ONLY_WHITE_LEFT)


def test_gold_is_placed_beside_gold_that_the_other_side_has_just_picked_up():
    opening = "red@a1 gold@c3 red@a3 gold@e5 red@a5 gold@e1 white@c5 blue@b4 white@e3 green@d4"
    table = Tabletop("linear", opening).lift("c3", wait=0.2).put("gold", "c2").wait(0.3)
    table.put("gold", "c4").lift("a1").sink().wait(8)
    assert (table.moves, table.said("fault")) == (f"{opening} gold@c2 c3-c4xa1", [])


def test_gold_that_stays_away_was_taken_by_the_stone_that_was_moved_on(sensors):
    opening = "red@b3 gold@e1 white@d3 blue@e5"
    table = Tabletop(sensors, opening).place("gold", "c2").wait(0.5).lift("e1", wait=0.1).lift("c2", wait=0.3)
    table.put("gold", "c3").wait(15)
    assert (table.moves, table.said("fault")) == (f"{opening} gold@c3xe1", [])


def test_gold_that_is_stepped_the_moment_it_is_down_makes_two_turns():
    table = Tabletop("linear", "red@b3 green@a5").put("gold", "c3", wait=0.12).move("c3", "c4").wait(1)
    table.place("red", "e1").wait(6)
    assert (table.moves, table.said("fault")) == ("red@b3 green@a5 gold@c3 c3-c4 red@e1", [])


@pytest.mark.parametrize("chute", [0.01, 0.03, 0.06, 0.1, 0.2])
def test_a_sink_counts_at_once_however_short_the_chute(table, chute):
    table.place("white", "d3").lift("e5", wait=chute).sink(0.4)
    assert table.last_move == "white@d3xe5"
