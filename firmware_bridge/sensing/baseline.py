"""What linear sensors would read with no stone about, as the supply and the temperature move it.

A cell reads `shift + scale * (zero + gain * level)`, and only the level is a magnet's. Hands move a few
cells, and fast. So what nearly all cells do together is a shift or a change of scale, and what one resting
cell does slowly is its zero.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean, median
from typing import Literal

from firmware_bridge.rules import GOLD_RESERVE, TRIBAL_RESERVE, Cell, Stone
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

# How well a shift explains the first readings. A cell's misfit is in squared deviations.
_EMPTY_DEVIATION = 0.2
"""As a share of the weakest stone's signature."""
_STONE_DEVIATION = 0.15
_WORST_MISFIT = 9.0
_UNEXPECTED = 2.0
_MOST_OF_A_KIND = max(TRIBAL_RESERVE, 2 * GOLD_RESERVE)


@dataclass(slots=True)
class _Sensor:
    zero: float
    gain: float
    raw: float
    read_at: float = 0.0
    outdated: bool = False
    """A shared step was followed after this reading, which it may not show yet."""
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
    blind: bool = False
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
        if sum(abs(field) <= self._profile.noise for field in fields.values()) > _MOST_OF_A_KIND:
            return
        grain = self._weakest * _EMPTY_DEVIATION / 2
        # Each cell may be empty, or hold what it is believed to.
        guesses = {0.0, *fields.values()} | {
            fields[cell] - self._sensors[cell].gain * self._profile.signature[stone]
            for cell, stone in believed.items()
            if stone and cell in fields
        }
        shifts = {grain * round(guess / grain) for guess in guesses if abs(guess) <= GREATEST_SHIFT}
        best = min(shifts, key=lambda shift: (self._misfit(fields, shift, believed), abs(shift), shift))
        empty = [field for field in fields.values() if abs(field - best) < self._weakest / 2]
        shift = fmean(empty) if empty else best
        if abs(shift) > (self._profile.noise if empty else 3 * grain):
            before = self._shift + self._scale * self._middle
            ratio = 1 + shift * self._scale / before if before > 0 else 0
            if _like_the_supply(ratio):
                self._adopt(ratio * self._shift, ratio * self._scale)
            else:
                self._adopt(self._shift + shift * self._scale, self._scale)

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
        elif not (sensor.blind or sensor.outdated):
            self._follow_drift(t, sensor, self.field(cell), noise)
        if abs(raw - sensor.raw) > noise:
            sensor.moved_at = t
        sensor.raw, sensor.read_at, sensor.occasion = raw, t, occasion
        sensor.blind = sensor.outdated = False

    def blinded(self, t: float, cell: Cell) -> None:
        """The cell's last reading, which has held until now, was that of a saturated sensor."""
        sensor = self._sensors[cell]
        sensor.blind = True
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
        # Drift never gets this far ahead of the zero, so an earlier nudge must have passed for it.
        strayed = settled and abs(field - sensor.anchor) > max(_LEAST_TOUCH * self._weakest, noise)
        if sensor.empty:
            if settled:
                self._notice_strays(sensor, field, noise, jumped=jumped)
        elif sensor.touched or jumped or (strayed and sensor.occasion == "hands"):
            sensor.anchor, sensor.lasting_doubt = field, sensor.doubt
        elif settled:
            sensor.doubt = sensor.lasting_doubt
        if not settled:
            return
        seconds = _DRIFT_SECONDS if sensor.empty else _DRIFT_SECONDS_UNDER_A_STONE
        drift = (sensor.anchor - field) * math.expm1((sensor.read_at - t) / seconds)
        sensor.zero += drift
        sensor.calm, sensor.touched, sensor.vacated = field - drift, False, False

    def _notice_strays(self, sensor: _Sensor, field: float, noise: float, *, jumped: bool) -> None:
        """A field that comes to an empty cell at once is a stone's that lies beside it, until it fades."""
        faded = sensor.anchor * (sensor.anchor - field) > abs(sensor.anchor) * noise
        still_there = sensor.vacated and field * sensor.calm > _STILL_THERE * sensor.calm**2
        if faded or still_there or (jumped and not sensor.vacated):
            sensor.anchor = field if abs(field) > _FROM_NEIGHBOURS * self._weakest else 0.0

    def _misfit(
        self, fields: Mapping[Cell, float], shift: float, believed: Mapping[Cell, Stone | None]
    ) -> float:
        fits = [self._best_fit(cell, field - shift, believed) for cell, field in fields.items()]
        counts = Counter(stone for _, stone in fits if stone)
        too_many = sum(max(0, count - _MOST_OF_A_KIND) for count in counts.values())
        return sum(misfit for misfit, _ in fits) + _WORST_MISFIT * too_many

    def _best_fit(
        self, cell: Cell, field: float, believed: Mapping[Cell, Stone | None]
    ) -> tuple[float, Stone]:
        """The stone is "" for an empty cell."""
        level, least = field / self._sensors[cell].gain, _EMPTY_DEVIATION * self._weakest
        fits = [(min(_WORST_MISFIT, (level / least) ** 2 + _UNEXPECTED * (cell in believed)), "")]
        for stone, usual in self._profile.signature.items():
            expected = cell in believed and believed[cell] in (stone, None)
            misfit = ((level - usual) / math.hypot(_STONE_DEVIATION * usual, least)) ** 2
            fits.append((misfit + _UNEXPECTED * (not expected), stone))
        return min(fits)


def _like_the_supply(ratio: float) -> bool:
    return SUPPLY_STEPS[0] < abs(ratio - 1) < SUPPLY_STEPS[1]
