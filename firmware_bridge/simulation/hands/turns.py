"""One turn, from the first touch to the last stone in the chamber."""

from collections.abc import Generator

from firmware_bridge.rules import GOLD, Cell, Move
from firmware_bridge.simulation.hands import mischief
from firmware_bridge.simulation.hands.diary import PlayedTurn
from firmware_bridge.simulation.hands.landing import land
from firmware_bridge.simulation.hands.naming import Naming
from firmware_bridge.simulation.hands.scene import Scene
from firmware_bridge.simulation.magnets import Magnet


def play_turn(scene: Scene, naming: Naming, t: float, move: Move) -> Generator[float, None, PlayedTurn]:
    hands, temper, diary, position = scene.hands, scene.temper, scene.diary, scene.game.position
    turn = PlayedTurn(len(scene.game.moves), move, diary.habits)
    victims = temper.chance.sample(move.removals, len(move.removals))
    scene.removed.update((cell, hands.standing[cell].stone) for cell in victims)
    diary.note(t, f"{position.turn} begins {move}")
    t = naming.before(t, turn)
    # However early a player starts, their stone lands after the last turn's stones have moved.
    their_go = diary.turns[-1].cleared if diary.turns else t

    held: Magnet | None = None
    taken_at = t
    if victims and t >= their_go and temper.tempted("victim-first"):
        held, t = hands.pick_up(t, victims.pop())
        taken_at, t = t, t + temper.span(0.3, 0.5, most=1)
    if not move.origin:
        stone = hands.from_reserve(move.stone or "", position.turn)
    elif victims and not held and temper.tempted("mover-first"):
        stone, t = hands.pick_up(t, move.origin)
        held, t = hands.pick_up(max(their_go, t + temper.span(0.3)), victims.pop())
        taken_at = t
    elif t < their_go:
        stone, t = hands.pick_up(t, move.origin)
    else:
        stone, t = hands.grasp(t, move.origin)
    turn.landed = turn.cleared = t = land(scene, max(t, their_go - 0.1), stone, move)
    held_back = naming.after(turn)

    if held:
        if t - taken_at > 5:
            mischief.excuse(scene, "victim-first", taken_at + 5, t)
        t = dispose(scene, temper.chance.choice((taken_at, t)), held)
    elif victims and temper.tempted("two-hands"):
        lifted = max(their_go, t + temper.chance.uniform(-0.5, 0.2))
        t = max(t, _remove(scene, lifted, victims.pop(), turn))
    elif victims and turn.named <= t:
        t = yield from mischief.while_a_removal_is_due(scene, t, move)
    if victims and temper.chance_of("qualms") and position.after(move).defeated():
        t = _qualms(scene, max(t, turn.landed), victims)
    for victim in victims:
        t = _change_of_mind(scene, max(t, turn.landed) + temper.span(0.8, 0.5), move)
        t = _remove(scene, t, victim, turn)
    turn.cleared = max(turn.cleared, held_back)
    turn.ended = max(t, turn.cleared)
    scene.game = scene.game.play(move)
    diary.close(turn)
    return turn


def _change_of_mind(scene: Scene, t: float, move: Move) -> float:
    hands, temper = scene.hands, scene.temper
    spare = [cell for cell in scene.game.position.claim(move).removable if cell not in move.removals]
    if not (spare and temper.tempted("other-victim")):
        return t
    cell = temper.chance.choice(spare)
    stone, t = hands.pick_up(t, cell)
    seconds = temper.span(0.8, 0.6, most=8)
    if temper.chance.random() < 0.1:
        hands.pulse(t + temper.chance.uniform(0, seconds))
    return hands.put_back(t + seconds, stone, cell) + temper.span(0.6, 0.5)


def _qualms(scene: Scene, t: float, victims: list[Cell]) -> float:
    """The winner holds the losing stones for a long moment, and puts them back before sinking them."""
    hands, temper, held = scene.hands, scene.temper, []
    for cell in victims if temper.tempted("qualms") else ():
        stone, t = hands.pick_up(t + temper.span(0.8), cell)
        held.append((stone, cell))
    t += temper.span(7, 0.15) if held else 0
    for stone, cell in held:
        t = hands.put_back(t, stone, cell) + temper.span(1)
    return t


def _remove(scene: Scene, t: float, cell: Cell, turn: PlayedTurn) -> float:
    hands, temper = scene.hands, scene.temper
    free = set(hands.empty(t)).intersection(hands.platform.beside(cell)) - {turn.move.origin}
    stone, t = hands.grasp(t, cell)
    if free and t > turn.landed and temper.tempted("drag-off"):
        over = temper.chance.choice(sorted(free))
        t = hands.slide(t, stone, hands.spot(over, 0, 8))
        scene.diary.note(t, f"{stone.stone} is dragged over {over}")
    turn.cleared = max(turn.cleared, t + 0.15)
    return dispose(scene, t, stone)


def dispose(scene: Scene, t: float, stone: Magnet) -> float:
    hands, temper = scene.hands, scene.temper
    t = hands.put_away(t, stone, scene.game.position.turn, low="low" in scene.diary.habits)
    if stone.stone != GOLD or temper.tempted("gold-sunk"):
        fallen = t + temper.span(0.2)
        for pulse in range(temper.chance.choice((0, 2)) if temper.tempted("chamber") else 1):
            hands.pulse(fallen + 0.07 * pulse)
    return t
