"""A failing sensor does not end the evening."""

import pytest

from tests.reconcile.conftest import ONLY_WHITE_LEFT
from tests.tabletop import Tabletop
from tests.wording.messages import asked, told

OPENING = "red@b3 gold@c3 red@a1 blue@e5"


def flicker(table, cell, level, seconds, times=20):
    for _ in range(times):
        table.force(cell, level, seconds).wait(1.2)
    return table


@pytest.mark.parametrize("seconds", [0.04, 0.2])
def test_a_weak_magnet_that_flickers_is_named_and_makes_no_move(sensors, seconds):
    table = flicker(Tabletop(sensors, OPENING), "a1", 0, seconds)
    assert (table.state["doubtful"], table.moves, table.said("fault")) == (["a1"], OPENING, [])
    assert told(table, "notice") == ["notice.sensor_flickers"]
    assert table.play("white@d1").last_move == "white@d1"
    assert table.wait(40).state["doubtful"] == []


def test_a_flickering_cell_cannot_remove_its_own_stone(sensors):
    table = flicker(Tabletop(sensors, OPENING), "e5", 0, 0.2).place("white", "d3")
    table.force("e5", 0).wait(10)
    assert told(table, "question") == ["question.flickering_removal"]
    assert table.answer("option.ignore").lift("c3").wait(3).last_move == "white@d3xc3"


def test_a_flickering_cell_cannot_place_a_stone():
    table = flicker(Tabletop("linear", OPENING), "d1", 101, 0.2).force("d1", 101, 5).wait(2)
    assert (told(table, "question"), table.moves) == (["question.landing"], OPENING)
    assert table.wait(5).phase == "playing"


def test_a_field_that_is_no_stones_is_named_and_asked_about():
    table = Tabletop("linear", OPENING).force("d1", -430).wait(4)
    assert (table.state["doubtful"], table.phase) == (["d1"], "asking")
    assert table.answer("option.no_stone").play("white@d2").last_move == "white@d2"


def test_a_field_that_is_no_stones_is_not_taken_for_the_last_kind():
    table = Tabletop("linear", ONLY_WHITE_LEFT, platform="7x7").force("g7", -430).wait(5)
    assert (table.moves, told(table, "question")) == (ONLY_WHITE_LEFT, ["question.which_stone"])
    assert table.answer("option.stone", stone="white").last_move == "white@g7"


def test_straightening_an_unreadable_stone_names_it():
    table = Tabletop("linear", OPENING).force("d1", -430).put("white", "d1").wait(4)
    assert table.phase == "asking"
    assert table.force("d1", 0, 0.3).wait(1).last_move == "white@d1"


def test_a_cell_stuck_empty_under_a_stone_is_named_in_time(sensors):
    table = Tabletop(sensors, OPENING).force("e5", 0).wait(60)
    assert table.state["doubtful"] == ["e5"]
    assert asked(table)[-1] == ("fault.stuck_sensor", {"cells": ["e5"]})
    assert table.phone("ignore", cell="e5").phase == "playing"
    assert table.phone("ignore", cell="e5", on=False).wait(8).lit("missing") == {"e5"}


def test_a_turn_entered_on_the_phone_leaves_a_dead_cell_ignored_until_it_is_well(sensors):
    table = Tabletop(sensors, OPENING).force("d1", 0).put("white", "d1").phone("move", move="white@d1")
    assert (table.phase, table.state["ignored"]) == ("playing", ["d1"])
    assert table.play("green@a5").wait(100).state["ignored"] == ["d1"]
    assert table.force("d1", 0, 0).wait(6).state["ignored"] == []
    assert table.play("d1-d2").last_move == "d1-d2"


def test_a_stone_beside_an_ignored_one_may_have_stepped_from_it():
    table = Tabletop("linear", OPENING).force("a1", 0).phone("ignore", cell="a1").move("a1", "a2").wait(2)
    assert (told(table, "question"), table.state["question"]["cells"]) == (
        ["question.landing", "question.by_button"],
        ["a1", "a2"],
    )
    assert table.answer("option.stepped_from").last_move == "a1-a2"
    assert table.state["standing"] == table.stones


@pytest.mark.parametrize(("button", "move"), [("east-left", "red@a2"), ("east-gold", "a1-a2")])
def test_with_no_phone_the_buttons_answer_that(button, move):
    table = Tabletop("linear", OPENING).force("a1", 0).phone("ignore", cell="a1").put("red", "a2").wait(6)
    assert table.press(button).wait(0.3).press(button).last_move == move


def test_a_stone_that_was_stepped_on_at_once_counts_while_an_earlier_turn_is_in_question():
    table = Tabletop("linear", f"{OPENING} white@d3xe5 gold@e2").phone("ignore", cell="a1").move("a1", "a2")
    table.wait(1).lift("e2").brush("gold", "e3", 0.33).wait(0.4).put("gold", "e4").wait(8)
    assert (table.phase, table.said("fault")) == ("asking", [])


def test_a_removal_from_a_stuck_cell_is_entered_on_the_phone(sensors):
    table = Tabletop(sensors, OPENING).force("e5", 227 if sensors == "linear" else 1).wait(1)
    table.place("white", "d3").lift("e5").sink().phone("move", move="white@d3xe5")
    assert told(table, "notice") == ["notice.ignoring", "notice.see_that"]
    assert (table.state["ignored"], table.play("green@a5").last_move) == (["e5"], "green@a5")


def test_zeros_follow_slow_drift():
    table = Tabletop("linear", OPENING)
    channel = table.cells.index("d1")
    for _ in range(75):
        table.board.zeros[channel] += 2
        table.force("d1", 0, 0).wait(30)
    assert (table.events, table.play("white@d1").last_move) == (table.events[-1:], "white@d1")


def test_sensors_that_fail_for_long_do_not_pile_up_work():
    table = Tabletop("presence", OPENING).lift("c3").put("gold", "c4").put("blue", "d1").lift("a1")
    for cell in ("a5", "b5", "c5") * 40:
        table.put("red", cell).sink(0.3).lift(cell)
    assert len(table.table.hypotheses()) <= 24
    assert all(len(weighed.running_costs) < 10 for weighed in table.table.hypotheses())


def test_no_reading_forgets_an_announced_turn_because_the_sensor_under_it_fails():
    table = Tabletop("linear", OPENING).put("white", "d1").phone("ignore", cell="d1").wait(1)
    assert table.table.hypotheses()[0].hypothesis.last.number == 1


def test_an_ordinary_step_beside_an_ignored_cell_is_not_asked_about(sensors):
    table = Tabletop(sensors, OPENING).phone("ignore", cell="b1").wait(10)
    table.lift("a1").wait(1).put("red", "b2").wait(5)
    assert (table.last_move, table.said("question")) == ("a1-b2", [])


def test_a_question_about_an_ignored_cell_outlasts_a_step_of_the_same_stone():
    opening = "gold@c3 blue@e5 red@b4 green@e1 white@d4 blue@a1"
    table = Tabletop("linear", opening).phone("ignore", cell="c3").move("c3", "c4").lift("e5").sink(0.5)
    table.move("c4", "c5").wait(8)
    assert (table.phase, table.moves) == ("asking", opening)


def test_a_removal_that_was_seen_stands_when_its_sensor_fails_and_the_turn_is_read_again():
    table = Tabletop("linear", OPENING).lift("c3", wait=0.4).force("d3", -80).wait(4)
    table.phone("ignore", cell="c3").wait(3).force("d3", -105).wait(2).put("blue", "e1").wait(3)
    assert (table.moves, table.said("undo")) == (f"{OPENING} white@d3xc3 blue@e1", [])


@pytest.mark.parametrize("by_hand", [False, True])
def test_a_stone_that_left_an_ignored_cell_is_not_waited_for_once_that_is_read_again(sensors, by_hand):
    table = Tabletop(sensors, OPENING).phone("ignore", cell="c3").phone("new-game").lift("c3")
    if by_hand:
        table.phone("ignore", cell="c3", on=False)
    table.wait(6).lift("a1", "b3", "e5").wait(5)
    assert (table.state["ignored"], table.state["standing"]) == ([], {})
    assert table.play("red@c3").moves == "red@c3"


def test_a_switch_that_sticks_is_not_well_once_the_game_agrees_with_it():
    table = Tabletop("presence", OPENING).phone("ignore", cell="e5").force("e5", 0).wait(20)
    table.place("white", "d3").lift("e5").sink().phone("move", move="white@d3xe5").wait(10)
    assert (table.last_move, table.state["ignored"]) == ("white@d3xe5", ["e5"])


@pytest.mark.parametrize(("cell", "level"), [("e5", 0), ("a2", 1)])
def test_a_stuck_switch_is_not_well_because_it_differed_when_readings_began(cell, level):
    table = Tabletop("presence", OPENING).phone("ignore", cell=cell).unplug().force(cell, level).wait(1)
    table.plug_in()
    if level:
        table.move("a1", "a2").phone("move", move="a1-a2")
    else:
        table.place("white", "d3").lift("e5").sink().phone("move", move="white@d3xe5")
    assert (len(table.wait(10).moves.split()), table.state["ignored"]) == (5, [cell])


@pytest.mark.parametrize("knocked", [("a1", "c3", "e5"), ("c3", "e5", "a1")], ids=str)
def test_a_knocked_stone_has_not_stepped_to_an_ignored_cell(knocked):
    table = Tabletop("linear", OPENING).phone("ignore", cell="b1").lift(*knocked, wait=3)
    table.put("gold", "c3").put("blue", "e5").wait(3)
    assert (table.phase, table.lit("missing"), table.said("question")) == ("fixing", {"a1"}, [])
    assert table.put("red", "a1").play("white@d1").moves == f"{OPENING} white@d1"


def test_putting_a_swap_right_does_not_bear_out_a_turn_on_an_ignored_cell():
    table = Tabletop("linear", OPENING).phone("ignore", cell="e1").wait(3).lift("e5", wait=0.5)
    table.lift("c3", wait=1).put("blue", "c3", wait=2).put("gold", "e5", wait=5).lift("c3", wait=6).lift(
        "e5", wait=1
    )
    table.put("gold", "c3", wait=1).put("blue", "e5", wait=1).put("white", "d1").wait(3)
    assert (table.phase, table.moves) == ("playing", f"{OPENING} white@d1")


def test_two_steps_of_one_stone_have_answers_that_differ():
    table = Tabletop("linear", "gold@c2 blue@a5 gold@a1 blue@b5 gold@e1 blue@e5").phone("ignore", cell="c2")
    table.force("c2", 0).move("c2", "c3").wait(0.6).move("c3", "d3").wait(3)
    labels = [option["label"] for option in table.state["question"]["options"]]
    assert len(set(labels)) == len(labels)
    assert table.answer("option.stepped_to", cell="c3").play("red@e3").moves.endswith("c2-c3 c3-d3 red@e3")


def test_nudging_a_stone_that_came_unseen_does_not_rename_the_one_that_stood_there_before():
    table = Tabletop("linear", "red@b3 blue@e5").play("gold@c3 green@a5").force("c3", 445)
    table.phone("ignore", cell="c3").put("white", "d3").lift("c3").phone("move", move="white@d3xc3").wait(1)
    table.put("blue", "c3").wait(3).phone("move", move="blue@c3").force("c3", 0).wait(1)
    moves = table.force("c3", 200).wait(1).phone("ignore", cell="c3", on=False).wait(8).moves
    table.force("c3", 250).wait(3).put("red", "a1").wait(3)
    assert (table.moves, table.said("undo")) == (f"{moves} red@a1", [])


def test_nothing_is_asked_about_a_cell_that_is_read_again_and_its_turns_stand():
    table = Tabletop("linear", f"{OPENING} a1-a2 gold@e4").phone("ignore", cell="e5").force("e5", 0)
    table.place("white", "d3").lift("e5").sink().phone("move", move="white@d3xe5").wait(1).lift("e4", wait=15)
    assert (table.state["ignored"], table.phase, table.last_move) == ([], "playing", "white@d3xe5")


def test_a_question_can_be_answered_after_the_phone_has_had_a_cell_read_again():
    table = Tabletop("presence", OPENING).phone("ignore", cell="d1").put("white", "a4").wait(5)
    table.phone("ignore", cell="d1", on=False).wait(1).answer("option.stone", stone="white")
    assert table.wait(1).last_move == "white@a4"


def test_a_step_from_an_ignored_cell_can_be_confirmed_after_the_cell_is_read_again(sensors):
    table = Tabletop(sensors, OPENING).phone("ignore", cell="a1").move("a1", "b1").wait(8)
    table.phone("ignore", cell="a1", on=False).wait(1).answer("option.stepped_from").wait(3)
    assert (table.moves, table.said("fault"), table.state["ignored"]) == (f"{OPENING} a1-b1", [], [])


def test_a_lift_at_the_moment_that_an_emptied_cell_is_read_again_is_no_upset(sensors):
    table = Tabletop(sensors, f"{OPENING} a1-a2 blue@e4").phone("ignore", cell="e5")
    table.place("white", "d3").lift("e5").sink().phone("move", move="white@d3xe5").wait(0.5)
    table.phone("ignore", cell="e5", on=False).move("e4", "e5").wait(4)
    assert (table.state["moves"][-2:], table.said("fault")) == (["white@d3xe5", "e4-e5"], [])


def unread(sensors, cell, opening=OPENING):
    return Tabletop(sensors, opening).force(cell, 0).phone("ignore", cell=cell).wait(1)


@pytest.mark.parametrize("move", ["white@b1", "a1-b1"])
def test_a_turn_to_an_ignored_cell_is_never_guessed_and_counts_once_it_is_entered(sensors, move):
    table = unread(sensors, "b1").play(move).wait(20)
    assert (table.moves, asked(table)[-1]) == (OPENING, ("prompt.enter_on_phone", {"cells": ["b1"]}))
    assert table.phone("move", move=move).play("green@a5").moves == f"{OPENING} {move} green@a5"


def test_the_reply_to_a_turn_that_is_entered_late_is_asked_about_and_its_cell_is_still_read():
    table = unread("linear", "d1").put("white", "d1").put("green", "a5").wait(4)
    assert asked(table)[-1] == ("prompt.enter_on_phone", {"cells": ["d1"]})
    table.phone("move", move="white@d1").wait(1)
    assert (table.state["ignored"], table.lit("ask")) == (["d1"], {"a5"})
    assert table.play("red@b2").moves == f"{OPENING} white@d1 green@a5 red@b2"


@pytest.mark.parametrize("reply", ["gold@a5", "c3-c4"])
def test_gold_is_not_given_to_a_side_that_may_have_played_on_an_ignored_cell(reply):
    table = unread("linear", "d1").press("east-gold").put("gold", "d1").wait(2).play(reply)
    assert (table.phase, table.moves) == ("asking", OPENING)
    assert table.phone("move", move="gold@d1").wait(1).phone("answer", option=0).last_move == reply


def test_a_table_with_no_phone_plays_around_an_ignored_cell(sensors):
    turns = "white@d3xe5 green@a5 c3-c4 gold@e3 b3-b4 blue@e1"
    table = unread(sensors, "d1").play(turns, "east")
    assert (table.moves, table.said("fault")) == (f"{OPENING} {turns}", [])


def test_a_press_that_names_a_stone_is_never_taken_for_an_answer_but_two_are():
    table = unread("linear", "d1").move("c3", "c4").wait(4).press("east-left").wait(2)
    assert (table.phase, table.moves) == ("asking", OPENING)
    assert table.press("east-left").wait(0.3).press("east-left").last_move == "c3-c4"


def test_a_stone_in_the_next_players_hand_is_not_taken_for_one_removed_from_an_ignored_cell(sensors):
    opening = f"{OPENING} a1-a2 green@a5"
    table = unread(sensors, "e5", opening).place("white", "d3").lift("e5", wait=1).lift("a5", wait=20)
    assert (table.moves, told(table, "question")[0]) == (opening, "question.removal")
    table.put("green", "a5").phone("move", move="white@d3xe5")
    assert table.play("a5-a4").moves == f"{opening} white@d3xe5 a5-a4"


def test_the_chamber_is_witness_to_a_removal_beside_an_ignored_stone(sensors):
    table = unread(sensors, "e5", f"{OPENING} a1-a2 green@a5").play("white@d3xa5")
    assert (table.last_move, table.said("question")) == ("white@d3xa5", [])


@pytest.mark.parametrize("seconds", [12, 60])
def test_a_press_belongs_to_the_stone_that_follows_it_and_not_to_a_switch_that_has_stuck(seconds):
    table = Tabletop("presence", OPENING).force("e1", 1).wait(seconds).play("white@b1 green@a5")
    assert (table.moves, table.state["ignored"]) == (f"{OPENING} white@b1 green@a5", ["e1"])


@pytest.mark.parametrize("cell", ["b3", "a5"])
def test_ignoring_a_cell_does_not_unplay_the_turn_that_was_announced_there(cell):
    table = Tabletop("presence").place("red", "b3").place("blue", "a5").phone("ignore", cell=cell).wait(4)
    assert table.put("white", "c1").put("green", "d4").wait(20).moves == "red@b3 blue@a5"


@pytest.mark.parametrize("hidden", ["white@b1", "a1-b1"])
def test_nothing_is_recorded_for_players_who_play_on_past_a_turn_on_an_ignored_cell(hidden):
    table = unread("linear", "b1").play(hidden).wait(3)
    for move in ("green@a5", "red@d1", "blue@c5", "white@e1", "gold@e3", "red@e2"):
        table.play(move)
    assert (table.moves, table.phase) == (OPENING, "fixing")


def test_a_stray_stone_that_is_taken_for_a_stuck_switch_is_not_passed_over_in_silence():
    table = Tabletop("presence", "red@a1 blue@a4 gold@b3").lift("a4").wait(9).put("red", "c1").wait(12)
    table.press("west-left").wait(12).press("west-left").wait(12).put("blue", "a4").wait(30)
    assert (table.state["ignored"], table.moves) == (["c1"], "red@a1 blue@a4 gold@b3")


def test_a_stone_that_is_taken_for_a_stuck_switch_is_part_of_the_way_back():
    table = Tabletop("presence", "red@a1 blue@a4 gold@b3").lift("a4").wait(9).put("red", "c1").wait(12)
    table.press("west-left").wait(12).press("west-left").wait(12).phone("undo").wait(1).obey_all().wait(13)
    assert table.stones.keys() == table.state["board"].keys()


def test_a_reading_that_takes_the_lead_late_knows_that_a_cell_was_found_empty():
    table = Tabletop("presence", "red@a1 blue@a4 gold@b1 gold@b3 white@d4 green@d2 gold@c3", platform="4x4")
    table.move("b3", "c2").wait(7).put("white", "b4", 3).move("a1", "b2").lift("a4", wait=0.6)
    table.press("west-right").wait(7).place("green", "a4").place("gold", "c4")
    assert table.state["ignored"] == ["c2"]
    table.lift("c3", wait=0.6).lift("c2", wait=8).put("gold", "c3").place("green", "c1").wait(3)
    assert table.state["ignored"] == []
    table.lift("d2", wait=1).lift("b1", wait=0.6).press("east-right").put("blue", "a1").wait(13)
    assert "c2" not in table.state["standing"]
