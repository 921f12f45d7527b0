"""What the review makes of one turn, and what it has to go on."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from firmware_bridge.rules import Cell, Entry, Game, Position

_NODES_FOR_A_TURN = 15_000
_NODES_FOR_A_GAME = 2_250_000

Mark = Literal["mistake", "blunder"]
Why = Literal[
    "missed_win",
    "allowed_win",
    "missed_forced_win",
    "allowed_forced_win",
    "missed_code",
    "missed_more_codes",
    "wrong_removal",
    "allowed_code",
    "allowed_two_threats",
    "missed_two_threats",
    "lead_shrank",
    "lead_lost",
    "fell_behind",
    "further_behind",
]


class Judgement(NamedTuple):
    best: str
    """The best turn that was found, which may be the one played."""
    lead: float
    """For the mover after the turn played: from -1, a lost game, to 1, a won game."""
    cost: float = 0.0
    """How much greater the lead would have been after the best turn."""
    mark: Mark | None = None
    why: Why | None = None
    cells: tuple[Cell, ...] = ()
    """The cells that the reason names."""


def turns_of(game: Game) -> Iterator[tuple[Position, Entry]]:
    """Each turn, with the position in which it was played."""
    return zip(game.positions(), game.moves, strict=False)


def nodes_for_each_turn(game: Game) -> int:
    """A very long game is looked at less closely, so that its review ends."""
    return min(_NODES_FOR_A_TURN, _NODES_FOR_A_GAME // max(1, len(game.moves)))
