"""What sensors read under stones that are put down carelessly, with real parts' tolerances."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from magpylib.magnet import Cylinder

from firmware_bridge.calibration.margins import Margins
from firmware_bridge.sensing.profile import SensorProfile
from hw.kit.magnets import POLARISATION, Disc

COUNTS_PER_MILLITESLA = {"DRV5055A2": 9.3, "DRV5055A1": 18.6}
"""At 3.3 V and 10 bits."""
SATURATION = 450
"""Where a sensor's output stops being linear."""
END_OF_RANGE = 476
"""Further from a zero that is 20 counts off, and with noise, a reading is taken for a broken wire's."""
NOISE = 10
"""What `calibrate` allows for readings that wander 4 counts either way."""
CALIBRATIONS = 500
STONES = 6
"""A first calibration reads three stones of each kind, and a repeated one all six."""
KINDS = (
    ("east-left", 0, 1),
    ("east-right", 0, -1),
    ("west-left", 1, 1),
    ("west-right", 1, -1),
    ("gold", 2, 1),
)
"""Each kind's name, which of the three sizes it has, and its pole."""


def field(disc: Disc, aside: Sequence[float], gaps: Sequence[float]) -> np.ndarray:
    """The upright field in millitesla at sensors so far from the disc's axis and below its underside."""
    magnet: Any = Cylinder(
        polarization=(0, 0, POLARISATION), dimension=(disc.diameter / 1000, disc.height / 1000)
    )
    centre = disc.raised + disc.height / 2
    sensors = np.array([(x, 0, -gap - centre) for x, gap in zip(aside, gaps, strict=True)]) / 1000
    return np.asarray(magnet.getB(sensors) * 1000).reshape(-1, 3)[:, 2]


def volume(disc: Disc) -> float:
    return math.pi * disc.diameter**2 / 4 * disc.height


def margins(levels: Sequence[Sequence[float]], least_gain: float = 1) -> Margins:
    """What `calibrate` makes of these readings of each kind."""
    measured = {
        kind: {f"a{n}": float(level) for n, level in enumerate(seen, 1)}
        for (kind, _, _), seen in zip(KINDS, levels, strict=True)
    }
    return Margins(measured, NOISE, least_gain)


def usual_margins(counts: Sequence[float]) -> Margins:
    """For stones that read just these counts, on a hand-made board whose weakest cell gives 80%."""
    return margins([[pole * counts[size]] for _, size, pole in KINDS], least_gain=0.8)


class Trial:
    """The same careless placings, among the same random neighbours, for whichever magnets are tried."""

    def __init__(self, gap: float, pitch: float, seed: int = 1) -> None:
        chance, shape = np.random.RandomState(seed), (len(KINDS), CALIBRATIONS * STONES)
        self._gap, self._pitch = gap, pitch
        self._aside = 1.5 * np.sqrt(chance.uniform(size=shape))
        # Half of the gap's tolerance is the deck's, which all stones of one calibration share.
        decks = chance.uniform(-0.2, 0.2, CALIBRATIONS).repeat(STONES)
        self._gaps = gap + decks + chance.uniform(-0.2, 0.2, shape)
        self._strength = chance.uniform(0.95, 1.05, shape)
        self._gain = chance.uniform(0.95, 1.05, shape)
        self._noise = chance.uniform(-4, 4, shape)
        self._neighbours = chance.randint(len(KINDS) + 1, size=(*shape, 8))
        batches = chance.uniform(-0.1, 0.1, (3, CALIBRATIONS)).repeat(STONES, axis=1)
        self._too_tall = batches[[size for _, size, _ in KINDS]]
        """Millimetres, shared by all the magnets of one size that a maker buys."""
        self._fields: dict[Disc, np.ndarray] = {}

    def seated(self, disc: Disc) -> np.ndarray:
        """Millitesla, for each kind's placings."""
        if disc not in self._fields:
            fields = field(disc, self._aside.ravel(), self._gaps.ravel())
            usual, taller = (field(replace(disc, height=disc.height + n), [0], [self._gap]) for n in (0, 0.1))
            batch = 1 + self._too_tall / 0.1 * (taller / usual - 1)
            self._fields[disc] = fields.reshape(self._aside.shape) * self._strength * batch
        return self._fields[disc]

    def counts(self, sensor: str, disc: Disc) -> float:
        return min(SATURATION, COUNTS_PER_MILLITESLA[sensor] * float(np.median(self.seated(disc))))

    def roughly(self, sensor: str, disc: Disc) -> float:
        """The same from one middling placing, which is much quicker."""
        return COUNTS_PER_MILLITESLA[sensor] * float(field(disc, [1.06], [self._gap])[0])

    def strongest(self, sensor: str, disc: Disc) -> float:
        """The counts that only one placing in 1,000 passes, if the sensor were linear to the end."""
        return float(np.quantile(COUNTS_PER_MILLITESLA[sensor] * self._gain * self.seated(disc), 0.999))

    def calibrations(self, sensor: str, discs: Sequence[Disc], stones: int = 3) -> Iterator[Margins]:
        """Each has the stones of one kind at a time in a block, where they weaken each other most."""
        own = [pole * self.seated(discs[size])[n] for n, (_, size, pole) in enumerate(KINDS)]
        block = self._stray(discs)[: len(KINDS), [0, 1, 4]].sum(axis=1, keepdims=True)
        levels = self._read(sensor, np.array(own) + block)
        return map(margins, levels.reshape(len(KINDS), CALIBRATIONS, STONES)[..., :stones].transpose(1, 0, 2))

    def missed(self, sensor: str, discs: Sequence[Disc]) -> float:
        """The share of readings in play that the game would not take for what they are."""
        usual = {kind: pole * self.counts(sensor, discs[size]) for kind, size, pole in KINDS}
        profile = SensorProfile("linear", signature=usual, noise=NOISE)
        stray = self._stray(discs)[self._neighbours, np.arange(8)].sum(axis=-1)
        own = [pole * self.seated(discs[size])[n] for n, (_, size, pole) in enumerate(KINDS)]
        empty = self._read(sensor, stray)[0]
        missed = int((np.abs(empty) >= profile.edge_of_empty).sum())
        for kind, levels in zip(usual, np.sort(self._read(sensor, own + stray)), strict=True):
            # The game accepts one unbroken range for a kind, so its misses lie at the two ends.
            for end in (levels, levels[::-1]):
                missed += next(n for n, level in enumerate(end) if profile.classify(float(level)) == kind)
        return missed / (len(empty) * (len(KINDS) + 1))

    def _stray(self, discs: Sequence[Disc]) -> np.ndarray:
        """What each kind, and then no stone, adds from the four cells beside and the four diagonal ones."""
        around = [self._pitch] * 4 + [self._pitch * math.sqrt(2)] * 4
        fields = [field(disc, around, [self._gap] * 8) for disc in discs]
        return np.array([pole * fields[size] for _, size, pole in KINDS] + [np.zeros(8)])

    def _read(self, sensor: str, millitesla: np.ndarray) -> np.ndarray:
        counts = COUNTS_PER_MILLITESLA[sensor] * self._gain * millitesla
        return np.clip(counts, -SATURATION, SATURATION) + self._noise
