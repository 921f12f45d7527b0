"""What the simulated players really did, for whoever judges the board by it."""

from collections import Counter
from dataclasses import dataclass, field

from firmware_bridge.rules import Cell, Move


@dataclass
class PlayedTurn:
    index: int
    """Its place in the game's moves."""
    move: Move
    habits: list[str]
    landed: float = 0.0
    named: float = 0.0
    """When the last button for it was pressed."""
    cleared: float = 0.0
    """When the last of its stones had landed or left."""
    ended: float = 0.0


@dataclass
class Upset:
    """A time in which the platform showed something that no legal turn explains."""

    habit: str
    start: float
    end: float = float("inf")
    fault_due: float | None = None
    """When the board must have objected, if the wrong stood for that long."""
    may_ask: bool = False
    """Whether a question will do instead of a fault."""
    cells: frozenset[Cell] = frozenset()
    """Those that differed from the game."""


@dataclass
class Diary:
    turns: list[PlayedTurn] = field(default_factory=list)
    upsets: list[Upset] = field(default_factory=list)
    deeds: list[tuple[float, str]] = field(default_factory=list)
    misled: list[float] = field(default_factory=list)
    """When the lights asked players who heed them for something that the true game does not want."""
    seen: Counter[str] = field(default_factory=Counter)
    habits: list[str] = field(default_factory=list)
    """Those of the turn that is under way, and of the pause before it."""

    def habit(self, name: str) -> None:
        self.seen[name] += 1
        self.habits.append(name)

    def note(self, t: float, deed: str) -> None:
        self.deeds.append((t, deed))

    def close(self, turn: PlayedTurn) -> None:
        self.turns.append(turn)
        self.habits = []
