"""The movements of a hand. Each is planned ahead: it takes the time at which it starts, and gives its end."""

import math

from firmware_bridge.rules import Cell, Platform, Side, Stone
from firmware_bridge.simulation.hands.diary import Diary
from firmware_bridge.simulation.hands.habits import Temperament
from firmware_bridge.simulation.magnet_board import SimulatedBoard
from firmware_bridge.simulation.magnets import OUT_OF_RANGE, PITCH, Leg, Magnet, Spot

WELL_PLACED = 1.5
"""Millimetres from the centre of its cell within which a stone usually lands."""
STILL_ON_ITS_CELL = 4.0
_CLEAR_OF_THE_CELL = 0.2


class Gestures:
    def __init__(self, board: SimulatedBoard, platform: Platform, temper: Temperament, diary: Diary) -> None:
        self.board, self.platform = board, platform
        self.channel = {cell: channel for channel, cell in enumerate(platform.cells)}
        self.standing: dict[Cell, Magnet] = {}
        """As it will be when all that is planned has been done."""
        self._temper, self._chance, self._diary = temper, temper.chance, diary
        self._vacant_at: dict[Cell, float] = {}
        self.take_stock()

    def take_stock(self) -> None:
        self.standing = {self.platform.cells[channel]: stone for channel, stone in self.board.seated.items()}

    def empty(self, t: float) -> list[Cell]:
        return [
            cell
            for cell in self.platform.cells
            if cell not in self.standing and self._vacant_at.get(cell, t) <= t
        ]

    def spot(self, cell: Cell, least: float = 0.0, most: float = WELL_PLACED, height: float = 0.0) -> Spot:
        x, y, _ = self.board.centres[self.channel[cell]]
        angle, aside = self._chance.uniform(0, math.tau), self._chance.uniform(least, most)
        return Spot(x + aside * math.cos(angle), y + aside * math.sin(angle), height)

    def beside_the_board(self, side: Side) -> Spot:
        rows = -2.5 if side == "east" else self.platform.rows + 1.5
        return Spot(PITCH * self._chance.uniform(-1, self.platform.columns), PITCH * rows)

    def from_reserve(self, stone: Stone, side: Side) -> Magnet:
        return self.board.magnet(stone, self.beside_the_board(side))

    def grasp(self, t: float, cell: Cell) -> tuple[Magnet, float]:
        """The cell's stone, and when it can start to move."""
        stone = self.standing.pop(cell)
        t = max(t, stone.free_at)
        self._vacant_at[cell] = t + _CLEAR_OF_THE_CELL
        self._diary.note(t, f"{stone.stone} leaves {cell}")
        return stone, t

    def let_go(self, stone: Magnet, cell: Cell) -> None:
        """The stone's last leg has brought it to this cell, and there it stays."""
        stone.legs[-1] = stone.legs[-1]._replace(seat=self.channel[cell])
        self.standing[cell] = stone
        self._diary.note(stone.free_at, f"{stone.stone} lands on {cell}")

    def when_vacant(self, t: float, cell: Cell) -> float:
        return max(t, self._vacant_at.get(cell, t))

    def go(
        self, t: float, stone: Magnet, seconds: float, to: Spot, arc: float = 0.0, tremble: float = 0.0
    ) -> float:
        t = max(t, stone.free_at)
        self.board.move(stone, Leg(t, t + seconds, stone.spot, to, arc, tremble))
        return t + seconds

    def carry(self, t: float, stone: Magnet, to: Spot, *, low: bool = False) -> float:
        span, distance = self._temper.span, math.dist(stone.spot, to)
        seconds = span(0.3 + distance / 350, 0.3)
        if low:
            height = self._chance.uniform(6, 12)
            t = self.go(t, stone, span(0.12), stone.spot._replace(height=height))
            t = self.go(t, stone, seconds, to._replace(height=height))
            return self.go(t, stone, span(0.14), to)
        arc = span(10 + distance / 4) * (0.3 if stone.spot.height > 20 else 1)
        return self.go(t, stone, seconds, to, arc)

    def slide(self, t: float, stone: Magnet, to: Spot, slowness: float = 1.0) -> float:
        return self.go(t, stone, slowness * self._temper.span(0.2 + math.dist(stone.spot, to) / 160), to)

    def pick_up(self, t: float, cell: Cell) -> tuple[Magnet, float]:
        """Lifts a stone and keeps it in the hand, above the platform."""
        stone, t = self.grasp(t, cell)
        held = self.spot(cell, 0, 20, self._chance.uniform(25, 2 * OUT_OF_RANGE))
        return stone, self.go(t, stone, self._temper.span(0.28, most=0.5), held)

    def put_down(self, t: float, stone: Magnet, cell: Cell) -> float:
        t = self.carry(self.when_vacant(t, cell), stone, self.spot(cell))
        self.let_go(stone, cell)
        return t

    def put_back(self, t: float, stone: Magnet, cell: Cell) -> float:
        """Straight down from where `pick_up` holds it, in half a second at most."""
        t = self.go(t, stone, self._temper.span(0.3, most=0.5), self.spot(cell))
        self.let_go(stone, cell)
        return t

    def put_away(self, t: float, stone: Magnet, side: Side, *, low: bool = False) -> float:
        return self.carry(t, stone, self.beside_the_board(side), low=low)

    def jog(self, t: float, cell: Cell, seconds: float, to: Spot | None = None, arc: float = 0.0) -> float:
        """Moves a stone that stays on its cell."""
        stone = self.standing[cell]
        t = max(t, stone.free_at)
        leg = Leg(t, t + seconds, stone.spot, to or stone.spot, arc, seat=self.channel[cell])
        self.board.move(stone, leg)
        return leg.end

    def press(self, t: float, button: str) -> float:
        seconds = self._temper.span(0.12, most=0.6)
        self.board.press(button, t, seconds)
        self._diary.note(t, f"{button} is pressed")
        return t + seconds

    def pulse(self, t: float) -> None:
        self.board.sink(t)
        self._diary.note(t, "the chamber pulses")
