"""From a lift's first change of field to the pixels' wire, through the emulated Pico and the host.

Everything runs on the Pico's clock. The host's scans are charged the CPU time that they take here.
"""

import time
from dataclasses import replace
from random import Random
from statistics import mean, median

import pytest

from firmware_bridge.daemon.scanner import Scanner
from firmware_bridge.daemon.service import SCAN_SECONDS
from firmware_bridge.lights.animation import FRAME_SECONDS
from firmware_bridge.table.saved_state import SavedState
from firmware_bridge.trace import RecordedTable
from tests.benchmarks.figure import Figure, percentile
from tests.emulator.host import scan_gaps
from tests.emulator.pico import EmulatedPico
from tests.hw.conftest import write_settings
from tests.hw.rig import Rig

BOARDS = (("5x5", 25), ("6x6", 36), ("7x7", 49), ("8x6", 100))
LIFTS = 100
PROMISED_MS = 110
_RESTLESS_COUNTS = 1.5
"""With this much noise some sensor passes the firmware's deadband in every scan, so each is reported."""


def measure(scratch):
    for platform, pixels in BOARDS:
        delays, scan_ms = lift_often(scratch, platform, pixels, LIFTS)
        name = f"Emulated Pico, {platform} with {pixels} pixels: lift to light, 99th percentile"
        yield Figure(name, percentile(delays, 0.99), PROMISED_MS, "ms", 1)
        yield Figure("The same: the median", median(delays), None, "ms")
        yield Figure("The same: the mean scan", scan_ms, 1000 * SCAN_SECONDS, "ms", 1.1)


def lift_often(scratch, platform, pixels, lifts):
    """Gives each lift's delay, and the mean scan while the lights were moving, in milliseconds."""
    settings = write_settings(scratch, "pico", f'game.platform = "{platform}"', f"leds.count = {pixels}")
    with pytest.MonkeyPatch.context() as monkeypatch:
        rig = Rig(settings, monkeypatch, electronics=EmulatedPico)
        try:
            table = _Table(rig)
            return [table.lift_and_return() for _ in range(lifts)], mean(table.busy_scans)
        finally:
            rig.stop()


class _RestlessLeds:
    """The table's lights, and one pixel more that changes in every frame of an animation."""

    def __init__(self, leds, pixel):
        self._leds, self._pixel, self._frame, self._step = leds, pixel, [], 0

    def show(self, frame):
        self._frame = list(frame)
        self.flicker()

    def flicker(self):
        self._step += 1
        self._frame[self._pixel] = (0, 0, 150 + self._step % 20 * 5)
        self._leds.show(self._frame)


class _Table:
    def __init__(self, rig):
        self.busy_scans = []
        self._rig, self._pico, self._machine = rig, rig.electronics, rig.electronics.machine
        self._chance = Random(0)
        rig.save_true_calibration()
        board, setup = rig.open_board(), rig.settings.setup
        self._leds = _RestlessLeds(board.leds, rig.pixel["c3"])
        table = RecordedTable(SavedState.first(setup), board.profile, setup)
        self._scanner = Scanner(replace(board, leds=self._leds), table)
        self._start_ms, self._scan_at, self._frame_at = self._machine.ms, 0, 0
        self._wait(0.5)
        for stone, cell in (("red", "a1"), ("blue", "e5")):  # Red has the weakest kind of magnet.
            rig.magnets.put(rig.place[cell], stone, self._now)
            self._wait(0.8)
        assert len(self._scanner.report.view.state["moves"]) == 2

    @property
    def _now(self):
        return (self._machine.ms - self._start_ms) / 1000

    def lift_and_return(self):
        rig, machine, began = self._rig, self._machine, self._machine.ms
        # The two computers' scans drift past each other, and a hand keeps time with neither.
        self._scan_at += self._chance.uniform(0, SCAN_SECONDS)
        self._wait(self._chance.uniform(0.075, 0.1), busy=True)
        assert "a2" not in rig.lit()
        lifted_ms = machine.ms
        rig.magnets.lift(rig.place["a1"], self._now)
        while "a2" not in rig.lit():
            assert machine.ms < lifted_ms + 2000, "the stone's steps were never lit"
            self._wait(0.001, busy=True)
        delay = machine.frame_times[-1] - lifted_ms
        self.busy_scans += scan_gaps(machine, began)
        rig.magnets.put(rig.place["a1"], "red", self._now)
        while "a2" in rig.lit() or "a1" not in self._scanner.report.view.state["standing"]:
            self._wait(0.05)
        self._wait(0.1)
        return delay

    def _wait(self, seconds, *, busy=False):
        end = self._now + seconds
        while self._now < end:
            self._rig.pass_on(self._now)
            if busy:
                self._add_noise()
            step = min(self._scan_at - self._now, 0.001 if busy else SCAN_SECONDS)
            self._pico.advance(ms=1000 * max(step, 1e-6))
            if self._now >= self._scan_at:
                self._scan(busy)

    def _add_noise(self):
        rig = self._rig
        for cell in ("c1", "c2", "c4", "c5", "d1", "d2", "d3", "e1", "e2", "e3"):
            level = self._chance.gauss(rig.magnets.zeros[rig.place[cell]], _RESTLESS_COUNTS)
            self._pico.levels[rig.channel[cell]] = level

    def _scan(self, busy):
        began = time.thread_time()
        self._scanner.scan(self._now)
        if busy and self._now >= self._frame_at:
            self._frame_at = self._now + FRAME_SECONDS
            self._leds.flicker()
        self._pico.advance(ms=1000 * (time.thread_time() - began), deaf=True)
        self._scan_at = max(self._scan_at + SCAN_SECONDS, self._now)
