"""One turn, and how it is written."""

import re
from typing import NamedTuple

from firmware_bridge.errors import quoted
from firmware_bridge.rules.errors import MalformedError
from firmware_bridge.rules.platform import Cell
from firmware_bridge.rules.setup import COLOUR_PATTERN, Stone
from firmware_bridge.typed_text import plain

# Wider than any platform, so that "no such cell" can be told from "not a move".
_CELL = r"[a-z][0-9]{1,2}"
MOVE_PATTERN = re.compile(
    rf"(?:(?P<stone>{COLOUR_PATTERN})\s*@|(?P<origin>{_CELL})\s*(?:[-=]?-?>|--?))\s*(?P<target>{_CELL})"
    rf"(?P<removals>(?:\s*x\s*{_CELL})*)(?!\w)|pass(?![\w@])"
)


class Move(NamedTuple):
    """A place (`stone` and `target`), a step (`origin` and `target`) or a pass (none of them)."""

    stone: Stone | None = None
    origin: Cell | None = None
    target: Cell = ""
    removals: tuple[Cell, ...] = ()
    """Sorted by name."""

    @classmethod
    def parse(cls, text: str) -> "Move":
        if match := MOVE_PATTERN.fullmatch(plain(text)):
            return cls.from_match(match)
        raise not_a_move(text)

    @classmethod
    def from_match(cls, match: re.Match[str]) -> "Move":
        if not match["target"]:
            return PASS
        removals = re.findall(rf"x\s*({_CELL})", match["removals"])
        return cls(match["stone"], match["origin"], match["target"], tuple(sorted(removals)))

    def __str__(self) -> str:
        if not self.target:
            return "pass"
        start = f"{self.origin}-" if self.origin else f"{self.stone}@"
        return "x".join((start + self.target, *self.removals))

    @property
    def piece(self) -> tuple[Stone | None, Cell | None]:
        """Which stone is played: its kind if it is placed, and its cell if it steps."""
        return self.stone, self.origin

    @property
    def cells(self) -> tuple[Cell, ...]:
        """Every cell that it changes."""
        return tuple(cell for cell in (self.origin, self.target, *self.removals) if cell)

    def removing(self, *cells: Cell) -> "Move":
        """The same place or step, with these removals instead of its own."""
        return Move(self.stone, self.origin, self.target, tuple(sorted(cells)))


PASS = Move()


def not_a_move(text: str) -> MalformedError:
    return MalformedError(f"{quoted(text)} is not a move: write it like red@b3, d3-d4 or white@d3xc3")
