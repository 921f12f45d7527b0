"""A wooden set on mock electronics: stones by cell in, pins and bytes out, on the test's own clock."""

import random
import time
from contextlib import nullcontext

from firmware_bridge.builds.common.build import build_of
from firmware_bridge.builds.common.hardware import open_all_channels, open_calibrated
from firmware_bridge.settings.calibration import (
    Calibration,
    CellCalibration,
    load_calibration,
    save_calibration,
)
from firmware_bridge.simulation.magnet_board import SimulatedBoard
from firmware_bridge.simulation.magnets import STRONG
from hw.interfaces import ChamberPulse, Levels
from tests.hw.mock_pi import MockPi, decode
from tests.hw.mock_pico import MockPico
from tests.meanwhile import meanwhile


def open_hardware(settings):
    return open_all_channels(build_of(settings))


def open_board(settings):
    return open_calibrated(build_of(settings), load_calibration(settings))


class Rig:
    """Its sensors and pixels are wired in a shuffled order, and linear sensors differ in gain."""

    def __init__(
        self, settings, monkeypatch, *, signatures=STRONG.signatures, spread=0.1, electronics=None, **options
    ):
        self.settings, self.now, self.opened = settings, 0.0, []
        self.linear = settings.build != "matrix"
        electronics = electronics or (MockPico if settings.build == "pico" else MockPi)
        self.electronics = electronics(settings, monkeypatch, **options)
        chance, cells = random.Random(1), settings.setup.platform.cells
        self.channel = dict(
            zip(cells, chance.sample(range(settings.sensors.channels), len(cells)), strict=True)
        )
        self.pixel = dict(zip(cells, chance.sample(range(settings.leds.count), len(cells)), strict=True))
        self.gain = {cell: chance.uniform(0.9, 1.1) if self.linear else 1 for cell in cells}
        self.signature = dict(zip(settings.setup.kinds, signatures, strict=True)) if self.linear else {}
        self.magnets = SimulatedBoard(len(cells), self.signature or None, discs=STRONG.discs, spread=spread)
        self.place = {cell: n for n, cell in enumerate(cells)}
        self.stuck = {}
        """Cells whose sensor gives this, whatever stands there."""
        self.electronics.levels[:] = [0] * settings.sensors.channels  # Unused inputs are tied to ground.
        self.tick()

    def save_true_calibration(self):
        cells = {
            cell: CellCalibration(
                self.channel[cell], self.pixel[cell], self.magnets.zeros[n], self.gain[cell]
            )
            for cell, n in self.place.items()
        }
        calibration = Calibration(build=self.settings.build, signature=self.signature, cells=cells)
        save_calibration(calibration, self.settings)

    def running(self):
        return repeating(self.electronics.advance) if self.settings.build == "pico" else nullcontext()

    def open_board(self):
        with self.running():
            self.opened.append(open_board(self.settings))
        return self.opened[-1]

    def open_hardware(self, settings=None):
        with self.running():
            self.opened.append(open_hardware(settings or self.settings))
        return self.opened[-1]

    def tick(self):
        self.now = round(self.now + 0.01, 2)
        self.pass_on(self.now)
        self.electronics.advance(self.now)

    def pass_on(self, now):
        """Gives the electronics what the magnets and the buttons do at that moment."""
        for reading in self.magnets.poll(now):
            if isinstance(reading, Levels):
                for cell, n in self.place.items():
                    zero = self.magnets.zeros[n]
                    level = round(zero + self.gain[cell] * (reading.values[n] - zero))
                    self.electronics.levels[self.channel[cell]] = min(1023, max(0, level))
            elif isinstance(reading, ChamberPulse):
                self.electronics.drop()
            else:
                self.electronics.button(reading.name, reading.down)
        for cell, level in self.stuck.items():
            self.electronics.levels[self.channel[cell]] = level

    def put(self, stone, cell):
        self.magnets.put(self.place[cell], stone, self.now)

    def lift(self, cell):
        return self.magnets.lift(self.place[cell], self.now)

    def sink(self):
        self.magnets.sink(self.now)

    def press(self, button):
        self.magnets.press(button, self.now)

    def lit(self):
        """Each lit cell's colour, from the last bytes on the wire."""
        frames = self.electronics.frames
        pixels = decode(frames[-1], self.settings.leds.order) if frames else []
        return {cell: pixels[n] for cell, n in self.pixel.items() if pixels and any(pixels[n])}

    def stop(self):
        for board in self.opened:
            if board.leds:
                board.leds.close()
            board.sensors.close()
        self.electronics.stop()


def repeating(step):
    """Calls it every 10 ms, for as long as the `with` block lasts."""

    def run(done):
        while not done.wait(0.01):
            step()

    return meanwhile(run)


def eventually(condition, step=lambda: None):
    """For what another thread does."""
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        step()
        time.sleep(0.001)
