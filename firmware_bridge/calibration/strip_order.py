"""Guesses which pixel lights which cell next, since a strip is laid along rows or columns."""

from collections.abc import Collection, Iterator, Mapping
from itertools import pairwise, product

from firmware_bridge.rules import Cell, Platform

_MOST_DARK_CELLS = 2


def next_pixel(known: Mapping[Cell, int], dark: Collection[int], pixels: int) -> int | None:
    """The one to try next. Where every second or third pixel has lit a cell, that is likely to go on."""
    used = sorted(known.values())
    untried = [pixel for pixel in range(pixels) if pixel not in used and pixel not in dark]
    gaps = [later - earlier for earlier, later in pairwise(used)]
    if len(gaps) >= 2 and (likely := used[-1] + max(sorted(set(gaps)), key=gaps.count)) in untried:
        return likely
    return next((pixel for pixel in untried if used and pixel > used[-1]), next(iter(untried), None))


def next_cell(platform: Platform, known: Mapping[Cell, int]) -> Cell | None:
    """The cell that every way of laying the strip which fits the cells so far would come to next."""
    if len(left := [cell for cell in platform.cells if cell not in known]) == 1:
        return left[0]
    so_far = sorted(known, key=known.__getitem__)
    guesses: dict[int, set[Cell]] = {}
    for path in _paths(platform) if so_far else ():
        places = [path.index(cell) for cell in so_far]
        passed_over = places[-1] + 1 - len(places)
        if places == sorted(places) and passed_over <= _MOST_DARK_CELLS and places[-1] + 1 < len(path):
            guesses.setdefault(passed_over, set()).add(path[places[-1] + 1])
    best = guesses[min(guesses)] if guesses else set()
    return best.pop() if len(best) == 1 else None


def _paths(platform: Platform) -> Iterator[list[Cell]]:
    """From each corner, along rows or columns, snaking or always the same way."""
    columns = tuple(zip(*platform.grid, strict=True))
    for lines in (platform.grid, columns):
        for down, along, snaking in product((1, -1), repeat=3):
            yield [
                cell for n, line in enumerate(lines[::down]) for cell in line[:: along * snaking**n] if cell
            ]
