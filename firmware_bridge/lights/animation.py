"""Turns the table's picture into frames, and knows when the next one is due."""

import math
from collections.abc import Mapping

from firmware_bridge.lights.finale import FINALE_SECONDS, finale_light, series_light
from firmware_bridge.lights.looks import ALTERNATE_SECONDS, LOOKS, Colour
from firmware_bridge.lights.stones import stone_light
from firmware_bridge.rules.platform import Cell, coordinates
from firmware_bridge.table.view import Picture, Role

Frame = tuple[Colour, ...]

FRAME_SECONDS = 0.025
IDLE_SECONDS = 600.0
DIMMING_SECONDS = 3.0
IDLE_LEVEL = 0.6
"""To the eye. That is about a quarter of the current."""
_DARK = (0, 0, 0)
_GAUGE = (255, 255, 255)


class Animation:
    """Call `show` whenever anything happens at the table, and `frame` once the time reaches `deadline`."""

    def __init__(self, pixel: Mapping[Cell, int], pixels: int) -> None:
        self._pixel = pixel
        self._pixels = pixels
        self._row_of = {index: coordinates(cell)[1] for cell, index in pixel.items()}
        self._rows = max(self._row_of.values(), default=0) + 1
        self._picture = Picture()
        self._role_since: dict[Role, float] = {}
        self._finale_since = 0.0
        self._still_from = 0.0
        self._idle_from = IDLE_SECONDS
        self.deadline = 0.0

    def show(self, picture: Picture, now: float) -> None:
        """Ends idleness. A role starts its rhythm again only if it reaches a new cell."""
        old = self._picture
        for cell, role in picture.roles.items():
            if old.roles.get(cell) != role:
                self._role_since[role] = now
        if picture.finale != old.finale:
            self._finale_since = now
        ends = [self._role_since[role] + LOOKS[role].moves_for for role in set(picture.roles.values())]
        if picture.finale:
            ends.append(self._finale_since + FINALE_SECONDS)
        self._still_from = max(ends, default=now)
        self._picture = picture
        self._idle_from = now + IDLE_SECONDS
        self.deadline = now

    def frame(self, now: float) -> Frame:
        picture = self._picture
        idleness = min(1.0, max(0.0, (now - self._idle_from) / DIMMING_SECONDS))
        brightness = picture.brightness * (1 - idleness * (1 - IDLE_LEVEL))
        frame = [_DARK] * self._pixels
        if picture.finale:
            t, light = now - self._finale_since, series_light if picture.series_won else finale_light
            lights = (light(picture.finale, row, self._rows, t) for row in range(self._rows))
            rows = [_scaled(colour, level * brightness) for colour, level in lights]
            for index, row in self._row_of.items():
                frame[index] = rows[row]
        colours = {
            role: _role_colour(role, now - self._role_since[role], idleness, brightness)
            for role in set(picture.roles.values())
        }
        for cell, role in picture.roles.items():
            if cell in self._pixel and colours[role] != _DARK:
                frame[self._pixel[cell]] = colours[role]
        if picture.also_take and "code" in colours:
            t = now - self._role_since["code"]
            if idleness or t // ALTERNATE_SECONDS % 2:
                for cell in picture.also_take & self._pixel.keys():
                    frame[self._pixel[cell]] = _role_colour("take", t, idleness, brightness)
        if (wanted := picture.to_place) and wanted.cell in self._pixel:
            colour, level = stone_light(wanted, now - self._role_since["hint"], idle=idleness > 0)
            frame[self._pixel[wanted.cell]] = _scaled(colour, level * brightness)
        if picture.gauge:
            lit = {self._pixel.get(cell) for cell in picture.gauge}
            frame = [_scaled(_GAUGE, brightness) if index in lit else _DARK for index in range(self._pixels)]
        self.deadline = self._next_change(now, idleness)
        return tuple(frame)

    def _next_change(self, now: float, idleness: float) -> float:
        if idleness == 1:
            return math.inf
        if now < self._still_from or now >= self._idle_from:
            return now + FRAME_SECONDS
        return self._idle_from


def _role_colour(role: Role, t: float, idleness: float, brightness: float) -> Colour:
    look = LOOKS[role]
    level = look.rhythm(t) * (1 - idleness) + look.resting * idleness
    return _scaled(look.colour, level * brightness)


def _scaled(colour: Colour, level: float) -> Colour:
    red, green, blue = colour
    return round(red * level), round(green * level), round(blue * level)
