"""A stone that is moved on within three seconds is the same turn, unless the house rule says otherwise."""

import pytest

from tests.reconcile.conftest import ONE_AWAY, played
from tests.tabletop import Tabletop
from tests.wording.messages import told


@pytest.mark.parametrize("rest", [0, 1, 2.3])
def test_a_placed_stone_may_go_anywhere(table, rest):
    table.place("red", "b1").wait(rest).move("b1", "d5")
    assert played(table) == "red@d5"
    assert [(event["event"], event.get("corrected")) for event in table.events] == [
        ("move", None),
        ("undo", True),
        ("move", True),
    ]
    assert told(table, "move") == ["turn.played", "turn.corrected"]
    assert table.table.view().saved_state.current.game.moves[-1].target == "d5"


def test_a_step_may_end_anywhere_that_its_origin_reaches(table):
    assert played(table.move("a1", "a2").wait(1).move("a2", "b1")) == "a1-b1"


def test_but_no_further(table):
    table.move("a1", "a2").wait(1).move("a2", "a3").wait(2)
    assert (played(table), table.lit("wrong"), table.lit("missing")) == ("a1-a2", {"a3"}, {"a2"})


def test_the_three_seconds_count_from_the_first_landing(table):
    table.place("red", "b1").wait(1.5).move("b1", "c1").wait(1).move("c1", "d1").wait(2)
    assert (played(table), table.lit("wrong")) == ("red@c1", {"d1"})


def test_it_may_make_a_code_or_unmake_it(table):
    assert table.place("white", "d4").move("d4", "d3").phase == "taking"
    assert (table.move("d3", "d2").phase, played(table)) == ("playing", "white@d2")


def test_not_after_a_removal(table):
    table.place("white", "d3").lift("e5").sink().wait(0.6).move("d3", "d2").wait(2)
    assert (played(table), table.lit("wrong")) == ("white@d3xe5", {"d2"})


def test_not_after_the_other_side_has_begun(table):
    table.place("red", "b1").lift("e5").wait(0.7).move("b1", "c1").wait(2)
    assert (played(table), table.lit("wrong")) == ("red@b1", {"c1"})


def test_a_stone_returned_to_the_reserve_is_no_undo(table):
    table.place("red", "b1").lift("b1").wait(20)
    assert (played(table), table.lit("missing"), table.said("undo")) == ("red@b1", {"b1"}, [])


def test_announced_gold_that_is_stepped_is_the_other_sides_turn_until_play_shows_otherwise(table):
    table.place("gold", "b1").wait(0.5).move("b1", "c1")
    assert (played(table), table.wait(20).said("question")) == ("gold@b1 b1-c1", [])
    assert played(table.place("green", "c5")) == "gold@c1 green@c5"


def test_a_fault_that_is_put_right_meanwhile_does_not_settle_whose_turn_that_gold_was(table):
    table.place("gold", "b1").wait(0.5).move("b1", "c1").wait(4).lift("a1", "e5", wait=3)
    assert table.phase == "fixing"
    assert played(table.obey_all().wait(2).place("green", "c5").wait(3)) == "gold@c1 green@c5"


def test_under_the_strict_rule_a_stone_that_has_rested_is_played(sensors):
    table = Tabletop(sensors, ONE_AWAY, touch="strict").place("red", "b1").move("b1", "c1").wait(2)
    assert (played(table), table.lit("wrong"), table.lit("missing")) == ("red@b1", {"c1"}, {"b1"})


def test_a_corrected_turn_drops_the_computers_search(table):
    first = table.phone("computer", side="west").place("red", "b1").table.view().search
    second = table.move("b1", "c1").table.view().search
    assert (first.game.moves[-1].target, second.game.moves[-1].target) == ("b1", "c1")
    table.table.found(table.now, first.number, first.game.legal_moves()[0])
    assert table.state["computer"]["move"] is None


def test_players_who_take_a_stone_back_late_and_play_on_are_followed_in_the_end(table):
    table.place("red", "b1").wait(5).move("b1", "c1").wait(3)
    assert table.phase == "fixing"
    table.play("green@c5 white@d1 blue@a3 red@b5 green@e3")
    assert (played(table), table.phase) == ("red@c1 green@c5 white@d1 blue@a3 red@b5 green@e3", "playing")


@pytest.mark.parametrize("pause", [0.45, 0.6, 1, 2])
def test_that_holds_however_quickly_the_turns_follow_each_other(table, pause):
    table.move("a1", "a2").press("west-gold").put("gold", "b1", wait=pause).move("b1", "c1")
    assert (played(table), table.said("undo")) == ("a1-a2 gold@b1 b1-c1", [])


def test_gold_that_is_pushed_on_the_moment_it_rests_is_the_same_turn(table):
    table.press("east-gold").put("gold", "b1", wait=0.48).lift("b1", wait=0.02).put("gold", "c1")
    assert played(table) == "gold@c1"


def test_a_stone_removed_first_may_wait_for_the_one_that_is_moved_on(table):
    table.lift("e5").place("white", "d2").sink().wait(1.9).move("d2", "d3").wait(5)
    assert (played(table), table.said("fault")) == ("white@d3xe5", [])


def test_but_it_is_missed_if_that_one_stays(table):
    table.lift("e5").place("white", "d2").sink().wait(4)
    assert (played(table), table.lit("missing")) == ("white@d2", {"e5"})


def test_one_hand_may_move_the_stone_on_as_the_other_removes(table):
    table.place("white", "d2").lift("d2", "e5", wait=2).put("white", "d3").sink().wait(3)
    assert (played(table), table.said("fault")) == ("white@d3xe5", [])


def test_later_the_same_two_stones_were_knocked(table):
    table.place("white", "d2").wait(4).lift("d2", "e5", wait=2)
    assert told(table, "fault")[0] == "fault.knocked"


def test_a_legal_reading_that_is_a_little_cheaper_goes_before_a_fault():
    table = Tabletop("linear", "red@a1 blue@e5").put("red", "a4", wait=1).lift("a4", wait=0.15)
    table.put("gold", "d1", wait=1.5).wait(0.1).force("b3", 116).wait(15).answer("option.placed").wait(5)
    assert (table.moves, table.said("fault")) == ("red@a1 blue@e5 red@a4 gold@d1 a4-b3", [])


def test_a_stone_is_likelier_off_centre_than_a_sinking_is_unearned():
    table = Tabletop("linear", "red@a1 blue@e5 red@b3").force("c3", 298).wait(1).put("white", "d3")
    table.lift("e5").sink().wait(20)
    assert table.said("fault") == []


def test_a_stone_that_is_held_for_long_before_it_comes_down_elsewhere_is_no_second_thought(table):
    table.place("red", "b1").lift("b1").wait(12).put("red", "d5").wait(3)
    assert (played(table), table.lit("wrong"), table.lit("missing")) == ("red@b1", {"d5"}, {"b1"})


def test_not_after_a_removal_even_if_the_new_cell_would_earn_it_too(sensors):
    table = Tabletop(sensors, "red@b3 gold@c3 red@b2 blue@e5 gold@c2 green@a5")
    table.place("white", "d3").lift("e5").sink().wait(0.8).move("d3", "d2").wait(3)
    assert (table.last_move, table.lit("wrong")) == ("white@d3xe5", {"d2"})


def test_a_stone_that_is_being_moved_on_is_not_called_unremovable(table):
    table.place("white", "d3").lift("d3", wait=0.3)
    assert table.lit("missing") == set()
