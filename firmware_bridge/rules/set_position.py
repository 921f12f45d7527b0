"""A position that the players set, where no turns explain it, and how it is written."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from firmware_bridge.errors import quoted
from firmware_bridge.message import Message
from firmware_bridge.rules.errors import IllegalMoveError, MalformedError
from firmware_bridge.rules.move import Move
from firmware_bridge.rules.platform import Cell
from firmware_bridge.rules.position import Position
from firmware_bridge.rules.setup import GOLD, GOLD_RESERVE, SIDES, TRIBAL_RESERVE, Setup, Side, Stone
from firmware_bridge.typed_text import plain

_EXAMPLE = "position: red@b3 gold@c3, east 5 3 6, west 6 2 6, west to play"
_COUNTS = r"([0-9]{1,2}) ([0-9]{1,2}) ([0-9]{1,2})"
_WRITTEN = re.compile(rf"position ((?:\S+ )*?)east {_COUNTS} west {_COUNTS} (east|west) to play")


@dataclass(frozen=True)
class SetPosition:
    """It stands among a game's moves."""

    stones: tuple[tuple[Cell, Stone], ...]
    """Sorted by cell."""
    east: tuple[int, ...]
    west: tuple[int, ...]
    """Each side's reserve in the order of its code: left colour, gold, right colour."""
    turn: Side

    @classmethod
    def of(
        cls,
        setup: Setup,
        board: Mapping[Cell, Stone],
        reserves: Mapping[Side, Mapping[Stone, int]],
        turn: Side,
    ) -> "SetPosition":
        east, west = (tuple(reserves[side][stone] for stone in setup.code(side)) for side in SIDES)
        return cls(tuple(sorted(board.items())), east, west, turn)

    @classmethod
    def parse(cls, text: str) -> "SetPosition":
        words = re.split(r"[\s,;|:=.]+", re.sub(r" ?@ ?", "@", " ".join(plain(text).split())))
        found = _WRITTEN.fullmatch(" ".join(filter(None, words)))
        stones = [Move.parse(word) for word in found[1].split()] if found else []
        if not found or any(move != move.removing() or not move.stone for move in stones):
            raise MalformedError(f"{quoted(text)} is not a position: write it like {_EXAMPLE}")
        board = {move.target: move.stone or "" for move in stones}
        if len(board) < len(stones):
            twice = Counter(move.target for move in stones).most_common(1)[0][0]
            raise MalformedError(f"the position has two stones on {twice}")
        counts = tuple(map(int, found.groups()[1:7]))
        return cls(tuple(sorted(board.items())), counts[:3], counts[3:], SIDES[found[8] == "west"])

    def __str__(self) -> str:
        stones = " ".join(f"{stone}@{cell}" for cell, stone in self.stones)
        east, west = (" ".join(map(str, counts)) for counts in (self.east, self.west))
        return "position: " + ", ".join(
            filter(None, (stones, f"east {east}, west {west}, {self.turn} to play"))
        )

    def position(self, setup: Setup) -> Position:
        """Raises IllegalMoveError for stones that the set cannot supply."""
        for cell, stone in self.stones:
            if cell not in setup.platform:
                raise IllegalMoveError(Message("rule.no_such_cell", cell=cell))
            if stone not in setup.kinds:
                raise IllegalMoveError(Message("position.no_such_kind", stone=stone, stones=setup.kinds))
        reserves = {
            side: dict(zip(setup.code(side), counts, strict=True))
            for side, counts in zip(SIDES, (self.east, self.west), strict=True)
        }
        in_play = (
            Counter(stone for _, stone in self.stones) + Counter(reserves["east"]) + Counter(reserves["west"])
        )
        for stone, count in in_play.items():
            if count > supply(stone):
                raise IllegalMoveError(
                    Message("position.too_many", stone=stone, count=count, most=supply(stone))
                )
        return Position.of(setup, dict(self.stones), reserves, self.turn)


Entry = Move | SetPosition
"""One of a game's moves."""


def supply(stone: Stone) -> int:
    """How many stones of this kind are played with. Those in the code banks are not."""
    return 2 * GOLD_RESERVE if stone == GOLD else TRIBAL_RESERVE


def parse_entry(text: str) -> Entry:
    # A colour may be called "position", so the colon decides.
    return SetPosition.parse(text) if ":" in text else Move.parse(text)
