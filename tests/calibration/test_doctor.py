"""`doctor` and `monitor`."""

import itertools

import pytest
from click.testing import CliRunner

from firmware_bridge.builds.common.build import build_of
from firmware_bridge.calibration.progress import CalibrationFiles
from firmware_bridge.calibration.workshop import Workshop
from firmware_bridge.cli.main import main
from firmware_bridge.settings.calibration import load_calibration
from tests.calibration.maker import run_on_rig_clock
from tests.hw.mock_pi import decode


def run(command, settings):
    result = CliRunner().invoke(main, [command, "--config", str(settings.path)])
    assert isinstance(result.exception, SystemExit | None), result.exception
    return result


def problems(settings):
    result = run("doctor", settings)
    found = [" ".join(line.split()[1:]) for line in result.stdout.splitlines() if line.startswith("PROBLEM")]
    assert result.exit_code == bool(found)
    return found


@pytest.fixture
def pi(bare_computer, monkeypatch):
    """A Pi 4 with everything installed, as root. Gives the directory of its pretended files."""
    root = bare_computer.parent
    for device in ("gpiochip0", "spidev0.0", "vcio", "mem"):
        (bare_computer / device).touch()
    (root / "model").write_text("Raspberry Pi 4 Model B Rev 1.4\0")
    (root / "config.txt").write_text("dtparam=spi=on\ncore_freq_min=500\n")
    monkeypatch.setattr("firmware_bridge.builds.common.raspberry_pi.BOOT_CONFIG", root / "config.txt")
    monkeypatch.setattr("firmware_bridge.builds.common.build.find_spec", lambda name: name)
    monkeypatch.setattr("os.geteuid", lambda: 0)
    return root


@pytest.fixture
def board(pi, make_rig, monkeypatch):
    def make(build, *lines, each_scan=lambda rig: None):
        rig = make_rig(build, *lines)
        rig.save_true_calibration()
        run_on_rig_clock(rig, monkeypatch, lambda: each_scan(rig))
        return rig

    return make


@pytest.mark.parametrize("build", ["matrix", "hall", "pico"])
def test_a_sound_board_has_no_problem(board, build):
    assert problems(board(build).settings) == []


def test_a_laptop_is_told_what_is_missing(bare_computer, make_settings, monkeypatch):
    monkeypatch.setattr(
        "firmware_bridge.builds.common.build.find_spec", lambda name: None if name == "lgpio" else name
    )
    libraries, computer, calibration, _ = problems(make_settings("hall"))
    assert libraries.startswith("Libraries Missing: lgpio. Whoever looks after the board must run the")
    assert "pip install '.[pi]'" in libraries
    assert "no Raspberry Pi" in computer
    assert "maya-bridge calibrate" in calibration
    assert "No Pico is plugged in" in problems(make_settings("pico"))[-1]


def test_spi_that_is_off_or_unsteady(board, pi):
    (pi / "dev" / "spidev0.0").unlink()
    (pi / "config.txt").write_text("#core_freq_min=500\n")
    spi, timing, leds = problems(board("matrix").settings)
    assert all("raspi-config nonint do_spi 0" in problem for problem in (spi, leds))
    assert "Add core_freq_min=500" in timing


def test_missing_permissions(board, monkeypatch):
    rig = board("hall")
    monkeypatch.setattr("os.access", lambda path, mode: False)
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    gpio, spi, leds = problems(rig.settings)
    assert ("usermod -aG gpio" in gpio, "usermod -aG spi" in spi, "need root" in leds) == (True, True, True)


def test_root_is_told_of_a_missing_device_and_not_to_use_sudo(board, pi):
    def fail():
        raise RuntimeError("ws2811_init failed with code -9 (Failed to create mailbox device)")

    rig = board("hall")
    (pi / "dev" / "vcio").unlink()
    rig.electronics.wire.before_write = fail
    assert problems(rig.settings)[0].startswith("LED access There is no")
    said = run("doctor", rig.settings).stdout
    assert (said.count("/vcio"), "sudo" in said, "root" in said.split()) == (2, False, False)


def test_a_pi_5_needs_its_pio_device_and_no_root(board, pi, monkeypatch):
    rig = board("hall")
    (pi / "model").write_text("Raspberry Pi 5 Model B Rev 1.0\0")
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    assert ["pio0" in problem for problem in problems(rig.settings)] == [True, True]
    (pi / "dev" / "pio0").touch()
    assert problems(rig.settings) == []


def test_stuck_noisy_and_drifted_sensors_are_named_by_cell(board):
    def misbehave(rig):
        rig.stuck = {"a1": 1023, "b2": 500 + round(rig.now * 100) % 2 * 40, "c3": 700}
        rig.stuck["d4"] = rig.magnets.zeros[rig.place["d4"]] + 30

    rail, noisy, offset, drifted = problems(board("hall", each_scan=misbehave).settings)
    assert rail.startswith("Sensors Stuck at the supply: a1 (M1.C8). For each, check its three wires")
    assert ("Unsteady: b2" in noisy, "to be at c3" in offset, "zero: d4" in drifted) == (True, True, True)


@pytest.mark.parametrize("build", ["matrix", "hall"])
def test_the_game_s_own_stones_are_no_fault_but_what_else_is_amiss_still_is(board, build):
    rig = board(build)
    rig.gain["c3"] = 1.2  # Gold then takes this sensor to the end of its range.
    rig.save_true_calibration()
    stones = dict(zip(list(rig.place)[:14], itertools.cycle(["blue", "red", "gold"]), strict=False))
    stones["c3"] = "gold"
    for cell, stone in stones.items():
        rig.put(stone, cell)

    def sensor_findings():
        settings = rig.settings
        workshop = Workshop(
            build_of(settings), load_calibration(settings), CalibrationFiles.beside(settings), stones
        )
        for _ in range(30):
            rig.tick()
        while not (findings := workshop.state()["findings"]):
            rig.tick()
            workshop.scan(rig.now)
        workshop.close()
        return [(found["ok"], found["text"]) for found in findings if found["name"] == "sensors"]

    assert sensor_findings() == [
        (True, "None of the 25 is stuck, as far as can be told under the game's stones.")
    ]
    rig.put("green", "e5")
    [(ok, text)] = sensor_findings()
    assert (ok, "seems to be at e5 " in text, "Take it away" in text) == (False, True, True)
    rig.lift("e5")
    rig.stuck["a1"] = 0
    assert ["Stuck at 0 V: a1" in text for _, text in sensor_findings()] == [rig.linear]


def test_a_platform_with_no_room_for_a_code_is_a_problem(board):
    [problem] = problems(board("hall", 'game.platform = "2x2"').settings)
    assert "No code can be made" in problem


def test_a_half_soldered_board_is_told_how_far_it_has_come(pi, make_rig, monkeypatch):
    rig = make_rig("hall")
    rig.channel = {cell: n for n, cell in enumerate(rig.channel)}
    rig.stuck = dict.fromkeys(list(rig.channel)[5:], 0)
    rig.electronics.levels[:] = [0] * 32
    rig.magnets.shift(rig.now, [0] * 25)
    run_on_rig_clock(rig, monkeypatch)
    _, so_far, multiplexer = problems(rig.settings)
    assert so_far == "Sensors 5 of 25 sensors answer so far: M1.C0\u2013M1.C4."
    assert "multiplexer M2" in multiplexer


def test_a_closed_switch_a_held_button_and_a_restless_chamber(board):
    def misbehave(rig):
        rig.stuck["e5"] = 1
        rig.electronics.button("undo", down=True)
        rig.electronics.drop()

    switch, chamber, button = problems(board("matrix", each_scan=misbehave).settings)
    assert ("to be at e5" in switch, "pull-up" in chamber, "Always down: undo" in button) == (
        True,
        True,
        True,
    )


def test_slow_scans_are_noticed(board):
    def dawdle(rig):
        rig.now += 0.05

    [speed] = problems(board("hall", each_scan=dawdle).settings)
    assert speed.startswith("Speed Only 17 scans a second")


def watch(rig, monkeypatch, seconds, acts):
    def each_scan():
        acts.get(rig.now, lambda: None)()
        if rig.now > seconds:
            raise KeyboardInterrupt

    run_on_rig_clock(rig, monkeypatch, each_scan)
    result = run("monitor", rig.settings)
    assert result.exit_code == 0
    return result.stdout


def test_monitor_shows_readings_by_cell_and_tests_the_leds(make_rig, monkeypatch):
    rig = make_rig("pico", 'game.platform = "2x2"', spread=0)
    rig.save_true_calibration()
    acts = {
        1.0: lambda: rig.put("green", "b2"),
        2.0: rig.sink,
        3.0: lambda: rig.electronics.button("undo", True),
    }
    screen = watch(rig, monkeypatch, 7.9, acts)
    far_row = next(line for line in screen.splitlines() if "│ 2 │" in line)
    assert int(far_row.split("│")[3]) == rig.electronics.levels[rig.channel["b2"]] < 350
    assert "Chamber: 1 counted    Buttons down: undo" in screen
    assert "Only b2 should be lit" in screen
    rig.tick()
    frames = [decode(frame) for frame in rig.electronics.frames if any(frame)]
    assert [set(frame) for frame in frames[:3]] == [{(128, 0, 0)}, {(0, 128, 0)}, {(0, 0, 128)}]
    assert [frame.index((128, 128, 128)) for frame in frames[4:]] == list(rig.pixel.values())
    assert not rig.lit()


def test_monitor_serves_the_trial_with_one_sensor_before_any_calibration(make_rig, monkeypatch):
    rig = make_rig("hall", 'game.platform = "1x1"', spread=0)
    rig.gain["a1"] = 1
    screen = watch(rig, monkeypatch, 1.5, {0.5: lambda: rig.put("blue", "a1")})
    assert f"M1.C{rig.channel['a1']}" in screen
    assert any(f"+{change}" in screen for change in range(223, 232))


@pytest.mark.parametrize("build", ["matrix", "hall"])
def test_the_largest_platform_fits_an_80_column_screen(make_rig, monkeypatch, build):
    monkeypatch.setenv("COLUMNS", "80")
    rig = make_rig(build, 'game.platform = "9x9"')
    rig.save_true_calibration()
    screen = watch(rig, monkeypatch, 0.2, {})
    assert "│ 9 │" in screen
    assert "\u2026" not in screen
