"""The usual matrix build on the emulated Pi's pins, with hands that move stones and press its buttons."""

import time
from pathlib import Path

from firmware_bridge.builds.common.build import default_settings
from firmware_bridge.rules import Setup
from firmware_bridge.rules.platform import coordinates
from tests.demo_process import wait_until
from tests.pi.guest import GROUND
from tests.vm.guest import GuestPage

SETTINGS = default_settings(Path("settings.toml"), "matrix", Setup())
PASSING_SECONDS = 0.01
_LOOKS_A_SCAN = 32
_PRESS_SCANS = 10


class Matrix(GuestPage):
    def put(self, stone, cell):
        x, y = coordinates(cell)
        self.guest.switch(SETTINGS.sensors.rows[y], SETTINGS.sensors.columns[x], stone is not None)

    def lift(self, cell):
        self.put(None, cell)

    def sink(self):
        self.guest.switch(GROUND, SETTINGS.chamber.pin, True)
        time.sleep(PASSING_SECONDS)
        self.guest.switch(GROUND, SETTINGS.chamber.pin, False)

    def land(self, move):
        if move.origin:
            super().land(move)
            return
        state = self.state()
        side = state["turn"] or "east"
        left, right = state["setup"][side]
        button = {left: "left", "gold": "gold", right: "right"}[move.stone]
        for down in (True, False):
            self.guest.switch(GROUND, getattr(SETTINGS.buttons, f"{side}_{button}"), down)
            self.let_scan(_PRESS_SCANS)
        self.put(move.stone, move.target)

    def let_scan(self, scans):
        """The guest may be far slower than a Pi, so time is counted in its scans."""
        enough = self.guest.looks() + scans * _LOOKS_A_SCAN
        wait_until(lambda: self.guest.looks() >= enough, lambda: "the pins are not read")
