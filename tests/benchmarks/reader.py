"""How soon a turn is announced, and how the reader's work grows with the length of a trace."""

import time
from statistics import median

from firmware_bridge.trace import replay
from tests.benchmarks.figure import Figure
from tests.benchmarks.inputs import long_trace
from tests.hands.bench import Bench
from tests.hands.judge import Judge

GAMES = 12
PROMISED = 400
ROUNDS = 10


def measure(_):
    for sensors in ("linear", "presence"):
        delays = [delay for seed in range(GAMES) for delay in Judge(Bench(sensors, seed)).watch().delays]
        yield Figure(f"Landing to announcement, median, {sensors}", 1000 * median(delays), PROMISED, "ms", 1)
    for sensors in ("linear", "presence"):
        short, long = (long_trace(sensors, rounds) for rounds in (ROUNDS, 10 * ROUNDS))
        # Both sides take as long, since a shorter one would more often fit into a quick spell.
        times = [(seconds_to_replay(*[short] * 10), seconds_to_replay(long)) for _ in range(5)]
        ten_short, one_long = (1000 * min(side) for side in zip(*times, strict=True))
        yield Figure(
            f"A trace ten times as long, against ten short ones, {sensors}", one_long, ten_short, "ms", 1.1
        )


def seconds_to_replay(*traces):
    began = time.process_time()
    for trace in traces:
        replay(trace)
    return time.process_time() - began
