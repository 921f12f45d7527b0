"""What the table shows at one moment. Immutable, so that any thread may read it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from firmware_bridge.rules import Cell, Game, Side, Stone
from firmware_bridge.table.people import Level
from firmware_bridge.table.saved_state import SavedState

Role = Literal["legal", "code", "take", "ask", "wrong", "missing", "hint", "threat", "last", "turn", "unread"]


class StoneToPlace(NamedTuple):
    cell: Cell
    stone: Stone
    flashes: int
    """Its place in the side's code, from 1 on the left."""


@dataclass(frozen=True)
class Picture:
    """The lights, as roles."""

    roles: Mapping[Cell, Role] = field(default_factory=dict)
    also_take: frozenset[Cell] = frozenset()
    """Cells of a code whose gold may be taken: they alternate `code` with `take`."""
    finale: Side | Literal["draw"] | None = None
    """Whose finale is playing."""
    brightness: float = 1.0
    to_place: StoneToPlace | None = None
    """What the computer or a hint puts on a cell that is lit as `hint`."""
    series_won: bool = False
    """The finale is for the winner of a whole series."""
    gauge: tuple[Cell, ...] = ()
    """One cell for each level of the computer's, while that is being chosen. All else is dark meanwhile."""


@dataclass(frozen=True)
class SearchRequest:
    """A move that the table wants. The answer comes back as a `found` command with this number."""

    number: int
    game: Game
    level: Level


@dataclass(frozen=True)
class View:
    state: Mapping[str, Any]
    """The live state, as docs/api.md describes it, but for `run`, `warnings` and `sim`."""
    picture: Picture
    saved_state: SavedState
    search: SearchRequest | None = None
