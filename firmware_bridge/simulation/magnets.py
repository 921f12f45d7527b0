"""The magnets of the simulated board: their fields, and the paths on which hands move them.

Lengths are in millimetres. A height is measured from where a stone sits on the platform.
"""

import math
from collections import deque
from collections.abc import Iterable
from typing import NamedTuple

PITCH = 30.0
GAP = 6.0
"""From a seated magnet's face down to its sensor."""
OUT_OF_RANGE = 40.0
"""At this height the strongest magnet gives less than 3 counts."""


class Disc(NamedTuple):
    diameter: float
    thickness: float
    raised: float = 0.0
    """How much higher than the gap it sits in its shoe."""


SMALL, MEDIUM, LARGE = Disc(2, 3, 0.6), Disc(3, 3, 0.3), Disc(4, 4)
"""Those of the default kit."""


class MagnetSet(NamedTuple):
    """The magnets of four colours, and then gold's."""

    signatures: tuple[int, ...]
    """Their counts on the sensors that go with them."""
    discs: tuple[Disc, ...]


KIT = MagnetSet((70, -70, 171, -171, 379), (SMALL, SMALL, MEDIUM, MEDIUM, LARGE))
STRONG = MagnetSet((101, -101, 227, -227, 445), (Disc(5, 1), Disc(5, 1), Disc(6, 2), Disc(6, 2), Disc(8, 3)))
"""Those of boards with the less sensitive sensor. Their gold may read at the end of the range."""
FOR_SWITCHES = Disc(6, 2)


class Spot(NamedTuple):
    x: float
    y: float
    height: float = 0.0


class Leg(NamedTuple):
    """One smooth movement, which starts and ends at rest."""

    start: float
    end: float
    origin: Spot
    target: Spot
    arc: float = 0.0
    """How far the middle of the path rises above the straight line."""
    tremble: float = 0.0
    """How far an unsteady hand moves it up and down."""
    seat: int | None = None
    """The channel on which it stands afterwards."""

    def at(self, t: float) -> tuple[float, float, float]:
        start, end, (x, y, height), (to_x, to_y, to_height), arc, tremble, _ = self
        share = (t - start) / (end - start)
        eased = share * share * (3 - 2 * share)
        height += (to_height - height) * eased
        if arc:
            height += arc * abs(math.sin(math.pi * share)) ** 1.5
        if tremble:
            # A slow sway, and the tremor of about 9 Hz that every hand has.
            shake = 0.7 * math.sin(7 * (t - start)) + 0.3 * math.sin(55 * (t - start))
            height = max(0.0, height + tremble * shake)
        return x + (to_x - x) * eased, y + (to_y - y) * eased, height


class Magnet:
    """The magnet in one stone. `strength` is what a sensor right below it reads when it is seated."""

    def __init__(self, stone: str, strength: float, disc: Disc, spot: Spot) -> None:
        self.stone = stone
        self.spot = spot
        """Where its last leg ends."""
        self.free_at = -math.inf
        """When its last leg ends."""
        self.legs: deque[Leg] = deque()
        self.seat: int | None = None
        self.felt: list[tuple[int, float]] = []
        """What it adds to each channel now."""
        self._depth = GAP + disc.raised + disc.thickness / 2
        self._radius_squared = (disc.diameter / 2) ** 2
        self._moment = strength * (self._depth**2 + self._radius_squared) ** 1.5

    def fields(
        self, x: float, y: float, height: float, sensors: Iterable[tuple[int, float, float]]
    ) -> list[tuple[int, float]]:
        """The upright field at each sensor: that of a ring of current, to the second order in its radius."""
        on_axis = (self._depth + height) ** 2 + self._radius_squared
        moment, ring = self._moment, 3.75 * self._radius_squared
        return [
            (channel, moment * (on_axis - aside / 2 + ring * aside / reach) * reach**-2.5)
            for channel, sensor_x, sensor_y in sensors
            for aside in [(x - sensor_x) * (x - sensor_x) + (y - sensor_y) * (y - sensor_y)]
            for reach in [on_axis + aside]
        ]
