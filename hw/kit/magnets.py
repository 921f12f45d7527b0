"""The three magnets for a gap, and the forces between stones that hold them.

The table is worked out by `docs.figures.redraw`.
"""

import csv
import math
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from pathlib import Path

TABLE = Path(__file__).with_name("magnets.csv")
POLARISATION = 1.35
"""Tesla, as of N45 neodymium."""
GENTLE_TOUCHING, GENTLE_STACKED = 1, 4.5
"""Grams. A light stone slides when it is pushed with about 1.5, and weighs about 5 with its shoe."""
_RINGS = ((0.1127, 5 / 18), (0.5, 8 / 18), (0.8873, 5 / 18))
"""Gauss's three points over a face's area, with their weights."""
_SPOKES = 8


@dataclass(frozen=True)
class Disc:
    diameter: float
    height: float
    raised: float = 0
    """How much higher than the gap it sits in its shoe, which tunes a stock size to the reading wanted."""

    @classmethod
    def parse(cls, text: str) -> "Disc":
        return cls(*map(float, text.replace("+", "x").split("x")))

    def __str__(self) -> str:
        return f"{self.size} + {self.raised:g}" if self.raised else self.size

    @property
    def size(self) -> str:
        return f"{self.diameter:g} x {self.height:g}"

    @property
    def part_number(self) -> str:
        """As supermagnete numbers its nickel-plated discs."""
        return f"S-{self.diameter:02g}-{self.height:02g}-N"


@dataclass(frozen=True)
class Magnets:
    pitch: float
    """The least pitch at which neighbours leave each other alone."""
    gap: float
    discs: dict[str, Disc]
    """For east, west and gold."""


def touching(discs: Iterable[Disc], width: float) -> float:
    """The most grams with which two stones of this width push or pull each other sideways as they touch."""
    return max(abs(_force(one, other, width, 0)[0]) for one, other in product(discs, repeat=2))


def stacked(discs: Iterable[Disc], height: float) -> float:
    """The same for one that stands on another, whose height includes its shoe."""
    return max(abs(_force(one, other, 0, height)[1]) for one, other in product(discs, repeat=2))


def _force(one: Disc, other: Disc, aside: float, above: float) -> tuple[float, float]:
    """Grams sideways and upwards, by Coulomb's law between the poles on the discs' faces."""
    sideways = upwards = 0.0
    for (x, y, z, pole), (to_x, to_y, to_z, other_pole) in product(_poles(one), _poles(other)):
        across, up = to_x + aside - x, to_z + above - z
        push = pole * other_pole / math.hypot(across, to_y - y, up) ** 3
        sideways, upwards = sideways + push * across, upwards + push * up
    grams = POLARISATION**2 / (4 * math.pi * 4e-7 * math.pi) * 1e-6 / 9.81e-3
    return grams * sideways, grams * upwards


def _poles(disc: Disc) -> list[tuple[float, float, float, float]]:
    """Points on both faces, each with its share of the face's area. The lower face's count as negative."""
    radius, angles = disc.diameter / 2, [n * math.tau / _SPOKES for n in range(_SPOKES)]
    return [
        (out * math.cos(angle), out * math.sin(angle), height, sign * weight * math.pi * radius**2 / _SPOKES)
        for height, sign in ((disc.raised, -1), (disc.raised + disc.height, 1))
        for share, weight in _RINGS
        for out in [radius * math.sqrt(share)]
        for angle in angles
    ]


def table() -> list[Magnets]:
    return [
        Magnets(
            float(row["pitch"]),
            float(row["gap"]),
            {owner: Disc.parse(row[owner]) for owner in ("east", "west", "gold")},
        )
        for row in csv.DictReader(TABLE.read_text().splitlines())
    ]
