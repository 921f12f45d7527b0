"""The carrier's circuit: each part, the net on each of its pins, and where it stands."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from hw.interfaces import BUTTONS
from hw.kit import components as kinds
from hw.kit.components import Component
from hw.kit.geometry import Point, moved
from hw.kit.layout import Layout
from hw.multiplexers import CHANNELS_EACH

SELECT_PINS = (2, 3, 4, 5)
INPUT_PINS = (26, 27, 28)
ENABLE_PINS = (13, 14)
BUZZER_PIN = 15
LED_PIN = 16
CHAMBER_PIN = 17
BUTTON_PINS = dict(zip(BUTTONS, range(6, 13), strict=True))
BUTTON_NETS = [button.upper().replace("-", "_") for button in BUTTONS]

GND, RAIL = "GND", "3V3A"
"""The sensors' ground and supply."""
LED_GND, LED_5V = "LED_GND", "LED_5V"
LIGHTS_BEGIN = 41
"""In the wing, all that lies more than this below the middle belongs to the lights."""
_MULTIPLEXER_ROWS = (-90, -61, -32, 26)
_MULTIPLEXER_REFERENCES = (("U1", "C1"), ("U2", "C2"), ("U3", "C3"), ("U6", "C8"))
_INPUTS_FROM_THE_TOP = (*range(8, 16), *range(8))
"""Tracks that arrive side by side reach a multiplexer's inputs in this order without crossing."""


@dataclass(frozen=True)
class Part:
    reference: str
    kind: Component
    nets: dict[str, str]
    """By the pin's name. Pins that are left out stay open."""
    at: Point
    turn: int = 0
    """Degrees against the clock, seen from above."""

    @property
    def below(self) -> bool:
        return self.kind.fitted == "by hand"


def _two(reference: str, kind: Component, first: str, second: str, at: Point, turn: int = 0) -> Part:
    return Part(reference, kind, dict(zip(kind.pins, (first, second), strict=True)), at, turn)


class Circuit:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.cells, self.chain = layout.measures.cells, layout.measures.chain
        self._rows = _MULTIPLEXER_ROWS[-ceil(len(self.cells) / CHANNELS_EACH) :]
        self.inputs = INPUT_PINS[: len(self._rows)]
        self.enable = ENABLE_PINS if len(self._rows) > len(self.inputs) else ()
        """A fourth multiplexer shares the third's input, and the two are switched on in turn."""
        self.channels = self._share_out_channels()
        self.by_cell = {cell: list(self._cell(cell)) for cell in self.cells}
        self.blocks = {
            "The Pico": [self._pico()],
            **{f"Multiplexer M{n + 1}": list(self._multiplexer(n)) for n in range(len(self._rows))},
            "The sensors' supply, from USB": list(self._sensor_supply()),
            "The lights' supply": list(self._light_supply()),
            "The lights' data": list(self._light_data()),
            "The buttons": list(self._buttons()),
            "The buzzer": list(self._buzzer()),
            **({"The chamber": list(self._chamber())} if layout.hole else {}),
            "Test points": list(self._test_points()),
        }
        screws = [Part(f"H{n}", kinds.SCREW_HOLE, {}, hole.centre) for n, hole in enumerate(layout.screws, 1)]
        marks = [Part(f"FID{n}", kinds.FIDUCIAL, {}, mark) for n, mark in enumerate(layout.fiducials, 1)]
        groups = (*self.blocks.values(), *self.by_cell.values(), screws, marks)
        self.parts = [part for group in groups for part in group]

    def in_wing(self, x: float, below_middle: float) -> Point:
        return x, self.layout.depth / 2 + below_middle

    def _share_out_channels(self) -> dict[str, int]:
        """Each multiplexer serves a band of rows, the first one West's."""
        from_the_top = sorted(self.cells, key=lambda cell: self.layout.sensors[cell][::-1])
        each = ceil(len(self.cells) / len(self._rows))
        inputs = _INPUTS_FROM_THE_TOP[(CHANNELS_EACH - each) // 2 :]
        places = {cell: divmod(from_the_top.index(cell), each) for cell in self.cells}
        return {cell: CHANNELS_EACH * multiplexer + inputs[n] for cell, (multiplexer, n) in places.items()}

    def _cell(self, cell: str) -> Iterator[Part]:
        n, place = self.cells.index(cell) + 1, self.chain.index(cell)
        sensor, light = self.layout.sensors[cell], self.layout.lights[cell]
        nets = {"VCC": RAIL, "OUT": f"HALL_{cell}", "GND": GND}
        yield Part(f"U{100 + n}", kinds.SENSOR, nets, sensor)
        yield _two(f"C{100 + n}", kinds.C_100N, RAIL, GND, moved(sensor, 0, -3.5))
        nets = {"VDD": LED_5V, "VSS": LED_GND, "DIN": f"DIN_{cell}"}
        if cell != self.chain[-1]:
            nets["DOUT"] = f"DIN_{self.chain[place + 1]}"
        yield Part(f"D{100 + n}", kinds.PIXEL, nets, light, 270)
        yield _two(f"C{200 + n}", kinds.C_100N, LED_5V, LED_GND, moved(light, 0, -6), 180)

    def _pico(self) -> Part:
        nets = {f"GP{pin}": f"S{n}" for n, pin in enumerate(SELECT_PINS)}
        nets |= {f"GP{pin}": f"SIG{n}" for n, pin in enumerate(self.inputs, 1)}
        nets |= {f"GP{pin}": net for pin, net in zip(BUTTON_PINS.values(), BUTTON_NETS, strict=True)}
        nets |= {f"GP{LED_PIN}": "DATA", f"GP{BUZZER_PIN}": "TONE", "VBUS": "VBUS", "VREF": RAIL}
        nets |= {f"GP{pin}": f"EN{n}" for n, pin in enumerate(self.enable, len(self.inputs))}
        if self.layout.hole:
            nets |= {f"GP{CHAMBER_PIN}": "CHAMBER", "3V3": "3V3"}
        nets |= {pin: GND for pin in kinds.PICO.pins if "GND" in pin}
        return Part("A1", kinds.PICO, nets, self.in_wing(30.5, 0), 90)

    def _multiplexer(self, n: int) -> Iterator[Part]:
        outputs = {channel: f"HALL_{cell}" for cell, channel in self.channels.items()}
        nets = {f"I{pin}": outputs.get(n * CHANNELS_EACH + pin, GND) for pin in range(CHANNELS_EACH)}
        nets |= {f"S{line}": f"S{line}" for line in range(len(SELECT_PINS))}
        signal, at = f"SIG{min(n + 1, len(self.inputs))}", self.in_wing(44, self._rows[n])
        enable = f"EN{n + 1}" if self.enable and n + 1 >= len(self.inputs) else GND
        chip, capacitor = _MULTIPLEXER_REFERENCES[n]
        yield Part(
            chip, kinds.MULTIPLEXER, nets | {"COM": signal, "/E": enable, "VCC": RAIL, "GND": GND}, at, 90
        )
        yield _two(capacitor, kinds.C_100N, RAIL, GND, moved(at, -11, -4.5), 180)
        if n < len(self.inputs):
            # A missing sensor then reads 0, and does not echo the one before it.
            yield _two(f"R{n + 1}", kinds.R_100K, signal, GND, moved(at, -11, 4.5), 180)
        if enable != GND:
            # It outweighs the Pico's own pull-down, so both are off until the firmware runs.
            yield _two(f"R{n + 7}", kinds.R_10K, RAIL, enable, moved(at, -11, 0), 180)

    def _sensor_supply(self) -> Iterator[Part]:
        yield Part("U4", kinds.REGULATOR, {"VI": "VBUS", "GND": GND, "VO": RAIL}, self.in_wing(17, 22))
        yield _two("C4", kinds.C_10U, "VBUS", GND, self.in_wing(9.5, 19.5), 180)
        yield _two("C5", kinds.C_10U, RAIL, GND, self.in_wing(9.5, 24.5), 180)

    def _light_supply(self) -> Iterator[Part]:
        nets = {"CENTRE": "JACK_5V", "SLEEVE": LED_GND, "SWITCH": LED_GND}
        yield Part("J1", kinds.JACK, nets, self.in_wing(14.5, 56), 270)
        yield _two("F1", kinds.FUSE, "JACK_5V", LED_5V, self.in_wing(21, 56))
        # It clips the spike of plugging in, and shorts a reversed supply.
        yield _two("D1", kinds.CLAMP, LED_5V, LED_GND, self.in_wing(27, 58), 270)
        yield _two("C6", kinds.RESERVOIR, LED_5V, LED_GND, self.in_wing(33, 56), 180)
        # The two grounds meet only here, so the lights' current has no way through the sensors' ground.
        yield _two("R4", kinds.LINK, GND, LED_GND, self.in_wing(40, LIGHTS_BEGIN), 270)

    def _light_data(self) -> Iterator[Part]:
        nets = {"/OE": LED_GND, "A": "DATA", "GND": LED_GND, "Y": "DATA_5V", "VCC": LED_5V}
        yield Part("U5", kinds.SHIFTER, nets, self.in_wing(50, 48))
        yield _two("C7", kinds.C_100N, LED_5V, LED_GND, self.in_wing(55, 45.5))
        yield _two("R5", kinds.R_10K, "DATA", LED_GND, self.in_wing(44, 48), 180)
        yield _two("R6", kinds.R_330, "DATA_5V", f"DIN_{self.chain[0]}", self.in_wing(55, 50.5))

    def _buttons(self) -> Iterator[Part]:
        for n, (net, at) in enumerate(zip(BUTTON_NETS, self.layout.buttons.values(), strict=True), 1):
            yield _two(f"SW{n}", kinds.SWITCH, net, GND, at)

    def _buzzer(self) -> Iterator[Part]:
        """A piezo, since the other kind has a magnet. The resistor spares the pin its charging current."""
        yield _two("R8", kinds.R_1K, "TONE", "BUZZER", self.in_wing(17, -19), 180)
        yield _two("BZ1", kinds.BUZZER, "BUZZER", GND, self.in_wing(12, -24), 270)

    def _chamber(self) -> Iterator[Part]:
        nets = dict(zip(kinds.TERMINALS.pins, ["3V3", "3V3", "CHAMBER", GND, GND], strict=True))
        yield Part("J2", kinds.TERMINALS, nets, self.in_wing(14, -58), 90)
        yield _two("R7", kinds.R_10K, "3V3", "CHAMBER", self.in_wing(21, -53))

    def _test_points(self) -> Iterator[Part]:
        places = {"VBUS": (8, 34), RAIL: (15, 34), GND: (22, 34), LED_5V: (47, 55), LED_GND: (47, 61)}
        places[f"DIN_{self.chain[0]}"] = (55, 55)
        places |= {f"SIG{n + 1}": (27, self._rows[n]) for n in range(len(self.inputs))}
        for n, (net, place) in enumerate(places.items(), 1):
            yield Part(f"TP{n}", kinds.TEST_POINT, {"1": net}, self.in_wing(*place))
