"""The parts that are cut from sheets: the deck, the spacer and the chute."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from hw.kit.drawing import Drawing
from hw.kit.geometry import Box, Circle, Point, moved
from hw.kit.layout import BUTTON_HOLE, CHUTE_SHEET, NAMES, WINDOW, WING, Layout
from hw.kit.lettering import lettering

CHUTE_WALL = 24
"""How far the chute's walls hang below its lid."""
BEAM_DEPTH = 9
"""From the lid's underside to the light barrier's beam."""
_BEAM_HOLE = 5
_TAB = 10
_BETWEEN_PIECES = 4

Shape = list[Point] | Circle


@dataclass(frozen=True)
class Sheet:
    name: str
    thickness: int
    width: float
    depth: float
    cuts: list[Shape]
    marks: list[Shape] = field(default_factory=list)
    """Shapes to engrave."""
    strokes: list[list[Point]] = field(default_factory=list)
    """Open lines to engrave."""

    def svg(self) -> str:
        drawing = Drawing(f"The {self.name}, from {self.thickness} mm sheet: cut red, engrave blue", 3, 0.1)
        for stroke in self.strokes:
            drawing.line(*stroke, stroke="#00f")
        for colour, shapes in (("#00f", self.marks), ("#f00", self.cuts)):
            for shape in shapes:
                drawing.outline(shape, fill="none", stroke=colour)
        return drawing.svg(self.width, self.depth, "mm", paper=False)

    def dxf(self) -> str:
        """In the oldest form, R12, which every cutter reads. Its y runs up."""
        groups: list[tuple[int, str | float]] = [
            (0, "SECTION"),
            (2, "HEADER"),
            (9, "$ACADVER"),
            (1, "AC1009"),
        ]
        groups += [(9, "$INSUNITS"), (70, 4), (0, "ENDSEC"), (0, "SECTION"), (2, "ENTITIES")]
        layers: list[tuple[str, int, int, Sequence[Shape]]]
        layers = [("ENGRAVE", 5, 0, self.strokes), ("ENGRAVE", 5, 1, self.marks), ("CUT", 1, 1, self.cuts)]
        for layer, colour, closed, shapes in layers:
            for shape in shapes:
                if isinstance(shape, Circle):
                    groups += [(0, "CIRCLE"), (8, layer), (62, colour), *self._place(shape.centre)]
                    groups.append((40, shape.diameter / 2))
                    continue
                groups += [(0, "POLYLINE"), (8, layer), (62, colour), (66, 1), (10, 0), (20, 0), (70, closed)]
                for corner in shape:
                    groups += [(0, "VERTEX"), (8, layer), *self._place(corner)]
                groups.append((0, "SEQEND"))
        return "".join(f"{code}\n{value}\n" for code, value in [*groups, (0, "ENDSEC"), (0, "EOF")])

    def _place(self, point: Point) -> list[tuple[int, float]]:
        return [(10, round(point[0], 3)), (20, round(self.depth - point[1], 3))]


def deck(layout: Layout) -> Sheet:
    measures, centres = layout.measures, layout.sensors.values()
    windows = [Circle(light, WINDOW) for light in layout.lights.values()]
    marks: list[Shape] = [Box.square(centre, measures.pitch - 1).corners for centre in centres]
    marks += [Circle(centre, measures.stone) for centre in centres]
    cuts = [*windows, *(Circle(place, BUTTON_HOLE) for place in layout.buttons.values()), *_shared(layout)]
    strokes = [
        stroke
        for text, at, height, for_west in _words(layout)
        for stroke in lettering(text, at, height, for_west=for_west)
    ]
    return Sheet("deck", measures.deck, layout.width, layout.depth, cuts, marks, strokes)


def _words(layout: Layout) -> Iterator[tuple[str, Point, float, bool]]:
    """Each with its height, and whether it faces West. A side reads the near letters and the left numbers."""
    edge = layout.platform.grown(NAMES / 2)
    names: dict[tuple[str, Point], bool] = {}
    for cell, (x, y) in layout.sensors.items():
        names |= {(cell[0], (x, edge.bottom)): False, (cell[1], (edge.left, y)): False}
        names |= {(cell[0], (x, edge.top)): True, (cell[1], (edge.right, y)): True}
    for (name, at), for_west in names.items():
        if not (
            layout.hole and Box.square(layout.hole.centre, layout.mouth).meets(Box.square(at, NAMES - 1))
        ):
            yield name, at, 5, for_west
    for side, y, towards in (("east", layout.depth - 9, 1), ("west", 9, -1)):
        yield side.upper(), (WING / 2 + 5, y), 8, side == "west"
        for button, at in layout.buttons.items():
            if button.startswith((side, "undo")):
                yield button.rpartition("-")[2].upper(), moved(at, 0, 8.5 * towards), 3.5, side == "west"


def spacer(layout: Layout) -> Sheet:
    pockets = [layout.wing_pocket, *map(layout.pocket, layout.sensors)]
    pockets += [Box.square(at, BUTTON_HOLE + 3) for button, at in layout.buttons.items() if button != "undo"]
    cuts = [*(pocket.corners for pocket in pockets), *_shared(layout)]
    return Sheet("spacer", layout.measures.spacer, layout.width, layout.depth, cuts)


def _shared(layout: Layout) -> list[Shape]:
    """The outline comes last, so that the piece is held until the rest is cut."""
    return [*layout.screws, *([layout.hole.corners] if layout.hole else []), layout.outline]


def chute(layout: Layout) -> Sheet:
    """A lid and four walls. Each wall butts against the next, and has a tab for a notch in the lid."""
    bore = layout.bore
    half, inner, tab = bore / 2 + CHUTE_SHEET, bore / 2, _TAB / 2
    side: list[Point] = [(-half, -half), (-tab, -half), (-tab, -inner), (tab, -inner), (tab, -half)]
    lid = []
    for _ in range(4):
        lid += [moved(corner, half, half) for corner in side]
        side = [(-y, x) for x, y in side]
    cuts: list[Shape] = [Box.square((half, half), layout.neck).corners, lid]
    top, bottom, wide = CHUTE_SHEET, CHUTE_SHEET + CHUTE_WALL, bore + CHUTE_SHEET
    wall: list[Point] = [(0, top), (inner - tab, top), (inner - tab, 0), (inner + tab, 0), (inner + tab, top)]
    wall += [(wide, top), (wide, bottom), (0, bottom)]
    lefts = [2 * half + _BETWEEN_PIECES + n * (wide + _BETWEEN_PIECES) for n in range(4)]
    cuts += [Circle((left + inner, top + BEAM_DEPTH), _BEAM_HOLE) for left in lefts[:2]]
    cuts += [[moved(corner, left, 0) for corner in wall] for left in lefts]
    return Sheet("chute", CHUTE_SHEET, lefts[-1] + wide, 2 * half, cuts)
