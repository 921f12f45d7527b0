"""Everything that the lights, the prompt and the live state are made from."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from firmware_bridge.message import Message
from firmware_bridge.reconcile.verdicts import Status
from firmware_bridge.rules import PASS, Cell, Move, Position, Side, Stone
from firmware_bridge.table.coaching import Coaching
from firmware_bridge.table.saved_state import SavedState
from firmware_bridge.table.view import SearchRequest

Phase = Literal["playing", "taking", "asking", "fixing", "over", "offline"]
Event = Mapping[str, Any]


@dataclass(frozen=True)
class Situation:
    saved_state: SavedState
    status: Status
    to_name: Cell | None
    """The buttons have said that the stones are right, and are to name this one."""
    standing: Mapping[Cell, Stone | None]
    named: Mapping[Side, Stone | None]
    events: tuple[Event, ...]
    questions: int
    """How many have been asked: the open one's id."""
    sensors: str
    offline: Message | None
    clearing: bool
    """The last game's stones are still on the platform."""
    hurry: bool
    """Somebody has asked for the next game, so they are lit to be lifted."""
    flashing: tuple[Cell, ...]
    finale: bool
    shuffled: bool
    doubtful: frozenset[Cell]
    stuck: frozenset[Cell]
    ignored: frozenset[Cell]
    computer_move: Move | None
    hint: Move | None
    search: SearchRequest | None
    can_undo: bool
    can_redo: bool
    offered_seat: Side | None
    """A held button has asked whether the computer is to take this seat over."""
    showing_level: bool
    coaching: Coaching | None = None

    @property
    def position(self) -> Position:
        return self.saved_state.current.game.position

    @property
    def over(self) -> bool:
        return self.saved_state.on_show.game.result is not None

    @property
    def computers_turn(self) -> bool:
        return self.saved_state.preferences.computer == self.position.turn

    @property
    def lingering(self) -> bool:
        """The game is over, and its stones may stay as long as the players like."""
        return (
            self.over
            and self.clearing
            and not (self.hurry or self.status.fault or self.status.question or self.to_name)
        )

    @property
    def phase(self) -> Phase:
        status = self.status
        if self.offline is not None:
            return "offline"
        if self.to_name or (status.question and not status.fault):
            return "asking"
        if status.fault or (status.restoring is not None and not self.over):
            return "fixing"
        return "over" if self.over else "taking" if status.claim else "playing"

    @cached_property
    def threats(self) -> list[Cell]:
        """Where the side that is waiting could complete a code, were it their turn."""
        if not self.saved_state.preferences.beginner or self.computers_turn or self.phase != "playing":
            return []
        return sorted({move.target for move, _ in self.position.after(PASS).coding_moves()})
