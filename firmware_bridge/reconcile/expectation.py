"""What is known for certain: what the table expects, what it announced, and what the players answered."""

from typing import NamedTuple

from firmware_bridge.reconcile.acts import Key, Landing
from firmware_bridge.reconcile.hypothesis import Turn
from firmware_bridge.rules import Cell, Move, Position, Side

Role = Move | str
"""What a landing or a lift was: a place or a step, or one of the words below."""
BACK, STRAY, REMOVED = "back", "stray", "removed"


class Expectation(NamedTuple):
    position: Position
    permitted: tuple[Move, ...] | None = None  # None for any turn, or else the computer's if it has one.
    ignored: frozenset[Cell] = frozenset()  # Cells that are not being read.
    unreliable: frozenset[Cell] = frozenset()  # Cells whose word alone is not enough for a turn.
    linear: bool = False
    computer: Side | None = None
    asks: bool = True  # Whether a change that was not watched may be a turn.
    opening: Position | None = None  # The start of the game that would follow if this one were tidied away.


class Ruling(NamedTuple):
    """What an answer says of a landing, or of a removal."""

    only: Role | None = None
    never: tuple[Role, ...] = ()

    def permits(self, role: Role) -> bool:
        return role not in self.never and self.only in (None, role)


class Known:
    def __init__(self, expected: Expectation) -> None:
        self.expected = expected
        self.rulings: dict[Key, Ruling] = {}  # The newest is last.
        self.accepted: set[Key] = set()  # The landings whose turn or code was announced.
        self.permitted = {0: expected.permitted}  # After each turn, by its key.

    def permitted_after(self, turn: Turn) -> tuple[Move, ...] | None:
        return self.permitted.get(turn.key, () if turn.after.turn == self.expected.computer else None)

    def rule(self, key: Key, ruling: Ruling) -> None:
        earlier = self.rulings.pop(key, Ruling())
        self.rulings[key] = Ruling(ruling.only or earlier.only, (*earlier.never, *ruling.never))

    def permits(self, key: Key, role: Role) -> bool:
        return key not in self.rulings or self.rulings[key].permits(role)

    def vouches(self, key: Key, role: Role) -> bool:
        return key in self.rulings and self.rulings[key].only == role

    def distrusts(self, cell: Cell) -> bool:
        return cell in self.expected.ignored or cell in self.expected.unreliable


def role_of(stray: Landing) -> Role:
    return Move(None, stray.origin, stray.cell) if stray.origin else STRAY
