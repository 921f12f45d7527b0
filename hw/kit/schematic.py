"""Draws the circuit from the same parts that the board is built from. Pins with one net's name are joined."""

from collections.abc import Sequence

from hw.kit import components as kinds
from hw.kit.circuit import GND, LED_5V, LED_GND, RAIL, Circuit, Part
from hw.kit.drawing import FAINT, INK, Drawing
from hw.kit.silk import channel_name

_COLUMN, _COLUMNS, _MARGIN = 370, 4, 20
_PIN = 18
_NET_COLOURS = {RAIL: "#b00020", GND: "#000", LED_5V: "#c25e00", LED_GND: "#c25e00", "JACK_5V": "#c25e00"}
_SIGNAL = "#0b57a4"
_NOTES = {
    "The Pico": "VREF takes the sensors' supply, so that it cancels out.",
    "The sensors' supply, from USB": "The regulator's tab is GND.",
    "The lights' supply": "R4 is the only link between the two grounds.",
    "The lights' data": "R5 keeps the pixels dark while the Pico starts.",
    "The buttons": "The Pico pulls each up.",
    "The buzzer": "It may stand either way round.",
    "The chamber": "CHAMBER is low while a stone passes.",
}


def schematic(circuit: Circuit) -> str:
    measures, first = circuit.layout.measures, circuit.chain[0]
    title = f"Maya Bridge carrier for the platform {measures.shape}"
    sheet = _Sheet(Drawing(title, 12, 1.2))
    sheet.drawing.text(_MARGIN, 32, title, font_size=20, font_weight="bold")
    sheet.drawing.text(
        _MARGIN, 52, "Pins with the same name at their wire's end are joined. A cross marks an open pin."
    )
    for name, parts in (
        circuit.blocks | {f"Cell {first}, and every other alike": circuit.by_cell[first]}
    ).items():
        sheet.block(name, parts)
    return sheet.drawing.svg(_COLUMNS * _COLUMN + 2 * _MARGIN, sheet.cells(circuit))


def _height(part: Part) -> int:
    pins = len(part.kind.pins)
    return {1: 24, 2: 48}.get(pins, _rows(part) * _PIN + 44)


def _rows(part: Part) -> int:
    """Chips have pins on both sides, as their packages do. Connectors have them on one."""
    pins = len(part.kind.pins)
    return pins if part.reference.startswith("J") else (pins + 1) // 2


class _Sheet:
    def __init__(self, drawing: Drawing) -> None:
        self.drawing = drawing
        self._bottoms = [70] * _COLUMNS

    def block(self, name: str, parts: Sequence[Part]) -> None:
        column = self._bottoms.index(min(self._bottoms))
        left, top = _MARGIN + column * _COLUMN, self._bottoms[column]
        self.drawing.text(left + 10, top + 20, name, font_weight="bold", font_size=14)
        y = top + 36
        for part in parts:
            draw = {1: self._test_point, 2: self._two_pins}.get(len(part.kind.pins), self._chip)
            draw(part, left + _COLUMN / 2 - 5, y)
            y += _height(part)
        if name in _NOTES:
            self.drawing.text(left + 10, y + 10, _NOTES[name], fill=FAINT)
            y += 20
        self.drawing.box(left, top, _COLUMN - 10, y - top, stroke="#bbb")
        self._bottoms[column] = y + 10

    def cells(self, circuit: Circuit) -> int:
        """The table of every cell's parts and nets, in two halves. Returns where the sheet ends."""
        top, half = max(self._bottoms) + 20, (len(circuit.cells) + 1) // 2
        heading = ["Cell", "Sensor", "Its OUT", "Goes to", "Pixel", "Its DIN", "Its DOUT", "Capacitors"]
        rows = []
        for cell, (sensor, one, pixel, other) in circuit.by_cell.items():
            rows.append([cell, sensor.reference, sensor.nets["OUT"], channel_name(circuit.channels[cell])])
            rows[-1] += [pixel.reference, pixel.nets["DIN"], pixel.nets.get("DOUT", "open")]
            rows[-1].append(f"{one.reference}, {other.reference}")
        for side, table in enumerate((rows[:half], rows[half:])):
            for line, row in enumerate([heading, *table]):
                for n, words in enumerate(row):
                    x, weight = _MARGIN + 10 + side * 2 * _COLUMN + n * 85, "normal" if line else "bold"
                    self.drawing.text(x, top + line * _PIN, words, font_weight=weight)
        return top + (half + 1) * _PIN

    def _wire(self, start: float, end: float, y: float, net: str | None) -> None:
        self.drawing.line((start, y), (end, y))
        if net is None:
            self.drawing.line(
                (end - 3, y - 3), (end + 3, y + 3), (end, y), (end + 3, y - 3), (end - 3, y + 3)
            )
        else:
            x, anchor = (end - 4, "end") if end < start else (end + 4, "start")
            self.drawing.text(x, y + 4, net, anchor, fill=_NET_COLOURS.get(net, _SIGNAL), font_weight="bold")

    def _chip(self, part: Part, x: float, top: float) -> None:
        rows, pins = _rows(part), part.kind.pins
        self.drawing.text(x, top + 12, f"{part.reference}  {part.kind.value}", "middle")
        self.drawing.box(x - 50, top + 18, 100, rows * _PIN + 8, "#fffbe0")
        for name, number in pins.items():
            side, row = (-1, number - 1) if number <= rows else (1, len(pins) - number)
            y, anchor = top + 31 + row * _PIN, "start" if side < 0 else "end"
            self._wire(x + side * 50, x + side * 78, y, part.nets.get(name))
            self.drawing.text(x + side * 62, y - 2, str(number), "middle", font_size=10, fill=FAINT)
            if not name.isdigit():
                self.drawing.text(x + side * 46, y + 4, kinds.spoken(name), anchor, font_size=11)

    def _test_point(self, part: Part, x: float, top: float) -> None:
        self._wire(x, x + 30, top + 8, part.nets["1"])
        self.drawing.dot(x, top + 8, 4, "#fff", stroke=INK)
        self.drawing.text(x - 10, top + 12, part.reference, "end")

    def _two_pins(self, part: Part, x: float, top: float) -> None:
        drawing, y, letter = self.drawing, top + 28, part.reference[0]
        drawing.text(x, top + 12, f"{part.reference}  {part.kind.value}", "middle")
        body = {"C": 3, "D": 8}.get(letter, 16)
        for side, net in zip((-1, 1), part.nets.values(), strict=True):
            self._wire(x + side * body, x + side * 50, y, net)
            if letter == "C":
                drawing.line((x + side * body, y - 9), (x + side * body, y + 9), stroke_width=2)
        if part.kind is kinds.RESERVOIR:
            drawing.text(x - 12, y - 3, "+", "middle")
        if letter == "D":
            drawing.line((x - 8, y), (x + 8, y - 8), (x + 8, y + 8), (x - 8, y))
            drawing.line((x - 11, y - 10), (x - 8, y - 8), (x - 8, y + 8), (x - 5, y + 10))
        elif letter == "S":
            drawing.line((x - body, y), (x + body - 3, y - 10))
        elif letter != "C":
            drawing.box(x - body, y - 6, 2 * body, 12)
        if letter == "F":
            drawing.line((x - body, y), (x + body, y))
