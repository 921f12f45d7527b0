"""Where everything lies. The carrier, the spacer and the deck all take their holes from here."""

import math
import re

from hw.interfaces import BUTTONS
from hw.kit.geometry import Box, Circle, Point, moved
from hw.kit.measures import Measures, SizeError, place_of
from hw.multiplexers import CHANNELS_EACH

WING = 60
"""The strip on East's left that holds the Pico and the rest of the circuit."""
WINDOW = 3.0
SCREW_HOLE = 3.2
FUNNEL_WALL = 1.2
FUNNEL_FLARE = 3.0
CHUTE_SHEET = BASE_SHEET = 3
BUTTON_HOLE = 9.0
NAMES = 9
"""The band around the platform that has its letters and numbers."""
_BUTTON_STRIP, _BUTTON_INSET, _BUTTON_SPACING = 20, 13, 28
_SCREW_INSET = 6.5
"""The nuts lie just inside the base's walls, and keep the stack from sliding off."""
_FUNNEL_PLAY = 0.4
_LEAST_DEPTH, _LEAST_DEPTH_FOR_FOUR = 164, 222
"""What the wing needs, with up to three multiplexers and with four."""
_MARGIN = 11
_KEY = 10
_LARGEST = 400
_SIDES = {"left": (-1, 0), "right": (1, 0), "near": (0, 1), "far": (0, -1)}


class Layout:
    def __init__(self, measures: Measures) -> None:
        self.measures = measures
        self.mouth = measures.throat + 2 * (FUNNEL_WALL + FUNNEL_FLARE)
        """The funnel's widest, on the outside."""
        self.neck = neck = measures.throat + 2 * FUNNEL_WALL + _FUNNEL_PLAY
        """The hole that the funnel goes through."""
        longest = math.hypot(measures.stone, measures.stone, measures.stone_height + measures.shoe_height)
        self.bore = math.ceil(max(longest + 1, neck + 6))
        """The chute's inside. No stone is as long from corner to corner, so a tumbling one cannot wedge."""
        self._half = len(measures.rows[0]) * measures.pitch / 2, len(measures.rows) * measures.pitch / 2
        (half_x, half_y), (hole_x, hole_y) = self._half, (hole := self._hole_from_centre()) or (0, 0)
        # The chute must clear the nuts, the buttons, and what hangs below the wing.
        reach = self.bore / 2 + CHUTE_SHEET if hole else 0
        # Four multiplexers' tracks need room to fan out before cells that lie close together.
        crowded = len(measures.cells) > 3 * CHANNELS_EACH and measures.pitch < 30
        left = max(half_x + (22 if crowded else 2), reach - hole_x + 5, _BUTTON_SPACING + 10)
        right = max(half_x, reach + hole_x, _BUTTON_SPACING + _MARGIN) + _MARGIN
        far, near = (max(half_y + NAMES, reach + side * hole_y) + _BUTTON_STRIP for side in (-1, 1))
        self.width = math.ceil(WING + left + right)
        least_depth = _LEAST_DEPTH_FOR_FOUR if len(measures.cells) > 3 * CHANNELS_EACH else _LEAST_DEPTH
        self.depth = 2 * math.ceil(max(least_depth, far + near) / 2)
        if max(self.width, self.depth) > _LARGEST:
            raise SizeError(
                f"the board would be {self.width} by {self.depth} mm, and the most is {_LARGEST} mm each way"
            )
        self.centre = WING + left, (self.depth + far - near) / 2
        self.sensors = {cell: moved(self.centre, *self._from_centre(cell)) for cell in measures.cells}
        beside = measures.stone / 2 + WINDOW / 2 + 0.5
        self.lights = {cell: moved(sensor, beside, 0) for cell, sensor in self.sensors.items()}
        self.hole = Box.square(moved(self.centre, hole_x, hole_y), neck) if hole else None
        self.milled_holes = [self.hole.grown(0.5)] if self.hole else []
        """The carrier's is wider, because a milling tool leaves round corners."""
        self._refuse_a_crowded_hole()

    @property
    def outline(self) -> list[Point]:
        """One corner is cut off. That is the key: the three sheets match in only one way."""
        right, bottom = self.width, self.depth
        return [(0, 0), (right - _KEY, 0), (right, _KEY), (right, bottom), (0, bottom)]

    @property
    def screws(self) -> list[Circle]:
        left = top = _SCREW_INSET
        right, bottom, middle = (
            self.width - left,
            self.depth - top,
            round(self.centre[0]) + _BUTTON_SPACING / 2,
        )
        places = [
            (left, top),
            (middle, top),
            (right - _KEY / 2, top),
            (right, bottom),
            (middle, bottom),
            (left, bottom),
        ]
        return [Circle(place, SCREW_HOLE) for place in places]

    @property
    def buttons(self) -> dict[str, Point]:
        """Each side's three lie along its own edge, as it sees its code. Undo is halfway between."""
        row = [round(self.centre[0]) + n * _BUTTON_SPACING for n in (-1, 0, 1)]
        east, west = [(x, self.depth - _BUTTON_INSET) for x in row], [(x, _BUTTON_INSET) for x in row[::-1]]
        return dict(zip(BUTTONS, [*east, *west, (WING / 2, self.depth / 2)], strict=True))

    @property
    def platform(self) -> Box:
        (x, y), (half_x, half_y) = self.centre, self._half
        return Box(x - half_x, y - half_y, x + half_x, y + half_y)

    @property
    def fiducials(self) -> list[Point]:
        """The marks by which an assembly machine finds the board."""
        return [(16, 6), (16, self.depth - 6), (self.width - 16, self.depth - 6)]

    @property
    def wing_pocket(self) -> Box:
        return Box(4, 12, WING - 1, self.depth - 12)

    def pocket(self, cell: str) -> Box:
        """The room that a cell's sensor, pixel and capacitors take."""
        x, y = self.sensors[cell]
        return Box(x - 3, y - 7.5, self.lights[cell][0] + 3.5, y + 4.5)

    def _from_centre(self, cell: str) -> Point:
        (column, row), pitch = place_of(cell), self.measures.pitch
        return (column + 0.5) * pitch - self._half[0], self._half[1] - (row + 0.5) * pitch

    def _hole_from_centre(self) -> Point | None:
        hole = "".join(self.measures.hole.lower().split())
        if hole == "none":
            return None
        if hole in _SIDES:
            (right, down), beyond = _SIDES[hole], self.mouth / 2 + NAMES + 1
            return right * (self._half[0] + beyond), down * (self._half[1] + beyond)
        if re.fullmatch(r"[a-i][1-9]", hole):
            return self._from_centre(hole)
        if place := re.fullmatch(r"(-?[0-9]{1,3}(?:\.[0-9]+)?),(-?[0-9]{1,3}(?:\.[0-9]+)?)", hole):
            return float(place[1]), -float(place[2])
        raise SizeError(
            f"{self.measures.hole[:40]!r} is no place for the hole: write {', '.join(_SIDES)}, none, "
            "a missing cell like c3, or millimetres right of and beyond the platform's centre like 95,-20"
        )

    def _refuse_a_crowded_hole(self) -> None:
        if not self.hole:
            return
        mouth = Box.square(self.hole.centre, self.mouth)
        crowded = [
            cell
            for cell, sensor in self.sensors.items()
            if mouth.meets(Box.square(sensor, self.measures.stone + 2))
            or mouth.meets(Box.square(self.lights[cell], WINDOW))
            or self.hole.grown(1.5).meets(self.pocket(cell))
        ]
        if crowded:
            raise SizeError(
                f"the funnel is {self.mouth:g} mm wide, and would be in the way of {', '.join(crowded)}: "
                "move the hole, or widen the pitch"
            )
