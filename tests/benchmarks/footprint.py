"""Memory after a game, and the time from the start to the first page."""

from random import Random
from statistics import median

from tests.benchmarks.audience import Audience
from tests.benchmarks.figure import Figure
from tests.benchmarks.inputs import casual_game
from tests.benchmarks.processes import BARE_FLASK, children, demo_command, resident_mib, serving
from tests.demo_process import Demo

STARTS = 11


def measure(scratch):
    with Demo(scratch / "game") as demo, Audience(demo.port, phones=2):
        demo.get("/")
        demo.command("hint")
        demo.wait(lambda state: state["hint"])
        search = sum(resident_mib(child, peak=True) for child in children(demo.process.pid))
        assert demo.play(" ".join(map(str, casual_game(Random(2)).moves)))["result"]
        ours = resident_mib(demo.process.pid)
    with serving(BARE_FLASK) as (bare, _, _):
        yield Figure("Memory after a game", ours, resident_mib(bare.pid), "MiB", 1.4)
    yield Figure("Peak memory of the search process, for a hint", search, None, "MiB")
    (ours, _), (baseline, _) = starts(demo_command(scratch / "game"), BARE_FLASK)
    yield Figure("Start to the first page", ours, baseline, "ms", 1.4)


def starts(*commands):
    """For each command the median milliseconds to its first page, and its memory then. They take turns."""
    samples = {command: [] for command in commands}
    for command in commands * STARTS:
        with serving(command) as (process, _, seconds):
            samples[command].append((1000 * seconds, resident_mib(process.pid)))
    return [tuple(map(median, zip(*runs, strict=True))) for runs in samples.values()]
