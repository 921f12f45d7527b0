"""The real firmware against the real host, over a pty."""

import os
import pty
import random
import subprocess
import sys
import tty
from contextlib import suppress
from dataclasses import replace
from types import SimpleNamespace

import pytest
from click.testing import CliRunner
from msgspec.structs import replace as with_keys

from firmware_bridge.builds.common.build import build_of
from firmware_bridge.cli.flash import flash
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import in_terminal
from hw.errors import HardwareError
from hw.interfaces import ButtonChange, ChamberPulse, Levels, Offline
from hw.pico.lines import frame
from hw.tones import Note
from tests.hw.mock_pi import decode
from tests.hw.mock_pico import FIRMWARE
from tests.hw.rig import eventually, open_hardware
from tests.hw.test_sensors import read, started
from tests.outside_programs import require

RED = [(255, 0, 0)] * 25


def kinds(readings):
    return [type(reading) for reading in readings]


def test_the_firmware_also_runs_under_cpython(make_rig):
    rig = make_rig("pico", python=sys.executable)
    sensors = started(rig)
    rig.sink()
    rig.opened[0].leds.show(RED)
    assert kinds(read(rig, sensors, 0.1)) == [ChamberPulse]
    assert set(rig.lit().values()) == {(128, 0, 0)}


def test_an_unplugged_pico_is_offline_and_comes_back_under_another_name(make_rig):
    rig = make_rig("pico")
    sensors, pico = started(rig), rig.electronics
    rig.sink()
    pico.button("undo", down=True)
    read(rig, sensors, 0.1)
    old_name = pico.device
    # Holding the old port open keeps its name taken, as Linux does for a moment.
    with open(old_name, "rb", buffering=0, opener=lambda path, flags: os.open(path, flags | os.O_NOCTTY)):
        pico.unplug()
        assert kinds(read(rig, sensors, 2)) == [ButtonChange, Offline]
        rig.opened[0].leds.show(RED)
        rig.put("gold", "c3")
        pico.button("undo", down=False)
        read(rig, sensors, 0.3)
        pico.plug_in()
    assert pico.device != old_name
    readings = []
    eventually(lambda: Levels in kinds(readings), lambda: readings.extend(read(rig, sensors, 0.01)))
    readings += read(rig, sensors, 0.2)
    assert ChamberPulse not in kinds(readings)
    assert readings[-1].values == tuple(pico.levels)
    assert len(rig.lit()) == 25


def test_a_reset_is_no_stone_and_the_lights_return(make_rig):
    rig = make_rig("pico")
    sensors = started(rig)
    rig.opened[0].leds.show(RED)
    rig.sink()
    assert kinds(read(rig, sensors, 0.1)) == [ChamberPulse]
    rig.electronics.reset()
    rig.electronics.frames.clear()
    assert kinds(read(rig, sensors, 0.2)) == [Levels]
    assert len(rig.lit()) == 25
    rig.sink()
    assert kinds(read(rig, sensors, 0.1)) == [ChamberPulse]


def test_lost_lines_heal_in_both_directions(make_rig):
    rig = make_rig("pico")
    sensors, pico = started(rig), rig.electronics
    pico.mangle = lambda data: b""
    rig.put("red", "a1")
    rig.opened[0].leds.show(RED)
    for _ in range(2):
        rig.sink()
        assert read(rig, sensors, 0.2) == []
    pico.mangle = lambda data: data
    assert kinds(read(rig, sensors, 0.11)) == [Levels, ChamberPulse, ChamberPulse]
    read(rig, sensors, 0.2)
    assert len(rig.lit()) == 25


def test_the_firmware_survives_noise_and_nonsense(make_rig):
    rig = make_rig("pico")
    sensors, chance = started(rig), random.Random(3)
    nonsense = [
        "SETUP {",
        "SETUP []",
        'SETUP {"select":7}',
        "SHOW !",
        "SHOW AAAA",
        "",
        "NEWER 1",
        "HELLO again",
    ]
    for line in [*map(frame, nonsense), b"$" + b"x" * 3000, *(chance.randbytes(200) for _ in range(30))]:
        os.write(sensors._port.fileno(), line)
        read(rig, sensors, 0.02)
    rig.put("red", "a1")
    assert read(rig, sensors, 1)[-1].values == pytest.approx(rig.electronics.levels, abs=2)
    assert not any(map(any, rig.electronics.frames))


def test_a_tune_is_played_through_the_port_and_a_bad_one_is_not(make_rig):
    rig = make_rig("pico", "sound.buzzer = 15")
    sensors = started(rig)
    for bad in ("TONE 440", "TONE 5 100", "TONE 440 9999", "TONE a b", "TONE440 50"):
        os.write(sensors._port.fileno(), frame(bad))
    assert read(rig, sensors, 0.1) == []
    assert not any(rig.electronics.tones)
    rig.electronics.tones.clear()
    rig.opened[-1].buzzer.play([Note(2000, 50), Note(0, 50), Note(3000, 50)])
    read(rig, sensors, 0.3)
    assert rig.electronics.tones == [0, 2000, 0, 3000, 0]


def test_a_7x7_platform_is_read_through_a_fourth_multiplexer(make_rig):
    rig = make_rig("pico", 'game.platform = "7x7"')
    assert (rig.settings.sensors.enable, rig.settings.sensors.channels) == ((13, 14), 64)
    assert max(rig.channel.values()) >= 48
    started(rig)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("sensors.enable = [13]", "pins of two multiplexers"),
        ("sensors.enable = [13, 16]", "GPIO 16 is used by both"),
        ("sensors.enable = []", "gives 48 sensors"),
        ("sensors.settle_us = 200", "give 156 or less"),
    ],
)
def test_settings_that_a_fourth_multiplexer_cannot_work_with_are_refused(make_settings, line, cause):
    with pytest.raises(BridgeError, match=cause):
        make_settings("pico", 'game.platform = "7x7"', line)


def test_the_pico_goes_dark_when_the_host_dies(make_rig):
    rig = make_rig("pico")
    sensors = started(rig)
    rig.opened[0].leds.show(RED)
    read(rig, sensors, 4)
    assert len(rig.lit()) == 25
    for _ in range(310):
        rig.tick()
    assert set(decode(rig.electronics.frames[-1])) == {(0, 0, 0)}
    assert Offline not in kinds(read(rig, sensors, 0.5))
    assert len(rig.lit()) == 25


def test_the_chamber_still_counts_after_a_week(make_rig):
    rig = make_rig("pico")
    sensors = started(rig)
    for _ in range(3):  # The Pico's ticks wrap after twelve days.
        rig.sink()
        assert kinds(read(rig, sensors, 0.1)) == [ChamberPulse]
        rig.electronics.ms += 7 * 86_400_000
        read(rig, sensors, 0.2)


def test_a_pico_that_hangs_never_holds_up_a_scan_or_a_frame(make_rig):
    rig = make_rig("pico")
    sensors, leds = started(rig), rig.opened[0].leds
    with suppress(BlockingIOError):
        while True:
            os.write(sensors._port.fileno(), b"\n" * 512)
    readings = []
    for scan in range(300):
        leds.show([(scan % 256, 0, 0)] * 25)
        readings += sensors.poll(rig.now + scan / 100)
    assert [reading.reason for reading in readings] == [
        "The Pico has stopped answering. Unplug it, and plug it in again."
    ]
    sensors.close()


def test_pins_that_the_pico_refuses_are_reported(make_rig):
    rig = make_rig("pico")
    wrong = replace(rig.settings, sensors=with_keys(rig.settings.sensors, select=(2, 3, 4, 99)))
    with pytest.raises(HardwareError, match=r"refuses the settings.*invalid pin"):
        rig.open_hardware(wrong)


def test_a_pico_without_the_firmware_is_told_to_be_flashed(make_rig, monkeypatch):
    rig = make_rig("pico")
    monkeypatch.setattr("hw.pico.link.ANSWER_SECONDS", 0.05)
    with pytest.raises(HardwareError, match="put the firmware on it"):
        open_hardware(rig.settings)


def test_a_port_in_use_is_refused_with_the_remedy(make_rig):
    rig = make_rig("pico")
    started(rig)
    with pytest.raises(HardwareError, match="Stop the other program") as refusal:
        rig.open_hardware()
    assert "systemctl stop maya-bridge" in in_terminal(str(refusal.value))


def test_two_picos_are_not_guessed_between(make_settings, monkeypatch):
    ports = [SimpleNamespace(device=f"/nowhere/ttyACM{n}", vid=0x2E8A, pid=0x0005) for n in range(2)]
    monkeypatch.setattr("serial.tools.list_ports.comports", lambda: ports)
    with pytest.raises(HardwareError, match=r"ttyACM0, /nowhere/ttyACM1.*sensors.port"):
        open_hardware(make_settings("pico"))


@pytest.mark.parametrize(
    ("name", "said"), [("absent", "There is no Pico at"), ("settings.toml", "is no serial port")]
)
def test_a_named_port_that_is_none(make_settings, tmp_path, name, said):
    with pytest.raises(HardwareError, match=said):
        open_hardware(make_settings("pico", f'sensors.port = "{tmp_path / name}"'))


def test_flash_copies_the_firmware_through_micropythons_own_prompt(make_settings, tmp_path):
    master, slave = pty.openpty()
    tty.setraw(slave)
    settings = make_settings("pico", f'sensors.port = "{os.ttyname(slave)}"')
    (tmp_path / "main.py").write_text("print('an older program')")
    with subprocess.Popen([require("micropython")], stdin=master, stdout=master, cwd=tmp_path) as pico:
        try:
            result = CliRunner().invoke(flash, ["--config", str(settings.path)])
        finally:
            pico.kill()
            os.close(master)
            os.close(slave)
    assert result.exit_code == 0, result.exception
    assert (tmp_path / "main.py").read_bytes() == FIRMWARE.read_bytes()


@pytest.mark.parametrize(
    ("count", "order", "warned"),
    [(100, "grb", False), (101, "grb", True), (75, "grbw", False), (76, "grbw", True)],
)
def test_a_chain_too_long_for_the_promised_times_is_warned_of(make_settings, count, order, warned):
    build = build_of(make_settings("pico", f"leds.count = {count}", f'leds.order = "{order}"'))
    assert [finding.subject for finding in build.checks() if not finding.ok] == ["leds"] * warned
