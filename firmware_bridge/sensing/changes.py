"""What happens on a cell, once the noise is gone. Each change carries the time at which it began."""

from collections.abc import Mapping
from typing import NamedTuple

from firmware_bridge.rules import Cell, Stone

Misfits = Mapping[Stone, int] | None
"""The price of each kind, given the stone's field. None if the sensor cannot tell."""


class Stirred(NamedTuple):
    """A stone has begun to move, or has come to rest again on its cell. Only the lights act on this."""

    t: float
    cell: Cell
    moving: bool


class Lifted(NamedTuple):
    t: float
    cell: Cell


class Touched(NamedTuple):
    """A stone is on or just above the cell, and has not come to rest."""

    t: float
    cell: Cell


class Glimpsed(NamedTuple):
    """A stone has stopped on the cell, though it has not rested yet. Only the lights act on this."""

    t: float
    cell: Cell
    misfits: Misfits


class Landed(NamedTuple):
    """A stone has rested since `t`."""

    t: float
    cell: Cell
    misfits: Misfits


class Passed(NamedTuple):
    """The touch came to nothing."""

    t: float
    cell: Cell
    tap: Landed | None = None
    """The stone did stand on the cell, but for too short a time to have rested."""


class Shifted(NamedTuple):
    """A stone has come to rest again without leaving its cell, and shows its kind better than it did."""

    t: float
    cell: Cell
    misfits: Misfits


Change = Stirred | Lifted | Touched | Passed | Glimpsed | Landed | Shifted
