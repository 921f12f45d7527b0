"""From the settings, through the scan and each build's driver, to the buzzer's pin."""

import threading
from itertools import groupby

import pytest
from gpiozero.pins.mock import MockPin

from firmware_bridge.errors import BridgeError
from firmware_bridge.settings.loading import parse_settings
from firmware_bridge.sound import TUNES
from hw.errors import HardwareError
from hw.tones import Note
from tests.calibration.test_whole_games import Players
from tests.hw.rig import eventually

PIN = 14


class Piezo(MockPin):
    """Keeps each pitch that it is driven at, with 0 for silence."""

    _frequency = None

    def __init__(self, *given):
        super().__init__(*given)
        self.pitches = []
        self.before_a_wave = lambda: None

    def _get_frequency(self):
        return self._frequency

    def _set_frequency(self, value):
        if value:
            self.before_a_wave()
        self._frequency = value  # Like lgpio, it leaves the level as it is.

    def _set_state(self, value):
        self._change_state(value)
        self.pitches.append(self.frequency if value == 0.5 else 0)

    @property
    def heard(self):
        return [pitch for pitch, _ in groupby(self.pitches)]

    @property
    def is_off(self):
        return (self.frequency, self.state) == (None, 0)


def with_piezo(make_rig, build="matrix"):
    rig = make_rig(build, f"sound.buzzer = {PIN}")
    rig.save_true_calibration()
    return rig, rig.electronics.pin(PIN, pin_class=Piezo)


@pytest.mark.parametrize("build", ["matrix", "hall"])
def test_a_turn_ticks_on_the_pis_pin(make_rig, build):
    rig, piezo = with_piezo(make_rig, build)
    Players(rig).play(0, 1)
    eventually(lambda: piezo.heard[-2:] == [TUNES["move"][0][0], 0] and piezo.is_off)


def test_a_turn_ticks_on_the_picos_pin(make_rig):
    rig = make_rig("pico", f"sound.buzzer = {PIN}")
    rig.save_true_calibration()
    players = Players(rig)
    players.play(0, 1)
    players.until(lambda: rig.electronics.tones[-2:] == [TUNES["move"][0][0], 0])


def test_a_new_tune_and_closing_each_cut_a_note_short(make_rig):
    rig, piezo = with_piezo(make_rig)
    board = rig.open_board()
    board.buzzer.play([Note(1000, 2000)] * 30)
    eventually(lambda: 1000 in piezo.heard)
    board.buzzer.play([Note(2000, 10), Note(0, 10), *[Note(3000, 2000)] * 30])
    eventually(lambda: piezo.heard[-5:] == [1000, 0, 2000, 0, 3000])
    board.sensors.close()
    assert piezo.is_off
    eventually(lambda: "buzzer" not in {thread.name for thread in threading.enumerate()})


def test_a_buzzer_that_hangs_holds_up_no_turn(make_rig):
    rig, piezo = with_piezo(make_rig)
    freed = threading.Event()
    piezo.before_a_wave = lambda: freed.wait(60)
    players = Players(rig)
    players.play(0, 3)
    assert (len(players.state["moves"]), any(piezo.heard)) == (3, False)
    freed.set()


def test_a_failure_is_told_with_the_next_tune(make_rig):
    rig, piezo = with_piezo(make_rig)
    buzzer, tries = rig.open_board().buzzer, []
    piezo.before_a_wave = lambda: tries.append(1) or 1 / 0

    def play_on():
        while True:
            count = len(tries)
            buzzer.play([Note(2000, 10)])
            eventually(lambda count=count: len(tries) > count)

    with pytest.raises(HardwareError, match="division"):
        play_on()


def test_a_pin_that_is_taken_costs_only_the_sound(make_rig):
    rig, _ = with_piezo(make_rig)
    other_program = type("Other", (), {"_conflicts_with": lambda *_: True})()
    rig.electronics.reserve_pins(other_program, PIN)
    players = Players(rig)
    players.play(0, 1)
    [warning] = players.scanner.report.hardware_warnings
    assert "sound.buzzer" in warning
    assert not players.scanner.report.can_sound


@pytest.mark.parametrize("build", ["matrix", "hall", "pico"])
def test_settings_that_name_no_sound_give_a_silent_board(make_rig, build, tmp_path):
    rig = make_rig(build)
    assert parse_settings(f'build = "{build}"', tmp_path).sound == rig.settings.sound
    rig.save_true_calibration()
    board = rig.open_board()
    assert (board.buzzer, board.speaker) == (None, None)


@pytest.mark.parametrize(
    ("build", "pin", "cause"),
    [
        ("matrix", 5, "both sensors.rows and sound.buzzer"),
        ("matrix", 9, "the SPI bus"),
        ("hall", 21, "both leds.pin and sound.buzzer"),
        ("hall", 0, "does not offer"),
        ("pico", 17, "both chamber.pin and sound.buzzer"),
        ("pico", 25, "does not offer"),
    ],
)
def test_a_pin_that_cannot_serve_is_refused(build, pin, cause, tmp_path):
    with pytest.raises(BridgeError, match=f"{cause}.*use a free pin") as refusal:
        parse_settings(f'build = "{build}"\n[sound]\nbuzzer = {pin}', tmp_path)
    assert refusal.value.line == 3
