"""One linear sensor: its zero, as a Kalman filter with one state, and its noise.

A reading that holds is a measurement of `zero + rest`, where `rest` is what magnets add while nothing moves.
If it is as expected, give or take the noise, the difference goes to the zero. Otherwise a hand has been
there, and it goes to `rest`.
"""

import math

from firmware_bridge.sensing.profile import SensorProfile

_DRIFT = 0.25  # Counts squared a second, by which the variance of a zero grows: 30 counts in an hour.
_HOLDS = 0.5  # Seconds for which a reading must stand to be a measurement.
_SURPRISE = 3  # Deviations. A measurement that is further from what was expected is no drift.
_LEAVING = 10.0  # Counts. The deviation of a reading whose stone has only just left.
_NOISE_FALLS = 120.0  # Seconds in which an estimate of the noise falls by a count.

# Times the noise
_DEVIATION = 0.25  # Of a measurement. The neighbours' fields are part of it.
_UNSEEN = 0.5  # The deviation that drift can reach without opening the gate.
_NUDGE = 0.85  # While hands are at work, a greater difference is theirs, however long the zero was unseen.
_ZIGZAG = 0.35  # A hand moves a reading one way for a while. Only noise takes such steps up, down and up.

# Shares of a stone's field
_MOST_NOISE = 0.35  # Of the weakest stone's. With more, no estimate would let that stone be read.
_FROM_NEIGHBOURS = 0.18  # Of the weakest stone's. A stronger field on an empty cell is of a stone astray.
_STILL_THERE = 0.33  # If so much stays as a stone seems to leave, it has only gone off centre.


class Sensor:
    """Its readings come without the shift."""

    def __init__(self, zero: float, profile: SensorProfile) -> None:
        self.zero, self.variance = zero, 0.0
        self.noise = profile.noise
        """From the lowest to the highest reading at rest."""
        self.rest = 0.0
        self._profile = profile
        self._reading, self._read_at, self._among_hands = zero, 0.0, False
        self._steps = 0.0, 0.0
        self._has_stone = self._nudged = False
        self._left: float | None = None
        """The field of a stone that has left, until a reading has held since."""

    @property
    def doubt(self) -> float:
        """Counts by which the zero may be wrong, beyond the noise. Only a saturated sensor gathers any."""
        return max(0.0, 2 * math.sqrt(self.variance) - self.noise)

    def restart(self, t: float, reading: float, *, has_stone: bool) -> None:
        """Nobody saw how this reading came about. A weak field on an empty cell is an error of the zero."""
        self._reading, self._read_at, self._has_stone = reading, t, has_stone
        error = not has_stone and abs(reading - self.zero) <= _STILL_THERE * self._profile.weakest
        self.rest, self._left = (0.0, 0.0) if error else (reading - self.zero, None)

    def take_over(self, shift: float) -> None:
        """From now on its readings come with this part of the shift."""
        self.zero += shift
        self._reading += shift

    def settle(self, *, has_stone: bool) -> None:
        """A stone has come to rest on the cell, or has left it."""
        if has_stone and not self._has_stone:
            self.rest, self._left = self._reading - self.zero, None
        elif self._has_stone and not has_stone:
            self.rest, self._left = 0.0, self.rest
            if self.doubt:
                self._update(_LEAVING)
        self._has_stone = has_stone

    def held(self, t: float, *, still: bool, saturated: bool) -> None:
        """The last reading has stood until now. A saturated sensor says nothing of its zero."""
        seconds = t - self._read_at
        if still and not saturated and seconds >= _HOLDS:
            self._measure()
        most = math.inf if saturated else max(self.variance, (_UNSEEN * self.noise) ** 2)
        self.variance = min(most, self.variance + _DRIFT * seconds)
        self.noise = max(self._profile.noise, self.noise - seconds / _NOISE_FALLS)

    def read(self, t: float, reading: float, *, among_hands: bool) -> None:
        profile, step, (first, second) = self._profile, reading - self._reading, self._steps
        self._reading, self._read_at, self._among_hands, self._steps = reading, t, among_hands, (second, step)
        if first * second < 0 > second * step:
            sizes, most = (abs(first), abs(second), abs(step)), _MOST_NOISE * profile.weakest
            if _ZIGZAG * self.noise < min(sizes) and max(*sizes, self.noise + 1) <= most:
                self.noise += 1

    def _measure(self) -> None:
        field, left, self._left = self._reading - self.zero, self._left, None
        deviation, slight = _DEVIATION * max(1, self.noise), _FROM_NEIGHBOURS * self._profile.weakest
        most = _SURPRISE * math.sqrt(min(self.variance, (_UNSEEN * self.noise) ** 2) + deviation**2)
        # With no hand about, a little more than was expected is rather noise than a nudge.
        most = min(most, _NUDGE * self.noise) if self._among_hands else max(most, slight)
        jumped = abs(field - self.rest) > most
        if self._has_stone:
            self.rest = field if jumped or self._nudged else self.rest
            self._nudged = jumped and self._among_hands  # The gate may have shown only part of a nudge.
        elif left is not None and self._is_error(field, left):
            self.variance += field**2
        elif abs(field) <= slight:
            self.rest = 0.0
        elif jumped:
            self.rest = field
        self._update(deviation)

    def _is_error(self, field: float, left: float) -> bool:
        """Not if it is the stone that seemed to leave, or one that came while the readings were held back."""
        return not (left and field / left > _STILL_THERE) and abs(field) <= self._profile.edge_of_empty

    def _update(self, deviation: float) -> None:
        gain = self.variance / (self.variance + deviation**2)
        self.zero += gain * (self._reading - self.zero - self.rest)
        self.variance *= 1 - gain
