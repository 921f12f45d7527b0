"""A Pico at the far end of a pty: the real firmware in a process, stepped one scan at a time."""

import json
import os
import pty
import select
import shutil
import subprocess
import sys
import tty
from contextlib import suppress
from pathlib import Path
from types import SimpleNamespace

import hw.firmware
from tests.outside_programs import require

FIRMWARE = Path(hw.firmware.__file__).with_name("main.py")
STAND_IN = Path(__file__).with_name("pico_stand_in.py")


def interpreter():
    """MicroPython if there is one, as there must be in CI."""
    return require("micropython") if os.environ.get("CI") else shutil.which("micropython") or sys.executable


class MockPico:
    def __init__(self, settings, monkeypatch, python=None):
        self.settings, self.python = settings, python or interpreter()
        self.levels = [512] * settings.sensors.channels
        self.frames = []
        self.tones = []
        """The buzzer's hertz after each change, with 0 for silence."""
        self.ms = 0
        self.mangle = lambda data: data
        """What the cable does to bytes, in both directions."""
        self.device = None
        self._grounded, self._edges, self._process = set(), 0, None
        monkeypatch.setattr("serial.tools.list_ports.comports", self._ports)
        monkeypatch.setattr("hw.pico.link.RETRY_SECONDS", 0.005)
        monkeypatch.setattr("hw.pico.link.ANSWER_SECONDS", 60)
        self.plug_in()

    def plug_in(self):
        self.master, self._slave = pty.openpty()
        tty.setraw(self._slave)
        os.set_blocking(self.master, False)
        self.reset()
        self.device = os.ttyname(self._slave)

    def unplug(self):
        if self.device:
            self.device = None
            self._power_off()
            os.close(self.master)
            os.close(self._slave)

    stop = unplug

    def reset(self):
        """The firmware starts again, and the port stays."""
        self._power_off()
        self._process = subprocess.Popen(
            [self.python, STAND_IN, FIRMWARE],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
            bufsize=1,
        )
        self.ms, self._told_levels = 0, None
        keys, chamber = self.settings.sensors, self.settings.chamber
        self._exchange(
            select=keys.select,
            inputs=keys.inputs,
            enable=keys.enable,
            leds=self.settings.leds.pin,
            chamber=chamber.pin,
            chamber_high=chamber.active == "high",
        )

    def advance(self, now=None):
        """One scan, 10 ms after the last."""
        if not self.device:
            return
        data = b""
        with suppress(BlockingIOError):
            data = os.read(self.master, 4096)
        self.ms += 10
        self._exchange(self.mangle(data) if data else b"")

    def drop(self):
        self._edges += 3  # The contact bounces.

    def button(self, name, down):
        pin = getattr(self.settings.buttons, name.replace("-", "_"))
        (self._grounded.add if down else self._grounded.discard)(pin)

    def _exchange(self, heard=b"", **wiring):
        order = {"ms": self.ms, "heard": heard.hex(), "grounded": list(self._grounded), "edges": self._edges}
        self._edges = 0
        if self.levels != self._told_levels:
            order["levels"] = self._told_levels = list(self.levels)
        self._process.stdin.write(json.dumps(order | wiring) + "\n")
        assert select.select([self._process.stdout], [], [], 60)[0], "the firmware hangs"
        line = self._process.stdout.readline()
        assert line.startswith("{"), f"the firmware has crashed: {line}{self._process.stdout.read()}"
        report = json.loads(line)
        self.frames += map(bytes, report["frames"])
        self.tones += report["tones"]
        if said := bytes.fromhex(report["said"]):
            with suppress(BlockingIOError):
                os.write(self.master, self.mangle(said))

    def _power_off(self):
        if self._process:
            self._process.kill()
            self._process.communicate()
            self._process = None

    def _ports(self):
        other = SimpleNamespace(device="/nowhere/ttyUSB0", vid=0x0403, pid=0x6001)
        return [other] + [SimpleNamespace(device=self.device, vid=0x2E8A, pid=0x0005)] * bool(self.device)
