"""The demo, with faults that a file brings on: `hang` or `die` for the scan, `break-writer` for the writer.

The files are looked for in $FAULTS, and the LEDs' last frame is left there as `frame`.
"""

import os
import time
from pathlib import Path

from firmware_bridge.cli.main import main
from firmware_bridge.simulation.magnet_board import SimulatedBoard
from firmware_bridge.store.store import Store

FAULTS = Path(os.environ["FAULTS"])
real_poll, real_close, real_flush = SimulatedBoard.poll, SimulatedBoard.close, Store.flush


def poll(board, now):
    while (FAULTS / "hang").exists():
        (FAULTS / "hanging").touch()
        time.sleep(3600)
    if (FAULTS / "die").exists():
        raise ZeroDivisionError("a fault in the scan")
    return real_poll(board, now)


def close(board):
    real_close(board)
    (FAULTS / "frame").write_text(repr(set(board.frame)))


def flush(store):
    if (FAULTS / "break-writer").exists():
        raise ZeroDivisionError("a fault in the writer")
    real_flush(store)


SimulatedBoard.poll, SimulatedBoard.close, Store.flush = poll, close, flush
main()
