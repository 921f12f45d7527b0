"""`maya-bridge flash` and the real link, over the emulated Pico's serial port."""

from concurrent.futures import ThreadPoolExecutor

import pytest
from click.testing import CliRunner

from firmware_bridge.cli.flash import flash
from hw.errors import HardwareError
from hw.interfaces import Concerns
from hw.pico.flashing import put_firmware
from tests.calibration.test_whole_games import FIRST_CODE, GAME, Players, amber
from tests.daemon.test_run import Run
from tests.daemon.test_staying import reaches
from tests.emulator.machine import FIRMWARE, MICROPYTHON, flash_with
from tests.emulator.pico import EmulatedPico
from tests.emulator.test_firmware import RELEASED
from tests.hw.rig import eventually, open_hardware
from tests.hw.test_sensors import started


@pytest.mark.parametrize("program", [None, RELEASED, FIRMWARE], ids=["nothing", "released", "armed watchdog"])
def test_flash_replaces_what_the_pico_has(make_rig, program):
    rig = make_rig("pico", electronics=EmulatedPico, flash=flash_with(program) if program else MICROPYTHON)
    machine = rig.electronics.machine
    machine.run_until(b"HELLO" if program else b">>> ", b"\r")
    with rig.electronics.running():
        result = CliRunner().invoke(flash, ["--config", str(rig.settings.path)])
        assert result.exit_code == 0, result.exception
        eventually(lambda: machine.resets)
    assert started(rig).concerns == Concerns()
    assert machine.resets == 1
    machine.run_until(b">>> ", b"\x03")
    said = machine.run_until(b"\x04\x04>", b"\x01print(open('main.py').read())\x04")
    assert FIRMWARE.read_bytes() in said.replace(b"\r\n", b"\n")


def test_the_service_flashes_a_blank_pico_when_asked(make_rig, tmp_path):
    link = tmp_path / "by-id"
    local = 'data = "data"', 'web.host = "127.0.0.1"', "web.port = 0", f'sensors.port = "{link}"'
    rig = make_rig("pico", *local, electronics=EmulatedPico, flash=MICROPYTHON, link=link)
    rig.electronics.machine.run_until(b">>> ", b"\r")
    with rig.electronics.running(), Run(rig.settings, "--stay") as daemon:
        reaches(daemon, "missing")
        result = CliRunner().invoke(flash, ["--config", str(rig.settings.path)])
        assert result.exit_code == 0, result.exception
        eventually(lambda: rig.electronics.machine.resets)
    # Here, since the daemon does not wait as long for an answer as a busy emulator may need.
    assert started(rig).concerns == Concerns()


def test_a_cable_pulled_during_flash_leaves_the_old_firmware_working(make_rig):
    rig = make_rig("pico", electronics=EmulatedPico, flash=flash_with(RELEASED))
    pico, half = rig.electronics, FIRMWARE.stat().st_size // 2
    pico.machine.run_until(b"HELLO")
    with ThreadPoolExecutor() as thread:
        flashing = thread.submit(put_firmware, pico.device)
        while pico.machine.bytes_heard < half and not flashing.done():
            pico.advance()
        pico.replug()
        assert isinstance(flashing.exception(), HardwareError)
    assert pico.machine.bytes_heard >= half
    assert started(rig).concerns.old_firmware


def test_a_pico_with_only_micropython_is_told_to_be_flashed(make_rig):
    rig = make_rig("pico", electronics=EmulatedPico, flash=MICROPYTHON)
    with rig.electronics.running(), pytest.raises(HardwareError, match="put the firmware on it"):
        open_hardware(rig.settings)


def test_the_released_firmware_gets_a_warning_on_the_page(make_rig):
    rig = make_rig("pico", electronics=EmulatedPico, flash=flash_with(RELEASED))
    rig.save_true_calibration()
    players = Players(rig)
    players.play(0, 2)
    assert [warning.message.key for warning in players.scanner.report.hardware_warnings] == [
        "electronics.old_firmware"
    ]


def test_a_game_goes_on_across_a_reset_and_lights_its_first_code(make_rig):
    rig = make_rig("pico", electronics=EmulatedPico)
    rig.save_true_calibration()
    players, (turn, code) = Players(rig), FIRST_CODE
    players.play(0, 4)
    rig.electronics.replug()
    eventually(lambda: players.state["phase"] == "offline", players.wait)
    eventually(lambda: players.state["phase"] != "offline", players.wait)
    players.play(4, turn)
    players.begin(turn)
    players.until(lambda: amber(rig.lit()) == code)
    players.finish(turn)
    assert list(players.state["moves"]) == [str(move) for move in GAME.moves[: turn + 1]]
