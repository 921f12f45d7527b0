"""The seam through which a lesson or a puzzle borrows the table.

The coach pushes a game of its own onto the referee's table, with the computer seated, and pops it at the end.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Protocol

from firmware_bridge.message import Message
from firmware_bridge.rules import Cell, Game, Side
from firmware_bridge.table.commands import Command
from firmware_bridge.table.saved_state import Practice, SavedState
from firmware_bridge.table.view import Role, StoneToPlace

if TYPE_CHECKING:
    from firmware_bridge.table.situation import Situation


@dataclass(frozen=True)
class Coaching:
    """What a coach adds to a situation."""

    kept: SavedState
    """What is to be saved: the players' own games, and how to take the exercise up again."""
    state: Mapping[str, Any]
    prompt: Message | None = None
    """In place of the usual one. A question or a fault still comes first."""
    roles: Mapping[Cell, Role] = field(default_factory=dict)
    to_place: StoneToPlace | None = None
    winner: Side | None = None
    """Who has just solved the exercise. The lights play that side's finale, and then rest."""


class Coach(Protocol):
    """It sets the referee's `coach` when it takes the table, and clears it once the game is back."""

    @property
    def in_charge(self) -> bool:
        """False while the players' game is being put back, when it only says what to do."""

    @property
    def in_play(self) -> bool:
        """Whether a turn of the exercise is to be played, and no position is being set up."""

    @property
    def can_undo(self) -> bool: ...

    def begin(self, exercise: str | None) -> None:
        """Starts an exercise, or with None gives the game back."""

    def resume(self, practice: Practice) -> None: ...

    def vet(self, command: Command) -> None:
        """Raises BridgeError for a command that has no place in an exercise."""

    def played(self, game: Game) -> None: ...

    def undo(self) -> None: ...

    def takes_press(self) -> bool:
        """A stone's button went down. True if that was for the coach, and so names no stone."""

    def follow(self) -> bool:
        """Called whenever the referee has settled. True if it must settle again."""

    def dress(self, situation: "Situation") -> "Situation": ...
