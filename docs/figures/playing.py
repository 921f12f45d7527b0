"""The pictures for players. Their lights are those of a simulated table that plays the turns."""

from firmware_bridge.lights.looks import LOOKS
from firmware_bridge.rules.platform import coordinates
from hw.kit.drawing import INK, Drawing
from tests.tabletop import Tabletop

_CELL = 36
_PANEL = 5 * _CELL + 24
_STONES = {"red": "#c62828", "white": "#fafafa", "blue": "#1e56c8", "green": "#2e8b44", "gold": "#e0ae20"}
_OPENING = "red@b2 blue@d4 gold@c2 green@b5"


def turns() -> str:
    def table() -> Tabletop:
        return Tabletop("linear", _OPENING)

    panels = [
        (table().put("white", "e1"), "Place a stone on", "any empty cell."),
        (table().lift("b2").wait(0.5), "Or lift one, and step", "it to a green cell."),
        (table().put("white", "d2").wait(0.5), "A code! Remove one", "stone that is lit pink."),
        (
            table().lift("b2").put("red", "a4").wait(3),
            "A mistake: lift the stone",
            "lit red, and fill the blue cell.",
        ),
    ]
    drawing = Drawing("Placing, stepping, a code and a mistake", 14, 1)
    for index, (played, *caption) in enumerate(panels):
        left = 12 + index * _PANEL
        _platform(drawing, played, left)
        for line, words in enumerate(caption):
            drawing.text(left + 2.5 * _CELL, 5 * _CELL + 34 + 18 * line, words, "middle")
    return drawing.svg(len(panels) * _PANEL, 5 * _CELL + 64)


def buttons() -> str:
    rows = [
        ("red", "Left", "Seat the computer here", "one flash"),
        ("gold", "Gold", "Ask for a hint", "two flashes"),
        ("white", "Right", "Send the computer away", "three flashes"),
    ]
    drawing = Drawing("A side's three buttons, and what holding each does", 14, 1)
    drawing.text(10, 92, "Hold for 2 s", font_weight="bold")
    drawing.text(10, 116, "Its stone's light", font_weight="bold")
    for index, (stone, name, held, flashes) in enumerate(rows):
        x = 230 + index * 190
        drawing.dot(x, 28, 18, _STONES[stone], stroke=INK)
        for y, words in ((66, name), (92, held), (116, flashes)):
            drawing.text(x, y, words, "middle")
    return drawing.svg(720, 130)


def _platform(drawing: Drawing, table: Tabletop, left: float) -> None:
    for cell in table.cells:
        column, row = coordinates(cell)
        x, y = left + column * _CELL, 12 + (4 - row) * _CELL
        role = table.state["lights"].get(cell)
        glow = "#{:02x}{:02x}{:02x}".format(*LOOKS[role].colour) if role else "#3a2814"
        drawing.box(x, y, _CELL, _CELL, glow, stroke="#a8834e")
        if cell in table.state["also_take"]:
            half = "#{:02x}{:02x}{:02x}".format(*LOOKS["take"].colour)
            drawing.outline([(x, y + _CELL), (x + _CELL, y), (x + _CELL, y + _CELL)], fill=half)
        if stone := table.stones.get(cell):
            drawing.dot(x + _CELL / 2, y + _CELL / 2, 11, _STONES[stone], stroke=INK, stroke_width=2)
