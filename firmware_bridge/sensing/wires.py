"""Readings of linear sensors that no magnet can give: a broken wire, or a dead multiplexer.

A sensor that has lost its ground or its supply reads one end of the converter's range, a rail. So may gold,
but a stone takes several scans to arrive, and a wire breaks between two.
"""

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from firmware_bridge.rules import GOLD, GOLD_RESERVE, TRIBAL_RESERVE, Cell, Stone
from firmware_bridge.sensing.profile import SensorProfile

MOST_OF_A_KIND = max(TRIBAL_RESERVE, 2 * GOLD_RESERVE)
FEWEST_TO_SHARE = 4  # When so many cells move in one scan, the cause is the supply or the whole platform.

# Counts
GREATEST_SHIFT = 150  # No supply that the sensors work on moves their zeros further.
_FULL_SCALE, _RAIL = 1023, 12  # A rail is this wide, for a converter's offset and noise.

# Seconds
_BETWEEN_TWO_SCANS, _AT_REST = 0.015, 0.1
_BROKEN_AFTER, _MENDED_AFTER = 0.25, 2.0

# Shares of the way from the zero to a rail
_LAST_SCAN, _NEAR = (
    0.35,
    0.5,
)  # Gold that is dropped has come so far one scan earlier, and standing gold so far.


def alike(values: Mapping[Cell, float], within: float, many: int = MOST_OF_A_KIND + 2) -> set[Cell]:
    """The cells among which so many agree that they cannot be stones of one kind."""
    ordered = sorted(values, key=values.__getitem__)
    runs = (ordered[n : n + many] for n in range(len(ordered) - many + 1))
    return {cell for run in runs if values[run[-1]] - values[run[0]] <= within for cell in run}


@dataclass(slots=True)
class _Wire:
    raw: float
    left: float = 0.0
    began: float = -math.inf
    """When the reading began to move, from `left`. It last left the noise at `moved_at`, by `step`."""
    moved_at: float = -math.inf
    step: float = 0.0


class Wires:
    def __init__(self, cells: Collection[Cell], profile: SensorProfile) -> None:
        self._profile = profile
        self._wires = {cell: _Wire(profile.zero[cell]) for cell in cells}
        self._railed: set[Cell] = set()
        self._dead: set[Cell] = set()
        self._turns_at: dict[Cell, float] = {}
        """When a cell will count as broken, or as mended, if it stays as it is."""
        self.broken: frozenset[Cell] = frozenset()
        self.withheld: frozenset[Cell] = frozenset()
        """The broken cells, and those that may turn out to be."""
        self.maybe_gold: set[Cell] = set()
        """Broken cells that nobody saw break, and that read as gold may."""
        self.saturated: set[Cell] = set()
        """Cells on which a stone reads more than the sensor can tell."""
        self.deadline = math.inf

    def resume(self, t: float, values: Mapping[Cell, float], believed: Mapping[Cell, Stone | None]) -> None:
        """Nobody saw how a reading got to a rail, so it is a stone only where gold is known to stand."""
        for cell, raw in values.items():
            self._wires[cell] = _Wire(raw)
            if not self._at_rail(cell, raw):
                self._leave_rail(cell)
            elif cell not in self._railed and cell not in self.saturated:
                gold = self._within_reach(cell, raw)
                (self.saturated if gold and believed.get(cell) == GOLD else self._railed).add(cell)
                self.maybe_gold |= {cell} & self._railed if gold else set()
        self._find_the_dead(self._profile.noise)
        self.broken = frozenset(self._railed | self._dead)
        self._review(t)

    def read(self, t: float, values: Mapping[Cell, float], noise: Mapping[Cell, float]) -> None:
        moved = {cell for cell, raw in values.items() if abs(raw - self._wires[cell].raw) > noise[cell]}
        shared = len(moved) >= FEWEST_TO_SHARE
        for cell, raw in values.items():
            wire = self._wires[cell]
            if not self._at_rail(cell, raw):
                self._leave_rail(cell)
            elif not self._at_rail(cell, wire.raw) or abs(raw - wire.raw) > _RAIL:
                slight = shared or abs(raw - wire.raw) <= 3 * noise[cell]
                stone = cell not in self.broken and self._came_like_a_stone(t, cell, raw, slight=slight)
                self._leave_rail(cell)
                (self.saturated if stone else self._railed).add(cell)
            if cell in moved:
                wire.left = wire.raw if t - wire.moved_at > _AT_REST else wire.left
                if t - wire.moved_at > _AT_REST or wire.began == math.inf:
                    wire.began = math.inf if shared else t  # A step of the supply is no stone on its way.
                wire.moved_at, wire.step = t, raw - wire.raw
            wire.raw = raw
        if self._dead or shared:
            self._find_the_dead(max(noise.values()))
        if self._railed or self._dead or self.withheld:
            self._review(t)

    def vouch(self, now: float, cell: Cell) -> None:
        """The players say that gold stands there."""
        self._leave_rail(cell)
        self.saturated.add(cell)
        self.broken -= {cell}
        self._review(now)

    def expire(self, now: float) -> None:
        self.broken ^= {cell for cell, t in self._turns_at.items() if t <= now}
        self._review(now)

    def _leave_rail(self, cell: Cell) -> None:
        for cells in (self._railed, self.saturated, self.maybe_gold):
            cells.discard(cell)

    def _review(self, now: float) -> None:
        impossible = self._railed | self._dead
        self._turns_at = {
            cell: self._turns_at.get(cell, now + (_BROKEN_AFTER if cell in impossible else _MENDED_AFTER))
            for cell in impossible ^ self.broken
        }
        self.withheld = self.broken | impossible
        self.deadline = min(self._turns_at.values(), default=math.inf)

    def _came_like_a_stone(self, t: float, cell: Cell, raw: float, *, slight: bool) -> bool:
        wire, zero = self._wires[cell], self._profile.zero[cell]
        way, since = (wire.raw - zero) / (raw - zero), t - wire.moved_at
        under_way = since <= _AT_REST and t - wire.began > _BETWEEN_TWO_SCANS
        # Scans can be lost on their way here, so a stone that was nearing may seem to leap.
        leapt = since > _BETWEEN_TWO_SCANS and wire.step * (raw - zero) > 0
        # A strong stone stands here, and noise, a bump or the supply carries it over the edge.
        stood = (slight and way >= _NEAR) or (
            since <= _AT_REST and (wire.left - zero) / (raw - zero) >= _NEAR
        )
        came = stood or (under_way and (way >= _LAST_SCAN or leapt))
        return came and self._within_reach(cell, raw)

    def _find_the_dead(self, noise: float) -> None:
        """The channels of a dead multiplexer all give the same reading, whatever their zeros."""
        zero = self._profile.zero
        far = {cell: it.raw for cell, it in self._wires.items() if abs(it.raw - zero[cell]) > GREATEST_SHIFT}
        self._dead = alike(far, 2 * noise) - self.saturated
        self.maybe_gold -= self._dead

    def _within_reach(self, cell: Cell, raw: float) -> bool:
        profile = self._profile
        level = (raw - profile.zero[cell]) / profile.gain.get(cell, 1.0)
        return any(profile.may_be(level, stone) for stone in profile.signature)

    def _at_rail(self, cell: Cell, raw: float) -> bool:
        at_an_end = 0 <= raw <= _RAIL or _FULL_SCALE - _RAIL <= raw <= _FULL_SCALE
        return at_an_end and abs(raw - self._profile.zero[cell]) > GREATEST_SHIFT
