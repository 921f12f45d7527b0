"""`maya-bridge run` on a mock Pi whose LED driver wants root, and where SIGUSR2 puts a stone down."""

import os
import signal
from unittest.mock import Mock

import pytest

from firmware_bridge.cli.main import main
from firmware_bridge.settings.loading import load_settings
from hw import pi
from tests.hw.rig import Rig
from tests.hw.test_leds import failing

rig = Rig(load_settings(None), pytest.MonkeyPatch())
rig.save_true_calibration()
pi.os = Mock(wraps=os, geteuid=lambda: 1000)
rig.electronics.wire.before_write = failing("NeoPixel support requires running with sudo, please try again!")


def place_a_stone(*_):
    rig.put("red", "b3")
    for _ in range(20):
        rig.tick()


signal.signal(signal.SIGUSR2, place_a_stone)
main(["run"])
