"""How the stone of a turn gets to its cell."""

from firmware_bridge.rules import Cell, Move
from firmware_bridge.simulation.hands.gestures import STILL_ON_ITS_CELL, WELL_PLACED
from firmware_bridge.simulation.hands.scene import Scene
from firmware_bridge.simulation.magnets import Magnet, Spot


def land(scene: Scene, t: float, stone: Magnet, move: Move) -> float:
    """Gives the moment at which the stone reaches the place where it stays."""
    hands, temper = scene.hands, scene.temper
    t = hands.when_vacant(t + 0.15, move.target) - 0.15
    free = [cell for cell in hands.empty(t) if cell not in (move.target, move.origin, *move.removals)]
    beside = [cell for cell in hands.platform.beside(move.target) if cell in free]
    home = (
        hands.spot(move.target, WELL_PLACED, 3) if temper.tempted("off-centre") else hands.spot(move.target)
    )
    low = temper.tempted("low")
    t, last = _detour(scene, t, stone, move, free, low=low)
    on_the_wood = stone.spot.height == 0 and last in hands.platform.beside(move.target)
    if (on_the_wood or (beside and last == move.origin)) and temper.tempted("slide"):
        if not on_the_wood:
            t = hands.carry(t, stone, hands.spot(temper.chance.choice(beside), 0, 8), low=low)
            t += temper.span(0.1, 0.7, most=1)
        t = hands.slide(t, stone, home)
    elif temper.tempted("drop"):
        t = _drop(scene, t, stone, home, low=low)
    else:
        t = hands.carry(t, stone, home, low=low)
    hands.let_go(stone, move.target)
    _aftermath(scene, t, move)
    return t


def _detour(
    scene: Scene, t: float, stone: Magnet, move: Move, free: list[Cell], *, low: bool
) -> tuple[float, Cell | None]:
    """Gives the time, and the cell on or above which the stone is by then."""
    hands, temper, chance = scene.hands, scene.temper, scene.temper.chance
    legal = [cell for cell in free if not move.origin or cell in scene.game.setup.reach[move.origin]]
    on_the_way = [cell for cell in legal if cell in hands.platform.beside(move.target)]
    if legal and temper.tempted("finger"):
        cell = chance.choice(on_the_way if on_the_way and chance.random() < 0.6 else legal)
        t = hands.carry(t, stone, hands.spot(cell), low=low)
        scene.diary.note(t, f"{stone.stone} rests on {cell} under a finger")
        return t + max(0.4, temper.span(1.0, 0.5, most=2.2)), cell
    if on_the_way and temper.tempted("drag"):
        cell = chance.choice(on_the_way)
        spot = hands.spot(cell, 0, 5)
        on_the_wood = move.origin and stone.spot.height == 0
        t = hands.slide(t, stone, spot, 2) if on_the_wood else hands.carry(t, stone, spot, low=low)
        scene.diary.note(t, f"{stone.stone} is dragged over {cell}")
        return hands.slide(t, stone, hands.spot(move.target, 5, 9), 2), move.target
    if free and temper.tempted("brush"):
        for cell in chance.sample(free, min(len(free), chance.choice((1, 1, 2, 3)))):
            t = hands.carry(t, stone, hands.spot(cell, 0, 5), low=low)
            scene.diary.note(t, f"{stone.stone} taps {cell}")
            t += temper.span(0.08, 0.5, most=0.3)
        return t, cell
    if temper.tempted("hover"):
        cell = move.target if not free or chance.random() < 0.4 else chance.choice(free)
        t = hands.carry(t, stone, hands.spot(cell, 0, 3, chance.uniform(2, 6)), low=low)
        scene.diary.note(t, f"{stone.stone} hovers {stone.spot.height:.0f} mm above {cell}")
        # To a switch this is a stone that rests, and the rules give that one 3 s to move on.
        seconds = temper.span(0.9, 0.6, most=6 if scene.linear else 2.2)
        return hands.go(t, stone, seconds, stone.spot, tremble=chance.uniform(0.4, 1.4)), cell
    return t, move.origin


def _drop(scene: Scene, t: float, stone: Magnet, home: Spot, *, low: bool) -> float:
    hands, height = scene.hands, scene.temper.chance.uniform(4, 12)
    t = hands.carry(t, stone, home._replace(height=height), low=low)
    t = hands.go(t, stone, 0.045, home)
    return hands.go(hands.go(t, stone, 0.05, home, height / 4), stone, 0.03, home, height / 12)


def _aftermath(scene: Scene, landed: float, move: Move) -> None:
    hands, temper, chance = scene.hands, scene.temper, scene.temper.chance
    if temper.tempted("rock"):
        tilt, period = chance.uniform(0.4, 1.5), chance.uniform(0.06, 0.12)
        for swing in range(chance.randint(2, 6)):
            hands.jog(landed, move.target, period, arc=tilt * 0.65**swing)
    near = [
        cell
        for cell in hands.platform.beside(move.target)
        if cell in hands.standing and cell not in move.removals
    ]
    if near and temper.tempted("nudge"):
        cell = chance.choice(near)
        t = hands.jog(landed - 0.1, cell, temper.span(0.1), hands.spot(cell, 2, STILL_ON_ITS_CELL))
        scene.diary.note(t, f"{cell} is nudged")
        if chance.random() < 0.5:
            t = hands.jog(t + temper.span(0.8, 0.5), cell, temper.span(0.25), hands.spot(cell))
            scene.diary.note(t, f"{cell} is straightened")
