"""The evidence: what the sensors saw hands do, before any meaning is given to it."""

from collections.abc import Mapping
from typing import NamedTuple

from firmware_bridge.rules import Cell, Side, Stone

Key = tuple[float, Cell]
"""Names a landing or a lift in every hypothesis."""


class Lift(NamedTuple):
    t: float
    cell: Cell
    unseen: bool = False  # It happened while the board was not watching.
    company: tuple[Cell, ...] = ()  # The cells that were emptied a moment before.
    shaky: bool = False  # Its sensor was flickering at the time.

    @property
    def key(self) -> Key:
        return self.t, self.cell


class Landing(NamedTuple):
    t: float
    cell: Cell
    misfits: Mapping[Stone, int] | None = None  # The price of each kind, if the sensor can tell.
    unseen: bool = False
    tapped: float = 0.0  # When it was lifted again, if that was before it had rested.
    company: tuple[Cell, ...] = ()  # The cells on which other stones landed at the same moment.
    origin: Cell | None = None  # Where one hypothesis takes the stone to come from. None is the reserve.
    shaky: bool = False
    unread: frozenset[Cell] = frozenset()  # The cells that were ignored at the time.

    @property
    def key(self) -> Key:
        return self.t, self.cell

    @property
    def stone(self) -> Stone | None:
        return min(self.misfits, key=self.misfit) if self.misfits else None

    def misfit(self, stone: Stone) -> int:
        return self.misfits[stone] if self.misfits else 0


class Press(NamedTuple):
    t: float
    side: Side
    stone: Stone


class Pulse(NamedTuple):
    t: float


class Look(NamedTuple):
    """Hands did nothing, but the table expects something else, or readings have come back."""

    t: float
    resumed: bool = False


Act = Lift | Landing | Press | Pulse | Look
