from dataclasses import replace
from functools import partial

import pytest

from firmware_bridge.builds.common.build import default_settings
from firmware_bridge.settings.loading import load_settings, parse_settings
from firmware_bridge.settings.template import settings_text
from tests.hw.rig import Rig


def write_settings(folder, build, *lines):
    """Writes a settings file: the usual one for the build, buttons and all, but for the lines given."""
    path = folder / "settings.toml"
    given = parse_settings("\n".join([f'build = "{build}"', *lines]), path)
    buttons = default_settings(path, build, given.setup).buttons
    path.write_text(settings_text(replace(given, buttons=buttons)))
    return load_settings(path)


@pytest.fixture
def make_settings(tmp_path):
    return partial(write_settings, tmp_path)


@pytest.fixture
def make_rig(make_settings, monkeypatch):
    rigs = []

    def make(build, *lines, **options):
        rigs.append(Rig(make_settings(build, *lines), monkeypatch, **options))
        return rigs[-1]

    yield make
    for rig in rigs:
        rig.stop()


@pytest.fixture
def bare_computer(monkeypatch, tmp_path):
    """No pins, no SPI and no Pico, whatever runs the tests. Gives its empty /dev."""
    devices = tmp_path / "dev"
    devices.mkdir()
    monkeypatch.setattr("hw.pi.DEVICES", devices)
    monkeypatch.setattr("hw.pi.MODEL", tmp_path / "model")
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    return devices
