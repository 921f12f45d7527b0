"""Raw readings in, and out the level of each cell: what the magnets add, without the electronics."""

import math
from collections.abc import Collection, Mapping
from dataclasses import replace
from statistics import median, median_high

from firmware_bridge.rules import Cell, Stone
from firmware_bridge.sensing.profile import SensorProfile
from firmware_bridge.sensing.sensor import Sensor
from firmware_bridge.sensing.wires import FEWEST_TO_SHARE, GREATEST_SHIFT, MOST_OF_A_KIND, Wires, alike

_MOST_FOLLOWED = 90  # Counts. A greater shift may be the supply's, which changes every stone's strength too.
_NO_STONES_AT_ALL = MOST_OF_A_KIND + 4  # Stronger stones that stand off centre may read like a weaker kind.
_GRAIN = 3  # Counts between the shifts that are tried at the start.
_MAY_DISAGREE = 0.2  # The share of the cells that hands may be moving while the rest step together.
_HANDS_LINGER = 3.0  # Seconds.
_EMPTY_ALIKE = 0.35  # Empty cells with old zeros read within this share of the weakest stone's field.
_CHANGED, _AS_BELIEVED = 60, 36  # The price of a cell that is not as believed, and the most for their mean.

Levels = Mapping[Cell, float]


class SwitchLevels:
    """A presence sensor's level is its reading, and none of its readings is impossible."""

    def __init__(self, cells: Collection[Cell], profile: SensorProfile) -> None:
        self._profile = profile
        self.raw: dict[Cell, float] = dict.fromkeys(cells, 0)
        self.noise = dict.fromkeys(cells, profile.noise if profile.linear else 0.0)
        """How far each reading wanders at rest, in counts."""
        self.wires = Wires(cells if profile.linear else (), profile)
        self._shift, self._missed_a_shift = 0.0, False

    @property
    def lost(self) -> bool:
        return self._missed_a_shift or abs(self._shift) > _MOST_FOLLOWED

    def resume(self, t: float, values: Levels, believed: Mapping[Cell, Stone | None]) -> Levels:
        self.raw = {cell: values.get(cell, int(cell in believed)) for cell in self.raw}
        return values

    def read(self, t: float, values: Levels, restless: Collection[Cell]) -> Levels:
        """Gives the levels that have changed."""
        self.raw.update(values)
        return values

    def settle(self, cell: Cell, *, has_stone: bool) -> Levels:
        """A stone has come to rest on the cell, or has left it. Gives the levels that this corrects."""
        return {}

    def doubt(self, cell: Cell) -> float:
        """Counts by which the cell's zero may be wrong, beyond the noise."""
        return 0.0

    def count_the_stones(self) -> None:
        """For when all rest. Far more that read alike than the set has are empty cells, and have shifted."""

    def profile(self) -> SensorProfile:
        return self._profile


class LinearLevels(SwitchLevels):
    def __init__(self, cells: Collection[Cell], profile: SensorProfile) -> None:
        super().__init__(cells, profile)
        self._sensors = {cell: Sensor(profile.zero[cell], profile) for cell in cells}
        self._gain = {cell: profile.gain.get(cell, 1.0) for cell in cells}
        self._hands_until = -math.inf

    def resume(self, t: float, values: Levels, believed: Mapping[Cell, Stone | None]) -> Levels:
        self.raw.update(values)
        self.wires.resume(t, values, believed)
        sound = [cell for cell in values if cell not in self.wires.withheld]
        self._shift += self._shift_unseen({cell: self._field(cell) for cell in sound}, believed)
        for cell, sensor in self._sensors.items():
            usual = self._gain[cell] * self._profile.signature.get(believed.get(cell) or "", 0)
            self.raw[cell] = values.get(cell, sensor.zero + self._shift + usual)
            field = self._field(cell) if cell in sound else usual
            sensor.restart(t, sensor.zero + field, has_stone=cell in believed)
        return {cell: self._level(cell) for cell in sound}

    def read(self, t: float, values: Levels, restless: Collection[Cell]) -> Levels:
        sensors, wires = self._sensors, self.wires
        self._hands_until = t + _HANDS_LINGER if restless else self._hands_until
        for cell in values:
            still = cell not in restless and cell not in wires.withheld
            sensors[cell].held(t, still=still, saturated=cell in wires.saturated)
        self.raw.update(values)
        withheld = wires.withheld
        wires.read(t, values, self.noise)
        at_rest = any(cell not in restless for cell in values)
        shifted = at_rest and self._follow_shift(restless)
        for cell in values:
            sensor = sensors[cell]
            sensor.read(t, self.raw[cell] - self._shift, among_hands=t < self._hands_until)
            self.noise[cell] = sensor.noise
        changed = sensors if shifted or withheld != wires.withheld else values
        return {cell: self._level(cell) for cell in changed}

    def settle(self, cell: Cell, *, has_stone: bool) -> Levels:
        sensor = self._sensors[cell]
        zero = sensor.zero
        if cell not in self.wires.withheld:
            sensor.settle(has_stone=has_stone)
        return {} if sensor.zero == zero else {cell: self._level(cell)}

    def doubt(self, cell: Cell) -> float:
        return self._sensors[cell].doubt

    def count_the_stones(self) -> None:
        profile, unread = self._profile, self.wires.withheld | self.wires.saturated
        fields = {cell: self._field(cell) for cell in self._sensors if cell not in unread}
        stones = {cell: field for cell, field in fields.items() if abs(field) > profile.edge_of_empty}
        self._missed_a_shift = bool(alike(stones, 2 * profile.noise, _NO_STONES_AT_ALL))

    def profile(self) -> SensorProfile:
        shift = 0.0 if self.lost else self._shift
        zero = {cell: sensor.zero + shift for cell, sensor in self._sensors.items()}
        return replace(self._profile, zero=zero, noise=round(median_high(self.noise.values()), 1))

    def _field(self, cell: Cell) -> float:
        return self.raw[cell] - self._shift - self._sensors[cell].zero

    def _level(self, cell: Cell) -> float:
        """A withheld cell stays as it last rested. A saturated one says only how strong it is at least."""
        field, rest = self._field(cell), self._sensors[cell].rest
        if cell in self.wires.withheld or (cell in self.wires.saturated and abs(rest) > abs(field)):
            field = rest
        return field / self._gain[cell]

    def _follow_shift(self, restless: Collection[Cell]) -> bool:
        """If nearly all cells at rest have moved the same way, the shift moves by their median."""
        sensors, unread = self._sensors, self.wires.withheld | self.wires.saturated
        cells = [cell for cell in sensors if cell not in unread]
        resting = [cell for cell in cells if cell not in restless]
        cells = resting if 3 * len(resting) >= len(cells) else cells
        moves = {cell: self._field(cell) - sensors[cell].rest for cell in cells}
        ordered, spared = sorted(moves.values()), int(_MAY_DISAGREE * len(cells))
        if len(cells) < FEWEST_TO_SHARE or (ordered[spared] <= 1 and ordered[-1 - spared] >= -1):
            return False
        move = median(ordered)
        if abs(move) > 2 * min(abs(ordered[spared]), abs(ordered[-1 - spared])) + self._profile.noise / 2:
            return False  # The platform is being lifted, which hardly moves the empty cells.
        if abs(move) > self._profile.noise:
            # A step of the supply changes the standing stones' fields too, which must not pass for drift.
            before = {cell: max(1, self.raw[cell] - moves[cell]) for cell in cells}
            share = median(moves[cell] / before[cell] for cell in cells)
            if sum(abs(it - share * before[cell]) - abs(it - move) for cell, it in moves.items()) < 0:
                move = share * (self._shift + median(sensor.zero for sensor in sensors.values()))
                for sensor in sensors.values():
                    sensor.rest *= 1 + share
        self._cancel_opposite_drift()
        self._shift += move
        return True

    def _cancel_opposite_drift(self) -> None:
        """A shift that the zeros have since taken back is none. Many would add up to a board that is lost."""
        drift = median(sensor.zero - self._profile.zero[cell] for cell, sensor in self._sensors.items())
        taken_back = median((0, self._shift, -drift))
        self._shift -= taken_back
        for sensor in self._sensors.values():
            sensor.take_over(taken_back)

    def _shift_unseen(self, fields: Levels, believed: Mapping[Cell, Stone | None]) -> float:
        """After a gap: the move that makes the platform the believed one, or else that many cells show."""
        profile = self._profile
        if (
            len(fields) < FEWEST_TO_SHARE
            or sum(abs(it) <= profile.noise for it in fields.values()) > MOST_OF_A_KIND
        ):
            return 0.0

        def price(move: float) -> float:
            prices = (
                profile.price((field - move) / self._gain[cell], believed.get(cell))
                for cell, field in fields.items()
                if believed.get(cell, True)  # A stone of no known kind says nothing.
            )
            return _CHANGED * bool(move) + sum(min(it, _CHANGED) for it in prices)

        best = min(range(-GREATEST_SHIFT, GREATEST_SHIFT + 1, _GRAIN), key=price)
        if price(best) <= _AS_BELIEVED * len(fields):
            return best
        empty = alike(fields, _EMPTY_ALIKE * profile.weakest)
        return median(fields[cell] for cell in empty) if empty else 0.0
