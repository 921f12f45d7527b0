"""A board as KiCad reads it. Pins get their names from KiCad's symbol library, never from the generator."""

import json
import math
import re
import subprocess
from functools import cache
from pathlib import Path
from types import SimpleNamespace

from docs.figures.circuits import PICO_PLACES

ROOT = Path(__file__).parents[3]
KICADS_PYTHON = "/usr/bin/python3"
PICO_POWER = {"33": "AGND", "35": "ADC_VREF", "36": "3V3", "40": "VBUS"}
"""KiCad 6 has no Pico, so its pins are held to the guide for hand wiring."""
SYMBOLS = {
    "DRV5055": ("Sensor_Magnetic", "DRV5055A2xDBZxQ1"),
    "CD74HC4067": ("74xx", "CD74HC4067M"),
    "WS2812B": ("LED", "WS2812B"),
    "MCP1826S": ("Regulator_Linear", "MCP1826S"),
    "74AHCT1G125": ("74xGxx", "74AHCT1G125"),
}


def run(*arguments):
    done = subprocess.run([KICADS_PYTHON, "-m", *arguments], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@cache
def symbol(library, name):
    """Each pin's name by its number. A gate's pins have none, so they are named by what they do."""
    text = Path(f"/usr/share/kicad/symbols/{library}.kicad_sym").read_text()
    body = re.search(rf'\n  \(symbol "{name}".*?\n  \)', text, re.DOTALL)[0]
    if parent := re.search(r'\(extends "(.*?)"', body):
        return symbol(library, parent[1])
    pins = re.findall(r'\(pin (\w+ \w+) .*?\(name "(.*?)".*?\(number "(.*?)"', body, re.DOTALL)
    return {number: kind if name == "~" else name for kind, name, number in pins}


class Carrier:
    def __init__(self, path, *spoilt):
        found = run("tests.kit.made.probe", path, *spoilt)
        vars(self).update(vars(json.loads(found, object_hook=lambda keys: SimpleNamespace(**keys))))

    def all(self, value):
        return [part for part in self.parts if part.value.startswith(value)]

    def one(self, value):
        (part,) = self.all(value)
        return part

    def nets(self, part):
        """By the pin's name."""
        if part.value.startswith("Pico"):
            names = {str(place): f"GP{pin}" for pin, place in PICO_PLACES.items()} | PICO_POWER
        else:
            (names,) = (symbol(*found) for value, found in SYMBOLS.items() if part.value.startswith(value))
        return {names[pad.number]: pad.net for pad in part.pads if pad.number in names}

    def across(self, value, net):
        """The net at the far end of the one two-pin part with this value that touches the net."""
        (ends,) = (ends for part in self.all(value) if net in (ends := {pad.net for pad in part.pads}))
        (other,) = ends - {net}
        return other

    def gpio(self, net):
        (name,) = (name for name, on in self.nets(self.one("Pico")).items() if on == net)
        return int(name.removeprefix("GP"))

    def cell_at(self, point):
        """Counts columns and rows of sensors from the lower left, as East sees them."""
        places = [tuple(sensor.at) for sensor in self.all("DRV5055")]
        x, y = min(places, key=lambda place: math.dist(place, point))
        columns, rows = (sorted(set(axis)) for axis in zip(*places, strict=True))
        return f"{'abcdefghi'[columns.index(x)]}{rows.index(y) + 1}"

    def multiplexers(self):
        """Each one's nets, by its analogue pin and then by the pin that switches it on, if one does."""
        chips = [self.nets(chip) for chip in self.all("CD74HC4067")]
        return sorted(chips, key=lambda nets: (self.gpio(nets["COM"]), self._enable_pins([nets])))

    def _enable_pins(self, chips):
        return tuple(self.gpio(nets["~{E}"]) for nets in chips if nets["~{E}"] != nets["GND"])

    def inputs(self):
        return tuple(sorted({self.gpio(nets["COM"]) for nets in self.multiplexers()}))

    def enable(self):
        return self._enable_pins(self.multiplexers())

    def channels(self):
        """Where each cell's sensor arrives, counting on from one multiplexer to the next."""
        arrivals = [nets[f"I{address}"] for nets in self.multiplexers() for address in range(16)]
        return {
            self.cell_at(sensor.at): arrivals.index(self.nets(sensor)["OUT"])
            for sensor in self.all("DRV5055")
        }

    def select(self):
        multiplexers = map(self.nets, self.all("CD74HC4067"))
        (pins,) = {tuple(self.gpio(nets[f"S{line}"]) for line in range(4)) for nets in multiplexers}
        return pins

    def led_pin(self):
        return self.gpio(self.nets(self.one("74AHCT1G125"))["input line"])

    def chain(self):
        """The cells in the order in which the data reaches their pixels."""
        pixels = {self.nets(pixel)["DIN"]: pixel for pixel in self.all("WS2812B")}
        net, cells = self.across("330R", self.nets(self.one("74AHCT1G125"))["tri_state line"]), []
        while net:
            pixel = pixels.pop(net)
            cells.append(self.cell_at(pixel.at))
            net = self.nets(pixel)["DOUT"]
        return cells

    def chamber_pin(self):
        pads = [pad for block in self.all("MPT") for pad in block.pads]
        (pin,) = [self.gpio(pad.net) for pad in pads if self.printed_beside(pad.at) == "CHAMBER"] or ["none"]
        return pin

    def switches(self):
        """Named by where they lie: a side's three are nearest to it, and run from its left to its right."""
        from_east = sorted(self.all("SKQG"), key=lambda switch: switch.at[::-1])
        places = ("left", "gold", "right")
        names = [*(f"east-{place}" for place in places), "undo", *(f"west-{place}" for place in places[::-1])]
        return dict(zip(names, from_east, strict=True))

    def button_pins(self):
        """The footprint's pads 1 are one contact, and its pads 2 the other."""
        pins = {}
        for name, switch in self.switches().items():
            ((_, net),) = {(pad.number, pad.net) for pad in switch.pads} - {("2", "GND")}
            pins[name] = self.gpio(net)
        return pins

    def buzzer_pin(self):
        (net,) = {pad.net for pad in self.one("PS1240").pads} - {"GND"}
        return self.gpio(self.across("1k", net))

    def printed_beside(self, point):
        level = (label for label in self.texts if abs(label.at[1] - point[1]) < 0.5)
        return min(level, key=lambda label: math.dist(label.at, point)).text
