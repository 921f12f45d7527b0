"""What the maker measures on the set, and the heights that follow from it."""

import math
import re
from dataclasses import dataclass
from functools import cached_property

from hw.kit.magnets import GENTLE_STACKED, GENTLE_TOUCHING, Magnets, stacked, table, touching

MOST_CELLS = 49
"""More sensors could draw more than USB gives, and overheat their regulator."""
COLUMNS = "abcdefghi"
BOARD = 1.6
SENSING_HEIGHT = 0.65
"""From the board to the Hall element inside a SOT-23 package."""
ROOM_FOR_A_LIGHT = 8


class KitError(Exception):
    """No kit can be made, for the reason given."""


class SizeError(KitError):
    """None can be made with these measures."""

    def __str__(self) -> str:
        return (
            f"{self.args[0]}. The deck replaces the old platform, so its pitch need not be that platform's."
        )


def place_of(cell: str) -> tuple[int, int]:
    return COLUMNS.index(cell[0]), int(cell[1]) - 1


@dataclass(frozen=True)
class Measures:
    platform: str = "5x5"
    pitch: float = 30
    stone: float = 20
    stone_height: float = 10
    gap: float = 6
    hole: str = "right"

    def __post_init__(self) -> None:
        if not 2 <= len(self.cells) <= MOST_CELLS:
            raise SizeError(f"a kit has 2 to {MOST_CELLS} cells, and this platform has {len(self.cells)}")
        least_pitch = min(row.pitch for row in table())
        for name, size, least, most in (
            ("the pitch", self.pitch, least_pitch, 50),
            ("a stone's width", self.stone, 12, 40),
            ("a stone's height", self.stone_height, 4, 40),
        ):
            if not least <= size <= most:
                raise SizeError(f"{name} must be {least:g} to {most:g} mm, not {size:g}")
        if self.pitch - self.stone < ROOM_FOR_A_LIGHT:
            raise SizeError(
                f"a light needs {ROOM_FOR_A_LIGHT} mm between two stones, so stones of {self.stone:g} mm "
                f"need a pitch of {self.stone + ROOM_FOR_A_LIGHT:g} mm or more"
            )
        if self.gap not in self._magnets_by_gap:
            gaps = ", ".join(f"{gap:g}" for gap in sorted(self._magnets_by_gap))
            raise SizeError(
                f"no stock magnets pass at a gap of {self.gap:g} mm and this pitch: choose one of {gaps}"
            )

    @cached_property
    def rows(self) -> list[str]:
        """The platform's map, with East's row first."""
        text = "".join(self.platform.lower().replace("\N{MULTIPLICATION SIGN}", "x").split())
        if size := re.fullmatch(r"([1-9])x([1-9])", text):
            return ["o" * int(size[1])] * int(size[2])
        if re.fullmatch(r"[o.]{1,9}(/[o.]{1,9}){0,8}", text) and len(set(map(len, text.split("/")))) == 1:
            return text.split("/")[::-1]
        raise SizeError(
            f"{self.platform[:40]!r} is no platform: write COLUMNSxROWS up to 9x9, "
            "or a map with rows of one length, like ooo/o.o/ooo"
        )

    @cached_property
    def cells(self) -> list[str]:
        """Row by row: a1, b1, c1 and so on."""
        marks = ((x, y, mark) for y, row in enumerate(self.rows, 1) for x, mark in enumerate(row))
        return [f"{COLUMNS[x]}{y}" for x, y, mark in marks if mark == "o"]

    @cached_property
    def chain(self) -> list[str]:
        """The pixels' order: away from East along column a, back along column b, and so on."""
        places = {cell: place_of(cell) for cell in self.cells}
        return sorted(places, key=lambda cell: (places[cell][0], places[cell][1] * (-1) ** places[cell][0]))

    @property
    def shape(self) -> str:
        """The platform, as the settings write it."""
        whole = "." not in "".join(self.rows)
        return f"{len(self.rows[0])}x{len(self.rows)}" if whole else "/".join(self.rows[::-1])

    @property
    def magnets(self) -> Magnets:
        return self._magnets_by_gap[self.gap]

    @cached_property
    def _magnets_by_gap(self) -> dict[float, Magnets]:
        """The table runs from narrow pitches to wide ones, so the nearest that fits is kept."""
        return {row.gap: row for row in table() if row.pitch <= self.pitch}

    @property
    def spacer(self) -> int:
        """Sheets come in whole millimetres. The tallest part on the board needs three."""
        return min(6, max(3, math.floor(self.gap) - 3))

    @property
    def deck(self) -> int:
        return math.floor(self.gap) - self.spacer

    @property
    def shoe_floor(self) -> float:
        """The plastic under a magnet makes up the rest of the gap."""
        return self.gap + SENSING_HEIGHT - self.deck - self.spacer

    @property
    def shoe_height(self) -> float:
        """All shoes are alike from outside, and leave room for glue over the tallest magnet."""
        tallest = max(disc.raised + disc.height for disc in self.magnets.discs.values())
        for_magnets = self.shoe_floor + tallest + 0.35
        # Even on its edge and against a wall, a flat stone must reach past the beam in the funnel's middle.
        return max(for_magnets, self.throat / 2 + 1.5 - self.stone_height)

    @property
    def throat(self) -> float:
        """The funnel's narrowest width."""
        return self.stone + 3

    @cached_property
    def forces(self) -> tuple[float, float]:
        """The most grams between two stones that touch, and between two that are stacked."""
        discs = self.magnets.discs.values()
        return touching(discs, self.stone), stacked(discs, self.stone_height + self.shoe_height)

    def warnings(self) -> list[str]:
        sideways, upright = self.forces
        remedy = "" if self.gap == min(self._magnets_by_gap) else " A smaller --gap takes weaker magnets."
        found = []
        if sideways > GENTLE_TOUCHING:
            found.append(f"above {GENTLE_TOUCHING:g} g, stones that touch may slide.{remedy}")
        if upright > GENTLE_STACKED:
            found.append(f"above {GENTLE_STACKED:g} g, a stone may lift the one below it.{remedy}")
        return found
