"""Raw readings in, and out the level of each cell: what the magnets add, without the electronics."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from statistics import median_high

from firmware_bridge.rules import Cell, Stone
from firmware_bridge.sensing.baseline import FEWEST_TO_SHARE, Baseline, Occasion
from firmware_bridge.sensing.breaks import Breaks
from firmware_bridge.sensing.noise import NoiseGauge
from firmware_bridge.sensing.profile import SensorProfile

_MOST_NOISE = 0.35
"""As a share of the weakest signature. With more, no estimate would let that stone be read."""
_HANDS_LINGER = 3.0
_NUDGE_TAKES = 0.3


class SwitchLevels:
    """A presence sensor's level is its reading, and none of its readings is impossible."""

    def __init__(self, cells: Collection[Cell], profile: SensorProfile) -> None:
        self._profile = profile
        self.raw: dict[Cell, float] = dict.fromkeys(cells, 0)
        self.noise: Mapping[Cell, float] = dict.fromkeys(cells, 0.0)
        """How far each reading wanders at rest, in counts."""
        self.deadband: Mapping[Cell, float] = self.noise
        """A resting cell's reading is news if it is further than this from the last."""
        self.broken: frozenset[Cell] = frozenset()
        self.deadline = math.inf

    def resume(
        self, t: float, values: Mapping[Cell, float], believed: Mapping[Cell, Stone | None]
    ) -> Mapping[Cell, float]:
        self.raw = {cell: values.get(cell, int(cell in believed)) for cell in self.raw}
        return values

    def read(
        self, t: float, values: Mapping[Cell, float], restless: Collection[Cell]
    ) -> Mapping[Cell, float]:
        """Gives the levels that have changed."""
        self.raw.update(values)
        return values

    def expire(self, now: float) -> Mapping[Cell, float]:
        return {}

    def settle(self, cell: Cell, *, empty: bool) -> None:
        """A stone has just come to rest on the cell, or has left it."""

    def reconsider(self) -> Mapping[Cell, float]:
        """Every stone has come to rest. Gives the levels that turn out to have been misjudged."""
        return {}

    def profile(self) -> SensorProfile:
        return self._profile


class LinearLevels(SwitchLevels):
    """A cell whose reading may be impossible gives no level, and so stays as it was."""

    def __init__(self, cells: Collection[Cell], profile: SensorProfile) -> None:
        super().__init__(cells, profile)
        self._baseline, self._breaks = Baseline(cells, profile), Breaks(cells, profile)
        weakest = min(map(abs, profile.signature.values()))
        self._gauge = NoiseGauge(cells, profile.noise, _MOST_NOISE * weakest)
        self.noise = self.deadband = self._gauge.noise
        self._hands_until = -math.inf
        self._followed: dict[Cell, float] = {}
        """Until when every reading of these cells is wanted."""
        self._given: dict[Cell, float] = {}

    def resume(
        self, t: float, values: Mapping[Cell, float], believed: Mapping[Cell, Stone | None]
    ) -> Mapping[Cell, float]:
        baseline, breaks, profile = self._baseline, self._breaks, self._profile
        breaks.resume(t, values, believed)
        self._take_breaks()
        sound = {cell: raw for cell, raw in values.items() if cell not in breaks.withheld}
        baseline.resume(t, sound, believed)
        for cell, zero in baseline.zeros().items():
            usual = profile.signature.get(believed.get(cell) or "", 0)
            self.raw[cell] = values.get(cell, zero + profile.gain.get(cell, 1.0) * usual)
            if cell not in sound:
                baseline.read(
                    t, cell, zero + profile.gain.get(cell, 1.0) * usual, self.noise[cell], still=False
                )
        self._given = {cell: baseline.level(cell) for cell in sound}
        return self._given

    def read(
        self, t: float, values: Mapping[Cell, float], restless: Collection[Cell]
    ) -> Mapping[Cell, float]:
        baseline, breaks, noise = self._baseline, self._breaks, self.noise
        if restless:
            self._hands_until = t + _HANDS_LINGER
        hands = t < self._hands_until
        self._choose_deadband(t, values, restless, hands=hands)
        self.raw.update(values)
        blinded = breaks.saturated.intersection(values)
        for cell in blinded:
            baseline.blinded(t, cell)
        withheld = breaks.withheld
        breaks.read(t, values, noise)
        cells: Collection[Cell] = values
        if withheld or breaks.withheld:
            cells = self._sound_cells(t, values, withheld)
        occasion: Occasion = "hands" if hands else "shared" if len(values) >= FEWEST_TO_SHARE else "alone"
        stirred = False
        for cell in cells:
            if cell not in breaks.withheld:
                still = cell not in restless and cell not in withheld
                baseline.read(t, cell, self.raw[cell], noise[cell], still=still, occasion=occasion)
                stirred |= still
        if stirred and baseline.follow_shared(t, breaks.withheld | breaks.saturated, blinded.union(restless)):
            cells = [cell for cell in self.raw if cell in cells or cell not in breaks.withheld]
        self._gauge.relax(t)
        for cell in cells:
            baseline.find_zero(t, cell, noise[cell])
            self._gauge.read(t, cell, baseline.field(cell), still=cell not in restless)
        levels = {cell: baseline.level(cell) for cell in cells}
        # A saturated sensor says only that the field is at least so strong.
        for cell in breaks.saturated.intersection(levels):
            levels[cell] = (max if levels[cell] > 0 else min)(levels[cell], self._given.get(cell, 0))
        self._given.update(levels)
        return levels

    def expire(self, now: float) -> Mapping[Cell, float]:
        withheld = self._breaks.withheld
        self._breaks.expire(now)
        self._take_breaks()
        mended = sorted(withheld - self._breaks.withheld)
        for cell in mended:
            self._baseline.read(now, cell, self.raw[cell], self.noise[cell], still=False)
        return {cell: self._baseline.level(cell) for cell in mended}

    def settle(self, cell: Cell, *, empty: bool) -> None:
        self._baseline.settle(cell, empty=empty)

    def reconsider(self) -> Mapping[Cell, float]:
        unread = self._breaks.withheld | self._breaks.saturated
        if not self._baseline.find_the_empty(unread):
            return {}
        levels = {cell: self._baseline.level(cell) for cell in self.raw if cell not in unread}
        self._given.update(levels)
        return levels

    def profile(self) -> SensorProfile:
        return replace(
            self._profile, zero=self._baseline.lasting_zeros(), noise=median_high(self.noise.values())
        )

    def _choose_deadband(
        self, t: float, values: Mapping[Cell, float], restless: Collection[Cell], *, hands: bool
    ) -> None:
        """A move of about the noise is seen only in part, and the rest of it would pass for drift."""
        noise, last = self.noise, self.raw
        jumped = [
            cell
            for cell, raw in values.items()
            if cell not in restless and abs(raw - last[cell]) > noise[cell]
        ]
        self._followed = {cell: until for cell, until in self._followed.items() if t < until}
        if len(jumped) >= FEWEST_TO_SHARE and len(values) < len(noise):
            self.deadband = dict.fromkeys(noise, 0.0)  # The next scan is read whole.
            return
        if hands and len(jumped) < FEWEST_TO_SHARE:
            self._followed |= {cell: t + _NUDGE_TAKES for cell in jumped if not self._baseline.is_empty(cell)}
        self.deadband = {**noise, **dict.fromkeys(self._followed, 0.0)} if self._followed else noise

    def _sound_cells(self, t: float, values: Collection[Cell], withheld: frozenset[Cell]) -> list[Cell]:
        """Those with a level to give. A cell that has just broken gives the one that it had before."""
        breaks = self._breaks
        self._take_breaks()
        cells = [
            cell for cell in self.raw if (cell in values or cell in withheld) and cell not in breaks.withheld
        ]
        for cell in sorted(breaks.withheld - withheld):
            if (raw := breaks.before_the_break(t, cell)) is not None:
                self._baseline.read(t, cell, raw, self.noise[cell], still=False)
                cells.append(cell)
        return cells

    def _take_breaks(self) -> None:
        self.broken, self.deadline = self._breaks.broken, self._breaks.deadline
