"""The demo's hand may be driven by a program, which replies the moment that a turn is announced."""

from random import Random

import pytest

from firmware_bridge.daemon.sensor_feed import SensorFeed
from firmware_bridge.rules import GOLD, Game, Setup
from firmware_bridge.simulation.demo import Simulation
from firmware_bridge.simulation.hands.casual import casual_move
from firmware_bridge.table import SavedState
from firmware_bridge.table.people import SeatedGame
from firmware_bridge.trace import RecordedTable

SCAN = 0.01
MOST_TURNS = 60


class QuickHand:
    """Waits for the board only where `tests.demo_process` does, and for a moment at random besides."""

    def __init__(self, sensors, chance):
        self.game, self.chance, self.now, self.events = Game.new(Setup.parse()), chance, 0.0, []
        self.simulation = Simulation(self.game.setup, sensors)
        board = self.simulation.board
        saved_state = SavedState(SeatedGame(self.game))
        self.table = RecordedTable(saved_state, board.profile, self.game.setup, 2**20, self.events.append)
        self.feed = SensorFeed(board, self.table)
        self.wait(lambda state: state["phase"] == "playing")

    def wait(self, condition):
        patience = self.now + 20
        while not condition(self.table.view().state):
            assert self.now < patience, self.events[-3:]
            self.now = round(self.now + SCAN, 3)
            self.feed.take(self.simulation.hardware.poll(self.now))
            self.table.advance(self.now)

    def act(self, **body):
        ready = max(self.simulation.free_at, self.now + self.chance.choice((0, 0, 0.01, 0.04, 0.1, 0.3, 1)))
        self.wait(lambda _: self.now >= ready)
        self.simulation.carry_out(self.now, body)

    def play(self, move):
        position = self.game.position
        if move.origin:
            self.act(lift=move.origin)
        elif self.table.view().state["sensors"] == "presence":
            self.table.command(self.now, "name", {"side": position.turn, "stone": move.stone})
        self.act(put=move.stone or position.stone_at(move.origin), cell=move.target)
        if move.removals:
            self.wait(lambda state: state["phase"] == "taking")
        for cell in move.removals:
            self.act(lift=cell)
            self.wait(lambda state, cell=cell: cell not in state["standing"])
            if position.stone_at(cell) != GOLD:
                self.act(sink=True)
        self.game = self.game.play(move)
        self.wait(lambda state: state["moves"] == [str(move) for move in self.game.moves])

    def choose(self):
        """It often steps the gold that has just landed, and keeps off the cells that were just emptied."""
        last = self.game.moves[-1] if self.game.moves else None
        steps = [move for move in self.game.legal_moves() if last and move.origin == last.target]
        if steps and self.chance.random() < 0.7:
            return self.chance.choice(steps)
        for _ in range(100):
            move = casual_move(self.game, self.chance)
            if not (last and move.stone and last.removals and self._is_near(move.target, last.removals)):
                return move
        return None

    def _is_near(self, cell, others):
        return any(other == cell or other in self.game.setup.platform.beside(cell) for other in others)


@pytest.mark.parametrize("seed", range(6))
def test_each_turn_is_announced_as_it_was_played_with_no_question(sensors, seed):
    hand = QuickHand(sensors, Random(seed))
    while not hand.game.result and len(hand.game.moves) < MOST_TURNS and (move := hand.choose()):
        hand.play(move)
    assert {event["event"] for event in hand.events} <= {"move", "code", "game_over"}
