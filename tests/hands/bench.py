"""Simulated players at the production table, which gets nothing but raw readings."""

import math
from contextlib import suppress
from dataclasses import replace
from random import Random

from firmware_bridge.builds.common.board import Board, Wiring
from firmware_bridge.daemon.sensor_feed import SensorFeed
from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import SIDES, Game, Setup
from firmware_bridge.simulation.hands import simulated_board
from firmware_bridge.simulation.hands.habits import HARSH
from firmware_bridge.simulation.hands.players import Players
from firmware_bridge.simulation.magnets import KIT
from firmware_bridge.table import SavedState
from firmware_bridge.table.people import SeatedGame
from firmware_bridge.trace import RecordedTable
from tests.hands.electrics import Electrics

SCANS_A_SECOND = 100
PLATFORMS = ("5x5",) * 7 + ("4x4", "6x6", "7x6", "9x9", "ooooo/ooooo/oo.oo/ooooo/ooooo", "4x3")
MOST_TURNS = 120
MAGNETS_DIFFER = 0.17
"""By 5% in strength, and by 0.3 mm in their depth in the stone."""
NOISY_GAMES = DRIFTED_GAMES = 0.1
HISS_AROUND_A_PAUSE = 10
"""Noise in every scan is left out in the middle of a long pause."""


def as_the_page_asks(assumed, true):
    """The body for `carry-on`, from players who look at what the page shows, and what they had to correct."""
    shown, board, body = assumed({}), true.board(), {"turn": true.turn}
    named = shown["board"] | {cell: board[cell] for cell in shown["unknown"] if cell in board}
    corrected = ["stones corrected"] * (named != board)
    if shown["unknown"] or corrected:
        body["board"] = board
    reserves = {side: true.reserve(side) for side in SIDES}
    if assumed(body)["reserves"] != reserves:
        body["reserves"] = reserves
        corrected.append("reserves corrected")
    return body, corrected


class Bench:
    """One game. The board is scanned only while a field changes, and time jumps in between."""

    def __init__(
        self,
        sensors,
        seed,
        *,
        answering=True,
        habits=HARSH,
        platform=None,
        magnets=KIT,
        troubles=(),
        reel_bytes=2**30,
        **electrics,
    ):
        chance = Random(f"{sensors} {seed}")
        steps = "orthogonal" if chance.random() < 0.15 else "any"
        self.setup = Setup.parse(platform or chance.choice(PLATFORMS), steps=steps)
        self.cells = self.setup.platform.cells
        self.board, self.profile = simulated_board(self.setup, sensors, seed, MAGNETS_DIFFER, magnets)
        self.conditions = []
        if sensors == "linear" and habits and not troubles:
            self._age_the_board(chance)
        if "drift" in troubles:
            habits = {**habits, "dinner": 0.03}
        heed = {"look": lambda: self.state, "answer": self._answer, "enter": self._enter} if answering else {}
        game, self.answering = Game.new(self.setup), answering
        self.players = Players(self.board, game, chance, linear=sensors == "linear", habits=habits, **heed)
        self.electrics = Electrics(
            self.board, self.cells, Random(seed), troubles, self.players.diary, **electrics
        )
        self.events = []
        self.now = 0.0
        self._scan = 0
        self._reel_bytes = reel_bytes
        self.table = None
        self.set_table()

    def _age_the_board(self, chance):
        if chance.random() < NOISY_GAMES:
            self.conditions.append("noise")
            self.board.sensors.set_noise(2.5)
            self.profile = replace(self.profile, noise=15)
        if chance.random() < DRIFTED_GAMES:
            self.conditions.append("drift")
            way = chance.choice((-1, 1))
            self.board.shift(0, [way * chance.uniform(10, 25) for _ in self.cells])

    @property
    def state(self):
        return self.table.view().state

    def set_table(self):
        """A new table, which starts from the game as it was really played, as after a restart."""
        ignored = ()
        if self.table:
            _, self.profile, _, ignored, _ = self.table.checkpoint()
            # After one mishap people would ignore a failed sensor on the phone.
            ignored |= self.electrics.failed
        saved_state = SavedState(SeatedGame(self.players.game))
        self.table = RecordedTable(
            saved_state, self.profile, self.setup, self._reel_bytes, self.events.append, ignored=ignored
        )
        channels = {cell: channel for channel, cell in enumerate(self.cells)}
        wiring = Wiring(channels, channels, len(channels))
        self._feed = SensorFeed(Board(self.board, self.board, wiring, self.profile), self.table)
        self.board.sensors.stale.add(0)
        self._feed.take(self.board.poll(self.now))

    def pauses(self):
        """Plays the game, and yields whenever the players stop to look or think."""
        for t in self.players.play(1.0, MOST_TURNS):
            self.run_to(t)
            yield

    def play(self):
        for _ in self.pauses():
            pass
        return self

    def run_to(self, end):
        if self.electrics.hissing and end - self.now > 2 * HISS_AROUND_A_PAUSE:
            self._scan_to(self.now + HISS_AROUND_A_PAUSE)
            self.board.sensors.hissing = False
            self._scan_to(end - HISS_AROUND_A_PAUSE)
            self.board.sensors.hissing = True
        self._scan_to(end)

    def _scan_to(self, end):
        board, last = self.board, math.floor(end * SCANS_A_SECOND)
        while (wake := board.quiet_until * SCANS_A_SECOND) <= last and self._scan < last:
            self._scan = self._scan + 1 if wake <= self._scan else math.ceil(wake)
            self._feed.take(board.poll(self._scan / SCANS_A_SECOND))
        self._scan = max(self._scan, last)
        self.now = self._scan / SCANS_A_SECOND
        self.table.advance(self.now)

    def carry_on(self):
        """The players say that the stones are right. Gives what they had to correct on the page."""
        table, true = self.table, self.players.game.position
        for cell in self.electrics.failed - set(self.state["ignored"]):
            table.command(self.now, "ignore", {"cell": cell})
            self.run_to(self.now + 0.2)  # Nobody opens the next sheet within the same scan.
        body, corrected = as_the_page_asks(table.assumed, true)
        table.command(self.now, "carry-on", body)
        self.players.adopt(table.view().saved_state.on_show.game)
        return corrected

    def _enter(self, move):
        with suppress(BridgeError):  # The board is waiting for the platform to be cleared.
            self.table.command(self.now, "move", {"move": move})

    def _answer(self, question, option):
        self.table.command(self.now, "answer", {"question": question, "option": option})
