"""The work of one scan: with nothing changing, and the worst of a game."""

import time
from dataclasses import replace
from statistics import mean, median

from firmware_bridge.daemon.scanner import Scanner
from firmware_bridge.daemon.service import SCAN_SECONDS
from firmware_bridge.rules import GOLD, Game, Move, Setup
from firmware_bridge.simulation.demo import Simulation
from firmware_bridge.simulation.hands.casual import button_for
from firmware_bridge.table import SavedState
from firmware_bridge.trace import RecordedTable
from tests.benchmarks.figure import Figure
from tests.benchmarks.resting import RestingSensors

# 22 stones stand when white on e5 completes three codes.
TRIPLE_CODE = (
    "red@c5 gold@d5 red@e3 gold@e4 red@c3 gold@d4 white@a9 blue@i1 white@b9 blue@i2 white@c9 blue@i3 "
    "gold@a1 green@i6 gold@b1 green@i7 red@g9 green@i8 red@h1 blue@g1 white@f9 green@g7 "
    "white@e5xd5xi1xi6 i2-h2 e5-f5"
)
GAMES = 7


def measure(_):
    period = 1e6 * SCAN_SECONDS
    for platform in ("5x5", "9x9"):
        idle = 1e6 * mean(resting_scans(Setup.parse(platform)))
        yield Figure(f"A scan with nothing changing, {platform}", idle, period, "µs", 0.01)
    # The games are alike scan for scan, so the median of each scan leaves out what the machine did meanwhile.
    for sensors in ("linear", "presence"):
        games = [scans_of_a_game(sensors) for _ in range(GAMES)]
        worst = 1e6 * max(map(median, zip(*games, strict=True)))
        yield Figure(f"The worst scan of a game with a triple code, 9x9, {sensors}", worst, period, "µs", 0.2)


def scanner_for(setup, board):
    return Scanner(board, RecordedTable(SavedState.first(setup), board.profile, setup))


def timed(scanner, now):
    """In CPU time, since another process may take the core in mid-scan."""
    start = time.thread_time()
    scanner.scan(now)
    return time.thread_time() - start


def resting_scans(setup):
    simulation = Simulation(setup, "linear")
    scanner = scanner_for(setup, replace(simulation.board, sensors=RestingSensors(simulation.hardware.zeros)))
    return [timed(scanner, scan * SCAN_SECONDS) for scan in range(20_000)][100:]


def scans_of_a_game(sensors):
    """On presence sensors every other stone is named only after its landing, which takes the most work."""
    setup = Setup.parse("9x9")
    simulation = Simulation(setup, sensors)
    scanner, game, times = scanner_for(setup, simulation.board), Game.new(setup), []
    simulation.open()

    def act(**body):
        simulation.send(body)
        for _ in range(60):
            times.append(timed(scanner, len(times) * SCAN_SECONDS))

    for move in map(Move.parse, TRIPLE_CODE.split()):
        stone_at = game.position.stone_at
        if move.origin:
            act(lift=move.origin)
        acts = [{"put": move.stone or stone_at(move.origin), "cell": move.target}]
        if move.stone and sensors == "presence":
            acts.insert(game.turn == "east", {"button": button_for(setup, game.turn, move.stone)})
        for body in acts:
            act(**body)
        for cell in move.removals:
            act(lift=cell)
            if stone_at(cell) != GOLD:
                act(sink=True)
        game = game.play(move)
    assert scanner.report.view.saved_state.current.game == game
    return times
