"""The firmware on an emulated RP2040. Times are the Pico's own, so a busy computer does not change them."""

import re
from base64 import b64encode
from pathlib import Path
from statistics import mean

import pytest

from hw.interfaces import ButtonChange, ChamberPulse, Levels, Offline
from hw.pico.lines import frame
from hw.tones import Note
from tests.emulator.host import Host, enable_for, scan_gaps
from tests.emulator.machine import FIRMWARE, Machine, flash_with

RELEASED = Path(__file__).parents[1] / "released" / "kept" / "firmware.txt"
FIRMWARE_2 = Path(__file__).with_name("firmware-2.txt")
TUNE = [Note(2093, 120), Note(2637, 120), Note(0, 60), Note(4186, 200)]


@pytest.fixture
def machine():
    with Machine() as machine:
        yield machine


def show(pixels):
    return frame("SHOW " + b64encode(pixels).decode())


def animate(host, frames):
    """A new frame every 30 ms, while a sensor moves in every scan. Gives how late the last frame was."""
    for number in range(1, frames + 1):
        host.session.show(picture := host.picture(number))
        shown_at = host.machine.ms
        for step in range(3):
            host.machine.levels[0] = 500 + 10 * step
            host.wait(10)
    host.until(lambda: host.machine.frames[-1] == picture)
    return host.machine.frame_times[-1] - shown_at


def test_every_channel_button_and_stone_arrives(machine):
    machine.levels[:] = [40 + 20 * channel for channel in range(48)]
    host = Host(machine, cells=48).meet()
    assert host.readings[-1].values == tuple(machine.levels)
    for low in (True, False, True, False):  # The chamber's contact bounces, all between two scans.
        machine.driven[17] = not low
        machine.run(0.5)
    machine.driven[12] = False
    assert [type(reading) for reading in host.wait(50).readings[1:]] == [ChamberPulse, ButtonChange]


@pytest.mark.parametrize(("cells", "pixels"), [(25, 60), (49, 49), (64, 64), (48, 100)])
def test_scans_and_frames_keep_up_with_pulsing_lights_and_a_tune(cells, pixels):
    with Machine(enable=enable_for(cells)) as machine:
        host = Host(machine, cells, pixels, buzzer=15).meet()
        began = machine.ms
        host.session.play([Note(2000 + 50 * n, 60) for n in range(32)])
        late, gaps = animate(host, 70), scan_gaps(machine, began)
        print(
            f"{cells} cells: a scan every {mean(gaps):.2f} ms, at worst {max(gaps):.1f}; {late:.0f} ms late"
        )
        assert late < 25
        assert mean(gaps) < 11
        assert max(gaps) < 25
        assert len(machine.notes()) == 32


def test_a_fourth_multiplexer_shares_the_last_input():
    with Machine(enable=enable_for(64)) as machine:
        machine.levels[:] = [40 + 15 * channel for channel in range(64)]
        assert Host(machine, cells=64).meet().readings[-1].values == tuple(machine.levels)


def test_a_tune_sounds_in_pitch_and_time_and_delays_no_scan(machine):
    host = Host(machine, buzzer=15).meet()
    began = machine.ms
    host.wait(600)
    quiet, began = scan_gaps(machine, began), machine.ms
    assert not machine.swings
    host.session.play(TUNE)
    host.wait(600)
    starts, hertz, lengths = zip(*machine.notes(), strict=True)
    assert hertz == pytest.approx([2093, 2637, 4186], rel=0.002)
    assert [start - began for start in starts] == pytest.approx([10, 130, 310], abs=10)
    assert lengths == pytest.approx([120, 120, 200], abs=11)
    assert machine.buzzer_is_low
    gaps = scan_gaps(machine, began)
    print(f"the longest scan: {max(quiet):.1f} ms in silence, and {max(gaps):.1f} ms with a tune")
    assert mean(gaps) < 10.1
    assert max(gaps) < max(quiet) + 1


@pytest.mark.parametrize(
    "line", [frame("TONE"), frame("HELLO"), b"\x03"], ids=["muted", "greeted", "stopped"]
)
def test_a_tune_that_is_cut_short_leaves_the_pin_low(machine, line):
    host = Host(machine, buzzer=15).meet()
    host.session.play([Note(3000, 2000)])
    host.wait(50)
    machine.run(60, line)
    assert machine.ms - 70 < machine.swings[-1] < machine.ms - 30
    assert machine.buzzer_is_low


def test_the_pixels_pulses_suit_old_and_new_ws2812bs(machine):
    Host(machine).meet()
    machine.run(20, show(bytes(range(75))))
    highs = sorted({high for high, _ in machine.pulses})
    # Where the datasheets overlap: the old one's 400 and 800 +- 150, and the new one's 220-380 and 580-1000.
    assert {"zero" if 250 <= high <= 380 else "one" if 650 <= high <= 950 else high for high in highs} == {
        "zero",
        "one",
    }
    assert all(580 <= low <= 1000 for _, low in machine.pulses)


def test_of_frames_that_wait_only_the_newest_is_shown(machine):
    host = Host(machine).meet()
    machine.frames.clear()
    machine.run(100, b"".join(show(host.picture(number)) for number in range(1, 7)))
    assert machine.frames == [host.picture(6)]


def test_a_line_that_is_cut_off_holds_up_nothing(machine):
    host = Host(machine).meet()
    began = machine.ms
    machine.run(100, show(host.picture(1)) + show(host.picture(2))[:40])
    assert machine.frames[-1] == host.picture(1)
    machine.levels[3] = 700
    assert b"02bc" in machine.run(20)
    machine.run(20, show(host.picture(3)))
    assert machine.frames[-1] == host.picture(3)
    assert max(scan_gaps(machine, began)) < 25


def test_a_host_that_dies_in_the_middle_of_a_line_leaves_it_dark_and_ready(machine):
    host = Host(machine).meet()
    machine.run_until(b"HELLO", show(host.picture(1)) + b"$SHOW AA")
    assert (machine.frames[-1], machine.resets) == (host.strip.dark, 0)
    Host(machine).meet()


def test_a_resting_board_makes_little_garbage(machine):
    Host(machine, cells=48).meet()
    machine.run_until(b">>> ", b"\x03")
    count = (
        b"firmware.obey(%r); gc.collect(); gc.disable(); gc.threshold(-1); before = gc.mem_alloc()\n"
        b"began = firmware.heard_at = ticks_ms()\n"
        b"while within(1000, began): firmware.tick(); firmware.has_input(5)\n"
        b"print('garbage', gc.mem_alloc() - before, 'bytes')\x04"
    ) % Host(machine, cells=48).session._setup[1:-10]
    said = machine.run_until(b" bytes\r\n", b"\x01" + count)
    reports = said.count(b"$READ")
    assert 10 <= reports <= 14
    assert int(re.search(rb"garbage (\d+)", said)[1]) < 1500 * reports, "the other scans make none"


def test_firmware_that_hangs_is_reset_by_its_watchdog(tmp_path):
    hanging = tmp_path / "main.py"
    scan = "        self.buttons.scan()\n"
    hang = "        while self.buttons.down: __import__('machine').disable_irq()\n"
    hanging.write_text(FIRMWARE.read_text().replace(scan, scan + hang))
    with Machine(flash_with(hanging)) as machine:
        host = Host(machine).meet()
        machine.driven[12] = False
        host.until(lambda: machine.resets)
        machine.driven.clear()
        assert [type(reading) for reading in host.meet().readings] == [Levels, Offline, Levels]


@pytest.mark.parametrize(
    "keys", [b"", b"half a line", b"if True:\r", b"\x01", b"\x01half a line", b"\x05pasted"], ids=repr
)
def test_the_host_starts_it_again_from_any_prompt(machine, keys):
    machine.run_until(b"HELLO")
    machine.run_until(b">>> ", b"\x03")
    machine.run(2500, keys)
    Host(machine).meet()
    assert machine.resets == 0, "the watchdog must leave a person at the prompt in peace"


def test_firmware_2_works_on_and_is_a_concern_only_with_a_buzzer():
    with Machine(flash_with(FIRMWARE_2)) as machine:
        for buzzer in (None, 15):
            host = Host(machine, buzzer=buzzer).meet()
            host.session.play(TUNE)
            assert animate(host, 5) < 25
            assert host.session.concerns.old_firmware == bool(buzzer)
            assert {type(reading) for reading in host.readings} == {Levels}
        assert not machine.swings


def test_firmware_1_still_reads_the_stones_and_is_a_concern():
    with Machine(flash_with(RELEASED)) as machine:
        host = Host(machine, cells=36, pixels=36).meet()
        animate(host, 30)
        machine.levels[35] = 700
        host.until(lambda: host.readings[-1].values[35] == 700)
        assert host.session.concerns.old_firmware
        assert {type(reading) for reading in host.readings} == {Levels}
