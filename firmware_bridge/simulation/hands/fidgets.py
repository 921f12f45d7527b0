"""What happens while a player thinks, and means nothing."""

from firmware_bridge.rules import Cell, other
from firmware_bridge.simulation.hands.gestures import STILL_ON_ITS_CELL
from firmware_bridge.simulation.hands.scene import Scene


def fidget(scene: Scene, t: float) -> float:
    hands, temper, chance, position = scene.hands, scene.temper, scene.temper.chance, scene.game.position
    cells = list(hands.standing)
    theirs = [
        cell for cell in cells if position.setup.owner(hands.standing[cell].stone) == other(position.turn)
    ]
    movable = [
        cell
        for cell in cells
        if cell not in theirs and any(near not in hands.standing for near in position.setup.reach[cell])
    ]
    if movable and temper.tempted("ponder"):
        t = _hold(scene, t, chance.choice(movable), temper.span(2, 1, most=60))
    if theirs and position.coding_moves() and temper.tempted("peek"):
        t = _hold(scene, t, chance.choice(theirs), temper.span(2, 0.6, most=4.5))
    if cells and temper.tempted("adjust"):
        cell = chance.choice(cells)
        scene.diary.note(t, f"{cell} is lifted a little and set straight")
        t = hands.jog(t, cell, temper.span(0.5, 0.5, most=1.4), hands.spot(cell), chance.uniform(1, 20))
        t += temper.span(0.6, 0.5)
    if cells and temper.tempted("twirl"):
        cell = chance.choice(cells)
        scene.diary.note(t, f"{cell} is twirled")
        for _ in range(chance.randint(3, 10)):
            t = hands.jog(t, cell, temper.span(0.25), hands.spot(cell, 0, 3))
        t += temper.span(0.6, 0.5)
    if any(position.reserve(position.turn).values()) and temper.tempted("wave"):
        t = _wave(scene, t)
    if cells and temper.tempted("bump"):
        scene.diary.note(t, "the table is bumped")
        for cell in cells:
            to = hands.spot(cell, 0, STILL_ON_ITS_CELL)
            hands.jog(t + chance.uniform(0, 0.02), cell, temper.span(0.08), to, chance.uniform(0, 1))
        t += temper.span(1.5, 0.5)
    return t


def electrical_noise(scene: Scene, t: float) -> None:
    """It comes at any moment of the next few seconds, whatever the hands are doing by then."""
    hands, temper, chance = scene.hands, scene.temper, scene.temper.chance
    if temper.tempted("chatter"):
        cell, start = chance.choice(hands.platform.cells), t + chance.uniform(0, 3)
        for _ in range(chance.randint(1, 5)):
            hands.board.glitch(hands.channel[cell], start, chance.uniform(0.01, 0.06))
            scene.diary.note(start, f"the sensor on {cell} glitches")
            start += 0.07 + temper.span(0.2, 0.6)
    if temper.tempted("stray-pulse"):
        hands.pulse(t + chance.uniform(0, 3))
    if scene.linear and temper.tempted("sag"):
        start, counts = t + chance.uniform(0, 3), chance.uniform(-25, 25)
        for moment, step in ((start, counts), (start + temper.span(3, 1), -counts)):
            hands.board.shift(moment, [step] * len(hands.channel))
            scene.diary.note(moment, f"all readings step by {step:.0f}")


def _hold(scene: Scene, t: float, cell: Cell, seconds: float) -> float:
    stone, t = scene.hands.pick_up(t, cell)
    return scene.hands.put_back(t + seconds, stone, cell) + scene.temper.span(0.7, 0.6)


def _wave(scene: Scene, t: float) -> float:
    hands, temper, chance, side = scene.hands, scene.temper, scene.temper.chance, scene.game.position.turn
    kinds = [kind for kind, count in scene.game.position.reserve(side).items() if count]
    stone = hands.from_reserve(chance.choice(kinds), side)
    scene.diary.note(t, f"{stone.stone} wanders over the platform")
    for _ in range(chance.randint(1, 4)):
        over = hands.spot(chance.choice(hands.platform.cells), 0, 12, chance.uniform(10, 25))
        t = hands.go(t, stone, temper.span(0.6), over, 5)
    return hands.put_away(t, stone, side) + temper.span(0.6, 0.5)
