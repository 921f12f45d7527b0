"""The plan for the copper: which net gets a plane, which a track, and in what order."""

from collections.abc import Mapping, Sequence
from random import Random
from typing import NamedTuple

from hw.kit.circuit import BUTTON_NETS, GND, LED_5V, LED_GND, LIGHTS_BEGIN, RAIL, Circuit
from hw.kit.components import MULTIPLEXER
from hw.kit.geometry import Box, Point
from hw.kit.layout import WING
from hw.kit.measures import SizeError
from hw.kit.router import BOTTOM, THIN, TOP, WIDE, BlockedError, Outside, Pad, Router, Track, nodes_in
from hw.multiplexers import CHANNELS_EACH

Pads = Mapping[tuple[str, int], Sequence[Pad]]
"""By reference and pin number. The regulator's tab shares a number with its middle pin."""
_SUPPLIES = ("VBUS", RAIL, "3V3")
_FEED = [(("J1", 1), ("F1", 1)), (("F1", 2), ("D1", 1)), (("D1", 1), ("C6", 1))]
"""The pads between which all of the lights' current flows."""
_FEED_WIDTH = 2.0
_VIAS = {("U4", 2): 4, ("D1", 1): 3, ("D1", 2): 3, ("R4", 1): 2, ("R4", 2): 2}
"""Pads that carry much heat or current get more than one via."""
_ATTEMPTS = 20


class Plane(NamedTuple):
    net: str
    layer: str
    outline: list[Point]


def planes(circuit: Circuit) -> list[Plane]:
    """The upper two layers are the sensors' ground. The lights' current keeps to the lower two."""
    width, depth = circuit.layout.width, circuit.layout.depth
    border = circuit.in_wing(0, LIGHTS_BEGIN)[1]
    whole, quiet = Box(0, 0, width, depth).corners, Box(0, 0, WING - 0.5, border - 0.5).corners
    lit: list[Point] = [(WING, 0), (width, 0), (width, depth), (0, depth), (0, border), (WING, border)]
    return [
        Plane(GND, "F.Cu", whole),
        Plane(GND, "In1.Cu", whole),
        Plane(GND, "In2.Cu", quiet),
        Plane(GND, "B.Cu", quiet),
        Plane(LED_GND, "In2.Cu", lit),
        Plane(LED_5V, "B.Cu", lit),
    ]


def route(circuit: Circuit, pads: Pads, variant: int) -> Router:
    """Each variant takes equally urgent nets in another order, and so gives other tracks."""
    nets = dict.fromkeys(net for part in circuit.parts for net in part.nets.values())
    order = [net for net in nets if net not in (GND, LED_GND, LED_5V, "JACK_5V")]
    if variant:
        Random(variant).shuffle(order)
    order.sort(key=lambda net: _urgency(circuit, net))
    for _ in range(_ATTEMPTS):
        try:
            return _attempt(circuit, pads, order)
        except BlockedError as blocked:
            (net,) = blocked.args
            if net not in order:
                break
            order.insert(0, order.pop(order.index(net)))
    raise SizeError(f"no room was found for the track {net}: move the hole, or widen the pitch")


def _urgency(circuit: Circuit, net: str) -> tuple[int, int]:
    """The multiplexers' pins are the most crowded. Their inputs are taken from the end nearest the cells."""
    kinds = (*BUTTON_NETS, "TONE", "S", "EN", "HALL_", *_SUPPLIES, "")
    address = circuit.channels.get(net.removeprefix("HALL_"), 0) % CHANNELS_EACH
    rank = next(rank for rank, prefix in enumerate(kinds) if net.startswith(prefix))
    return rank, min(address, CHANNELS_EACH - 1 - address)


def _attempt(circuit: Circuit, pads: Pads, order: Sequence[str]) -> Router:
    layout = circuit.layout
    holes = [*layout.milled_holes, *(Box.square(screw.centre, 6) for screw in layout.screws)]
    holes += [Box.square(mark, 2) for mark in layout.fiducials]
    holes.append(Box.square((layout.width, 0), 22))
    regulator_first = sorted(pads, key=lambda pin: pin[0] != "U4")
    router = Router(layout.width, layout.depth, [pad for pin in regulator_first for pad in pads[pin]], holes)
    for start, end in _FEED:
        (first,), (second,) = pads[start], pads[end]
        router.lay(Track(first.net, first.box.centre, second.box.centre, TOP, _FEED_WIDTH))
    on_top = [(pin, pad) for pin, same in pads.items() for pad in same if pad.layers == (TOP,)]
    multiplexers = {part.reference for part in circuit.parts if part.kind is MULTIPLEXER}
    for (reference, _), pad in on_top:
        if pad.net.startswith("HALL_") or (reference in multiplexers and pad.net != GND):
            router.keep_a_way_out(pad)
    for pin, pad in on_top:
        if pad.net in (GND, LED_GND, LED_5V):
            router.sink(pad, _VIAS.get(pin, 1))
    noisy = [Box.square(light, 7) for light in layout.lights.values()]
    near_lights = nodes_in([*noisy, Box(*circuit.in_wing(0, LIGHTS_BEGIN), WING - 3, layout.depth)])
    # The buttons' tracks go round by the left edge, since the way across would cut through all the others.
    middle, edge = layout.depth / 2, layout.buttons["west-gold"][1] + 6
    by_the_pico, down_the_left = Box(0, middle - 14, WING - 3, middle + 8), Box(0, 0, 20, layout.depth)
    rows = Box(0, 0, layout.width, edge), Box(0, layout.depth - edge, layout.width, layout.depth)
    off_the_way_round = Outside(by_the_pico, down_the_left, *rows)
    for net in order:
        if net in (*BUTTON_NETS, "TONE"):
            router.join(net, THIN, TOP, avoiding=off_the_way_round)
        elif net.startswith("HALL_"):
            router.join(net, THIN, TOP, avoiding=near_lights)
        else:
            router.join(
                net,
                WIDE if net in _SUPPLIES else THIN,
                BOTTOM if net.startswith(("DIN_", "S", "EN")) else TOP,
            )
    return router
