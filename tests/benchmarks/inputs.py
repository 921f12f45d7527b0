"""Games, traces and databases of any size."""

from contextlib import closing
from random import Random

from firmware_bridge.rules import Game, Setup
from firmware_bridge.simulation.hands.casual import casual_move
from firmware_bridge.store.store import Store
from firmware_bridge.table import SavedState
from firmware_bridge.table.seating import seat
from tests.tabletop import Tabletop

PEOPLE = ("Anna", "Ben", "Clara", "David", "Eva", "Felix")


def casual_game(chance, setup=None):
    game = Game.new(setup)
    while not game.result and len(game.moves) < 200:
        game = game.play(casual_move(game, chance))
    return game


def endless_game(turns, setup):
    """Random turns, of which none removes a stone."""
    chance, game = Random(0), Game.new(setup)
    while len(game.moves) < turns:
        game = game.play(chance.choice([move for move in game.legal_moves() if not move.removals]))
    return game


def long_trace(sensors, rounds):
    """Steps to and fro, with a second thought and a stone held and returned in each round of four turns."""
    table = Tabletop(sensors, "red@a1 blue@e5 gold@c3 green@a5", reel_bytes=2**30)
    for _ in range(rounds):
        table.move("a1", "b1").move("b1", "a2").wait(2).move("c3", "c3").move("e5", "e4").wait(2)
        table.move("a2", "a1").wait(2).move("e4", "e5").wait(2)
    assert len(table.state["moves"]) == 4 + 4 * rounds
    return "".join(table.table.recording())


def with_games(directory, count, setup=None):
    """Fills a data directory with one long series, in which other people sit down after every ten games."""
    chance, setup = Random(0), setup or Setup()
    games = [game for game in (casual_game(chance, setup) for _ in range(50)) if game.result]
    saved_state = SavedState.first(setup)
    with closing(Store(directory)) as store:
        for number in range(count):
            if number % 10 == 0:
                east, west = chance.sample(PEOPLE, 2)
                saved_state = seat(saved_state, {"east": east, "west": west})
            saved_state = saved_state.with_game(games[number % len(games)], setup)
            store.stage(saved_state)
        store.flush()
    return directory
