"""What the simulated board's sensors make of a field, with the faults of real electronics."""

import random
from collections.abc import Iterable, Sequence
from functools import lru_cache
from operator import add

FULL_SCALE = 1023
NOISE = 1.0
"""The usual deviation of a linear reading, in counts."""
_OPERATES = (0.12, 0.3)
"""Switches differ: each closes somewhere between these shares of a seated stone's field."""
_RELEASES = 0.7
"""A switch opens again at this share of the field that closed it."""
_WORTH_A_READING = 2.0
_HISS_SAMPLES = 20_000


class SwitchModel:
    """Reed or Hall switches, which read 0 or 1."""

    def __init__(self, channels: int, chance: random.Random) -> None:
        self.zeros = [0] * channels
        self.fields = [0.0] * channels
        self.forced: dict[int, int] = {}
        """Channels that read this, whatever their field."""
        self.stale = set(range(channels))
        """Channels whose reading has changed since the last scan."""
        self.values = [0] * channels
        self._chance = chance
        self._operates = [chance.uniform(*_OPERATES) for _ in range(channels)]
        self._closed = [False] * channels

    @property
    def busy(self) -> bool:
        return bool(self.stale)

    def notice(self, felt: Iterable[tuple[int, float]], *, at_rest: bool) -> None:
        """The field on these channels may have changed."""
        closed, fields, operates = self._closed, self.fields, self._operates
        for channel, _ in felt:
            was = closed[channel]
            if was != (fields[channel] > operates[channel] * (_RELEASES if was else 1)):
                closed[channel] = not was
                self.stale.add(channel)

    def scan(self) -> tuple[int, ...]:
        for channel in self.stale:
            self.values[channel] = self.forced[channel] if channel in self.forced else self._read(channel)
        self.stale.clear()
        return tuple(self.values)

    def nonsense(self, channel: int) -> int:
        """What a glitch reads."""
        return 1 - self.values[channel]

    def _read(self, channel: int) -> int:
        return int(self._closed[channel])


class LinearModel(SwitchModel):
    """Ratiometric Hall sensors on a converter of 10 bits, whose reference need not follow their supply."""

    def __init__(self, channels: int, chance: random.Random) -> None:
        super().__init__(channels, chance)
        self.zeros = [chance.randint(492, 532) for _ in range(channels)]
        self._hissing = False
        self._noise = NOISE
        self._supply = 1.0
        self._offsets = [0.0] * channels
        self._fields_read = [0.0] * channels
        self._noise_chance = chance

    @property
    def hissing(self) -> bool:
        """Whether every channel has fresh noise in every scan. Else only a change of field is reported."""
        return self._hissing

    @hissing.setter
    def hissing(self, hissing: bool) -> None:
        self._hissing = hissing
        self.stale.update(range(len(self.zeros)))
        # From now on the same magnets come out of the box, however often the sensors are read.
        if self._noise_chance is self._chance:
            self._noise_chance = random.Random(str(self.zeros))

    @property
    def busy(self) -> bool:
        return self._hissing or bool(self.stale)

    def set_noise(self, deviation: float) -> None:
        self._noise = deviation

    def set_supply(self, share: float) -> None:
        """The sensors' supply, as a share of what it was at calibration. Every reading scales with it."""
        self._supply = share
        self.stale.update(range(len(self.zeros)))

    def shift(self, counts: Sequence[float]) -> None:
        """Moves each sensor's zero."""
        self._offsets = list(map(add, self._offsets, counts))
        self.stale.update(range(len(self.zeros)))

    def notice(self, felt: Iterable[tuple[int, float]], *, at_rest: bool) -> None:
        fields, read, least = self.fields, self._fields_read, 0 if at_rest else _WORTH_A_READING
        self.stale.update([channel for channel, _ in felt if abs(fields[channel] - read[channel]) >= least])

    def scan(self) -> tuple[int, ...]:
        values = super().scan()
        if not self._hissing:
            return values
        start = int(self._noise_chance.random() * (_HISS_SAMPLES - len(values)))
        noisy = map(add, values, _hiss(self._noise)[start : start + len(values)])
        return tuple([0 if counts < 0 else FULL_SCALE if counts > FULL_SCALE else counts for counts in noisy])

    def nonsense(self, channel: int) -> int:
        return self._chance.randint(0, FULL_SCALE)

    def _read(self, channel: int) -> int:
        field = self._fields_read[channel] = self.fields[channel]
        exact = self._supply * (self.zeros[channel] + self._offsets[channel] + field)
        counts = round(exact if self._hissing else self._noise_chance.gauss(exact, self._noise))
        return 0 if counts < 0 else FULL_SCALE if counts > FULL_SCALE else counts


@lru_cache(maxsize=4)
def _hiss(deviation: float) -> list[int]:
    chance = random.Random(0)
    return [round(chance.gauss(0, deviation)) for _ in range(_HISS_SAMPLES)]
