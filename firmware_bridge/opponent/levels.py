"""The ladder of levels, and what all of them do before they search."""

import math
from collections import Counter
from itertools import islice
from random import Random
from typing import NamedTuple

from firmware_bridge.opponent.bitboards import GOLDEN, Bitboards, BitTurn, Node, after, move_of, node_of
from firmware_bridge.opponent.search import Budget, Search
from firmware_bridge.rules import Game, IllegalMoveError, Move

DEFAULT_BUDGET = Budget(seconds=2.0)
_REMOVAL_CHOICES = 40
_REMEMBERED_TURNS = 60
_REPETITION_COST = 25


class Level(NamedTuple):
    depth: int
    whim: int
    """The most that chance adds to a turn's score, in hundredths of a stone."""
    carelessness: float = 0.0
    """The share of turns played without a search."""
    nodes: float = math.inf
    """The most positions that it looks at, however much time there is."""


LEVELS = {
    "gentle": Level(depth=1, whim=40, carelessness=0.9),
    "easy": Level(depth=1, whim=40, carelessness=0.77),
    "mild": Level(depth=1, whim=40, carelessness=0.63),
    "modest": Level(depth=1, whim=40, carelessness=0.48),
    "fair": Level(depth=1, whim=40, carelessness=0.33),
    "steady": Level(depth=1, whim=30, carelessness=0.19),
    "careful": Level(depth=1, whim=25, carelessness=0.08),
    "middling": Level(depth=1, whim=25),
    "sharp": Level(depth=30, whim=15, nodes=1_700),
    "tough": Level(depth=30, whim=8, nodes=7_000),
    "strong": Level(depth=30, whim=3, nodes=24_000),
}
"""Weakest first. Each wins about three games in four against the one before it."""


def choose_move(game: Game, level: str, random: Random, budget: Budget = DEFAULT_BUDGET) -> Move:
    """Wins at once if it can, and otherwise leaves no win in reply if it can, whatever the budget."""
    return _choose_move(game, LEVELS[level], random, budget)


def best_move(game: Game, random: Random, budget: Budget) -> Move:
    """As the strongest level, but with the whole budget however large it is."""
    return _choose_move(game, LEVELS["strong"]._replace(nodes=math.inf), random, budget)


def _choose_move(game: Game, level: Level, random: Random, budget: Budget) -> Move:
    if game.result:
        raise IllegalMoveError("the game is over")
    return move_of(_choose_turn(game, level, random, budget), game.position)


def _choose_turn(game: Game, level: Level, random: Random, budget: Budget) -> BitTurn:
    bitboards, node = Bitboards(game.position.geometry), node_of(game.position)
    search = Search(bitboards, budget._replace(nodes=min(budget.nodes, level.nodes)))
    if win := bitboards.winning_turn(node):
        return win
    turns = candidates(bitboards, node, safe=True) or candidates(bitboards, node, safe=False)
    random.shuffle(turns)
    if len(turns) == 1:
        return turns[0]
    # Against a side that shelters all its stones in reserve, careless play would never end the game.
    if random.random() < level.carelessness and node[1][0] | node[1][1]:
        # Stones on the platform give a beginner something to sink.
        return next((turn for turn in turns if turn[0] != GOLDEN and not turn[1]), turns[0])
    seen = _recent_positions(game)
    biases = {
        turn: random.randint(0, level.whim) - _REPETITION_COST * seen[after(node, turn)] for turn in turns
    }
    return search.best_turn(node, biases, level.depth)


def candidates(bitboards: Bitboards, node: Node, *, safe: bool) -> list[BitTurn]:
    """The legal turns, or only those that allow no win in reply."""

    def allowed(turn: BitTurn) -> bool:
        return not (safe and bitboards.winning_turn(after(node, turn)))

    empty = bitboards.empty(node)
    turns = list(filter(allowed, bitboards.quiet_turns(node, empty)))
    for code in bitboards.codes(node, empty):
        # Several codes at once leave thousands of ways to remove.
        turns += islice(filter(allowed, bitboards.with_removals(node, code)), _REMOVAL_CHOICES)
    return turns


def _recent_positions(game: Game) -> Counter[Node]:
    return Counter(map(node_of, [*game.positions()][1:][-_REMEMBERED_TURNS:]))
