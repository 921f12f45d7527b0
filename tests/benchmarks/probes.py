"""`maya-bridge` with one probe attached: python -m tests.benchmarks.probes PROBE COMMAND..."""

import os
import sys
import time
from itertools import count
from types import SimpleNamespace

from firmware_bridge.cli.main import main
from firmware_bridge.daemon import service
from firmware_bridge.daemon.publisher import Publisher
from firmware_bridge.lights.looks import LOOKS
from firmware_bridge.simulation.magnet_board import SimulatedBoard
from tests.benchmarks.resting import NOISE, RestingSensors

LIFTED, LEGAL = 0, 1
"""The channel of a1, and the pixel of b1."""
COARSE_SCAN_SECONDS = 0.04


def tell(what, value):
    os.write(1, f"probe {what} {value}\n".encode())


def lights():
    """Tells the seconds from the first reading that shows a lift to the frame that lights its step."""
    lift, poll, show = SimulatedBoard.lift, SimulatedBoard.poll, SimulatedBoard.show
    seen = SimpleNamespace(level=None, seated=None, lifted_at=None)

    def probed_lift(board, *arguments):
        seen.seated = seen.level
        return lift(board, *arguments)

    def probed_poll(board, now):
        readings = poll(board, now)
        for reading in readings:
            seen.level = reading.values[LIFTED]
            if seen.seated and abs(seen.level - seen.seated) > NOISE:
                seen.seated, seen.lifted_at = None, time.monotonic()
        return readings

    def probed_show(board, frame):
        show(board, frame)
        brightest = max(frame[LEGAL])
        legal = LOOKS["legal"].colour
        hue = [part * max(legal) / brightest for part in frame[LEGAL]] if brightest else (0, 0, 0)
        if seen.lifted_at and all(abs(one - another) < 8 for one, another in zip(hue, legal, strict=True)):
            tell("lit", time.monotonic() - seen.lifted_at)
            seen.lifted_at = None

    SimulatedBoard.lift, SimulatedBoard.poll, SimulatedBoard.show = probed_lift, probed_poll, probed_show


def changes():
    """Tells the moment at which the scan hands over each new state."""
    publish = Publisher.publish

    def probed_publish(publisher, draft):
        tell("changed", time.monotonic())
        publish(publisher, draft)

    Publisher.publish = probed_publish


def resting():
    """Swaps the simulated sensors, which are silent at rest, for noisy ones."""
    init = SimulatedBoard.__init__

    def probed_init(board, *arguments, **options):
        init(board, *arguments, **options)
        board.poll = RestingSensors(board.zeros).poll

    SimulatedBoard.__init__ = probed_init


def hurry():
    """Runs the scan loop on a clock of its own, as fast as it can."""
    ticks, clock = count(), SimpleNamespace(now=0.0)

    def sleep(seconds):
        clock.now += seconds
        if next(ticks) % 50 == 0:
            time.sleep(0)  # Lets the other threads have their turn.

    service.SCAN_SECONDS = COARSE_SCAN_SECONDS
    service.time = SimpleNamespace(monotonic=lambda: clock.now, sleep=sleep)


if __name__ == "__main__":
    {"lights": lights, "changes": changes, "resting": resting, "hurry": hurry}[sys.argv.pop(1)]()
    main()
