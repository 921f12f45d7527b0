"""The emulated Pico on the guest's USB port, with hands that move stones and a phone that looks on."""

import json
import select
import time
from contextlib import contextmanager, suppress
from functools import partial

from firmware_bridge.rules import Setup
from tests.emulator.machine import MICROPYTHON, Machine
from tests.meanwhile import meanwhile
from tests.vm.guest import GuestPage

CELLS = Setup().platform.cells
ZERO = 512
SIGNATURE = {"red": 90, "white": 200, "blue": -90, "green": -200, "gold": 400}
CALIBRATION = json.dumps(
    {
        "version": 1,
        "build": "pico",
        "signature": SIGNATURE,
        "cells": {cell: {"channel": n, "pixel": n, "zero": ZERO} for n, cell in enumerate(CELLS)},
    }
)
CHAMBER_PIN = 17
_PLUG = "/sys/kernel/config/usb_gadget/pico/UDC"
_STEP_MS = 10
_MOST_BEHIND_MS = 150


class Board(GuestPage):
    """The hands act on the Pico's inputs."""

    def __init__(self, guest, flash):
        super().__init__(guest)
        self._flash = flash
        self._levels = [ZERO] * 48
        self._pulses = 0

    @contextmanager
    def plugged_in(self):
        """The Pico starts afresh, with what its flash held when it was last unplugged."""
        self.guest.run(f"[[ -e /dev/ttyACM0 ]] || echo dummy_udc.0 >{_PLUG}")
        self.guest.wait("[[ $(stat -c %G /dev/ttyACM0) == dialout ]]")
        with Machine(self._flash if self._flash.exists() else MICROPYTHON) as pico:
            pico.levels = self._levels
            with meanwhile(partial(self._keep_in_step, pico)):
                yield
            pico.save(self._flash)

    def arrange(self, stones):
        for cell in CELLS:
            self.put(stones.get(cell), cell)

    def put(self, stone, cell):
        self._levels[CELLS.index(cell)] = ZERO + SIGNATURE.get(stone, 0)

    def lift(self, cell):
        self.put(None, cell)

    def sink(self):
        self._pulses += 1

    def _keep_in_step(self, pico, done):
        """The emulator is slower than a Pico, so the guest is held whenever it gets ahead."""
        behind_ms, last = 0, time.monotonic()
        with suppress(OSError, ValueError):  # The power has been cut.
            while not done.is_set():
                now = time.monotonic()
                behind_ms, last = behind_ms + 1000 * (now - last), now
                if behind_ms > _MOST_BEHIND_MS:
                    with self.guest.held():
                        for _ in range(_MOST_BEHIND_MS // _STEP_MS):
                            self._step(pico)
                    behind_ms, last = 0, time.monotonic()
                elif behind_ms >= _STEP_MS:
                    self._step(pico)
                    behind_ms -= _STEP_MS
                else:
                    time.sleep(_STEP_MS / 1000)

    def _step(self, pico):
        cable = self.guest.cable
        heard = cable.recv(4096) if select.select([cable], [], [], 0)[0] else b""
        passing = self._pulses > 0
        self._pulses -= passing
        pico.driven[CHAMBER_PIN] = not passing
        said = pico.run(_STEP_MS, heard)
        # As on USB, what nobody reads is lost.
        if said and select.select([], [cable], [], 0)[1]:
            cable.send(said)
