"""The LEDs of every build, judged by the bytes on the wire."""

import os
import random
import threading

import pytest

from firmware_bridge.daemon.board_files import BoardFiles
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import in_terminal
from hw.errors import HardwareError
from hw.led_driver import ChainProcess
from hw.leds import Strip
from hw.neopixels import open_neopixels
from tests.hw.mock_pi import decode, milliamps
from tests.hw.rig import eventually

every_build = pytest.mark.parametrize("build", ["matrix", "hall", "pico"])
DARK = (0, 0, 0)
PLAIN = ("leds.brightness = 1", "leds.gamma = 1")


class Lamp:
    def __init__(self, rig):
        self.rig, self.frames = rig, rig.electronics.frames
        self.hardware = rig.open_hardware()
        self.leds = self.hardware.leds
        self.wait(0.2)

    def wait(self, seconds=0.01):
        for _ in range(round(seconds * 100)):
            self.rig.tick()
            self.hardware.sensors.poll(self.rig.now)

    def shown(self, *colours):
        """The bytes that these first pixels lead to."""
        before = len(self.frames)
        self.leds.show([*colours, *[DARK] * (self.rig.settings.leds.count - len(colours))])
        eventually(lambda: len(self.frames) > before, self.wait)
        return self.frames[-1]


@every_build
@pytest.mark.parametrize(
    ("order", "wire"),
    [("grb", [20, 10, 30]), ("rgb", [10, 20, 30]), ("brg", [30, 10, 20]), ("grbw", [10, 0, 20, 10])],
)
def test_colours_go_out_in_the_chains_order_and_white_has_its_own_led(make_rig, build, order, wire):
    lamp = Lamp(make_rig(build, *PLAIN, f'leds.order = "{order}"'))
    assert lamp.shown(DARK, (10, 20, 30)) == bytes(len(order)) + bytes(wire) + bytes(23 * len(order))


def test_gamma_and_brightness_apply_and_a_faint_glow_stays_lit(make_rig):
    lamp = Lamp(make_rig("hall", "leds.brightness = 0.4", "leds.gamma = 2"))
    pixels = decode(lamp.shown((255, 128, 0), (9, 7, 4), DARK))
    assert pixels[:3] == [(102, 26, 0), (1, 0, 0), DARK]


@every_build
@pytest.mark.parametrize("order", ["grb", "grbw"])
def test_no_frame_exceeds_the_current_budget(make_rig, build, order):
    lamp = Lamp(
        make_rig(build, *PLAIN, f'leds.order = "{order}"', "leds.max_milliamps = 200", "leds.count = 40")
    )
    assert 185 < milliamps(lamp.shown(*[(255, 255, 255)] * 40), order) <= 200
    [(red, green, blue, *_)] = set(decode(lamp.shown(*[(240, 120, 0)] * 40), order))
    assert (red // 2, blue) == (green, 0)
    chance = random.Random(2)
    for _ in range(10):
        lamp.shown(*[tuple(chance.randbytes(3)) for _ in range(chance.randint(1, 40))])
    assert max(milliamps(frame, order) for frame in lamp.frames) <= 200


@every_build
def test_only_changes_are_written_and_closing_goes_dark(make_rig, build):
    lamp = Lamp(make_rig(build))
    lit = lamp.shown((255, 0, 0))
    before = len(lamp.frames)
    for faint in range(120):
        lamp.leds.show([(255, faint % 2, 0)] + [DARK] * 24)  # The same bytes, after gamma.
        lamp.wait()
    lamp.hardware.close()
    lamp.rig.tick()
    assert lamp.frames[before - 1 :] == [lit, bytes(75)]


@pytest.mark.parametrize(("order", "count"), [("grb", 160), ("grbw", 120)])
def test_the_longest_spi_chain_fits_one_transfer(make_rig, order, count):
    lamp = Lamp(make_rig("matrix", f'leds.order = "{order}"', f"leds.count = {count}"))
    assert len(lamp.shown((9, 9, 9))) == 480


def test_a_slow_driver_never_holds_up_show_and_the_newest_frame_wins(make_rig):
    lamp, free = Lamp(make_rig("hall", *PLAIN)), threading.Event()
    lamp.rig.electronics.wire.before_write = lambda: free.wait(60)
    for level in range(1, 100):
        lamp.leds.show([(level, 0, 0)] + [DARK] * 24)
    assert len(lamp.frames) == 1
    free.set()
    eventually(lambda: decode(lamp.frames[-1])[0] == (99, 0, 0))
    assert len(lamp.frames) <= 3


def failing(message):
    def fail():
        raise RuntimeError(message)

    return fail


def complaint(leds, frame):
    try:
        leds.show(frame)
    except HardwareError as error:
        return str(error)
    return None


def test_a_chain_that_fails_says_so_and_heals(make_rig, monkeypatch):
    monkeypatch.setattr("hw.neopixels._RETRY_SECONDS", 0.01)
    lamp, frame = Lamp(make_rig("hall", *PLAIN)), [(1, 2, 3)] * 25
    lamp.rig.electronics.wire.before_write = failing("ws2811_render failed with code -10 (DMA error)")
    eventually(lambda: "DMA error" in (complaint(lamp.leds, frame) or ""))
    lamp.rig.electronics.wire.before_write = lambda: None
    eventually(lambda: complaint(lamp.leds, frame) is None)
    assert decode(lamp.frames[-1]) == frame


@pytest.mark.parametrize(
    ("model", "user", "devices", "message", "remedy"),
    [
        ("4", 1000, "mem vcio", "NeoPixel support requires running with sudo", "not allowed to drive GPIO21"),
        ("4", 0, "mem", "ws2811_init failed with code -9 (Failed to create mailbox device)", "vcio, which"),
        ("4", 0, "mem vcio", "ws2811_init failed with code -10 (DMA error)", "nothing else uses the pin"),
        (
            "4",
            0,
            "",
            "ws2811_init failed with code -3 (Hardware revision is not supported)",
            "not know this Pi",
        ),
        ("5", 1000, "pio0", "Failed to open PIO device (error -22)", "nothing else uses the pin"),
    ],
)
def test_a_driver_that_refuses_to_start_gives_the_remedy(
    make_rig, bare_computer, monkeypatch, model, user, devices, message, remedy
):
    (bare_computer.parent / "model").write_text(f"Raspberry Pi {model} Model B\0")
    for device in devices.split():
        (bare_computer / device).touch()
    rig = make_rig("hall")
    monkeypatch.setattr("os.geteuid", lambda: user)
    rig.electronics.wire.before_write = failing(message)
    problem = rig.open_hardware().led_problem
    assert remedy in problem
    assert (message in problem, message in in_terminal(problem)) == (False, True)


@pytest.mark.parametrize(("build", "device"), [("hall", "pio0"), ("matrix", "spidev0.0")])
def test_leds_whose_device_comes_late_light_up_when_it_does(
    make_rig, bare_computer, monkeypatch, build, device
):
    monkeypatch.setattr("hw.neopixels._RETRY_SECONDS", 0.01)
    (bare_computer.parent / "model").write_text("Raspberry Pi 5 Model B\0")
    lamp, frame = Lamp(make_rig(build, *PLAIN)), [(1, 2, 3)] * 25
    assert device in in_terminal(lamp.hardware.led_problem)
    assert device in in_terminal(complaint(lamp.leds, frame))
    assert not lamp.frames, "a driver that has failed to start may never work"
    (bare_computer / device).touch()
    eventually(lambda: complaint(lamp.leds, frame) is None)
    assert decode(lamp.frames[-1]) == frame


def test_a_board_that_awaits_its_calibration_starts_no_driver(make_rig):
    rig = make_rig("hall")
    files = BoardFiles(rig.settings.path, fall_back=False)
    with pytest.raises(BridgeError, match="calibrat"):
        files.open_board(files.loaded(), None)
    assert rig.electronics.frames == []


def test_a_computer_that_blinka_does_not_know_is_told_so(bare_computer, monkeypatch):
    monkeypatch.setenv("BLINKA_FORCEBOARD", "GENERIC_LINUX_PC")
    monkeypatch.setenv("BLINKA_FORCECHIP", "GENERIC_X86")
    leds, problem = open_neopixels(Strip(21, 25))
    leds.close()
    assert "no Raspberry Pi that Blinka knows" in problem


# Notes each frame in a file, unless it is told to misbehave first.
NEOPIXEL = """
import ctypes, pathlib, time
here = pathlib.Path(__file__).parent
print("Libraries do chatter.", flush=True)
class NeoPixel(list):
    def __init__(self, *args, **options): pass
    def show(self):
        exec((here / "fault").read_text())
        (here / "shown").write_text(str(self[0]))
"""
FAULTS = {"ctypes.string_at(0)": "Segmentation fault", "time.sleep(60)": "timeout", "1 / 0": "by zero"}


@pytest.fixture
def library(bare_computer, tmp_path, monkeypatch):
    """The directory of a stand-in for Adafruit's libraries, which the driver's real process imports."""
    for name, text in {"board.py": "D21 = 21", "neopixel.py": NEOPIXEL, "fault": "", "shown": ""}.items():
        (tmp_path / name).write_text(text)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path), prepend=os.pathsep)
    monkeypatch.setattr("hw.neopixels._RETRY_SECONDS", 0.01)
    return tmp_path


@pytest.mark.parametrize("fault", FAULTS)
def test_a_driver_that_crashes_or_hangs_is_named_and_replaced(library, monkeypatch, fault):
    monkeypatch.setattr("hw.led_driver._FRAME_SECONDS", 1 if "sleep" in fault else 60)
    leds, problem = open_neopixels(Strip(21, 1, gamma=1))
    assert problem is None
    (library / "fault").write_text(fault)
    eventually(lambda: FAULTS[fault] in (complaint(leds, [(1, 2, 3)]) or ""))
    (library / "fault").write_text("")
    eventually(lambda: complaint(leds, [(1, 2, 3)]) is None)
    assert (library / "shown").read_text() == "(1, 2, 3)"
    leds.close()
    eventually(lambda: (library / "shown").read_text() == "(0, 0, 0)")


def test_a_driver_that_crashes_as_it_starts_can_be_opened_again_and_again(library):
    (library / "fault").write_text("ctypes.string_at(0)")
    for _ in range(2):
        leds, problem = open_neopixels(Strip(21, 1))
        leds.close()
        assert "Segmentation fault" in in_terminal(problem)


def test_a_driver_that_is_slow_to_start_does_not_hold_the_game_up(library, monkeypatch):
    monkeypatch.setattr("hw.neopixels._OPEN_SECONDS", 0.01)
    (library / "fault").write_text("while not (here / 'go').exists(): time.sleep(0.01)")
    leds, problem = open_neopixels(Strip(21, 1))
    assert "slow to start" in problem
    (library / "go").touch()
    eventually(lambda: complaint(leds, [DARK]) is None)
    leds.close()


def test_the_leds_go_dark_when_the_daemon_is_gone(library):
    chain = ChainProcess(Strip(21, 1))
    chain.write(b"abc")
    chain._process.stdin.close()
    eventually(lambda: (library / "shown").read_text() == "(0, 0, 0)")
    chain.close()
