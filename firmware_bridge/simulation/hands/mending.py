"""Putting the platform right again: by the lights, or from memory."""

from collections.abc import Mapping

from firmware_bridge.rules import Cell, Stone
from firmware_bridge.simulation.hands.scene import Scene, Script
from firmware_bridge.simulation.magnets import Magnet


def mend(scene: Scene, t: float, wanted: Mapping[Cell, Stone], loose: list[Magnet]) -> Script:
    """`loose` are the stones that are off the platform or in a hand."""
    hands, temper, side = scene.hands, scene.temper, scene.game.position.turn
    while True:
        wrong = [cell for cell, stone in hands.standing.items() if wanted.get(cell) != stone.stone]
        missing = [cell for cell in wanted if cell not in hands.standing]
        if not (wrong or missing):
            return t
        cell = temper.chance.choice(wrong or missing)
        if scene.look:
            yield t
            lit = [fix["cell"] for fix in scene.look()["fixes"]]
            cell = next((cell for cell in lit if cell in wrong or cell in missing), cell)
        if cell in wrong:
            stone, t = hands.pick_up(t, cell)
            home = next((cell for cell in missing if wanted[cell] == stone.stone), None)
            if home:
                t = hands.put_down(t, stone, home)
            else:
                t = hands.put_away(t, stone, side)
                loose.append(stone)
        else:
            stone = next(
                (stone for stone in loose if stone.stone == wanted[cell]), None
            ) or hands.from_reserve(wanted[cell], side)
            loose = [other for other in loose if other is not stone]
            t = hands.put_down(t, stone, cell)
        t += temper.span(0.7, 0.5)
