"""The CPU time of whole commands, each beside that of a Python that only imports click."""

import resource
import subprocess
import sys
from random import Random

from firmware_bridge.rules import Setup, write_record
from firmware_bridge.rules.record import MAX_TURNS
from firmware_bridge.trace import MAX_TRACE_BYTES
from tests.benchmarks.figure import Figure
from tests.benchmarks.inputs import casual_game, endless_game, long_trace
from tests.demo_process import MAYA_BRIDGE

RUNS = 3
BARE_CLICK = (sys.executable, "-c", "import click")


def measure(scratch):
    def figure(command, what, text, status=0):
        (file := scratch / "input").write_text(text)
        runs = [
            (cpu_ms([*MAYA_BRIDGE, *command.split(), file], status), cpu_ms(BARE_CLICK)) for _ in range(RUNS)
        ]
        return Figure(f"`{command}`, {what}", *map(min, zip(*runs, strict=True)), "ms")

    large = Setup.parse("9x9")
    games = [casual_game(Random(41), setup) for setup in (Setup(), large)]
    for game in (games[0], endless_game(MAX_TURNS, large)):
        yield figure("check", f"{len(game.moves):,} turns", write_record(game))
    for game in games:
        yield figure("review", f"{len(game.moves)} turns on {game.setup.platform}", write_record(game))
    for turns in (44, 1500):  # The longer one is about as much as the daemon keeps.
        yield figure("replay --explain", f"{turns:,} turns", long_trace("linear", turns // 4 - 1))
    yield figure("replay", "refusing 32 MiB of other text", "no header\n" * (MAX_TRACE_BYTES // 10), status=1)


def cpu_ms(command, status=0):
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run(command, capture_output=True, check=False)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    assert done.returncode == status, done.stderr
    return 1000 * (after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime)
