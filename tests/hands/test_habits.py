"""The simulated players themselves: a soak is worth only as much as they and its judge are."""

import json
from collections import Counter
from random import Random
from types import SimpleNamespace

import pytest

from firmware_bridge.message import Message
from firmware_bridge.rules import Game, Move, Setup
from firmware_bridge.simulation.hands import Autoplay, simulated_board
from firmware_bridge.simulation.hands.answers import true_option
from firmware_bridge.simulation.hands.habits import HARSH, TIDY
from firmware_bridge.simulation.hands.players import Players
from firmware_bridge.simulation.magnets import Disc, Magnet, Spot
from firmware_bridge.trace.replay import replay
from tests.hands import soak
from tests.hands.bench import Bench
from tests.hands.judge import Judge
from tests.tabletop import Tabletop

NAMING = {"late-button", "wrong-button", "rename", "idle-button", "no-button"}
UNSEEN_BY_SWITCHES = {"sag", "swap"}


def play_unwatched(sensors, seed, habits):
    """With no table. At every pause the stones must stand as the game has them."""
    setup = Setup()
    board, _ = simulated_board(setup, sensors, seed)
    players = Players(board, Game.new(setup), Random(seed), linear=sensors == "linear", habits=habits)
    now = 0
    for t in players.play(0, 120):
        while now < t:
            now = min(t, max(now + 0.15, board.quiet_until))
            board.poll(now)
        if players.at_rest:
            standing = {setup.platform.cells[channel]: stone for channel, stone in board.stones.items()}
            assert standing == players.game.position.board(), f"seed {seed}"
    return players.diary


def test_every_habit_comes_up_and_leaves_the_stones_as_the_game_has_them(sensors):
    often = {habit: max(chance, 0.05) for habit, chance in HARSH.items()}
    seen = sum((play_unwatched(sensors, seed, often).seen for seed in range(40)), Counter())
    impossible = NAMING if sensors == "linear" else UNSEEN_BY_SWITCHES
    assert set(HARSH) - set(seen) == impossible | {"undo", "no-button"}


def test_the_common_habits_come_up_as_often_as_the_manual_says():
    diaries = [play_unwatched("linear", seed, HARSH) for seed in range(100)]
    turns, seen = (
        sum(len(diary.turns) for diary in diaries),
        sum((diary.seen for diary in diaries), Counter()),
    )
    least = {
        "slide": 0.3,
        "low": 0.2,
        "retake": 0.2,
        "two-hands": 0.1,
        "blitz": 0.1,
        "finger": 0.05,
        "nudge": 0.05,
    }
    assert {habit: seen[habit] / turns for habit in least if seen[habit] < least[habit] * turns} == {}


@pytest.mark.parametrize(
    ("disc", "at_6_mm", "at_8_mm"),
    [(Disc(5, 1), 11.2, 5.4), (Disc(6, 2), 25.1, 12.9), (Disc(8, 3), 49, 27.2)],
)
def test_a_field_falls_with_height_as_the_formula_for_a_disc_says(disc, at_6_mm, at_8_mm):
    [(_, field)] = Magnet("gold", at_6_mm, disc, Spot(0, 0)).fields(0, 0, 2, [(0, 0, 0)])
    assert field == pytest.approx(at_8_mm, rel=0.03)


def test_tidy_players_get_exactly_the_game_that_they_played(sensors):
    for seed in range(10):
        judge = Judge(Bench(sensors, seed, habits=TIDY)).watch()
        assert judge.mishaps == [], f"seed {seed}"
        assert judge.bench.state["moves"] == [str(move) for move in judge.bench.players.game.moves]


def test_the_judge_counts_a_wrong_turn_once_and_judges_the_rest_of_the_game():
    bench = Bench("linear", 1, answering=False, habits=TIDY, platform="5x5")
    bench.table.command(0, "move", {"move": "gold@c3"})
    judge = Judge(bench)
    record = judge._record

    def record_and_read_the_cell_again(*mishap):
        # Entering a turn by hand ignored its cell, which would bring wrong turns of its own later.
        record(*mishap)
        bench.table.command(bench.now, "ignore", {"cell": "c3", "on": False})

    judge._record = record_and_read_the_cell_again
    judge.watch()
    assert (judge.counts["wrong turns"], judge.mishaps[-1].turn) == (1, 0)
    assert bench.state["moves"] == [str(move) for move in bench.players.game.moves]


def test_the_judge_counts_each_fault_that_never_comes():
    bench = Bench("linear", 1, answering=False, habits={"too-far": 0.5}, platform="5x5")
    bench.table.go_offline(0, "The cable is out.")
    bench.table.read = bench.set_table = lambda *_: None
    counts = Judge(bench).watch().counts
    assert counts["missed faults"] == counts["faults due"] > 0


def test_players_answer_by_what_an_option_means():
    played = Game.new(Setup.parse()).play_all(["red@a1", "gold@c3", "a1-a2", "green@a1"])

    def chosen(asked, *options):
        meanings = [{"message": message.as_json()} for message in options]
        question = {"message": asked.as_json(), "cells": [asked.params["cell"]], "options": meanings}
        return true_option({"moves": ["red@a1"], "question": question}, played)

    which, blue, gold = (
        Message("question.which_stone", cell="c3"),
        *(Message("option.stone", stone=stone) for stone in ("blue", "gold")),
    )
    assert [chosen(which, blue, gold), chosen(which, gold, blue), chosen(which, blue)] == [1, 0, None]
    answers = Message("option.new_turn"), Message("option.put_back")
    assert [chosen(Message("question.put_back", cell=cell), *answers) for cell in ("a1", "b2")] == [0, 1]
    no_stone = Message("option.no_stone")
    assert [chosen(Message("question.which_stone", cell=cell), no_stone) for cell in ("b2", "c3")] == [
        0,
        None,
    ]


@pytest.mark.parametrize(
    ("side", "cell", "option"), [("west", "c4", 0), ("west", "c5", 1), ("east", "c4", 1), ("east", "c5", 0)]
)
def test_players_confirm_a_step_only_for_the_side_and_the_cell_that_are_asked_about(side, cell, option):
    played = Game.new().play_all(["gold@c3", "c3-c4", "c4-c5"])
    origin = {"c4": "c3", "c5": "c4"}[cell]
    step = Message("question.landing.step", origin=origin, cell=cell)
    meanings = Message("option.stepped_from", origin=origin), Message("option.no")
    question = {
        "message": Message("question.landing", side=side, readings=step).as_json(),
        "cells": ["c3", "c4", "c5"],
        "options": [{"message": meaning.as_json()} for meaning in meanings],
    }
    assert true_option({"moves": ["gold@c3"], "turn": "west", "question": question}, played) == option


def test_players_stand_by_a_removal_that_the_board_has_announced():
    moves = ["red@b3", "gold@c3", "white@d3xc3", "gold@c4"]
    asked = Message("question.removed_or_stepped", stone="gold", cell="c3", target="c4")
    options = [{"message": it.as_json()} for it in (Message("option.removed"), Message("option.stepped_to"))]
    question = {"message": asked.as_json(), "cells": ["c3", "c4"], "options": options}
    assert true_option({"moves": moves[:3], "question": question}, Game.new().play_all(moves)) == 0


def test_the_soak_tells_a_game_and_saves_a_trace_that_replays(tmp_path, capsys):
    trace = tmp_path / "game.jsonl"
    assert soak.main(["--seed", "3", "--only", "--story", "--trace", str(trace)]) == 0
    story = capsys.readouterr().out
    assert json.loads(trace.read_text().splitlines()[0])["sensors"] == "linear"
    moves = replay(trace.read_text()).state["moves"]
    assert moves
    assert all(move in story for move in moves)


def test_autoplay_plays_game_after_game(sensors):
    table = Tabletop(sensors)
    autoplay = Autoplay(table.board, table.setup.platform, seed=1)

    def answer(question, option):
        table.phone("answer", question=question, option=option)

    while table.state["game"] < 3 and table.now < 2000:
        autoplay.act(table.now, table.wait(0.1).state, answer)
    assert (len(table.said("game_over")), table.said("fault"), table.state["game"]) == (2, [], 3)


def test_autoplay_clears_an_ignored_cell_for_the_next_game():
    table = Tabletop("linear", "red@b3").phone("ignore", cell="b3").phone("resign", side="east")
    autoplay = Autoplay(table.board, table.setup.platform, seed=1)
    while table.state["game"] < 2 and table.now < 100:
        autoplay.act(table.now, table.wait(0.1).state, lambda *_: None)
    assert table.state["game"] == 2


@pytest.mark.parametrize(("target", "option"), [("d3", 1), ("b2", 0)])
def test_players_confirm_a_removal_only_for_the_turn_that_is_asked_about(target, option):
    played = SimpleNamespace(
        moves=[Move.parse(move) for move in ("white@d3xc3", "green@b2xe5")], position=Game.new().position
    )
    question = {
        "message": Message("question.removal", cell="e5", stone="gold", target=target).as_json(),
        "cells": ["e5"],
        "options": [{"message": Message(key).as_json()} for key in ("option.removed", "option.no")],
    }
    assert true_option({"moves": [], "turn": "east", "question": question}, played) == option
