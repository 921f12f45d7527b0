"""How soon a turn is announced, and how the reader's work grows with the length of a trace."""

import time
from statistics import median

from firmware_bridge.trace import replay
from tests.benchmarks.figure import Figure
from tests.hands.bench import Bench
from tests.hands.judge import Judge
from tests.tabletop import Tabletop

GAMES = 12
PROMISED = 400
ROUNDS = 10


def measure(_):
    for sensors in ("linear", "presence"):
        delays = [delay for seed in range(GAMES) for delay in Judge(Bench(sensors, seed)).watch().delays]
        yield Figure(f"Landing to announcement, median, {sensors}", 1000 * median(delays), PROMISED, "ms", 1)
    for sensors in ("linear", "presence"):
        short, long = (one_long_game(sensors, rounds) for rounds in (ROUNDS, 10 * ROUNDS))
        # Both sides take as long, since a shorter one would more often fit into a quick spell.
        times = [(seconds_to_replay(*[short] * 10), seconds_to_replay(long)) for _ in range(5)]
        ten_short, one_long = (1000 * min(side) for side in zip(*times, strict=True))
        yield Figure(
            f"A trace ten times as long, against ten short ones, {sensors}", one_long, ten_short, "ms", 1.1
        )


def one_long_game(sensors, rounds):
    """Steps to and fro, with a second thought and a stone held and returned in each round."""
    table = Tabletop(sensors, "red@a1 blue@e5 gold@c3 green@a5", reel_bytes=2**30)
    for _ in range(rounds):
        table.move("a1", "b1").move("b1", "a2").wait(2).move("c3", "c3").move("e5", "e4").wait(2)
        table.move("a2", "a1").wait(2).move("e4", "e5").wait(2)
    assert len(table.state["moves"]) == 4 + 4 * rounds
    return "".join(table.table.recording())


def seconds_to_replay(*traces):
    began = time.process_time()
    for trace in traces:
        replay(trace)
    return time.process_time() - began
