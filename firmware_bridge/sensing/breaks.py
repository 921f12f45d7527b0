"""Readings of linear sensors that no magnet can give: a broken wire, or a dead multiplexer.

A sensor that has lost its ground or its supply reads one end of the converter's range, a rail. So may gold,
but a stone takes several scans to arrive, and a wire breaks between two.
"""

import math
from collections.abc import Collection, Mapping

from firmware_bridge.rules import GOLD, Cell, Stone
from firmware_bridge.sensing.baseline import FEWEST_TO_SHARE, GREATEST_SHIFT, SUPPLY_STEPS
from firmware_bridge.sensing.profile import SensorProfile

_FULL_SCALE = 1023
_RAIL = 12
"""Counts from either end of the range, which leaves room for a converter's offset and noise."""
_STRONGEST = 1.6
"""No stone reads more than this many times its kind's signature."""
_JUMP = 3
"""Times the noise."""
_AT_REST = 0.1
_BETWEEN_TWO_SCANS = 0.015
_FAR_FROM_THE_RAIL, _FAR_FOR_THE_SUPPLY, _MOST_IN_A_SCAN = 0.35, 0.5, 0.65
"""As shares of the way from the zero. Gold that is dropped covers up to half of it in its last scan."""
_TOO_MANY_ALIKE = 8
"""No kind has so many stones."""
_BROKEN_AFTER = 0.25
_MENDED_AFTER = 2.0


class _Wire:
    __slots__ = ("calm", "calm_since", "left", "left_at", "moved_at", "moved_by", "raw")

    def __init__(self, raw: float) -> None:
        self.raw = self.calm = self.left = raw
        self.calm_since = self.left_at = self.moved_at = -math.inf
        self.moved_by = 0.0


class Breaks:
    def __init__(self, cells: Collection[Cell], profile: SensorProfile) -> None:
        self._profile = profile
        self._wires = {cell: _Wire(profile.zero[cell]) for cell in cells}
        self._railed: set[Cell] = set()
        self._alike: set[Cell] = set()
        self._turns_at: dict[Cell, float] = {}
        """When a cell will count as broken, or as mended, if it stays as it is."""
        self.broken: frozenset[Cell] = frozenset()
        self.withheld: frozenset[Cell] = frozenset()
        """The broken cells, and those that may turn out to be."""
        self.saturated: set[Cell] = set()
        """Cells on which a stone reads more than the sensor can tell."""
        self.deadline = math.inf

    def resume(self, t: float, values: Mapping[Cell, float], believed: Mapping[Cell, Stone | None]) -> None:
        """Nobody saw how a reading got to a rail, so it is a stone only where gold is believed to stand."""
        for cell, raw in values.items():
            self._wires[cell] = _Wire(raw)
            self.saturated.discard(cell)
            if not self._at_rail(cell, raw):
                self._railed.discard(cell)
            elif cell not in self._railed and believed.get(cell) == GOLD and self._within_reach(cell, raw):
                self.saturated.add(cell)
            else:
                self._railed.add(cell)
        self._alike = self._reading_alike(2 * self._profile.noise)
        self.broken = self.withheld = frozenset(self._railed | self._alike)
        self._turns_at, self.deadline = {}, math.inf

    def read(self, t: float, values: Mapping[Cell, float], noise: Mapping[Cell, float]) -> None:
        wires = self._wires
        shared = (
            sum(abs(raw - wires[cell].raw) > noise[cell] for cell, raw in values.items()) >= FEWEST_TO_SHARE
        )
        for cell, raw in values.items():
            wire, jump = wires[cell], _JUMP * noise[cell]
            if shared and abs(raw - wire.calm) <= SUPPLY_STEPS[1] * wire.calm:
                wire.calm = raw  # A step of the supply is not the start of a stone's way to the rail.
            elif abs(raw - wire.calm) > jump:
                if t - wire.calm_since >= _AT_REST:
                    wire.left, wire.left_at = wire.calm, t
                wire.calm, wire.calm_since = raw, t
            if self._at_rail(cell, raw):
                if not self._at_rail(cell, wire.raw) or abs(raw - wire.raw) > _RAIL:
                    alone = not shared and abs(raw - wire.raw) > jump
                    stone = cell not in self.broken and self._came_like_a_stone(t, cell, raw, alone=alone)
                    self.saturated.discard(cell)
                    (self.saturated if stone else self._railed).add(cell)
            elif self._railed or self.saturated:
                self._railed.discard(cell)
                self.saturated.discard(cell)
            if abs(raw - wire.raw) > noise[cell]:
                wire.moved_at, wire.moved_by = t, raw - wire.raw
            wire.raw = raw
        if self._alike or shared:
            self._alike = self._reading_alike(2 * max(noise.values()))
        if self._railed or self._alike or self.withheld:
            self._review(t)

    def before_the_break(self, t: float, cell: Cell) -> float | None:
        """The reading from which the cell has just jumped. A scan may have caught it on its way."""
        wire = self._wires[cell]
        return wire.left if t - wire.left_at <= _BETWEEN_TWO_SCANS else None

    def expire(self, now: float) -> None:
        self.broken ^= {cell for cell, t in self._turns_at.items() if t <= now}
        self._review(now)

    def _review(self, now: float) -> None:
        impossible = self._railed | self._alike
        self._turns_at = {
            cell: self._turns_at.get(cell, now + (_BROKEN_AFTER if cell in impossible else _MENDED_AFTER))
            for cell in impossible ^ self.broken
        }
        self.withheld = self.broken | impossible
        self.deadline = min(self._turns_at.values(), default=math.inf)

    def _came_like_a_stone(self, t: float, cell: Cell, raw: float, *, alone: bool) -> bool:
        wire = self._wires[cell]
        if not self._within_reach(cell, raw):
            return False
        far, way = _FAR_FROM_THE_RAIL if alone else _FAR_FOR_THE_SUPPLY, abs(raw - self._profile.zero[cell])
        if abs(raw - wire.left) > far * way:
            # Scans can be lost on their way here, so a stone that was nearing may seem to leap.
            nearing = wire.moved_by * (raw - wire.raw) > 0
            leap = nearing and _BETWEEN_TWO_SCANS < t - wire.moved_at <= _AT_REST
            return t - wire.left_at > _BETWEEN_TWO_SCANS and (
                leap or abs(raw - wire.raw) <= _MOST_IN_A_SCAN * way
            )
        # A strong stone stands here, and a bump or a step of the supply may carry it over the edge.
        return not (alone and wire.left_at == t) or t - wire.moved_at <= _BETWEEN_TWO_SCANS

    def _within_reach(self, cell: Cell, raw: float) -> bool:
        profile = self._profile
        level = (raw - profile.zero[cell]) / profile.gain.get(cell, 1.0)
        return any(0 < level / usual <= _STRONGEST for usual in profile.signature.values())

    def _reading_alike(self, within: float) -> set[Cell]:
        """The channels of a dead multiplexer all give the same reading, whatever their zeros."""
        raws = sorted(
            (wire.raw, cell)
            for cell, wire in self._wires.items()
            if abs(wire.raw - self._profile.zero[cell]) > GREATEST_SHIFT and cell not in self.saturated
        )
        runs = (raws[n : n + _TOO_MANY_ALIKE] for n in range(len(raws) - _TOO_MANY_ALIKE + 1))
        return {cell for run in runs if run[-1][0] - run[0][0] <= within for _, cell in run}

    def _at_rail(self, cell: Cell, raw: float) -> bool:
        at_an_end = 0 <= raw <= _RAIL or _FULL_SCALE - _RAIL <= raw <= _FULL_SCALE
        return at_an_end and abs(raw - self._profile.zero[cell]) > GREATEST_SHIFT
