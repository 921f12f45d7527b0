"""From mock pins, mock SPI or a pty, through the production drivers and the daemon's scan, to the winner."""

import json
import random
from pathlib import Path

import pytest

from firmware_bridge.daemon.scanner import Scanner
from firmware_bridge.rules import GOLD, read_record
from firmware_bridge.table.saved_state import SavedState
from firmware_bridge.trace import RecordedTable
from tests.calibration.maker import Maker
from tests.hw.mock_pi import milliamps
from tests.hw.rig import eventually
from tests.hw.test_leds import failing

SAMPLE = Path(__file__).parents[1] / "samples" / "games" / "east-wins.txt"
GAME = read_record(SAMPLE.read_text())
ENDING = json.loads(SAMPLE.with_suffix(".json").read_text())
FIRST_CODE = 9, {"c3", "d4", "e5"}
"""The turn `blue@c3xb5`, and the cells of its code."""


class Players:
    def __init__(self, rig, saved_state=None):
        self.rig, setup = rig, rig.settings.setup
        board = rig.open_board()
        self.scanner = Scanner(
            board, RecordedTable(saved_state or SavedState.first(setup), board.profile, setup)
        )
        self.wait(0.5)

    @property
    def state(self):
        return self.scanner.report.view.state

    def wait(self, seconds=0.01):
        for _ in range(round(seconds * 100)):
            self.rig.tick()
            self.scanner.scan(self.rig.now)

    def until(self, condition):
        give_up = self.rig.now + 10
        while not condition():
            assert self.rig.now < give_up, self.state
            self.wait()

    def begin(self, turn):
        """Places or steps, and stops short of the removals."""
        move, side = GAME.moves[turn], self.state["turn"]
        stone = self.rig.lift(move.origin) if move.origin else move.stone
        if not (move.origin or self.rig.linear):
            bank = self.rig.settings.setup.code(side)
            self.rig.press(f"{side}-{('left', 'gold', 'right')[bank.index(stone)]}")
        self.wait(0.3)
        self.rig.put(stone, move.target)
        self.wait(0.3)
        self.until(lambda: self.state["phase"] == "taking" or len(self.state["moves"]) > turn)

    def finish(self, turn):
        for cell in GAME.moves[turn].removals:
            stone = self.rig.lift(cell)
            self.wait(0.3)
            if stone != GOLD:
                self.rig.sink()
        self.until(lambda: len(self.state["moves"]) > turn)

    def play(self, start, stop=None):
        for turn in range(len(GAME.moves))[start:stop]:
            self.begin(turn)
            self.finish(turn)

    def assert_east_has_won(self):
        assert list(self.state["moves"]) == ENDING["moves"]
        assert (self.state["phase"], self.state["result"]) == ("over", ENDING["result"])
        assert self.state["result"]["winner"] == "east"


def amber(lit):
    """The cells with a code's colour: more red than green, and next to no blue."""
    return {
        cell for cell, (red, green, blue, *_) in lit.items() if red > green > 0.4 * red > 4 * blue and red > 5
    }


@pytest.mark.parametrize(("build", "order"), [("matrix", "grb"), ("hall", "grbw"), ("pico", "grb")])
def test_a_whole_game_with_the_leds_bytes_checked_at_a_code(make_rig, build, order):
    rig = make_rig(build, f'leds.order = "{order}"', "leds.count = 30", "leds.max_milliamps = 120")
    rig.save_true_calibration()
    players, (turn, code) = Players(rig), FIRST_CODE
    players.play(0, turn)
    players.begin(turn)
    roles = players.state["lights"]
    assert {cell for cell, role in roles.items() if role == "code"} == code
    players.wait(0.05)
    eventually(lambda: amber(rig.lit()) == code and set(rig.lit()) == set(roles))
    players.finish(turn)
    players.play(turn + 1)
    players.assert_east_has_won()
    eventually(lambda: milliamps(rig.electronics.frames[-1], order) > 110, players.wait)  # The finale.
    players.scanner.close()
    rig.tick()
    assert max(milliamps(frame, order) for frame in rig.electronics.frames) <= 120
    assert rig.electronics.frames[-1] == bytes(30 * len(order))


def test_a_board_that_calibrate_has_learnt_plays_a_whole_game(make_rig, monkeypatch):
    rig = make_rig("hall")
    rig.gain["c3"] = -0.8
    Maker(rig, monkeypatch).calibrate()
    for cell in [cell for cell, place in rig.place.items() if place in rig.magnets.stones]:
        rig.lift(cell)
    for _ in range(30):
        rig.tick()
    players = Players(rig)
    players.play(0)
    players.assert_east_has_won()


def test_a_game_survives_corrupt_bytes_an_unplug_and_a_reset(make_rig):
    rig, chance, spoilt = make_rig("pico"), random.Random(4), []

    def noisy(data):
        if data and chance.random() < 0.2:
            at = chance.randrange(len(data))
            spoilt.append(data := data[:at] + chance.randbytes(chance.randrange(4)) + data[at + 1 :])
        return data

    rig.save_true_calibration()
    players, pico = Players(rig), rig.electronics
    pico.mangle = noisy
    players.play(0, 9)
    players.begin(9)
    pico.unplug()
    players.wait(3)
    assert (players.state["phase"], len(players.state["moves"])) == ("offline", 9)
    pico.plug_in()
    eventually(lambda: players.state["phase"] == "taking", players.wait)
    players.finish(9)
    players.play(10, 15)
    players.begin(15)
    pico.reset()
    players.finish(15)
    players.play(16)
    players.assert_east_has_won()
    assert len(spoilt) > 300


def test_a_game_goes_on_when_the_leds_fail_in_the_middle(make_rig):
    rig = make_rig("matrix")
    rig.save_true_calibration()
    players = Players(rig)
    players.play(0, 4)
    rig.electronics.wire.before_write = failing("Input/output error")
    players.play(4, 12)
    assert list(players.state["moves"]) == ENDING["moves"][:12]
    players.rig.lift("b2")  # Its legal steps pulse, so frames keep coming.
    eventually(lambda: "Input/output error" in (players.scanner.report.led_warning or ""), players.wait)
