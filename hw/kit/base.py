"""The base: a box for the stack to stand on, which holds the Pi and has a drawer as the chamber.

Its pieces are first placed as slabs, with z up from the floor's underside. Wherever two slabs overlap, they
share that room out as a finger joint.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations, pairwise, product
from typing import NamedTuple

from hw.kit import components as kinds
from hw.kit.circuit import Circuit
from hw.kit.geometry import Box, Circle, Point, moved
from hw.kit.layout import BASE_SHEET, CHUTE_SHEET, WING, Layout
from hw.kit.sheets import CHUTE_WALL, Shape, Sheet

SUNK_STONES = 24
"""Every tribal stone that can be played."""
_HEAP_SLOPE, _HEAP_FILLS = math.tan(math.radians(35)), 0.55
"""Guesses for a heap of stones: its slope, and how much of it they fill, each counted as a whole box."""
_PLAY = 0.5
_RAIL = 18
_FINGER = 18
_PI_END = 12
"""Where the Pi's end with the memory card lies. Its power socket then faces the left wall."""
_PI_HOLE = 2.8
_SHEET_WIDTH, _BETWEEN_PIECES = 590, 4

Span = tuple[float, float]


class Block(NamedTuple):
    x: Span
    y: Span
    z: Span

    def overlap(self, other: "Block") -> "Block | None":
        spans = [(max(a[0], b[0]), min(a[1], b[1])) for a, b in zip(self, other, strict=True)]
        return Block(*spans) if all(high - low > 1e-6 for low, high in spans) else None


@dataclass
class Piece:
    name: str
    slab: Block
    openings: list[Block] = field(default_factory=list)
    holes: list[Circle] = field(default_factory=list)
    """On its face."""
    notches: list[Block] = field(default_factory=list)
    """What it leaves to other pieces' fingers."""

    @property
    def axes(self) -> list[int]:
        """The two that its face lies along."""
        thinnest = min(range(3), key=lambda axis: self.slab[axis][1] - self.slab[axis][0])
        return [axis for axis in range(3) if axis != thinnest]

    def face(self, block: Block) -> Box:
        (left, right), (top, bottom) = (block[axis] for axis in self.axes)
        return Box(left, top, right, bottom)

    @property
    def cuts(self) -> list[Shape]:
        """The outline comes last."""
        gone = [self.face(block) for block in (*self.openings, *self.notches)]
        return [*self.holes, *_outlines(self.face(self.slab), gone)[::-1]]


class Base:
    def __init__(self, circuit: Circuit) -> None:
        layout, sheet = circuit.layout, BASE_SHEET
        self.chamber = inside = _chamber(layout)
        """The drawer's inside."""
        outside = Block(*((low - sheet, high + sheet) for low, high in inside))._replace(
            z=(sheet, inside.z[1])
        )
        self.height = inside.z[1] + 2 + CHUTE_WALL + CHUTE_SHEET
        self.box = _tray(Block((0, layout.width), (0, layout.depth), (0, self.height)))
        self.drawer = _tray(outside, "drawer's ")
        floor, _, _, left, right = self.box

        way = outside.y[0] - _PLAY, outside.y[1] + _PLAY
        right.openings.append(Block(right.slab.x, way, (0, inside.z[1] + 1)))
        stop = outside.x[0] - _PLAY - sheet
        rails = Block((stop, layout.width - sheet), (way[0] - sheet, way[1] + sheet), (0, _RAIL))
        self.box += _tray(rails, "guide's ")[1:4]
        # No stone fits through the hole for a finger.
        grip = min(18, layout.measures.stone - 2)
        self.drawer[-1].holes.append(Circle((sum(inside.y) / 2, inside.z[1] - 4 - grip / 2), grip))

        # A Zero's holes are 58 by 23 mm apart, and the larger models' 58 by 49.
        for across, along in product((0, 23, 49), (0, 58)):
            floor.holes.append(Circle((sheet + _PLAY + 3.5 + across, _PI_END + 3.5 + along), _PI_HOLE))
        left.openings.append(Block(left.slab.x, (_PI_END + 3, _PI_END + 62), (6, 19)))
        # The carrier's plugs lie in slots that are open at the top, so the stack lifts off with them.
        for kind, wide, deep in ((kinds.PICO, 24, 26), (kinds.JACK, 16, 16)):
            (y,) = (part.at[1] for part in circuit.parts if part.kind is kind)
            left.openings.append(
                Block(left.slab.x, (y - wide / 2, y + wide / 2), (self.height - deep, self.height))
            )
        for pieces in (self.box, self.drawer):
            for one, other in combinations(pieces, 2):
                _join(one, other)

    @property
    def pieces(self) -> list[Piece]:
        return [*self.box, *self.drawer]

    def sheet(self) -> Sheet:
        """The pieces in rows, in their order."""
        cuts: list[Shape] = []
        x = y = width = depth = 0.0
        for piece in self.pieces:
            left, top, right, bottom = piece.face(piece.slab)
            if x + right - left > _SHEET_WIDTH:
                x, y = 0, depth + _BETWEEN_PIECES
            for cut in piece.cuts:
                if isinstance(cut, Circle):
                    cuts.append(cut._replace(centre=moved(cut.centre, x - left, y - top)))
                else:
                    cuts.append([moved(corner, x - left, y - top) for corner in cut])
            width, depth = max(width, x + right - left), max(depth, y + bottom - top)
            x += right - left + _BETWEEN_PIECES
        return Sheet("base", BASE_SHEET, math.ceil(width), math.ceil(depth), cuts)


def _chamber(layout: Layout) -> Block:
    """It lies under the chute, and is pulled out on East's right. Given room, 25 stones lie flat in it."""
    measures, sheet = layout.measures, BASE_SHEET
    x, y = layout.hole.centre if layout.hole else (layout.width, layout.depth / 2)
    side, margin = max(5 * math.ceil(measures.stone + 1), layout.bore), 4 * sheet + 1
    wide = min(side, layout.depth - 2 * margin)
    far = min(max(round(y - wide / 2), margin), layout.depth - margin - wide)
    front = layout.width - sheet
    back = max(min(front - side, math.floor(x - layout.bore / 2)), WING + 2 * sheet + 1)
    stones = SUNK_STONES * measures.stone**2 * (measures.stone_height + measures.shoe_height)
    # Stones heap up under the chute, and a heap above the rim would jam the drawer.
    peak = layout.hole.centre if layout.hole else ((back + front) / 2, y)
    falls = [
        _HEAP_SLOPE * math.dist(peak, (along + 0.5, far + across + 0.5))
        for along, across in product(range(back, front), range(wide))
    ]
    high = layout.bore
    while _HEAP_FILLS * sum(high - fall for fall in falls if fall < high) < stones:
        high += 1
    return Block((back, front), (far, far + wide), (2 * sheet, 2 * sheet + high))


def _tray(outside: Block, owner: str = "") -> list[Piece]:
    (left, right), (far, near), (bottom, _) = outside
    slabs = {
        "floor": outside._replace(z=(bottom, bottom + BASE_SHEET)),
        "far wall": outside._replace(y=(far, far + BASE_SHEET)),
        "near wall": outside._replace(y=(near - BASE_SHEET, near)),
        "left wall": outside._replace(x=(left, left + BASE_SHEET)),
        "right wall": outside._replace(x=(right - BASE_SHEET, right)),
    }
    return [Piece(owner + name, slab) for name, slab in slabs.items()]


def _join(one: Piece, other: Piece) -> None:
    """The first keeps both ends, and any finger that an opening would cut loose from the other."""
    if not (joint := one.slab.overlap(other.slab)):
        return
    axis = max(range(3), key=lambda axis: joint[axis][1] - joint[axis][0])
    low, high = joint[axis]
    count = 2 * max(1, round((high - low) / _FINGER / 2 - 0.5)) + 1
    edges = [low, *(round(low + (high - low) * n / count) for n in range(1, count)), high]
    for n, span in enumerate(pairwise(edges)):
        finger = Block(*(span if along == axis else joint[along] for along in range(3)))
        keeps = n % 2 == 0 or any(finger.overlap(opening) for opening in other.openings)
        (other if keeps else one).notches.append(finger)


def _outlines(whole: Box, gone: Sequence[Box]) -> list[list[Point]]:
    """The edges of what is left of a rectangle, with the outer one first."""
    xs, ys = (sorted({box[side] for box in (whole, *gone) for side in sides}) for sides in ((0, 2), (1, 3)))
    edges: set[tuple[Point, Point]] = set()
    for (left, right), (top, bottom) in product(pairwise(xs), pairwise(ys)):
        cell = Box(left, top, right, bottom)
        if not any(map(cell.meets, gone)):
            edges |= set(pairwise([*cell.corners, cell.corners[0]]))
    onwards = {start: end for start, end in sorted(edges) if (end, start) not in edges}
    loops = []
    while onwards:
        loop = [min(onwards)]
        while (point := onwards.pop(loop[-1])) != loop[0]:
            loop.append(point)
        loops.append(list(_corners(loop)))
    return loops


def _corners(loop: Sequence[Point]) -> Iterator[Point]:
    for n, point in enumerate(loop):
        before, after = loop[n - 1], loop[(n + 1) % len(loop)]
        if before[0] != after[0] and before[1] != after[1]:
            yield point
