"""The sun platform: which cells exist, and their places in a bitboard."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from firmware_bridge.errors import quoted
from firmware_bridge.message import Message
from firmware_bridge.rules.errors import MalformedError
from firmware_bridge.typed_text import plain

Cell = str
"""A column letter and a row number. `a1` is East's nearest left corner."""

COLUMNS = "abcdefghi"
MAX_SIDE = len(COLUMNS)


@dataclass(frozen=True)
class Platform:
    columns: int = 5
    rows: int = 5
    holes: frozenset[Cell] = frozenset()

    def __post_init__(self) -> None:
        if not (1 <= self.columns <= MAX_SIDE and 1 <= self.rows <= MAX_SIDE):
            raise MalformedError(
                f"a platform has 1 to {MAX_SIDE} columns and rows, not {self.columns}x{self.rows}"
            )
        if not self.cells:
            raise MalformedError(Message("set.no_cell"))

    @classmethod
    def parse(cls, text: str) -> "Platform":
        """Reads `5x5`, or a map with the far row first, such as `ooo/o.o/ooo`."""
        compact = "".join(plain(text).split())
        if size := re.fullmatch(r"([0-9]{1,4})x([0-9]{1,4})", compact):
            return cls(int(size[1]), int(size[2]))
        if not re.fullmatch(r"[o./]+", compact):
            raise MalformedError(
                f"{quoted(text)} is no platform: write COLUMNSxROWS or a map like ooo/o.o/ooo"
            )
        rows = compact.split("/")[::-1]
        if len({len(row) for row in rows}) > 1:
            raise MalformedError("the rows of a platform's map must be equally long")
        cls(len(rows[0]), len(rows))  # Refuses a map too large for its holes to have names.
        holes = {cell_at(x, y) for y, row in enumerate(rows) for x, mark in enumerate(row) if mark == "."}
        return cls(len(rows[0]), len(rows), frozenset(holes))

    def __str__(self) -> str:
        if not self.holes:
            return f"{self.columns}x{self.rows}"
        return "/".join("".join("o" if cell else "." for cell in row) for row in self.grid)

    def __contains__(self, cell: object) -> bool:
        return cell in self.bit

    @cached_property
    def cells(self) -> tuple[Cell, ...]:
        """Row by row: a1, b1, c1 and so on."""
        square = (cell_at(x, y) for y in range(self.rows) for x in range(self.columns))
        return tuple(cell for cell in square if cell not in self.holes)

    @cached_property
    def grid(self) -> tuple[tuple[Cell | None, ...], ...]:
        """The rows as East sees them, the far one first, with None for a hole."""
        return tuple(
            tuple(cell if (cell := cell_at(x, y)) in self else None for x in range(self.columns))
            for y in reversed(range(self.rows))
        )

    @cached_property
    def stride(self) -> int:
        """Bits for each column. One is spare, so that a shift never wraps into the next column."""
        return self.rows + 1

    @cached_property
    def bit(self) -> dict[Cell, int]:
        """Each cell's bit. Bits rise column by column, which is also the order of the names."""
        places = ((cell, *coordinates(cell)) for cell in sorted(self.cells))
        return {cell: 1 << (x * self.stride + y) for cell, x, y in places}

    @cached_property
    def mask(self) -> int:
        return self.bits(self.cells)

    @property
    def has_line(self) -> bool:
        """Whether three cells lie in a line, without which no code can be made."""
        return any(
            self.find(x - dx, y - dy) and self.find(x + dx, y + dy)
            for x, y in map(coordinates, self.cells)
            for dx, dy in ((0, 1), (1, -1), (1, 0), (1, 1))
        )

    def bits(self, cells: Iterable[Cell]) -> int:
        return sum(self.bit[cell] for cell in set(cells))

    def names(self, bits: int) -> list[Cell]:
        """The cells of a bitboard, sorted."""
        return [cell for cell, bit in self.bit.items() if bits & bit]

    def beside(self, cell: Cell, *, diagonals: bool = True) -> tuple[Cell, ...]:
        x, y = coordinates(cell)
        return tuple(
            neighbour
            for dx in (-1, 0, 1)
            for dy in (-1, 0, 1)
            if (dx or dy) and (diagonals or not (dx and dy))
            if (neighbour := self.find(x + dx, y + dy))
        )

    def find(self, x: int, y: int) -> Cell | None:
        """The cell in that column and row, counted from 0, if the platform has it."""
        if 0 <= x < self.columns and 0 <= y < self.rows and cell_at(x, y) in self:
            return cell_at(x, y)
        return None


def cell_at(x: int, y: int) -> Cell:
    return f"{COLUMNS[x]}{y + 1}"


def coordinates(cell: Cell) -> tuple[int, int]:
    return COLUMNS.index(cell[0]), int(cell[1]) - 1
