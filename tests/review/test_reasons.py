"""Each reason is checked against the plain rules, which share no code with the review's search.

For more games, at the review's full depth: python -m tests.review.test_reasons [GAMES] [SEED]
"""

import sys
from collections import Counter
from typing import get_args

import pytest

from firmware_bridge.review.judgement import Why, nodes_for_each_turn, turns_of
from firmware_bridge.review.judging import judge
from firmware_bridge.rules import PASS, Game, Move, Setup
from tests.opponent.players import beginner, casual, computer, play_game

PLAYERS = [casual, beginner, computer("modest"), computer("careful")]
SAME_CODE_EITHER_WAY = (
    "red@d3 green@c2 red@e1 blue@b5 white@d5 blue@d4 white@b3 blue@b1 red@e3 green@b4 red@c1 gold@c4xd3"
)


def codes(position):
    return {move.target for move in position.legal_moves(removals=False) if position.claim(move).codes}


def threats(position, move):
    return codes(position.after(move).after(PASS))


def wins(position, turns, cell=None):
    """Whether the side to play can force a win within so many of its turns, beginning on that cell."""
    if position.defeated() or (turns == 1 and not position.coding_moves()):
        return False
    moves = [move for move in position.legal_moves() if cell in (None, move.target)]
    return any(move.removals and position.after(move).defeated() for move in moves) or (
        turns > 1 and any(loses(position.after(move), turns - 1) for move in moves)
    )


def loses(position, turns):
    replies = position.legal_moves()
    return bool(replies) and all(wins(position.after(reply), turns) for reply in replies)


def is_true(position, move, judgement):
    best, cells, lead = Move.parse(judgement.best), {*judgement.cells}, judgement.lead
    played, instead, could = position.after(move), position.after(best), lead + judgement.cost
    made, could_make = (len(position.claim(turn).codes) for turn in (move, best))
    checks = {
        "missed_win": lambda: cells == {best.target} and instead.defeated() and not played.defeated(),
        "allowed_win": lambda: wins(played, 1, *cells) and not wins(instead, 1),
        "missed_forced_win": lambda: cells == {best.target} and loses(instead, 2) and not loses(played, 2),
        "allowed_forced_win": lambda: wins(played, 3, *cells) and not wins(instead, 2),
        "missed_code": lambda: cells == {best.target} and made == 0 < could_make,
        "missed_more_codes": lambda: cells == {best.target} and 0 < made < could_make,
        "wrong_removal": lambda: (
            best[:3] == move[:3] and cells == {*best.removals} - {*move.removals} != set()
        ),
        "allowed_code": lambda: cells <= codes(played) - codes(instead) and codes(instead) < codes(played),
        "allowed_two_threats": lambda: (
            len(cells) == 2
            and any(cells <= threats(played, reply) for reply in played.legal_moves())
            and not any(len(threats(instead, reply)) > 1 for reply in instead.legal_moves())
        ),
        "missed_two_threats": lambda: (
            len(cells) == 2 and cells <= threats(position, best) and len(threats(position, move)) < 2
        ),
        # The rules do not say who is ahead. These must agree with the graph beside them.
        "lead_shrank": lambda: 0 < lead < could,
        "lead_lost": lambda: abs(lead) < 0.1 <= could,
        "fell_behind": lambda: lead < 0 and could > -0.1,
        "further_behind": lambda: lead < could < 0,
    }
    assert checks.keys() == {*get_args(Why)}
    return best in position.legal_moves() and best != move and checks[judgement.why]()


def checked(game, nodes=None):
    """How often each reason was given."""
    given = Counter()
    for position, move in turns_of(game):
        judgement = judge(position, move, nodes or nodes_for_each_turn(game))
        if judgement.why:
            assert is_true(position, move, judgement), (judgement, move, " ".join(map(str, game.moves)))
            given[judgement.why] += 1
    return given


def some_game(number, seed=0):
    setup = Setup.parse("4x4" if number % 3 == 2 else "5x5")
    east, west = PLAYERS[number % 4], PLAYERS[number // 4 % 4]
    return play_game(east, west, f"reasons {seed} {number}", Game.new(setup), max_turns=70)


def test_every_reason_is_true_over_many_games():
    given = sum((checked(some_game(number), nodes=300) for number in range(20)), Counter())
    assert given.total() > 100
    assert len(given) >= 10, given


def test_a_code_that_the_better_turn_allows_too_is_not_the_reason():
    position, move = [*turns_of(Game.new().play_all(SAME_CODE_EITHER_WAY.split()))][10]
    judgement = judge(position, move, 15_000)
    assert "c4" in codes(position.after(Move.parse(judgement.best)))
    assert judgement.why != "allowed_code"
    assert not judgement.why or is_true(position, move, judgement)


@pytest.mark.parametrize(
    ("why", "move", "position"),
    [
        (
            "allowed_forced_win",
            "green@d2xa1",
            "red@a1 blue@b2 red@b5 white@c1 gold@c2 red@c3, east 1 2 4, west 3 3 1",
        ),
        (
            "allowed_two_threats",
            "blue@a2",
            "blue@a1 red@a4 gold@c3 green@c5 gold@d4 gold@d5 gold@e1 green@e3 blue@e5, "
            "east 5 0 4, west 4 2 4",
        ),
    ],
)
def test_the_rare_reasons_are_true_too(why, move, position):
    position = Game.new().play_all([f"position: {position}, west to play"]).position
    judgement = judge(position, Move.parse(move), 2000)
    assert judgement.why == why
    assert is_true(position, Move.parse(move), judgement)


@pytest.mark.parametrize("why", get_args(Why))
def test_a_false_reason_would_be_seen(why):
    position, move = Game.new().position, Move.parse("red@a1")
    harmless = judge(position, move, 1)._replace(best="red@c3", lead=0, cost=0, why=why, cells=("c3",))
    assert not is_true(position, move, harmless)


if __name__ == "__main__":
    games, seed = map(int, [*sys.argv[1:], *("40", "1")[len(sys.argv) - 1 :]])
    print(sum((checked(some_game(number, seed)) for number in range(games)), Counter()))
