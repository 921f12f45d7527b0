"""A position: where the stones are, who is to move, and what they may do."""

from collections.abc import Mapping
from itertools import combinations
from typing import NamedTuple

from firmware_bridge.rules.geometry import Geometry, Line, geometry_of
from firmware_bridge.rules.move import PASS, Move
from firmware_bridge.rules.platform import Cell
from firmware_bridge.rules.setup import GOLD, GOLD_RESERVE, SIDES, TRIBAL_RESERVE, Setup, Side, Stone, other

_GOLD = 4
_LEFT = {"east": 0, "west": 2}
_GOLD_RESERVE = {"east": 4, "west": 5}
_new_tuple = tuple.__new__


class Claim(NamedTuple):
    """What a place or step earns."""

    codes: tuple[Line, ...] = ()
    removable: tuple[Cell, ...] = ()

    @property
    def due(self) -> int:
        """One removal for each code, or all that can be removed if those are fewer."""
        return min(len(self.codes), len(self.removable))

    @property
    def cells(self) -> tuple[Cell, ...]:
        return tuple(sorted({cell for code in self.codes for cell in code}))


class Position(NamedTuple):
    geometry: Geometry
    stones: tuple[int, ...]
    """A bitboard for each of `setup.kinds`."""
    reserves: tuple[int, ...]
    """A count for each of the four colours, then East's gold and West's."""
    turn: Side

    @classmethod
    def start(cls, setup: Setup) -> "Position":
        return cls(geometry_of(setup), (0,) * 5, (TRIBAL_RESERVE,) * 4 + (GOLD_RESERVE,) * 2, "east")

    @classmethod
    def of(
        cls,
        setup: Setup,
        board: Mapping[Cell, Stone],
        reserves: Mapping[Side, Mapping[Stone, int]],
        turn: Side,
    ) -> "Position":
        stones = tuple(setup.platform.bits(at for at in board if board[at] == kind) for kind in setup.kinds)
        tribal = [reserves[side][colour] for side in SIDES for colour in setup.colours(side)]
        return cls(geometry_of(setup), stones, (*tribal, *(reserves[side][GOLD] for side in SIDES)), turn)

    @property
    def setup(self) -> Setup:
        return self.geometry.setup

    @property
    def empty(self) -> int:
        return self.geometry.mask - sum(self.stones)

    @property
    def stake(self) -> int:
        """The gold on the platform: what the winner would score now."""
        return self.stones[_GOLD].bit_count()

    def board(self) -> dict[Cell, Stone]:
        setup, occupied = self.setup, sum(self.stones)
        kinds = list(zip(setup.kinds, self.stones, strict=True))
        return {
            cell: stone
            for cell, bit in setup.platform.bit.items()
            if occupied & bit
            for stone, bits in kinds
            if bits & bit
        }

    def stone_at(self, cell: Cell) -> Stone | None:
        bit = self.setup.platform.bit[cell]
        return next((self.setup.kinds[kind] for kind, bits in enumerate(self.stones) if bits & bit), None)

    def reserve(self, side: Side) -> dict[Stone, int]:
        left, right = self.setup.colours(side)
        first, reserves = _LEFT[side], self.reserves
        return {left: reserves[first], GOLD: reserves[_GOLD_RESERVE[side]], right: reserves[first + 1]}

    def remaining(self) -> dict[Stone, int]:
        """The stones of each colour that are on the platform or in a reserve."""
        return {
            self.setup.kinds[kind]: self.stones[kind].bit_count() + self.reserves[kind] for kind in range(4)
        }

    def sunk(self) -> dict[Stone, int]:
        return {colour: TRIBAL_RESERVE - count for colour, count in self.remaining().items()}

    def defeated(self) -> Side | None:
        """The side that has lost every stone of a colour."""
        for kind in range(4):
            if not (self.stones[kind] or self.reserves[kind]):
                return SIDES[kind // 2]
        return None

    def can_move(self, side: Side) -> bool:
        """Whether the side could place or step, were it their turn."""
        empty, first = self.empty, _LEFT[side]
        if self.reserves[first] or self.reserves[first + 1] or self.reserves[_GOLD_RESERVE[side]]:
            return bool(empty)
        movable = self.stones[first] | self.stones[first + 1] | self.stones[_GOLD]
        return any(movable & bit and empty & reach for bit, reach in self.geometry.reach.items())

    def legal_moves(self, *, removals: bool = True) -> list[Move]:
        """Every legal turn. Without `removals`, each place or step once, with its removals left open."""
        if self.defeated():
            return []
        geometry, stones, reserves, turn = self
        first, empty = _LEFT[turn], geometry.mask - sum(stones)
        empty_bits = [bit for bit in geometry.steps if empty & bit]
        gaps = geometry.gaps(stones[first], stones[_GOLD], stones[first + 1]) if removals else (0, 0, 0)
        moves: list[Move] = []
        coding: list[Move] = []
        for kind, reserve, gap in zip(
            (first, _GOLD, first + 1), (first, _GOLD_RESERVE[turn], first + 1), gaps, strict=True
        ):
            gap &= empty
            if reserves[reserve]:
                places = geometry.places[kind]
                if gap:
                    moves += [places[bit] for bit in empty_bits if not gap & bit]
                    coding += [places[bit] for bit in empty_bits if gap & bit]
                else:
                    moves += map(places.__getitem__, empty_bits)
            quiet, movable = empty ^ gap, stones[kind]
            while movable:
                origin = movable & -movable
                movable ^= origin
                moves += [step for bit, step in geometry.steps[origin] if quiet & bit]
                if gap & geometry.reach[origin]:
                    coding += [step for bit, step in geometry.steps[origin] if gap & bit]
        for move in coding:
            claim = self.claim(move)
            stone, start, target, _ = move
            # Move() itself would cost a Python call for each choice of removals.
            moves += [
                _new_tuple(Move, (stone, start, target, cells))
                for cells in combinations(claim.removable, claim.due)
            ]
        return moves or ([PASS] if self.can_move(other(turn)) else [])

    def coding_moves(self) -> list[tuple[Move, Claim]]:
        """Each place or step that completes a code, without its removals, and what it earns."""
        first, stones, bit = _LEFT[self.turn], self.stones, self.setup.platform.bit
        for_left, for_gold, for_right = self.geometry.gaps(stones[first], stones[_GOLD], stones[first + 1])
        gaps = (for_left | for_gold | for_right) & self.empty
        moves = self.legal_moves(removals=False) if gaps else []
        claims = ((move, self.claim(move)) for move in moves if move.target and bit[move.target] & gaps)
        return [(move, claim) for move, claim in claims if claim.codes]

    def claim(self, move: Move) -> Claim:
        """The codes that a legal place or step completes, and the stones it may remove for them."""
        if not move.target:
            return Claim()
        platform, first = self.geometry.setup.platform, _LEFT[self.turn]
        stones, target = self._landed(move), platform.bit[move.target]
        codes = self.geometry.codes(stones[first], stones[_GOLD], stones[first + 1], target)
        if not codes:
            return Claim()
        removable = stones[2 - first] | stones[3 - first] | stones[_GOLD] & ~target
        return Claim(tuple(codes), tuple(platform.names(removable)))

    def after(self, move: Move) -> "Position":
        """The position after a move, which is taken to be legal."""
        geometry, _, reserves, turn = self
        if not move.target:
            return self._replace(turn=other(turn))
        stones, counts = self._landed(move), list(reserves)
        if move.stone:
            counts[_GOLD_RESERVE[turn] if move.stone == GOLD else geometry.setup.kinds.index(move.stone)] -= 1
        for cell in move.removals:
            bit = geometry.setup.platform.bit[cell]
            if stones[_GOLD] & bit:
                counts[_GOLD_RESERVE[turn]] += 1
            stones = [bits & ~bit for bits in stones]
        return Position(geometry, tuple(stones), tuple(counts), other(turn))

    def _landed(self, move: Move) -> list[int]:
        """The bitboards once the stone has landed, before any removal."""
        setup, stones = self.geometry.setup, list(self.stones)
        target = setup.platform.bit[move.target]
        if move.stone:
            stones[setup.kinds.index(move.stone)] |= target
            return stones
        origin = setup.platform.bit[move.origin or ""]
        return [bits ^ origin | target if bits & origin else bits for bits in stones]


def perft(position: Position, depth: int) -> int:
    """How many sequences of `depth` legal moves there are. A forced pass counts as a move."""
    if depth == 0:
        return 1
    moves = position.legal_moves()
    if depth == 1:
        return len(moves)
    return sum(perft(position.after(move), depth - 1) for move in moves)
