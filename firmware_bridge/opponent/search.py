"""Iterative-deepening alpha-beta with a transposition table."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from time import monotonic
from typing import NamedTuple

from firmware_bridge.opponent.bitboards import NO_TURN, Bitboards, BitTurn, Node, after, is_defeated
from firmware_bridge.opponent.evaluation import Evaluation

_MAX_TABLE_ENTRIES = 40_000
_NODES_BETWEEN_CLOCK_READINGS = 64

_WIN = 100_000
DECIDED = _WIN - 1_000
"""A score beyond this is a forced win."""
_UNBOUNDED = 2 * _WIN
_DRAW = -250
"""For the searching side, which would sooner play on two stones down than fill the platform."""

_REMOVALS_TRIED = 10
_REMOVALS_TRIED_PAST_HORIZON = 3
_PLIES_PAST_HORIZON = 4
_TURNS_AT_FULL_DEPTH = 4
_FIRST_TURNS_AT_FULL_DEPTH = 9
_MOST_LOST_TO_A_REPLY = 40
_MOST_GAINED_WITHOUT_A_CODE = 70


class Budget(NamedTuple):
    """The search ends at whichever limit comes first. Without `seconds`, it is reproducible."""

    seconds: float = float("inf")
    nodes: float = float("inf")


class Comparison(NamedTuple):
    best: BitTurn
    best_score: int
    played_score: int
    nodes: int
    """How many positions the search has looked at so far."""


class _Entry(NamedTuple):
    depth: int
    at_least: int
    at_most: int
    best: BitTurn


class _OutOfBudgetError(Exception):
    pass


class Search:
    """One search for one move. Its time starts when it is made."""

    def __init__(self, bitboards: Bitboards, budget: Budget, draw: int = _DRAW) -> None:
        self._nodes = 0
        self._draw = draw
        self._bitboards = bitboards
        self._evaluate = Evaluation(bitboards).score
        self._deadline = monotonic() + budget.seconds
        self._max_nodes = budget.nodes
        self._table: dict[Node, _Entry] = {}
        self._cutoffs: tuple[defaultdict[BitTurn, int], ...] = (defaultdict(int), defaultdict(int))
        """For each side, how often a turn refuted another. Such turns are tried first."""

    def best_turn(self, node: Node, biases: dict[BitTurn, int], max_depth: int) -> BitTurn:
        """The best of these turns, with each one's bias added to its score."""
        turns = list(biases)
        with suppress(_OutOfBudgetError):
            turns.sort(key=lambda turn: self._glance(after(node, turn)) - biases[turn])
            for depth in range(1, max_depth + 1):
                best = -_UNBOUNDED
                for index, turn in enumerate(turns.copy()):
                    child, bias = after(node, turn), biases[turn]
                    floor = best - bias
                    late = index >= _FIRST_TURNS_AT_FULL_DEPTH
                    if index and not self._beats(child, depth, floor, 0, late=late):
                        continue
                    score = -self._score(child, depth - 1, -_UNBOUNDED, -floor, 1)
                    if score > floor:
                        best = score + bias
                        turns.insert(0, turns.pop(index))
                if abs(best) > DECIDED:
                    break
        return turns[0]

    def compare(
        self, node: Node, played: BitTurn, others: list[BitTurn], max_depth: int
    ) -> Iterator[Comparison]:
        """A turn against the best of the others, at each depth that the budget covers."""
        others = sorted(others, key=lambda turn: self._glance(after(node, turn)))
        # The first depth is always finished, so that there is something to tell.
        most_nodes, self._max_nodes = self._max_nodes, float("inf")
        comparison = self._compare_at(node, played, others, 1)
        self._max_nodes = most_nodes
        yield comparison
        with suppress(_OutOfBudgetError):
            for depth in range(2, max_depth + 1):
                if comparison.played_score > DECIDED or comparison.best_score < -DECIDED:
                    break
                comparison = self._compare_at(node, played, others, depth)
                yield comparison

    def _compare_at(self, node: Node, played: BitTurn, others: list[BitTurn], depth: int) -> Comparison:
        """Leaves the best of the others first in their list."""
        played_score = -self._score(after(node, played), depth - 1, -_UNBOUNDED, _UNBOUNDED, 1)
        best, best_score = played, played_score
        for index, turn in enumerate(others.copy()):
            child = after(node, turn)
            if self._beats(child, depth, best_score, 0, late=index >= _FIRST_TURNS_AT_FULL_DEPTH):
                score = -self._score(child, depth - 1, -_UNBOUNDED, -best_score, 1)
                if score > best_score:
                    best, best_score = turn, score
                    others.insert(0, others.pop(index))
        return Comparison(best, best_score, played_score, self._nodes)

    def _glance(self, node: Node) -> int:
        bitboards = self._bitboards
        return self._evaluate(node, bitboards.threats(node[1], node[2], bitboards.empty(node)))

    def _beats(self, child: Node, depth: int, alpha: int, ply: int, *, late: bool) -> bool:
        """Whether a turn scores above alpha. A late one must first do so in a shallower search."""
        if late and depth > 2 and -self._score(child, depth - 2, -alpha - 1, -alpha, ply + 1) <= alpha:
            return False
        return -self._score(child, depth - 1, -alpha - 1, -alpha, ply + 1) > alpha

    def _score(self, node: Node, depth: int, alpha: int, beta: int, ply: int) -> int:
        self._nodes += 1
        if not self._nodes % _NODES_BETWEEN_CLOCK_READINGS and (
            self._nodes >= self._max_nodes or monotonic() >= self._deadline
        ):
            raise _OutOfBudgetError
        mover, other, gold = node
        if is_defeated(mover):
            return ply - _WIN
        bitboards = self._bitboards
        empty = bitboards.mask ^ (mover[0] | mover[1] | other[0] | other[1] | gold)
        if not empty:
            return -self._draw if ply & 1 else self._draw
        threats = bitboards.threats(other, gold, empty)
        score = self._evaluate(node, threats)
        if depth <= 0:
            if score < beta and depth > -_PLIES_PAST_HORIZON and bitboards.threats(mover, gold, empty):
                return self._settle(node, depth, score, max(alpha, score), beta, ply)
            return score
        # A side with no stone on the platform has none to defend, and may be forced to make things worse.
        exposed = mover[0] | mover[1]
        if exposed and not threats and depth <= 2 and score - _MOST_LOST_TO_A_REPLY * (depth - 1) >= beta:
            return score
        if depth == 1 and score + _MOST_GAINED_WITHOUT_A_CODE <= alpha:
            return self._settle(node, depth, score + _MOST_GAINED_WITHOUT_A_CODE, alpha, beta, ply)
        return self._expand(node, depth, alpha, beta, ply, threats if exposed else 0)

    def _settle(self, node: Node, depth: int, best: int, alpha: int, beta: int, ply: int) -> int:
        """Past the horizon only codes are played, so that no exchange is judged half way."""
        bitboards = self._bitboards
        if bitboards.winning_turn(node):
            return _WIN - ply - 1
        for code in bitboards.codes(node, bitboards.empty(node)):
            for turn in islice(bitboards.with_removals(node, code), _REMOVALS_TRIED_PAST_HORIZON):
                best = max(best, -self._score(after(node, turn), depth - 1, -beta, -alpha, ply + 1))
                if best >= beta:
                    return best
                alpha = max(alpha, best)
        return best

    def _expand(self, node: Node, depth: int, alpha: int, beta: int, ply: int, threats: int) -> int:
        entry = self._table.get(node)
        if entry and entry.depth >= depth:
            if entry.at_least >= beta:
                return entry.at_least
            if entry.at_most <= alpha:
                return entry.at_most
        best, best_turn, floor = -_UNBOUNDED, NO_TURN, alpha
        for index, turn in enumerate(self._turns(node, threats, ply, entry)):
            child = after(node, turn)
            if index and depth > 1:
                late = index >= _TURNS_AT_FULL_DEPTH and not (threats or turn[3])
                if not self._beats(child, depth, alpha, ply, late=late):
                    best = max(best, alpha)
                    continue
            score = -self._score(child, depth - 1, -beta, -alpha, ply + 1)
            if score > best:
                best, best_turn = score, turn
                if score >= beta:
                    self._cutoffs[ply & 1][turn] += depth * depth
                    break
                alpha = max(alpha, score)
        if len(self._table) >= _MAX_TABLE_ENTRIES:
            self._table.clear()
        self._table[node] = _Entry(
            depth, best if best > floor else -_UNBOUNDED, best if best < beta else _UNBOUNDED, best_turn
        )
        return best

    def _turns(self, node: Node, threats: int, ply: int, entry: _Entry | None) -> Iterator[BitTurn]:
        """The turns worth a look, likeliest first, listed only as far as they are needed."""
        bitboards, first = self._bitboards, entry.best if entry else None
        if first:
            yield first
        empty = bitboards.empty(node)
        codes = bitboards.codes(node, empty) if bitboards.threats(node[0], node[2], empty) else []
        for code in codes:
            for turn in islice(bitboards.with_removals(node, code), _REMOVALS_TRIED):
                if turn != first:
                    yield turn
        quiet = bitboards.defences(node, threats, empty) if threats else bitboards.quiet_turns(node, empty)
        quiet.sort(key=self._cutoffs[ply & 1].__getitem__, reverse=True)
        for turn in quiet:
            if turn != first:
                yield turn
        # Under threat, a pass stands for all the turns that ignore it.
        if threats or not (codes or quiet):
            yield NO_TURN
