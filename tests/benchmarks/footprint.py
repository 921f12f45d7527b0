"""Memory after a game, and the time from the start to the first page."""

import time
from contextlib import contextmanager
from functools import partial
from random import Random
from statistics import median
from threading import Lock

import pytest

from tests.benchmarks.audience import Audience
from tests.benchmarks.figure import Figure
from tests.benchmarks.inputs import casual_game
from tests.benchmarks.processes import BARE_FLASK, children, demo_command, resident_mib, serving
from tests.daemon.test_run import Run
from tests.demo_process import Demo
from tests.hw.conftest import write_settings
from tests.hw.rig import Rig, repeating

STARTS = 11


def measure(scratch):
    with Demo(scratch / "game") as demo:
        in_demo, search = after_a_game(demo)
    with on_a_pico(scratch) as daemon:
        in_run, _ = after_a_game(daemon)
    with serving(BARE_FLASK) as (bare, _, _):
        yield Figure("Memory after a game, `demo`", in_demo, resident_mib(bare.pid), "MiB", 1.4)
        yield Figure("Memory after a game, `run`", in_run, resident_mib(bare.pid), "MiB", 1.4)
    yield Figure("Peak memory of the search process, for a hint", search, None, "MiB")
    (ours, _), (baseline, _) = starts(demo_command(scratch / "game"), BARE_FLASK)
    yield Figure("Start to the first page", ours, baseline, "ms", 1.4)


def after_a_game(daemon):
    """The daemon's memory, and the most that its search took."""
    with Audience(daemon.port, phones=2):
        daemon.get("/")
        daemon.wait(lambda state: state["phase"] == "playing")
        daemon.command("hint")
        daemon.wait(lambda state: state["hint"])
        search = sum(resident_mib(child, peak=True) for child in children(daemon.process.pid))
        assert daemon.play(" ".join(map(str, casual_game(Random(2)).moves)))["result"]
        return resident_mib(daemon.process.pid), search


@contextmanager
def on_a_pico(scratch):
    """`maya-bridge run`, with the firmware at the far end of a pty, and a hand that moves its magnets."""
    with pytest.MonkeyPatch.context() as monkeypatch:
        rig, lock = Rig(write_settings(scratch, "pico"), monkeypatch), Lock()

        def alone(act, *arguments):
            with lock:
                act(*arguments)

        def by_hand(act, *arguments):
            alone(act, *arguments)
            time.sleep(0.3)

        try:
            rig.save_true_calibration()
            lines = f'data = "{scratch / "data"}"', f'sensors.port = "{rig.electronics.device}"'
            daemon = Run(write_settings(scratch, "pico", *lines, 'web.host = "127.0.0.1"', "web.port = 0"))
            daemon.put, daemon.lift, daemon.sink = (
                partial(by_hand, it) for it in (rig.put, rig.lift, rig.sink)
            )
            with repeating(partial(alone, rig.tick)), daemon:
                yield daemon
        finally:
            rig.stop()


def starts(*commands):
    """For each command the median milliseconds to its first page, and its memory then. They take turns."""
    samples = {command: [] for command in commands}
    for command in commands * STARTS:
        with serving(command) as (process, _, seconds):
            samples[command].append((1000 * seconds, resident_mib(process.pid)))
    return [tuple(map(median, zip(*runs, strict=True))) for runs in samples.values()]
