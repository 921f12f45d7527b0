"""Heat, voltage drops and settling, worked out from the board's own copper. `-s` prints the figures."""

import math
from collections import defaultdict

import numpy as np
from PIL import Image, ImageDraw
from scipy import ndimage
from scipy.sparse import coo_matrix, csgraph, diags, linalg

from firmware_bridge.settings.loading import load_settings

OHMS_PER_SQUARE = {"F.Cu": 0.00053, "B.Cu": 0.00053, "In2.Cu": 0.00125}
"""35 µm of copper outside and 15 µm inside, at 40 °C."""
MESH = 0.5
VIA_OHMS = 0.002
FUSE_OHMS = 0.08
SENSOR_AMPS = 0.010
"""The most that a DRV5055 draws."""


def worst_drop(links, source, loads):
    """Volts, in a network of (node, node, ohms) that feeds amps to the nodes of `loads`."""
    first, second, ohms = (np.array(column) for column in zip(*links, strict=True))
    size = max(first.max(), second.max()) + 1
    conductance = coo_matrix((1 / ohms, (first, second)), (size, size))
    conductance = (conductance + conductance.T).tocsr()
    _, island = csgraph.connected_components(conductance)
    assert {island[node] for node, _ in loads} == {island[source]}
    amps = np.zeros(size)
    for node, drawn in loads:
        amps[node] += drawn
    free = np.flatnonzero((island == island[source]) & (np.arange(size) != source))
    network = (diags(np.ravel(conductance.sum(axis=1))) - conductance)[free][:, free]
    return linalg.spsolve(network.tocsc(), amps[free], permc_spec="MMD_AT_PLUS_A").max()


def plane_drop(carrier, net, source, loads):
    (plane,) = (plane for plane in carrier.planes if plane.net == net)
    picture = Image.new("1", [int(side / MESH) + 1 for side in np.max(carrier.corners, axis=0)])
    for island in plane.islands:
        ImageDraw.Draw(picture).polygon([(x / MESH, y / MESH) for x, y in island], fill=1)
    # Drawing closes narrow slits, so the other nets' tracks are cut out again.
    for track in carrier.tracks:
        if track.layer == plane.layer and track.net != net:
            ImageDraw.Draw(picture).line([n / MESH for n in (*track.start, *track.end)], fill=0, width=2)
    patches, _ = ndimage.label(np.array(picture).T)
    copper = patches == np.bincount(patches[patches > 0]).argmax()
    places, number = np.argwhere(copper) * MESH, np.cumsum(copper).reshape(copper.shape) - 1
    links = []
    for here, there in ((np.s_[1:], np.s_[:-1]), (np.s_[:, 1:], np.s_[:, :-1])):
        both = copper[here] & copper[there]
        pairs = zip(number[here][both], number[there][both], strict=True)
        links += [(a, b, OHMS_PER_SQUARE[plane.layer]) for a, b in pairs]
    vias = [via.start for via in carrier.tracks if via.layer == "via" and via.net == net]

    def node(point):
        return np.hypot(*(places - point).T).argmin()

    entries = [(min(vias, key=lambda via: math.dist(via, at)), amps) for at, amps in loads]
    assert all(math.dist(places[node(via)], via) < 2 * MESH for via, _ in entries)
    return worst_drop(links, node(source), [(node(via), amps) for via, amps in entries])


def pad_on(part, net):
    return next(pad for pad in part.pads if pad.net == net)


def test_the_regulator_stays_cool(carrier):
    amps = SENSOR_AMPS * len(carrier.all("DRV5055")) + 0.002
    rise = (5.25 - 3.3) * amps * 62  # The SOT-223's degrees per watt on four layers.
    tab = max(carrier.one("MCP1826S").pads, key=lambda pad: pad.box[3] - pad.box[1])
    cooling = [via for via in carrier.tracks if via.layer == "via" and via.net == tab.net]
    print(f"regulator: {amps * 1000:.0f} mA, {rise:.0f} degrees above the room")
    assert sum(math.dist(via.start, tab.at) < 4 for via in cooling) >= 4
    assert amps < 0.5
    assert 40 + rise < 125 - 20


def test_the_lights_keep_their_voltage_at_the_current_budget(kit, carrier):
    amps, pixels = (
        load_settings(kit.folder / "settings.toml").leds.max_milliamps / 1000,
        carrier.all("WS2812B"),
    )
    # At worst the whole budget goes to the farthest pixels, at 60 mA each.
    jack = carrier.one("PJ-102")
    farthest = sorted(pixels, key=lambda pixel: -math.dist(pixel.at, jack.at))[: math.ceil(amps / 0.06)]
    planes = 0
    for net, feed in (("LED_5V", carrier.one("1000uF")), ("LED_GND", jack)):
        loads = [(pad_on(pixel, net).at, 0.06) for pixel in farthest]
        planes += plane_drop(carrier, net, pad_on(feed, net).at, loads)
    feed = [track for track in carrier.tracks if track.width > 1]
    squares = sum(math.dist(track.start, track.end) / track.width for track in feed)
    drop = planes + amps * (FUSE_OHMS + squares * OHMS_PER_SQUARE["F.Cu"] + 2 * VIA_OHMS)
    print(f"lights: {drop * 1000:.0f} mV lost, {planes * 1000:.1f} mV of it in the planes")
    assert 0 < planes < 0.02
    assert 4.75 - drop > 4.5  # A supply 5% low, and the least that the level shifter takes.


def test_the_farthest_sensor_has_nearly_the_converters_reference(carrier):
    pads = [pad for part in carrier.parts for pad in part.pads if pad.net == "3V3A"]
    numbers = defaultdict(lambda: len(numbers))

    def node(x, y, layer):
        for pad in pads:
            if (
                pad.box[0] <= x <= pad.box[2]
                and pad.box[1] <= y <= pad.box[3]
                and (pad.drill or layer == "F.Cu")
            ):
                return numbers[id(pad)]
        return numbers[round(x, 2), round(y, 2), layer]

    links = []
    for track in (track for track in carrier.tracks if track.net == "3V3A"):
        if track.layer == "via":
            links.append((node(*track.start, "F.Cu"), node(*track.start, "B.Cu"), VIA_OHMS))
            continue
        steps = round(np.abs(np.subtract(track.end, track.start)).max() / MESH)
        nodes = [node(x, y, track.layer) for x, y in np.linspace(track.start, track.end, steps + 1)]
        ohms = OHMS_PER_SQUARE[track.layer] * math.dist(track.start, track.end) / steps / track.width
        links += [(nodes[n], nodes[n + 1], ohms) for n in range(steps)]
    loads = [(numbers[id(pad_on(sensor, "3V3A"))], SENSOR_AMPS) for sensor in carrier.all("DRV5055")]
    drop = worst_drop(links, numbers[id(pad_on(carrier.one("MCP1826S"), "3V3A"))], loads)
    print(f"sensors: {drop * 1000:.0f} mV lost, which moves a zero by {drop / 2 / 3.3 * 1024:.0f} counts")
    assert 0 < drop < 0.03 * 3.3


def test_a_multiplexer_settles_to_half_a_count_before_it_is_read(kit, carrier):
    lengths = defaultdict(float)
    for track in carrier.tracks:
        lengths[track.net] += math.dist(track.start, track.end)

    def farads(prefix):
        return 0.15e-12 * max(length for net, length in lengths.items() if net.startswith(prefix))

    # The resistances are cautious guesses: neither datasheet gives one at 3.3 V.
    sensor_ohms, switch_ohms, switching = 2000, 1000, 0.5e-6
    # That of each multiplexer on the input, of the Pico's pin, and of the track.
    common = 50e-12 * (2 if carrier.enable() else 1) + 10e-12 + farads("SIG")
    constant = sensor_ohms * (farads("HALL") + 5e-12 + common) + switch_ohms * common
    seconds = switching + constant * math.log(2 * 1024)
    print(f"multiplexers: {seconds * 1e6:.1f} µs to settle")
    assert seconds < 0.5e-6 * load_settings(kit.folder / "settings.toml").sensors.settle_us
