"""What linear sensors would read with no stone about, as the supply and the temperature move it.

A cell reads `shift + scale * (zero + gain * level)`, and only the level is a magnet's. Hands move a few
cells, and fast. So what nearly all cells do together is a shift or a change of scale, and what one resting
cell does slowly is its zero.
"""

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from statistics import fmean, median
from typing import Literal

from firmware_bridge.rules import Cell, Stone
from firmware_bridge.sensing.likeness import MOST_OF_A_KIND, field_of_the_empty, misfit
from firmware_bridge.sensing.profile import SensorProfile

GREATEST_SHIFT = 150
"""Counts. No supply that the sensors work on moves their zeros further."""
FEWEST_TO_SHARE = 4
"""When so many cells move in one scan, the cause is the supply or the whole platform, not a hand."""
SUPPLY_STEPS = 0.07, 0.15
"""A step between these shares of the zeros is the supply's, unless standing stones show a shift."""
_DRIFT_SECONDS, _DRIFT_SECONDS_UNDER_A_STONE = 20.0, 60.0
"""How slowly a zero is followed. Under a stone, what looks like drift is often a slight nudge."""
Occasion = Literal["hands", "alone", "shared"]
"""What else happened as a cell was read: hands moved stones, nothing did, or many cells were read."""
_DRIFT_STEP: Mapping[Occasion, float] = {"hands": 0.85, "alone": 1.5, "shared": 2.5}
"""Times the noise. Drift leaves the noise by a hair, so a reading that moves further at once was touched."""
_LEAST_TOUCH = 0.18
"""As a share of the weakest stone's signature. In a long pause the noise may be thought less than it is."""
_FROM_NEIGHBOURS = 0.2
"""As a share of the weakest stone's signature. A stronger field on an empty cell is of a stone astray."""
_STILL_THERE = 0.33
"""If so much of a stone's field stays as it seems to leave, it has only gone off centre."""
_SETTLED = 1.0
_DRIFT_A_SECOND = 90 / 3600
_MOST_DOUBT = 0.8
"""As a share of the weakest stone's signature."""
_LEAVING_SECONDS = 0.6
_MAY_DISAGREE = 0.2
"""The share of the cells that hands may be moving while the rest step together."""
_GREATEST_SCALING = 0.3
_ONE_RAMP = 2.0
"""Small shared moves that are fewer seconds apart have one cause."""
_GRAIN, _ALIKE = 0.1, 0.35
"""As shares of the weakest stone's signature: the step between shifts tried, and the span of empty cells."""
_SUPPLY_UNSEEN, _MOVED_UNSEEN = 8.0, 11.0
"""The misfits of a step of the supply, and of any other shift, that nobody saw come."""
_BEYOND_DOUBT = 30.0
"""A misfit. Six weak stones and a stronger one off centre read alike too."""
_FEWEST_TO_AVERAGE = 3


@dataclass(slots=True)
class _Sensor:
    zero: float
    gain: float
    raw: float
    read_at: float = 0.0
    outdated: bool = False
    """This reading says nothing of drift: it was saturated, or may not show the latest shared step yet."""
    empty: bool = True
    anchor: float = 0.0
    """The counts that a stone on the cell, or astray beside it, added when it was last touched."""
    calm: float = 0.0
    """The field before its latest moves."""
    moved_at: float = 0.0
    """When the reading last left the noise."""
    touched: bool = False
    vacated: bool = True
    """No reading has held since a stone left or the board started, so any field is an error of the zero."""
    occasion: Occasion = "alone"
    doubt: float = 0.0
    """How far the zero may have drifted unseen under a saturating stone. It has that stone's sign."""
    lasting_doubt: float = 0.0
    """The doubt when the stone was last touched. Drift since then shows as soon as the sensor can see."""
    leaving_until: float = math.inf


class Baseline:
    def __init__(self, cells: Collection[Cell], profile: SensorProfile) -> None:
        self._profile = profile
        self._sensors = {
            cell: _Sensor(profile.zero[cell], profile.gain.get(cell, 1.0), profile.zero[cell])
            for cell in cells
        }
        self._weakest = min(map(abs, profile.signature.values()))
        self._shift, self._scale = 0.0, 1.0
        self._middle = fmean(profile.zero[cell] for cell in cells)
        self._ramp = 0.0, 1.0
        """The shift and the scale before the latest shared moves."""
        self._shared_at = -math.inf

    def field(self, cell: Cell) -> float:
        """In counts."""
        sensor = self._sensors[cell]
        return (sensor.raw - self._shift) / self._scale - sensor.zero

    def level(self, cell: Cell) -> float:
        return self.field(cell) / self._sensors[cell].gain

    def is_empty(self, cell: Cell) -> bool:
        return self._sensors[cell].empty

    def zeros(self) -> dict[Cell, float]:
        """What each cell would read now if it were empty."""
        return {cell: self._shift + self._scale * sensor.zero for cell, sensor in self._sensors.items()}

    def lasting_zeros(self) -> dict[Cell, float]:
        """Without the scale. A table that started from scaled zeros would misjudge every stone's strength."""
        return {cell: self._shift / self._scale + sensor.zero for cell, sensor in self._sensors.items()}

    def resume(self, t: float, values: Mapping[Cell, float], believed: Mapping[Cell, Stone | None]) -> None:
        """After a gap nothing is known of what moved, so the shift is that which best explains the cells."""
        for cell, raw in values.items():
            self._sensors[cell].raw, self._sensors[cell].read_at = raw, t
        if len(values) < FEWEST_TO_SHARE:
            return
        fields = {cell: self.field(cell) for cell in values}
        # As nearly always: more cells read as empty than stones of one kind could by chance.
        if sum(abs(field) <= self._profile.noise for field in fields.values()) > MOST_OF_A_KIND:
            return
        grain = self._weakest * _GRAIN
        most, explain = int(GREATEST_SHIFT / grain), partial(self._explain, values, believed)
        best = min((grain * n for n in range(-most, most + 1)), key=explain)
        empty = [field for field in fields.values() if abs(field - best) < _ALIKE * self._weakest]
        shift = fmean(empty) if len(empty) >= _FEWEST_TO_AVERAGE else best
        if abs(shift) > self._profile.noise:
            self._adopt(*explain(shift)[1:])

    def find_the_empty(self, without: Collection[Cell]) -> bool:
        """Whether the shift was misjudged, as it can be on a crowded platform, and has now been put right."""
        cells, alike = [cell for cell in self._sensors if cell not in without], _ALIKE * self._weakest
        shift = field_of_the_empty(map(self.field, cells), alike) or 0
        if abs(shift) < alike:
            return False
        if (better := self._explain(cells, {}, shift))[0] > self._explain(cells, {}, 0)[0] - _BEYOND_DOUBT:
            return False
        self._adopt(*better[1:])
        for cell in cells:
            sensor = self._sensors[cell]
            sensor.anchor, sensor.touched = 0.0 if sensor.empty else self.field(cell), True
        return True

    def settle(self, cell: Cell, *, empty: bool) -> None:
        """A stone has just come to rest on the cell, or has left it."""
        sensor = self._sensors[cell]
        if not (empty and sensor.empty):
            sensor.empty, sensor.anchor, sensor.vacated = empty, 0.0 if empty else self.field(cell), empty
        sensor.touched, sensor.moved_at = True, sensor.read_at

    def read(
        self, t: float, cell: Cell, raw: float, noise: float, *, still: bool, occasion: Occasion = "alone"
    ) -> None:
        """`still` says whether the cell was at rest for as long as its last reading held."""
        sensor = self._sensors[cell]
        if not still:
            sensor.touched, sensor.moved_at = True, t
        elif not sensor.outdated:
            self._follow_drift(t, sensor, self.field(cell), noise)
        if abs(raw - sensor.raw) > noise:
            sensor.moved_at = t
        sensor.raw, sensor.read_at, sensor.occasion, sensor.outdated = raw, t, occasion, False

    def blinded(self, t: float, cell: Cell) -> None:
        """The cell's last reading, which has held until now, was that of a saturated sensor."""
        sensor = self._sensors[cell]
        sensor.outdated = True
        doubt = abs(sensor.doubt) + _DRIFT_A_SECOND * (t - sensor.read_at)
        sensor.doubt = math.copysign(min(doubt, _MOST_DOUBT * self._weakest), self.field(cell))

    def find_zero(self, t: float, cell: Cell, noise: float) -> None:
        """A zero in doubt is the furthest that the reading falls as the stone leaves."""
        sensor = self._sensors[cell]
        if abs(sensor.doubt) <= noise:
            return
        field = self.field(cell)
        if t > sensor.leaving_until:
            sensor.doubt, sensor.lasting_doubt, sensor.leaving_until = 0.0, 0.0, math.inf
        elif abs(field) <= abs(sensor.doubt) and (
            sensor.leaving_until == math.inf or field * sensor.doubt < 0
        ):
            sensor.zero += field
            sensor.leaving_until = min(sensor.leaving_until, t + _LEAVING_SECONDS)

    def follow_shared(self, t: float, without: Collection[Cell], unsure: Collection[Cell]) -> bool:
        """Whether nearly all cells have moved the same way, and so the shift or the scale with them.

        The `unsure` cells may have moved for reasons of their own, so they do not decide between the two.
        """
        sensors, great = self._sensors, SUPPLY_STEPS[0] * self._middle
        working = {cell: sensors[cell] for cell in sensors if cell not in without} if without else sensors
        move = self._shared_move(working.values(), 1)
        if not move and len(unsure) > _MAY_DISAGREE * len(working):  # As when the whole platform is set down.
            working = {cell: sensor for cell, sensor in working.items() if cell not in unsure}
            move = self._shared_move(working.values(), great)
        if not move:
            return False
        if t - self._shared_at > _ONE_RAMP or abs(move) > great:
            self._ramp = self._shift, self._scale
        self._shared_at, (shift, scale) = t, self._ramp
        for sensor in working.values():
            sensor.outdated |= sensor.read_at < t and abs(move) > self._profile.noise / 2
            if sensor.occasion == "hands":  # The step adds an error of its own.
                sensor.occasion = "alone"
        pairs = {cell: (s.raw, shift + scale * (s.zero + s.anchor)) for cell, s in working.items()}
        step = median(raw - usual for raw, usual in pairs.values())
        ratio = median(raw / usual if usual > 0 else 0 for raw, usual in pairs.values())
        most = self._weakest / 2
        # Only standing stones can tell the two apart.
        for_scale = sum(
            min(most, abs(raw - step - usual)) - min(most, abs(raw - ratio * usual))
            for cell, (raw, usual) in pairs.items()
            if cell not in unsure
        )
        scaled = for_scale > 0 if abs(for_scale) > 2 * self._profile.noise else _like_the_supply(ratio)
        if scaled and abs(ratio * scale - 1) < _GREATEST_SCALING:
            self._adopt(ratio * shift, ratio * scale)
        else:
            self._adopt(shift + step, scale)
        return True

    def _shared_move(self, sensors: Iterable[_Sensor], least: float) -> float:
        """How far these cells have moved, if nearly all have moved the same way by more than `least`."""
        shift, scale = self._shift, self._scale
        moves = sorted([s.raw - shift - scale * (s.zero + s.anchor) for s in sensors])
        spared = int(_MAY_DISAGREE * len(moves))
        if len(moves) < FEWEST_TO_SHARE or (moves[spared] <= least and moves[-1 - spared] >= -least):
            return 0.0
        return median(moves)

    def _adopt(self, shift: float, scale: float) -> None:
        """Zeros that are back where they began have their first scale, so misjudged steps do not add up."""
        offset = shift + (scale - 1) * self._middle
        if abs(offset) <= self._profile.noise < abs(shift):
            for sensor in self._sensors.values():
                sensor.anchor, sensor.calm = scale * sensor.anchor, scale * sensor.calm
            shift, scale = self._ramp = offset, 1.0
        self._shift, self._scale = shift, scale

    def _follow_drift(self, t: float, sensor: _Sensor, field: float, noise: float) -> None:
        settled = t - sensor.moved_at >= _SETTLED
        least = 0 if sensor.occasion == "hands" else _LEAST_TOUCH * self._weakest
        jumped = settled and abs(field - sensor.calm) > max(least, _DRIFT_STEP[sensor.occasion] * noise)
        if sensor.empty:
            if settled:
                self._notice_strays(sensor, field, noise, jumped=jumped)
        elif sensor.touched or jumped or (settled and self._missed_a_nudge(sensor, field, noise)):
            sensor.anchor, sensor.lasting_doubt = field, sensor.doubt
        elif settled:
            sensor.doubt = sensor.lasting_doubt
        if not settled:
            return
        seconds = _DRIFT_SECONDS if sensor.empty else _DRIFT_SECONDS_UNDER_A_STONE
        drift = (sensor.anchor - field) * math.expm1((sensor.read_at - t) / seconds)
        sensor.zero += drift
        sensor.calm, sensor.touched, sensor.vacated = field - drift, False, False

    def _missed_a_nudge(self, sensor: _Sensor, field: float, noise: float) -> bool:
        """Drift never gets this far ahead of the zero."""
        far = max(_LEAST_TOUCH * self._weakest, noise)
        return sensor.occasion == "hands" and abs(field - sensor.anchor) > far

    def _notice_strays(self, sensor: _Sensor, field: float, noise: float, *, jumped: bool) -> None:
        """A field that comes to an empty cell at once is a stone's that lies beside it, until it fades."""
        faded = sensor.anchor * (sensor.anchor - field) > abs(sensor.anchor) * noise
        still_there = sensor.vacated and field * sensor.calm > _STILL_THERE * sensor.calm**2
        if faded or still_there or (jumped and not sensor.vacated):
            sensor.anchor = field if abs(field) > _FROM_NEIGHBOURS * self._weakest else 0.0

    def _explain(
        self, cells: Iterable[Cell], believed: Mapping[Cell, Stone | None], counts: float
    ) -> tuple[float, float, float]:
        """The least misfit if empty cells show this field, with its shift and its scale."""
        before = self._shift + self._scale * self._middle
        after = before + counts * self._scale
        ways = [(_MOVED_UNSEEN * bool(counts), self._shift + counts * self._scale, self._scale)]
        if counts and self._scale != 1:
            ways.append((_MOVED_UNSEEN, after - self._middle, 1.0))
        if before > 0 and _like_the_supply(ratio := after / before):
            ways.append((_SUPPLY_UNSEEN, ratio * self._shift, ratio * self._scale))
        sensors, found = {cell: self._sensors[cell] for cell in cells}, []
        for odds, shift, scale in ways:
            levels = {cell: ((s.raw - shift) / scale - s.zero) / s.gain for cell, s in sensors.items()}
            found.append((odds + misfit(levels, believed, self._profile.signature), shift, scale))
        return min(found)


def _like_the_supply(ratio: float) -> bool:
    return SUPPLY_STEPS[0] < abs(ratio - 1) < SUPPLY_STEPS[1]
