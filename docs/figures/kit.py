"""The default kit pulled apart, and cut through its funnel. Both come from the kit's own geometry."""

from collections.abc import Sequence
from math import cos, sin, tau

from hw.kit import components, sheets
from hw.kit.base import Base, Piece
from hw.kit.circuit import Circuit
from hw.kit.drawing import FAINT, Drawing
from hw.kit.geometry import Box, Circle, Point
from hw.kit.layout import BUTTON_HOLE, CHUTE_SHEET, FUNNEL_FLARE, WINDOW, Layout
from hw.kit.measures import BOARD, SENSING_HEIGHT, Measures
from hw.kit.solids import PIXEL_HEIGHT, funnel_profile

_WOOD, _DARK_WOOD, _GREEN, _PRINTED, _LIGHT = "#e8c894", "#b98d52", "#23804a", "#8d99a8", "#ffd24a"
_PULLED = 115
_STONES = {"b2": "#c9553f", "c3": "#e2b22c", "d4": "#f4f1ea", "d2": "#3f6fc9", "b4": "#3f9f5f"}


def _label(drawing: Drawing, at: Point, to: Point, words: str) -> None:
    drawing.line(at, (to[0] - 6, to[1]), stroke=FAINT)
    drawing.dot(*at, 2.5, "#fff", stroke="#222")
    drawing.text(to[0], to[1] + 5, words)


def _seen(point: Point, height: float) -> Point:
    """From above East's right shoulder."""
    x, y = point
    return round(175 + 2.15 * x - 0.75 * y, 1), round(290 + 0.2 * x + 0.85 * y - 2.1 * height, 1)


def _corners(shape: sheets.Shape) -> list[Point]:
    if not isinstance(shape, Circle):
        return shape
    (x, y), radius = shape.centre, shape.diameter / 2
    return [(x + radius * cos(n * tau / 20), y + radius * sin(n * tau / 20)) for n in range(20)]


def _shaded(colour: str) -> str:
    return "#" + bytes(round(0.8 * level) for level in bytes.fromhex(colour[1:])).hex()


def _slab(drawing: Drawing, cuts: Sequence[sheets.Shape], bottom: float, thick: float, colour: str) -> None:
    """The last of the cuts is its outline."""

    def face(height: float, fill: str) -> None:
        loops = (" ".join("{:g},{:g}".format(*_seen(p, height)) for p in _corners(cut)) for cut in cuts)
        path = "".join(f"M{loop}Z" for loop in loops)
        drawing.shape("path", d=path, fill=fill, fill_rule="evenodd", stroke="#0007", stroke_width=0.6)

    face(bottom, "#555")
    outline = _corners(cuts[-1])
    for start, end in zip(outline, [*outline[1:], outline[0]], strict=True):
        wall = [
            _seen(start, bottom),
            _seen(end, bottom),
            _seen(end, bottom + thick),
            _seen(start, bottom + thick),
        ]
        if wall[1][0] < wall[0][0]:  # It faces the viewer.
            drawing.outline(wall, fill=_shaded(colour), stroke=_shaded(colour), stroke_width=0.5)
    face(bottom + thick, colour)


def _base(drawing: Drawing, base: Base, floor: float) -> None:
    """Each piece as its face, from the back to the front, with the drawer out and the near wall off."""

    def draw(piece: Piece, pulled: float = 0) -> None:
        (thin,) = {0, 1, 2} - set(piece.axes)

        def seen(point: Point, across: float) -> str:
            x, y, z = [*point[:thin], across, *point[thin:]]
            return "{:g},{:g}".format(*_seen((x + pulled, y), floor + z))

        colour = (_shaded(_WOOD), _WOOD, _DARK_WOOD)[thin]
        for across, fill in zip(piece.slab[thin], (_shaded(_shaded(colour)), colour), strict=True):
            path = "".join(f"M{' '.join(seen(p, across) for p in _corners(cut))}Z" for cut in piece.cuts)
            drawing.shape("path", d=path, fill=fill, fill_rule="evenodd", stroke="#0007", stroke_width=0.6)

    bottom, far, _, left, right, *guides = base.box
    for piece in (bottom, far, left):
        draw(piece)
    _slab(drawing, [Box(3.5, 12, 33.5, 77).corners], floor + 8, 1.5, "#2f9e5b")
    for piece in guides:
        draw(piece)
    draw(right)
    for n in (0, 1, 3, 4, 2):
        draw(base.drawer[n], _PULLED)


def exploded() -> str:
    drawing, layout = Drawing("The kit, pulled apart", 15, 1), Layout(Measures())
    circuit, measures, hole = Circuit(layout), layout.measures, layout.hole.centre
    carrier, spacer, deck, above = -22, 50, 122, 144
    _base(drawing, Base(circuit), floor := carrier - 235)
    bore = Box.square(hole, layout.bore + 2 * CHUTE_SHEET)
    _slab(drawing, [layout.hole.corners, bore.corners], carrier - 95, sheets.CHUTE_WALL + 3, _WOOD)
    pico = circuit.blocks["The Pico"][0].at
    _slab(drawing, [Box(5, pico[1] - 10.5, 56, pico[1] + 10.5).corners], carrier - 82, 2, "#2f9e5b")
    _slab(drawing, [*layout.screws, layout.hole.corners, layout.outline], carrier, BOARD, _GREEN)
    for part in circuit.parts:
        if part.kind is components.MULTIPLEXER:
            x, y = part.at
            _slab(drawing, [Box(x - 7.7, y - 3.7, x + 7.7, y + 3.7).corners], carrier + BOARD, 2.5, "#333333")
        elif part.reference[0] in "DUS":
            side, colour = (5, "#ffffff") if part.kind is components.PIXEL else (3, "#222222")
            _slab(drawing, [Box.square(part.at, side).corners], carrier + BOARD, 1.2, colour)
    _slab(drawing, sheets.spacer(layout).cuts, spacer, measures.spacer, _DARK_WOOD)
    _slab(drawing, sheets.deck(layout).cuts, deck, measures.deck, _WOOD)
    top = deck + measures.deck
    for mark in sheets.deck(layout).marks:
        drawing.outline([_seen(point, top) for point in _corners(mark)], fill="none", stroke=_DARK_WOOD)
    for stroke in sheets.deck(layout).strokes:
        drawing.line(*(_seen(point, top) for point in stroke), stroke="#5a3d16")
    for button in layout.buttons.values():
        _slab(drawing, [Circle(button, BUTTON_HOLE)], top, 1.5, _PRINTED)
    for light in layout.lights.values():
        drawing.outline([_seen(point, top) for point in _corners(Circle(light, WINDOW))], fill=_LIGHT)
    for cell, colour in sorted(_STONES.items(), key=lambda stone: layout.sensors[stone[0]][1]):
        disc = [Circle(layout.sensors[cell], measures.stone)]
        _slab(drawing, disc, top, measures.shoe_height, _PRINTED)
        _slab(drawing, disc, top + measures.shoe_height, measures.stone_height, colour)
    _slab(drawing, [layout.hole.corners], above, 16, _PRINTED)
    mouth = Box.square(hole, layout.mouth)
    _slab(drawing, [mouth.grown(-2).corners, mouth.corners], above + 16, FUNNEL_FLARE, _PRINTED)
    edge = layout.width - 4, 40
    for at, words in (
        (_seen(mouth.corners[1], above + 18), "Funnel, printed"),
        (_seen(edge, top), "Deck, with the lights and the buttons"),
        (_seen(edge, spacer + 3), "Spacer, which sets the gap"),
        (_seen(edge, carrier + 2), "Carrier, with sensors and pixels"),
        (_seen(bore.corners[1], carrier - 80), "Chute, with the light barrier"),
        (_seen((layout.width, 20), floor + 70), "Base with the Pi, less its near wall"),
    ):
        _label(drawing, at, (850, at[1]), words)
    at = _seen((layout.width + _PULLED - 20, layout.depth / 2 + 55), floor + 15)
    _label(drawing, at, (850, at[1] + 50), "Drawer, as the chamber")
    at = _seen((50, pico[1] + 5), carrier - 80)
    _label(drawing, at, (at[0] + 40, at[1] + 8), "Pico, plugged in from below")
    return drawing.svg(1140, 1080)


def sinking() -> str:
    drawing, layout = Drawing("A cut through the last cell and the funnel", 14, 1), Layout(Measures())
    measures, scale = layout.measures, 6.5
    cell = layout.sensors["e3"][0] - layout.hole.centre[0]
    light, hole = (
        cell + layout.lights["e3"][0] - layout.sensors["e3"][0],
        layout.hole.right - layout.hole.centre[0],
    )

    def at(x: float, depth: float) -> Point:
        return round(400 + scale * x, 1), round(120 + scale * depth, 1)

    def block(left: float, right: float, top: float, thick: float, colour: str) -> None:
        drawing.outline(
            [at(*p) for p in Box(left, top, right, top + thick).corners], fill=colour, stroke="#222"
        )

    def stone(x: float, depth: float) -> None:
        half, shoe, magnet = measures.stone / 2, measures.shoe_height, measures.magnets.discs["gold"]
        block(x - half, x + half, depth - shoe - measures.stone_height, measures.stone_height, "#e2b22c")
        block(x - half, x + half, depth - shoe, shoe, _PRINTED)
        top = depth - measures.shoe_floor - magnet.raised - magnet.height
        block(x - magnet.diameter / 2, x + magnet.diameter / 2, top, magnet.height, "#eee")

    board = measures.deck + measures.spacer
    lid, bore = board + BOARD, layout.bore / 2
    beam, wall = lid + CHUTE_SHEET + sheets.BEAM_DEPTH, bore + CHUTE_SHEET
    profile = funnel_profile(layout)
    neck = profile[2][1]
    for side, end in ((-1, -58), (1, 25)):
        block(side * hole, end, 0, measures.deck, _WOOD)
        block(side * hole, end, measures.deck, measures.spacer, _DARK_WOOD)
        block(side * hole, end, board, BOARD, _GREEN)
        block(side * hole, side * wall, lid, CHUTE_SHEET, _WOOD)
        block(side * bore, side * wall, lid + CHUTE_SHEET, sheets.CHUTE_WALL, _WOOD)
        block(side * bore, side * (wall + 8), beam - 2.5, 5, "#333")
        drawing.outline([at(side * x, neck - up) for x, up in profile], fill=_PRINTED, stroke="#222")
    block(cell - 3, light + 3.5, measures.deck, measures.spacer, "#fff")
    block(cell - 1.2, cell + 1.2, board - 1.1, 1.1, "#222")
    block(light - 2.5, light + 2.5, board - PIXEL_HEIGHT, PIXEL_HEIGHT, _LIGHT)
    block(light - WINDOW / 2, light + WINDOW / 2, 0, board - PIXEL_HEIGHT, "#fff3c4")
    drawing.line(at(-bore, beam), at(bore, beam), stroke="#d00", stroke_dasharray=4)
    stone(cell, 0)
    stone(0, beam - 3)
    drawing.line(at(0, beam + 3), at(0, beam + 20), at(-1.5, beam + 17), at(0, beam + 20), at(1.5, beam + 17))
    drawing.text(*at(0, beam + 24), "The chamber", "middle")
    drawing.line(at(cell - 6, -measures.shoe_floor), at(cell - 6, board - SENSING_HEIGHT), stroke_width=2)
    drawing.text(*at(cell - 7, 2.3), "the gap", "end", font_weight="bold")
    for place, depth, words in (
        ((cell + 7, -10), -14, "A stone, on a shoe that holds its magnet"),
        ((light, 1), -9.5, "A light guide on its pixel"),
        ((hole + 1, -2), -5, "Funnel"),
        ((23, 1.5), 0, "Deck"),
        ((23, 4.5), 4, "Spacer"),
        ((23, board + 0.8), 8, "Carrier, with a sensor under each cell"),
        ((wall + 5, beam), beam, "Light barrier"),
        ((wall - 1.5, beam + 10), beam + 10, "Chute"),
    ):
        _label(drawing, at(*place), at(33, depth), words)
    return drawing.svg(920, 425)
