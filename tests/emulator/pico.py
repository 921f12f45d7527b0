"""The emulated Pico behind a serial port, as the host meets a real one."""

import os
import pty
import time
import tty
from contextlib import suppress
from types import SimpleNamespace

from hw.pico.ports import MICROPYTHON_PICO
from tests.emulator.machine import Machine
from tests.meanwhile import meanwhile

_QUEUED_BYTES = 16 * 1280
"""Linux's USB serial driver holds no more than this for a device that does not take it."""


class EmulatedPico:
    """Has the pins of the settings, and can take MockPico's place in a Rig.

    With `monkeypatch`, this process finds it by its USB id. Another process needs `link`, a path that
    leads to the port, as its `sensors.port`. A reset takes the port away and brings a new one, as USB does.
    """

    def __init__(self, settings, monkeypatch=None, *, flash=None, link=None, buzzer=None):
        keys, leds = settings.sensors, settings.leds.pin
        self.settings, self.device, self._link = settings, None, link
        self.machine = Machine(
            flash,
            select=keys.select,
            inputs=keys.inputs,
            enable=keys.enable,
            leds=None if leds == "none" else leds,
            buzzer=buzzer,
        )
        self.levels, self.frames = self.machine.levels, self.machine.frames
        self._passing_until = 0
        if monkeypatch:
            monkeypatch.setattr("serial.tools.list_ports.comports", self._ports)
            monkeypatch.setattr("hw.pico.link.RETRY_SECONDS", 0.005)
            # On a busy computer the Pico is slow, and the host must not take that for silence.
            clock = SimpleNamespace(monotonic=lambda: self.machine.ms / 1000, sleep=time.sleep)
            monkeypatch.setattr("hw.pico.link.time", clock)
        self._plug_in()

    def advance(self, now=None, ms=10, *, deaf=False):
        """Lets the Pico's time pass, and carries the bytes both ways. While `deaf`, the host's bytes wait."""
        machine, chamber, heard = self.machine, self.settings.chamber, b""
        if chamber.pin != "none":
            machine.driven[chamber.pin] = (machine.ms < self._passing_until) == (chamber.active == "high")
        if machine.backlog < _QUEUED_BYTES and not deaf:
            with suppress(BlockingIOError):
                heard = os.read(self._master, 4096)
        resets, said = machine.resets, machine.run(ms, heard)
        with suppress(BlockingIOError):
            os.write(self._master, said)
        if machine.resets != resets:
            self._unplug()
            self._plug_in()

    def running(self):
        """Runs by itself meanwhile, as fast as it can but no faster than a real one."""

        def run(done):
            while not done.is_set():
                began = time.monotonic()
                self.advance(ms=5)
                done.wait(began + 0.005 - time.monotonic())

        return meanwhile(run)

    def drop(self):
        """A stone passes the chamber's sensor, which takes 10 ms."""
        self._passing_until = self.machine.ms + 10

    def button(self, name, down):
        self.machine.driven[getattr(self.settings.buttons, name.replace("-", "_"))] = not down

    def replug(self):
        self._unplug()
        self.machine.reset()
        self._plug_in()

    def stop(self):
        self._unplug()
        self.machine.close()

    def _plug_in(self):
        self._master, self._slave = pty.openpty()
        tty.setraw(self._slave)
        os.set_blocking(self._master, False)
        self.device = os.ttyname(self._slave)
        if self._link:
            self._link.symlink_to(self.device)

    def _unplug(self):
        self.device = None
        if self._link:
            self._link.unlink()
        os.close(self._master)
        os.close(self._slave)

    def _ports(self):
        (vid, pid), device = MICROPYTHON_PICO, self.device
        return [SimpleNamespace(device=device, vid=vid, pid=pid)] if device else []
