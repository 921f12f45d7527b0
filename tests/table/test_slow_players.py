"""Tidy players who stop to think at any point of a turn, and enter the turns that use ignored cells."""

from random import Random
from types import SimpleNamespace

import pytest

from firmware_bridge.rules import GOLD, PASS, Game
from firmware_bridge.simulation.hands.answers import true_option
from firmware_bridge.simulation.hands.casual import button_for, casual_move
from tests.tabletop import Tabletop

TURNS = 30
MOST_QUESTIONS = 6


class SlowPlayers:
    def __init__(self, sensors, seed, unread):
        self.chance, self.game, self.table = Random(seed), Game.new(), Tabletop(sensors, seed=seed)
        self.ignored = self.chance.sample(self.table.cells, unread)
        for cell in self.ignored:
            self.table.force(cell, 0).phone("ignore", cell=cell)
        self.so_far = None
        """The part of this turn that has been played."""

    def play(self):
        while not self.game.result and len(self.game.moves) < TURNS:
            move = casual_move(self.game, self.chance)
            if move != PASS:
                self._land(move)
                self._remove(move)
            self.game, self.so_far = self.game.play(move), None
            unseen = {move.origin, move.target, *move.removals}.intersection(self.ignored)
            if unseen and len(self.table.wait(2).state["moves"]) < len(self.game.moves):
                self.table.phone("move", move=str(move))
            self._think(self.chance.choice((2, 15)))
        self._think(15)
        return self

    def _land(self, move):
        table, stone = self.table, move.stone or self.game.position.stone_at(move.origin)
        if move.origin:
            table.lift(move.origin)
        elif table.sensors == "presence":
            table.press(button_for(table.setup, self.game.turn, stone))
        self._think(self.chance.choice((0.3, 15)))
        table.put(stone, move.target)
        self.so_far = move.removing()

    def _remove(self, move):
        for cell in move.removals:
            self._think(self.chance.choice((0.3, 15)))
            self.table.lift(cell, wait=0.8)
            if self.table.in_hand != GOLD:
                self.table.sink()
            self.so_far = move.removing(*self.so_far.removals, cell)

    def _think(self, seconds):
        self.table.wait(seconds)
        moves, position = self.game.moves, self.game.position
        if self.so_far:
            moves, position = (*moves, self.so_far), position.after(self.so_far)
        for _ in range(MOST_QUESTIONS):
            if not (question := self.table.state["question"]):
                break
            option = true_option(self.table.state, SimpleNamespace(moves=moves, position=position))
            if option is None:
                break
            self.table.phone("answer", question=question["id"], option=option).wait(1)


class UndecidedPlayers(SlowPlayers):
    """Their sensors are sound. They ignore a cell between turns, and want it read again at any moment."""

    def __init__(self, sensors, seed):
        super().__init__(sensors, seed, unread=0)

    def _land(self, move):
        if not self.ignored and len(self.game.moves) < TURNS - 5:
            self.table.phone("ignore", cell=self.chance.choice(self.table.cells)).wait(1)
        self.ignored = self.table.state["ignored"]
        super()._land(move)

    def _think(self, seconds):
        self.table.wait(seconds)
        for cell in self.table.state["ignored"] if self.chance.random() < 0.25 else ():
            self.table.phone("ignore", cell=cell, on=False).wait(self.chance.choice((0.5, 5)))
        super()._think(0)
        self.ignored = self.table.state["ignored"]


@pytest.mark.parametrize("seed", range(8))
def test_no_turn_is_lost_when_a_cell_is_read_again_in_the_middle_of_it(sensors, seed):
    players = UndecidedPlayers(sensors, seed).play()
    assert players.table.state["moves"] == [str(move) for move in players.game.moves]
    assert players.table.said("fault") == []


@pytest.mark.parametrize("unread", [1, 2])
@pytest.mark.parametrize("seed", range(6))
def test_the_game_is_recorded_as_it_was_played(sensors, seed, unread):
    players = SlowPlayers(sensors, seed, unread).play()
    assert players.table.state["moves"] == [str(move) for move in players.game.moves]
    assert players.table.said("fault") == []
