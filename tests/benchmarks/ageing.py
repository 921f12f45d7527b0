"""Whether a table grows slower or larger with the games that it has seen."""

import sys
import time
from random import Random

from firmware_bridge.rules import Setup
from firmware_bridge.store.store import Store
from firmware_bridge.table import SavedState
from tests.benchmarks.figure import Figure
from tests.benchmarks.footprint import casual_game, starts
from tests.benchmarks.processes import demo_command, resident_mib
from tests.demo_process import Demo

FEW, STORED, PLAYED = 10, 10_000, 1000


def measure(scratch):
    commands = [demo_command(with_games(scratch / str(count), count)) for count in (STORED, FEW)]
    (slow, large), (quick, small) = starts(*commands)
    yield Figure("Start with 10,000 stored games, against 10", slow, quick, "ms", 1.1)
    yield Figure("Memory with 10,000 stored games, against 10", large, small, "MiB", 1.1)
    with hurried_demo(scratch / "played") as demo:
        small, large = (memory_after(demo, games) for games in (FEW, PLAYED))
    yield Figure("Memory after 1,000 games in one process, against 10", large, small, "MiB", 1.1)


def hurried_demo(directory):
    command = sys.executable, "-m", "tests.benchmarks.probes", "hurry", "demo"
    return Demo(directory, "--autoplay", command=command)


def with_games(directory, count):
    chance = Random(0)
    games = [game for game in (casual_game(chance) for _ in range(50)) if game.result]
    store, saved_state = Store(directory), SavedState.first(Setup())
    for number in range(count):
        saved_state = saved_state.with_game(games[number % len(games)], Setup())
        store.stage(saved_state)
    store.flush()
    store.close()
    return directory


def memory_after(demo, games):
    deadline = time.monotonic() + 3600
    while (playing := demo.state()["game"]) <= games:
        assert time.monotonic() < deadline, f"autoplay is stuck in game {playing}"
        time.sleep(0.1)
    return resident_mib(demo.process.pid)
