import hashlib
import json
from collections import Counter

import pytest
from click.testing import CliRunner

from firmware_bridge.cli.main import main
from firmware_bridge.learning.puzzles import all_puzzles
from firmware_bridge.rules import Game, Move
from tests.learning.plain_search import PlainSearch

LISTED = json.loads(CliRunner().invoke(main, ["puzzles", "--json"]).stdout)["puzzles"]


def position_of(moves):
    return Game.new().play_all(moves).position


def test_there_are_sixty_different_puzzles_graded_from_one_turn_to_three():
    turns = [puzzle["turns"] for puzzle in LISTED]
    assert len({position_of(puzzle["moves"]) for puzzle in LISTED}) == len(LISTED) >= 60
    assert turns == sorted(turns)
    assert set(Counter(turns)) == {1, 2, 3}


def test_an_id_keeps_its_puzzle_because_boards_store_progress_by_it():
    released = json.dumps([[puzzle["id"], puzzle["moves"]] for puzzle in LISTED])
    assert hashlib.sha256(released.encode()).hexdigest().startswith("f90341de1ffc94a2")


@pytest.mark.parametrize("puzzle", LISTED, ids=lambda puzzle: puzzle["id"])
def test_the_answers_are_all_the_first_turns_that_force_the_goal_and_none_is_quicker(puzzle):
    position, search, turns = position_of(puzzle["moves"]), PlainSearch(puzzle["goal"]), puzzle["turns"]
    assert position.turn == "east"
    # With stones of West's to remove, every code removes one. The search relies on that.
    assert sum(position.setup.owner(stone) == "west" for stone in position.board().values()) >= 2
    assert search.answers(position, turns) == set(puzzle["answers"]) != set()
    assert turns == 1 or not search.can_force(position, turns - 1)


@pytest.mark.parametrize("puzzle", all_puzzles().values(), ids=lambda puzzle: puzzle.id)
def test_the_board_has_a_sound_reply_to_every_try(puzzle):
    search = PlainSearch(puzzle.goal)

    def check(position, solution, turns):
        if turns < puzzle.turns:
            assert search.answers(position, turns) == set(solution.answers)
        for move in position.legal_moves():
            following = position.after(move)
            if reply := solution.answers.get(str(move)):
                assert Move.parse(reply.move) in following.legal_moves()
                check(following.after(Move.parse(reply.move)), reply.then, turns - 1)
            elif turns > 1 and str(move) not in solution.answers:
                refutation = Move.parse(solution.refutation(str(move)))
                assert refutation in following.legal_moves()
                assert not search.can_force(following.after(refutation), turns - 1)

    check(position_of(puzzle.moves), puzzle.solution, puzzle.turns)


def test_the_plain_list_has_a_line_for_each():
    lines = CliRunner().invoke(main, ["puzzles"]).stdout.splitlines()
    assert [line.partition(":")[0] for line in lines] == [puzzle["id"] for puzzle in LISTED]
