"""Letters as lines to engrave, so that a cutter needs no font."""

from collections.abc import Iterator
from itertools import pairwise

from hw.kit.geometry import Point

_BOWL = "~44 45 36 16 05 03 12 32 43 44"
_GLYPHS = {
    "a": f"{_BOWL}, 46 42",
    "b": f"{_BOWL}, 08 02",
    "c": "~45 36 16 05 03 12 32 43",
    "d": f"{_BOWL}, 48 42",
    "e": "04 44, ~44 45 36 16 05 03 12 32 43",
    "f": "~48 28 26 22, 16 46",
    "g": f"{_BOWL}, ~46 42 41 30 10 01",
    "h": "08 02, ~04 05 16 36 45 44 42",
    "i": "26 22, 28 27",
    "1": "17 28 22",
    "2": "~07 18 38 47 45 03 02, 02 42",
    "3": "~07 18 38 47 46 35 25, ~25 35 44 43 32 12 03",
    "4": "32 38 04 44",
    "5": "48 08 05, ~05 16 36 45 43 32 12 03",
    "6": "~47 38 18 07 03 12 32 43 45 36 16 05 04",
    "7": "08 48 12",
    "8": "~25 35 46 47 38 18 07 06 15 25, ~25 35 44 43 32 12 03 04 15 25",
    "9": "~03 12 32 43 47 38 18 07 05 14 34 45 46",
    "A": "02 04 28 44 42, 04 44",
    "D": "02 08, ~08 28 38 47 43 32 22 02",
    "E": "48 08 02 42, 05 35",
    "F": "48 08 02, 05 35",
    "G": "~47 38 18 07 03 12 32 43 44 45, 45 25",
    "H": "08 02, 48 42, 05 45",
    "I": "28 22, 18 38, 12 32",
    "L": "08 02 42",
    "N": "02 08 42 48",
    "O": "~45 47 38 18 07 03 12 32 43 45",
    "R": "02 08, ~08 28 38 47 46 35 25 05, 25 42",
    "S": "~47 38 18 07 06 15 35 44 43 32 12 03",
    "T": "08 48, 28 22",
    "U": "~08 04 03 12 32 43 44 48",
    "W": "08 12 26 32 48",
}
"""Strokes through points of two digits: across from 0 to 4, and up from 0 to 8. Letters stand on 2, and a
stroke that begins with ~ is rounded."""
_ADVANCE = 5.6
_STEPS = 4


def lettering(text: str, centre: Point, height: float, *, for_west: bool = False) -> list[list[Point]]:
    """The height is a capital's. West reads from the far side."""
    scale = height / 6 * (-1 if for_west else 1)
    middle = ((len(text) - 1) * _ADVANCE + 4) / 2
    return [
        [
            (centre[0] + (n * _ADVANCE + x - middle) * scale, centre[1] + (5 - y) * scale)
            for x, y in _line(stroke)
        ]
        for n, letter in enumerate(text)
        for stroke in _GLYPHS[letter].split(", ")
    ]


def _line(stroke: str) -> Iterator[Point]:
    points = [complex(int(x), int(y)) for x, y in map(tuple, stroke.lstrip("~").split())]
    if stroke.startswith("~"):
        # Each corner becomes a parabola, from the middle of one edge to the middle of the next.
        corners = points[1:-1]
        ends = [points[0], *((a + b) / 2 for a, b in pairwise(corners)), points[-1]]
        points = points[:1] + [
            (1 - t) ** 2 * start + 2 * t * (1 - t) * corner + t**2 * end
            for corner, (start, end) in zip(corners, pairwise(ends), strict=True)
            for t in ((step + 1) / _STEPS for step in range(_STEPS))
        ]
    return ((point.real, point.imag) for point in points)
