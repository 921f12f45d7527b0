"""A simulated board for a platform, with the calibration that fits it."""

from typing import Literal

from firmware_bridge.rules import Setup
from firmware_bridge.rules.platform import coordinates
from firmware_bridge.sensing import SensorProfile
from firmware_bridge.simulation.magnet_board import SimulatedBoard
from firmware_bridge.simulation.magnets import KIT, MagnetSet


def simulated_board(
    setup: Setup,
    kind: Literal["linear", "presence"],
    seed: int = 0,
    spread: float = 0.2,
    magnets: MagnetSet = KIT,
) -> tuple[SimulatedBoard, SensorProfile]:
    """Channel and pixel `i` belong to `setup.platform.cells[i]`. Magnets differ by the share `spread`."""
    cells = setup.platform.cells
    signature = dict(zip(setup.kinds, magnets.signatures, strict=True)) if kind == "linear" else None
    places = [coordinates(cell) for cell in cells]
    board = SimulatedBoard(
        len(cells), signature, places=places, discs=magnets.discs, spread=spread, seed=seed
    )
    if signature is None:
        return board, SensorProfile()
    return board, SensorProfile("linear", dict(zip(cells, board.zeros, strict=True)), signature)
