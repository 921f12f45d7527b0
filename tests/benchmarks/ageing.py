"""Whether a table grows slower or larger with the games that it has seen."""

import sys

from tests.benchmarks.figure import Figure
from tests.benchmarks.footprint import starts
from tests.benchmarks.inputs import with_games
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


def memory_after(demo, games):
    while (playing := demo.state()["game"]) <= games:
        demo.wait(lambda state: state["game"] > playing, seconds=120)
    return resident_mib(demo.process.pid)
