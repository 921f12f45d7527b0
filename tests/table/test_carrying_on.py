"""The stones have the last word."""

from collections import Counter
from random import Random

import pytest

from firmware_bridge.rules import SIDES, Setup
from firmware_bridge.trace import replay
from tests.reconcile.conftest import ONE_AWAY, played
from tests.reconcile.test_recovery import put_down_together
from tests.table.games import answer_search, refusal
from tests.table.test_endings import points, won
from tests.tabletop import Tabletop
from tests.wording.messages import last_told

TOO_FAR = "position: green@a5 red@b3 gold@c3 red@d4 gold@e1 blue@e5, east 4 2 6, west 5 2 5, west to play"


def stepped_too_far(sensors):
    return Tabletop(sensors, ONE_AWAY).move("a1", "d4").wait(3)


def hold_both(table, side):
    table.board.press(f"{side}-left", table.now, 2.5)
    return table.wait(0.1).press(f"{side}-right", 2.4)


def test_the_game_goes_on_from_the_stones_and_says_what_changed(sensors):
    table = stepped_too_far(sensors).phone("carry-on", turn="west")
    assert (table.phase, played(table), table.lit("last")) == ("playing", TOO_FAR, {"a1", "d4"})
    assert table.said("notice")[-1] == (
        "The game goes on from the stones as they stand. Now a1 is empty and d4 holds red. It is West's turn."
    )
    table.play("e5-e4").cut_the_power().play("white@d3xe4")
    assert table.state["moves"][-3:] == [TOO_FAR, "e5-e4", "white@d3xe4"]


def test_it_can_be_undone_and_redone_and_its_trace_replays(sensors):
    table = stepped_too_far(sensors).phone("carry-on", turn="west").phone("undo")
    assert (played(table), table.lit("wrong"), table.lit("missing")) == ("", {"d4"}, {"a1"})
    table.phone("redo").play("e5-e4")
    assert replay("".join(table.table.recording())).state["moves"][-2:] == [TOO_FAR, "e5-e4"]


def test_turns_are_recorded_if_a_live_reading_leads_to_the_stones():
    table = Tabletop("presence", ONE_AWAY).put("white", "b1").put("green", "c5").wait(5)
    assert table.table.assumed({})["unknown"] == ["b1", "c5"]
    assert played(table.phone("carry-on", turn="east", board=table.stones)) == "white@b1 green@c5"


def test_nothing_is_recorded_if_nothing_differs(sensors):
    assert played(Tabletop(sensors, ONE_AWAY).phone("carry-on", turn="east")) == ""


def test_a_removal_that_is_due_stays_due(sensors):
    table = Tabletop(sensors, ONE_AWAY).place("white", "d3").phone("carry-on", turn="east")
    assert played(table.lift("e5").sink()) == "white@d3xe5"


def test_a_change_of_only_the_reserves_or_the_turn_is_told_and_lit(sensors):
    table = Tabletop(sensors, ONE_AWAY).phone("carry-on", turn="west", reserves={"west": {"blue": 1}})
    assert [key for key, _ in last_told(table, "notice")] == [
        "carry_on.done",
        "exercise.reserve",
        "carry_on.turn",
    ]
    assert (table.state["sunk"]["blue"], table.lit("last")) == (4, table.stones.keys())


@pytest.mark.parametrize("seed", range(25))
def test_any_stones_that_the_set_can_supply_will_do(sensors, seed):
    chance, setup = Random(seed), Setup()
    box = chance.sample([stone for stone in setup.kinds for _ in range(6)], chance.randint(1, 25))
    stones = dict(zip(chance.sample(setup.platform.cells, len(box)), box, strict=True))
    table = Tabletop(sensors, chance.choice(["", ONE_AWAY]), stones={}).wait(3)
    put_down_together(table, stones).wait(3)
    board = stones if sensors == "presence" or chance.random() < 0.5 else None
    state = table.phone("carry-on", turn=chance.choice(SIDES), board=board).wait(9).state
    assert (state["board"], state["fixes"], state["ignored"]) == (stones, [], [])
    assert state["phase"] == ("over" if len(stones) == 25 else "playing")
    assert Counter(stones.values())["gold"] + sum(it["gold"] for it in state["reserves"].values()) == 6


def test_kinds_that_nobody_gives_are_guessed_and_not_refused():
    table = Tabletop("presence", stones=dict.fromkeys(Setup().platform.cells[:20], "red")).wait(3)
    assert table.phone("carry-on", turn="east").state["board"].keys() == table.stones.keys()


@pytest.mark.parametrize(
    ("body", "why"),
    [
        ({"board": {f"{column}{row}": "red" for column in "abcd" for row in "12"}}, "position.too_many"),
        ({"reserves": {"east": {"gold": 3}, "west": {"gold": 2}}}, "position.too_many"),
        ({"reserves": {"east": {"blue": 1}}}, "refused.no_such_stone"),
        ({"board": {"z9": "red"}}, "refused.no_such_cell"),
        ({"board": {"a1": "pink"}}, "position.no_such_kind"),
    ],
)
def test_stones_that_the_set_cannot_supply_are_refused(body, why):
    table = stepped_too_far("linear")
    assert (refusal(table, "carry-on", turn="west", **body), played(table), table.phase) == (
        why,
        "",
        "fixing",
    )


def test_it_is_refused_offline_and_in_an_exercise():
    assert refusal(Tabletop().unplug(), "carry-on", turn="east") == "refused.carry_on_offline"
    assert (
        refusal(Tabletop().phone("exercise", id="lesson"), "carry-on", turn="east") == "exercise.leave_first"
    )


def test_a_cell_whose_sensor_disagrees_with_the_players_is_ignored(sensors):
    table = Tabletop(sensors, ONE_AWAY).force("d1", 0).put("white", "d1")
    table.phone("carry-on", turn="west", board=table.stones).wait(9)
    assert (table.state["ignored"], table.play("green@c5").last_move) == (["d1"], "green@c5")


def test_it_reopens_a_game_that_a_misread_has_ended(sensors):
    table = won(sensors).wait(20).put("blue", "e5").phone("carry-on", turn="west")
    assert (table.phase, table.state["game"], table.state["board"], points(table)) == (
        "playing",
        1,
        table.stones,
        0,
    )
    assert points(table.restarted().phone("new-game")) == 2
    assert (table.phone("undo").phase, points(table)) == ("over", 2)


def test_after_a_result_it_takes_up_a_game_that_was_begun_with_the_board_off(sensors):
    table = won(sensors).unplug()
    table.lift(*table.stones).put("white", "b1").put("blue", "c4").put("red", "d2").cut_the_power().wait(3)
    table.phone("carry-on", turn="west", board=table.stones)
    assert (table.state["game"], table.state["reserves"]["west"]["blue"], points(table)) == (2, 5, 2)


def test_the_side_to_play_holds_its_two_colours_buttons():
    table = hold_both(stepped_too_far("linear"), "west").wait(9)
    assert (played(table), table.state["computer"], table.state["named"]["west"]) == (TOO_FAR, None, None)
    assert replay("".join(table.table.recording())).state["moves"][-1] == TOO_FAR


def test_the_buttons_then_name_the_stones_that_switches_cannot_tell():
    table = hold_both(Tabletop("presence", stones={"a1": "white", "c3": "blue"}).wait(3), "east")
    assert (table.phase, table.lit("ask")) == ("asking", {"a1"})
    assert table.press("east-right").lit("ask") == {"c3"}
    assert (table.press("west-left").phase, table.state["board"]) == ("playing", table.stones)
    assert table.play("red@b1").last_move == "red@b1"


@pytest.mark.parametrize("undos", [1, 2])
def test_stones_that_have_not_followed_an_undo_bear_out_the_turns_that_it_took_back(sensors, undos):
    table = Tabletop(sensors, ONE_AWAY).play("white@d3xe5 green@c5")
    for _ in range(undos):
        table.press("undo")
    assert table.table.assumed({})["turn"] == "east"
    assert played(table.phone("carry-on", turn="east")) == "white@d3xe5 green@c5"


def test_so_a_win_that_was_undone_by_a_slip_is_a_win_again(sensors):
    table = won(sensors).press("undo").phone("carry-on", turn="west")
    assert (table.last_move, points(table), table.events[-1]["event"]) == ("white@d3xe5", 2, "game_over")


def test_a_code_that_was_made_unwatched_gets_its_removal_if_its_side_is_still_to_play(sensors):
    table = Tabletop(sensors, ONE_AWAY).unplug().put("white", "d3").plug_in().wait(3)
    assert table.phone("carry-on", turn="east").phase == "taking"
    assert played(table.lift("e5").sink()) == "white@d3xe5"


def test_reserves_that_are_corrected_while_a_removal_is_due_are_not_dropped(sensors):
    table = Tabletop(sensors, ONE_AWAY).place("white", "d3")
    assert table.phone("carry-on", turn="east", reserves={"west": {"blue": 1}}).state["sunk"]["blue"] == 4


def test_the_gold_that_one_side_lacks_is_the_others():
    table = stepped_too_far("linear").phone("carry-on", turn="west", reserves={"east": {"gold": 3}})
    assert table.state["reserves"]["west"]["gold"] == 1


def test_no_seventh_stone_is_assumed_on_an_ignored_cell():
    table = Tabletop("linear", "gold@a1 gold@c1 gold@e1 gold@a3 gold@c3 gold@e3").phone("ignore", cell="a1")
    assert table.move("a1", "b4").wait(3).phone("carry-on", turn="west").state["board"] == table.stones


def test_undo_takes_back_no_turn_with_it_when_the_computer_was_to_play(sensors):
    table = answer_search(Tabletop(sensors, "red@a1").phone("computer", side="west"), "green@d4")
    assert table.put("green", "d5").wait(3).phone("carry-on", turn="east").phone("undo").moves == "red@a1"


def test_it_is_no_way_to_make_the_computer_choose_again():
    table = answer_search(Tabletop("linear", "red@a1").phone("computer", side="west"), "green@d4")
    assert table.phone("carry-on", turn="west").state["computer"]["move"] == "green@d4"
    table.phone("exercise", id="lesson").cut_the_power().phone("exercise", id=None).wait(1)
    assert table.state["computer"]["move"] == "green@d4"


def test_undo_brings_back_a_resignation_that_it_denied(sensors):
    table = Tabletop(sensors, ONE_AWAY).phone("resign", side="west").phone("carry-on", turn="east")
    assert (table.phase, table.phone("undo").phase, points(table)) == ("playing", "over", 2)


def test_undo_still_leads_back_to_a_game_that_had_just_been_set_aside(sensors):
    table = Tabletop(sensors, ONE_AWAY).phone("new-game").phone("carry-on", turn="east").cut_the_power()
    assert (table.phone("undo").phone("undo").moves, table.phase) == (ONE_AWAY, "playing")
