"""The words that are printed on the board."""

from collections.abc import Iterator
from typing import NamedTuple

from hw.kit import components as kinds
from hw.kit.circuit import Circuit, Part
from hw.kit.copper import Pads
from hw.kit.geometry import Point, moved
from hw.kit.layout import WING
from hw.multiplexers import CHANNELS_EACH


class Label(NamedTuple):
    text: str
    at: Point
    size: float = 1.0
    below: bool = False
    upright: bool = False


def channel_name(channel: int) -> str:
    """As `doctor` and `monitor` say it."""
    return f"M{channel // CHANNELS_EACH + 1}.C{channel % CHANNELS_EACH}"


def labels(circuit: Circuit, pads: Pads) -> Iterator[Label]:
    layout, measures = circuit.layout, circuit.layout.measures
    for cell, sensor in layout.sensors.items():
        yield Label(cell, moved(sensor, 0, 4.5), 2.5)
        yield Label(channel_name(circuit.channels[cell]), moved(sensor, 0, 7.5))
        yield Label(f"P{circuit.chain.index(cell) + 1}", moved(layout.lights[cell], 0, 5.5))
        yield Label(cell, moved(sensor, 0, 4.5), 2.5, below=True)
    for below in (False, True):
        yield Label("WEST", (WING / 2, 5), 2.5, below)
        yield Label("EAST", (WING / 2, layout.depth - 5), 2.5, below)
        yield Label("KEY", (layout.width - 5, 13), 1.5, below)
    sizes = f"pitch {measures.pitch:g}  gap {measures.gap:g}  {kinds.SENSOR.value}"
    yield Label("Maya Bridge", circuit.in_wing(13, -1), 1.6)
    yield Label(sizes, circuit.in_wing(30, 5.5), 1.2)
    yield Label("5 V ONLY, CENTRE +", circuit.in_wing(12, 46), 1.2, below=True)
    # The Pico's USB socket is at the end with pin 1.
    yield Label("USB", circuit.in_wing(pads["A1", 1][0].box.left - 3, 0), 1.5, below=True, upright=True)
    yield Label("PICO: CHIPS FACE AWAY FROM THIS BOARD", circuit.in_wing(32, 0), 1.1, below=True)
    for part in circuit.parts:
        yield from _pin_names(part, pads)


def _pin_names(part: Part, pads: Pads) -> Iterator[Label]:
    for pin, net in part.nets.items():
        x, y = pads[part.reference, part.kind.pins[pin]][0].box.centre
        if part.kind is kinds.TEST_POINT:
            yield from (Label(net, (x, y + 2.5), 0.9, below) for below in (False, True))
        elif part.kind is kinds.PICO:
            inwards = 4.2 if y < part.at[1] else -4.2
            yield Label(kinds.spoken(pin), (x, y + inwards), 0.9, True, True)
        elif part.kind is kinds.TERMINALS:
            yield Label(net, (x + 4.5 + 0.45 * len(net), y), 0.9, below=True)
