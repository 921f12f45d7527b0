"""What all parts of the simulated players share."""

from collections.abc import Callable, Generator, Mapping
from dataclasses import dataclass, field
from typing import Any

from firmware_bridge.rules import Cell, Game, Side, Stone
from firmware_bridge.simulation.hands.diary import Diary
from firmware_bridge.simulation.hands.gestures import Gestures
from firmware_bridge.simulation.hands.habits import Temperament

State = Mapping[str, Any]
Script = Generator[float, None, float]
"""Yields each time until which it waits before it looks at the board again, and returns when it is done."""


@dataclass
class Scene:
    game: Game
    """As the players have really played it."""
    hands: Gestures
    temper: Temperament
    diary: Diary
    linear: bool
    look: Callable[[], State] | None
    """Gives the live state. None for players who pay the board no heed."""
    pressed_idly: set[Side] = field(default_factory=set)
    """The sides that have named a stone and not placed it."""
    removed: dict[Cell, Stone] = field(default_factory=dict)
    """The stone that was last removed from each cell."""
