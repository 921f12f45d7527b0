"""The parts that are printed. Each stands as it is to be printed, and needs no supports."""

import math
import struct
from collections.abc import Sequence
from itertools import pairwise

from hw.kit.layout import BUTTON_HOLE, CHUTE_SHEET, FUNNEL_FLARE, FUNNEL_WALL, WINDOW, Layout
from hw.kit.measures import BOARD
from hw.kit.sheets import BEAM_DEPTH

Corner = tuple[float, float, float]
Triangle = tuple[Corner, Corner, Corner]
PIXEL_HEIGHT = 1.8
"""With its solder."""
SWITCH_HEIGHT = 1.5
_MAGNET_PLAY = 0.3
_ROUND = 48


def printed_parts(layout: Layout) -> dict[str, list[Triangle]]:
    measures = layout.measures
    parts = {}
    for owner, disc in measures.magnets.discs.items():
        outside, pocket = measures.stone / 2, (disc.diameter + _MAGNET_PLAY) / 2
        floor, top = measures.shoe_floor + disc.raised, measures.shoe_height
        profile = [(0, 0), (outside, 0), (outside, top), (pocket, top), (pocket, floor), (0, floor)]
        parts[f"shoe-{owner}"] = _turned(profile, _ROUND)
    radius, length = WINDOW / 2 - 0.05, measures.deck + measures.spacer - PIXEL_HEIGHT
    parts["light-guide"] = _turned([(0, 0), (radius, 0), (radius, length), (0, length)], _ROUND)
    parts["button"] = _turned(button_profile(layout), _ROUND)
    if not layout.hole:
        return parts
    to_corners = [(half * math.sqrt(2), height) for half, height in funnel_profile(layout)]
    return parts | {"funnel": _turned(to_corners, 4)}


def button_profile(layout: Layout) -> list[tuple[float, float]]:
    """Radii and heights, face down. A rim under the deck keeps it in, and a pip presses the switch."""
    radius, underside = BUTTON_HOLE / 2 - 0.2, 1.5 + layout.measures.deck
    pip = underside + layout.measures.spacer - SWITCH_HEIGHT
    profile = [(0, 0), (radius, 0), (radius, underside + 0.2), (radius + 0.6, underside + 0.8)]
    return [*profile, (radius + 0.6, pip - 0.5), (1.25, pip - 0.5), (1.25, pip), (0, pip)]


def funnel_profile(layout: Layout) -> list[tuple[float, float]]:
    """Half widths and heights. The neck ends just above the beam, so that no stone can miss that."""
    neck = layout.measures.deck + layout.measures.spacer + BOARD + CHUTE_SHEET + BEAM_DEPTH - 3
    inside = layout.measures.throat / 2
    outside, top = inside + FUNNEL_WALL, neck + FUNNEL_FLARE
    profile = [(inside, 0), (outside, 0), (outside, neck), (outside + FUNNEL_FLARE, top)]
    return [*profile, (inside + FUNNEL_FLARE - 0.5, top), (inside, neck + 0.5), (inside, 0)]


def _turned(profile: Sequence[tuple[float, float]], sides: int) -> list[Triangle]:
    """Turns (radius, height) points about the upright axis. They run with the material on their left."""
    angles = [(2 * n + 1) * math.pi / sides for n in range(sides)]
    # Adding 0.0 turns -0.0 into 0.0, so that corners on the axis are one point.
    rings = [
        [(round(radius * math.cos(a), 4) + 0.0, round(radius * math.sin(a), 4) + 0.0, height) for a in angles]
        for radius, height in profile
    ]
    triangles = []
    for lower, upper in pairwise(rings):
        for n in range(sides):
            triangles += [(lower[n - 1], lower[n], upper[n]), (lower[n - 1], upper[n], upper[n - 1])]
    return [triangle for triangle in triangles if len(set(triangle)) == 3]


def stl(name: str, triangles: Sequence[Triangle]) -> bytes:
    faces = (struct.pack("<12fH", *_normal(a, b, c), *a, *b, *c, 0) for a, b, c in triangles)
    return struct.pack("<80sI", f"Maya Bridge {name}, millimetres".encode(), len(triangles)) + b"".join(faces)


def _normal(a: Corner, b: Corner, c: Corner) -> list[float]:
    u, v = ([to - start for start, to in zip(a, corner, strict=True)] for corner in (b, c))
    cross = [u[n - 2] * v[n - 1] - u[n - 1] * v[n - 2] for n in range(3)]
    return [round(part / math.hypot(*cross), 5) + 0.0 for part in cross]
