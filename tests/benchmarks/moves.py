"""Legal moves listed in a second, over mid-game positions, and the time of the strongest level's move."""

import time
from random import Random
from statistics import mean

import chess

from firmware_bridge.rules import Game
from tests.benchmarks.figure import Figure
from tests.benchmarks.inputs import casual_game
from tests.benchmarks.matches import play_match

POSITIONS = 1000
ROUNDS = 9


def measure(_):
    chance = Random(0)
    ours, theirs = our_positions(chance), chess_positions(chance)
    rates = [
        (
            rate(ours, lambda position: position.legal_moves()),
            rate(theirs, lambda board: list(board.legal_moves)),
        )
        for _ in range(ROUNDS)
    ]
    best = [max(column) / 1e6 for column in zip(*rates, strict=True)]
    yield Figure("Legal moves listed in a second", *best, "million", 2, at_least=True)
    *_, seconds = play_match("strong:casual", games=6, seed=0)
    yield Figure("A move of the level `strong`, mean", 1000 * mean(seconds), None, "ms")


def rate(positions, list_moves):
    start = time.perf_counter()
    moves = sum(len(list_moves(position)) for position in positions)
    return moves / (time.perf_counter() - start)


def our_positions(chance):
    """From the middle third of casual games."""
    positions = []
    for _ in range(POSITIONS):
        moves = casual_game(chance).moves
        positions.append(
            Game.new().play_all(moves[: chance.randint(len(moves) // 3, 2 * len(moves) // 3)]).position
        )
    return positions


def chess_positions(chance):
    """After 20 to 50 random half-moves."""
    boards = []
    while len(boards) < POSITIONS:
        board = chess.Board()
        for _ in range(chance.randint(20, 50)):
            if moves := list(board.legal_moves):
                board.push(chance.choice(moves))
        boards += [board] * (not board.is_game_over())
    return boards
