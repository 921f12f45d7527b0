"""The rules once more, in plain integers and from the mover's side, which is what a search can afford."""

from collections.abc import Callable, Iterator
from itertools import combinations
from typing import TypeVar

from firmware_bridge.rules import GOLD, PASS, Move, Position
from firmware_bridge.rules.geometry import Geometry

Key = TypeVar("Key")
Value = TypeVar("Value")

MAX_ENTRIES = 20_000


class Memo(dict[Key, Value]):
    def __init__(self, compute: Callable[[Key], Value]) -> None:
        self._compute = compute

    def __missing__(self, key: Key) -> Value:
        if len(self) >= MAX_ENTRIES:
            self.clear()
        value = self[key] = self._compute(key)
        return value


Army = tuple[int, int, int, int, int]
"""One side: bitboards of its left and right colour, then its reserves of left, right and gold."""
Node = tuple[Army, Army, int]
"""The mover, the other side, and the bitboard of the gold."""
BitTurn = tuple[int, int, int, int]
"""The stone's kind, then bitboards of its origin (0 for a place), its target and the removals."""

LEFT, RIGHT, GOLDEN = range(3)
NO_TURN: BitTurn = (LEFT, 0, 0, 0)


def node_of(position: Position) -> Node:
    stones, reserves = position.stones, position.reserves
    east = (stones[0], stones[1], reserves[0], reserves[1], reserves[4])
    west = (stones[2], stones[3], reserves[2], reserves[3], reserves[5])
    return (east, west, stones[4]) if position.turn == "east" else (west, east, stones[4])


def move_of(turn: BitTurn, position: Position) -> Move:
    kind, origin, target, removed = turn
    if not target:
        return PASS
    names = position.setup.platform.names
    stone = None if origin else (*position.setup.colours(position.turn), GOLD)[kind]
    return Move(stone, names(origin)[0] if origin else None, names(target)[0], tuple(names(removed)))


def turn_of(move: Move, position: Position) -> BitTurn:
    if not move.target:
        return NO_TURN
    platform = position.setup.platform
    stone = position.stone_at(move.origin) if move.origin else move.stone
    kind = (*position.setup.colours(position.turn), GOLD).index(stone)
    origin = platform.bit[move.origin] if move.origin else 0
    return kind, origin, platform.bit[move.target], platform.bits(move.removals)


def after(node: Node, turn: BitTurn) -> Node:
    (left, right, lefts, rights, golds), other, gold = node
    kind, origin, target, removed = turn
    if kind == GOLDEN:
        gold ^= origin | target
        golds -= not origin
    elif kind == RIGHT:
        right ^= origin | target
        rights -= not origin
    elif target:
        left ^= origin | target
        lefts -= not origin
    if removed:
        golds += (gold & removed).bit_count()
        gold &= ~removed
        other = (other[0] & ~removed, other[1] & ~removed, other[2], other[3], other[4])
    return other, (left, right, lefts, rights, golds), gold


def is_defeated(army: Army) -> bool:
    return not ((army[0] or army[2]) and (army[1] or army[3]))


def each_bit(bits: int) -> list[int]:
    found = []
    while bits:
        found.append(bits & -bits)
        bits &= bits - 1
    return found


class Bitboards:
    """Lists turns on one platform."""

    def __init__(self, geometry: Geometry) -> None:
        self.geometry = geometry
        self.mask = geometry.mask
        self.gaps: Memo[tuple[int, int, int], tuple[int, int, int]] = Memo(lambda key: geometry.gaps(*key))
        self.bits: Memo[int, list[int]] = Memo(each_bit)
        self.reach: Memo[int, int] = Memo(self._reach)
        """The cells one step from any of these."""

    def empty(self, node: Node) -> int:
        mover, other, gold = node
        return self.mask ^ (mover[0] | mover[1] | other[0] | other[1] | gold)

    def threats(self, army: Army, gold: int, empty: int) -> int:
        """The cells on which this side could complete a code, were it their turn."""
        left, right, lefts, rights, golds = army
        for_left, for_gold, for_right = self.gaps[left, gold, right]
        return empty & (
            (for_left if lefts else for_left & self.reach[left])
            | (for_right if rights else for_right & self.reach[right])
            | (for_gold if golds else for_gold & self.reach[gold])
        )

    def quiet_turns(self, node: Node, targets: int) -> list[BitTurn]:
        """The places and steps on these empty cells that complete no code."""
        (left, right, *_), _, gold = node
        for_left, for_gold, for_right = self.gaps[left, gold, right]
        return self._landings(node, targets & ~for_left, targets & ~for_right, targets & ~for_gold)

    def codes(self, node: Node, empty: int) -> list[BitTurn]:
        """The places and steps that complete a code, with their removals left open."""
        (left, right, *_), _, gold = node
        for_left, for_gold, for_right = self.gaps[left, gold, right]
        return self._landings(node, empty & for_left, empty & for_right, empty & for_gold)

    def defences(self, node: Node, threats: int, empty: int) -> list[BitTurn]:
        """The quiet turns that might stop a threat: filling its cell, or stepping its gold away."""
        (left, right, *_), _, gold = node
        free = empty & ~threats & ~self.gaps[left, gold, right][1]
        beside = 0
        for shift in self.geometry.shifts:
            beside |= threats << shift | threats >> shift
        return self.quiet_turns(node, threats) + [
            (GOLDEN, origin, target, 0)
            for origin in self.bits[gold & beside]
            for target in self.bits[self.reach[origin] & free]
        ]

    def with_removals(self, node: Node, code: BitTurn) -> Iterator[BitTurn]:
        """Each way to finish a code's turn. Stones of the scarcer colour come first, and gold last."""
        _, (left, right, lefts, rights, _), gold = node
        kind, origin, target, _ = code
        if left.bit_count() + lefts > right.bit_count() + rights:
            left, right = right, left
        removable = self.bits[left] + self.bits[right] + self.bits[gold & ~origin]
        for removed in combinations(removable, min(self._count_codes(node, code), len(removable))):
            yield kind, origin, target, sum(removed)

    def winning_turn(self, node: Node) -> BitTurn | None:
        """A turn that sinks the last stones of a colour, if there is one."""
        _, (left, right, lefts, rights, _), gold = node
        if lefts and rights:
            return None
        last = min(
            (stones for stones, held in ((left, lefts), (right, rights)) if not held), key=int.bit_count
        )
        for code in self.codes(node, self.empty(node)):
            spare = self._count_codes(node, code) - last.bit_count()
            if spare >= 0:
                kind, origin, target, _ = code
                rest = each_bit((left | right | gold) & ~last & ~origin)
                return kind, origin, target, last + sum(rest[:spare])
        return None

    def _count_codes(self, node: Node, code: BitTurn) -> int:
        (left, right, *_), _, gold = node
        kind, origin, target, _ = code
        stones = [left, right, gold]
        stones[kind] ^= origin | target
        return len(self.geometry.codes(stones[LEFT], stones[GOLDEN], stones[RIGHT], target))

    def _landings(self, node: Node, for_left: int, for_right: int, for_gold: int) -> list[BitTurn]:
        (left, right, lefts, rights, golds), _, gold = node
        bits, reach = self.bits, self.geometry.reach
        turns: list[BitTurn] = []
        for kind, stones, held, targets in (
            (LEFT, left, lefts, for_left),
            (RIGHT, right, rights, for_right),
            (GOLDEN, gold, golds, for_gold),
        ):
            if targets:
                if held:
                    turns += [(kind, 0, target, 0) for target in bits[targets]]
                turns += [
                    (kind, origin, target, 0)
                    for origin in bits[stones]
                    for target in bits[reach[origin] & targets]
                ]
        return turns

    def _reach(self, stones: int) -> int:
        cells = 0
        for origin in each_bit(stones):
            cells |= self.geometry.reach[origin]
        return cells
