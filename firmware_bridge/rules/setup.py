"""What is agreed before a game: the platform, the colours and the house rules."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cached_property
from typing import Final, Literal

from firmware_bridge.errors import quoted
from firmware_bridge.message import Message
from firmware_bridge.rules.errors import MalformedError
from firmware_bridge.rules.platform import Cell, Platform
from firmware_bridge.typed_text import plain

Side = Literal["east", "west"]
Stone = str
"""A kind of stone: `gold` or a tribal colour."""

SIDES: Final[tuple[Side, Side]] = ("east", "west")
GOLD: Final = "gold"
TRIBAL_RESERVE: Final = 6
GOLD_RESERVE: Final = 3
_LETTER = r"[^\W\d_]"
_MAYBE_A_MARK = r"[^\w\s\x00-\u02ff\u2000-\u2bff]"
"""`re` has no class for combining marks, such as the vowels of Hindi and Thai. This holds them, and more."""
COLOUR_PATTERN: Final = rf"{_LETTER}(?:{_LETTER}|{_MAYBE_A_MARK}){{0,19}}"
_RESERVED_WORDS = (GOLD, "pass", "unknown")


def other(side: Side) -> Side:
    return "west" if side == "east" else "east"


@dataclass(frozen=True)
class Setup:
    platform: Platform = field(default_factory=Platform)
    east: tuple[Stone, Stone] = ("red", "white")
    west: tuple[Stone, Stone] = ("blue", "green")
    steps: str = "any"
    touch: str = "free"
    """`free` allows second thoughts just after a stone has landed, and `strict` does not."""

    def __post_init__(self) -> None:
        for colour in self.east + self.west:
            _check_colour(colour)
        if len({*self.east, *self.west}) != 4:
            raise MalformedError(Message("set.same_colours", colours=self.east + self.west))
        parse_steps(self.steps)
        parse_touch(self.touch)

    @classmethod
    def parse(
        cls,
        platform: str = "5x5",
        east: str = "red white",
        west: str = "blue green",
        steps: str = "any",
        touch: str = "free",
    ) -> "Setup":
        """From the values of a record's header."""
        return cls(
            Platform.parse(platform),
            parse_colours(east),
            parse_colours(west),
            parse_steps(steps),
            parse_touch(touch),
        )

    def header(self) -> dict[str, str]:
        """What `parse` takes."""
        return {
            "platform": str(self.platform),
            "east": " ".join(self.east),
            "west": " ".join(self.west),
            "steps": self.steps,
            "touch": self.touch,
        }

    @cached_property
    def kinds(self) -> tuple[Stone, ...]:
        """The five kinds of stone, in the order of a position's bitboards."""
        return (*self.east, *self.west, GOLD)

    @cached_property
    def reach(self) -> dict[Cell, tuple[Cell, ...]]:
        """The cells one step away from each cell."""
        diagonals = self.steps == "any"
        return {cell: self.platform.beside(cell, diagonals=diagonals) for cell in self.platform.cells}

    def colours(self, side: Side) -> tuple[Stone, Stone]:
        return self.east if side == "east" else self.west

    def code(self, side: Side) -> tuple[Stone, Stone, Stone]:
        """The side's code bank, left to right."""
        left, right = self.colours(side)
        return left, GOLD, right

    def owner(self, stone: Stone) -> Side | None:
        """None for gold, which belongs to both."""
        return "east" if stone in self.east else "west" if stone in self.west else None


def parse_colours(text: str) -> tuple[Stone, Stone]:
    colours = plain(text).replace(",", " ").split()
    if len(colours) != 2:
        raise MalformedError(Message("set.two_colours", text=quoted(text)))
    return _check_colour(colours[0]), _check_colour(colours[1])


def parse_steps(text: str) -> str:
    if plain(text) not in ("any", "orthogonal"):
        raise MalformedError(f"steps are 'any' or 'orthogonal', not {quoted(text)}")
    return plain(text)


def parse_touch(text: str) -> str:
    if plain(text) not in ("free", "strict"):
        raise MalformedError(f"touch is 'free' or 'strict', not {quoted(text)}")
    return plain(text)


def _check_colour(colour: str) -> Stone:
    is_word = re.fullmatch(COLOUR_PATTERN, colour) and all(
        char.isalnum() or unicodedata.category(char).startswith("M") for char in colour
    )
    if not is_word or colour != plain(colour):
        raise MalformedError(Message("set.no_word", text=quoted(colour)))
    if colour in _RESERVED_WORDS:
        raise MalformedError(Message("set.reserved", word=colour))
    return colour
