"""Accidents, and acts against the rules. Each is left standing for a while, and then put right.

An act is chosen only where no legal turn looks the same, so that a board can be expected to object.
"""

from collections.abc import Callable, Mapping
from typing import NamedTuple

from firmware_bridge.rules import GOLD, Cell, Move, Side, Stone, other
from firmware_bridge.simulation.hands.casual import button_for
from firmware_bridge.simulation.hands.diary import Upset
from firmware_bridge.simulation.hands.scene import Scene, Script
from firmware_bridge.simulation.magnets import Magnet

_FAULT_WITHIN = 2.0
_SECOND_THOUGHTS = 3.0
_MAY_HOLD_THEIRS = 1.5
_MAY_HOLD_A_VICTIM = 6.0
"""These four are promised to players, in the rules and the manual."""


class Wrong(NamedTuple):
    since: float
    loose: tuple[Magnet, ...] = ()
    patience: float | None = _FAULT_WITHIN
    """How long the board may take to object, if it has to."""
    may_ask: bool = False


def between_turns(scene: Scene, t: float) -> Script:
    for habit, act in _BETWEEN_TURNS.items():
        if scene.temper.chance.random() < scene.temper.chance_of(habit):
            return (yield from _upset(scene, t, habit, act))
    return t


def while_a_removal_is_due(scene: Scene, landed: float, move: Move) -> Script:
    acts: dict[str, Callable[[Scene, float], Wrong | None]] = {
        "own-victim": lambda scene, t: _own_victim(scene, t, move),
        "no-removal": lambda scene, t: _place_for(scene, t, other(scene.game.position.turn)),
        "victim-beside": lambda scene, t: _victim_beside(scene, t, move),
        "knock": lambda scene, t: _knock(scene, t, spare=move.target, explicable=len(move.removals) + 1),
    }
    for habit, act in acts.items():
        if scene.temper.chance.random() < scene.temper.chance_of(habit):
            return (yield from _upset(scene, landed + scene.temper.span(1.2, 0.5), habit, act))
    return landed


def excuse(scene: Scene, habit: str, start: float, end: float) -> None:
    """Legal play that took so long that a board may object to it."""
    scene.diary.upsets.append(Upset(habit, start, end))


def _upset(scene: Scene, t: float, habit: str, act: Callable[[Scene, float], Wrong | None]) -> Script:
    wanted = {cell: stone.stone for cell, stone in scene.hands.standing.items()}
    wrong = act(scene, t)
    if wrong is None:
        return t
    scene.diary.habit(habit)
    scene.diary.note(t, f"against the rules: {habit}")
    standing = {cell: stone.stone for cell, stone in scene.hands.standing.items()}
    cells = frozenset(cell for cell, _ in wanted.items() ^ standing.items())
    upset = Upset(habit, t, may_ask=wrong.may_ask, cells=cells)
    scene.diary.upsets.append(upset)
    noticed = wrong.since + scene.temper.span(4, 0.5) + max(0, (wrong.patience or 0) - _FAULT_WITHIN)
    if wrong.patience is not None and noticed > wrong.since + wrong.patience:
        upset.fault_due = wrong.since + wrong.patience
    upset.end = yield from mend(scene, noticed, wanted, list(wrong.loose))
    return upset.end


def _owned_by(scene: Scene, side: Side | None) -> list[Cell]:
    owner = scene.game.setup.owner
    return [cell for cell, stone in scene.hands.standing.items() if owner(stone.stone) == side]


def _settled(scene: Scene, t: float, cells: list[Cell]) -> list[Cell]:
    """Without the stone that its player may still move on."""
    last = scene.diary.turns[-1] if scene.diary.turns else None
    return [
        cell
        for cell in cells
        if not (last and cell == last.move.target and t < last.landed + _SECOND_THOUGHTS)
    ]


def _shift(scene: Scene, t: float, origins: list[Cell], *, within_reach: bool) -> Wrong | None:
    if not origins:
        return None
    hands, chance, position = scene.hands, scene.temper.chance, scene.game.position
    origin = chance.choice(origins)
    # A stone that lands where it could complete a code may be a legal turn's, which removes the first one.
    plain = scene.linear and hands.standing[origin].stone != GOLD
    coding = set() if plain else {move.target for move, _ in position.coding_moves()}
    reach = position.setup.reach[origin]
    targets = [cell for cell in hands.empty(t) if (cell in reach) == within_reach and cell not in coding]
    if not targets:
        return None
    stone, t = hands.grasp(t, origin)
    return Wrong(hands.put_down(t, stone, chance.choice(targets)))


def _too_far(scene: Scene, t: float) -> Wrong | None:
    movable = _owned_by(scene, scene.game.position.turn) + _owned_by(scene, None)
    return _shift(scene, t, _settled(scene, t, movable), within_reach=False)


def _their_stone(scene: Scene, t: float) -> Wrong | None:
    theirs = _owned_by(scene, other(scene.game.position.turn))
    return _shift(scene, t, _settled(scene, t, theirs), within_reach=True)


def _place_for(scene: Scene, t: float, side: Side) -> Wrong | None:
    hands, chance, game = scene.hands, scene.temper.chance, scene.game
    kinds = [kind for kind, count in game.position.reserve(side).items() if count and kind != GOLD]
    if not (kinds and (empty := hands.empty(t))):
        return None
    stone = hands.from_reserve(chance.choice(kinds), side)
    if not scene.linear:
        t = hands.press(t, button_for(game.setup, side, stone.stone))
        scene.pressed_idly.add(side)
    return Wrong(hands.put_down(t, stone, chance.choice(empty)), may_ask=not scene.linear)


def _out_of_turn(scene: Scene, t: float) -> Wrong | None:
    position = scene.game.position
    if not scene.linear:
        # To switches this is a legal turn if the mover needs no button, or has pressed one.
        kinds = sum(map(bool, position.reserve(position.turn).values()))
        if kinds == 1 or position.turn in scene.pressed_idly:
            return None
        # A press that came sooner would rename the last stone.
        t += 4
    return _place_for(scene, t, other(position.turn))


def _take_away(scene: Scene, t: float, cells: list[Cell], patience: float) -> Wrong | None:
    if not cells:
        return None
    stone, t = scene.hands.pick_up(t, scene.temper.chance.choice(cells))
    scene.hands.put_away(t, stone, scene.game.position.turn)
    return Wrong(t, (stone,), patience)


def _steal(scene: Scene, t: float) -> Wrong | None:
    position = scene.game.position
    may_hold = _MAY_HOLD_A_VICTIM if position.coding_moves() else _MAY_HOLD_THEIRS
    theirs = _settled(scene, t, _owned_by(scene, other(position.turn)))
    return _take_away(scene, t, theirs, may_hold + _FAULT_WITHIN)


def _own_victim(scene: Scene, t: float, move: Move) -> Wrong | None:
    own = [cell for cell in _owned_by(scene, scene.game.position.turn) if cell != move.target]
    return _take_away(scene, t, own, _FAULT_WITHIN)


def _victim_beside(scene: Scene, t: float, move: Move) -> Wrong | None:
    hands, chance = scene.hands, scene.temper.chance
    origin = chance.choice(scene.game.position.claim(move).removable)
    targets = [cell for cell in hands.empty(t) if cell in hands.platform.beside(origin)]
    if not targets:
        return None
    stone, t = hands.grasp(t, origin)
    return Wrong(hands.put_down(t, stone, chance.choice(targets)), may_ask=True)


def _swap(scene: Scene, t: float) -> Wrong | None:
    hands = scene.hands
    cells = _settled(scene, t, list(hands.standing))
    if not scene.linear or len(cells) < 2:
        return None
    here, there = scene.temper.chance.sample(cells, 2)
    if hands.standing[here].stone == hands.standing[there].stone:
        return None
    first, t = hands.pick_up(t, here)
    second, t = hands.pick_up(t, there)
    return Wrong(hands.put_down(hands.put_down(t, first, there), second, here))


def _take_back(scene: Scene, t: float) -> Wrong | None:
    hands, moves = scene.hands, scene.game.turns
    if scene.game.moves[-1:] != moves[-1:]:
        return None
    if not (moves and moves[-1].origin) or moves[-1].removals:
        return None
    origin, target = moves[-1].origin, moves[-1].target
    coding = {move.target for move, _ in scene.game.position.coding_moves()}
    if hands.standing[target].stone == GOLD or (origin in coding and not scene.linear):
        return None
    stone, t = hands.grasp(t, target)
    return Wrong(hands.put_down(t, stone, origin))


def _knock(scene: Scene, t: float, spare: Cell | None = None, explicable: int | None = None) -> Wrong | None:
    """`explicable` is how many stones a legal turn can have off the platform at once."""
    hands, temper, chance = scene.hands, scene.temper, scene.temper.chance
    if explicable is None:
        explicable = 1 + max((claim.due for _, claim in scene.game.position.coding_moves()), default=0)
    least = max(2, explicable if spare else 2)
    cells = [cell for cell in hands.standing if cell != spare]
    if len(cells) < least:
        return None
    knocked = chance.sample(cells, min(len(cells), chance.randint(least, max(least, 4))))
    empty, loose, since = hands.empty(t), [], t
    for cell in knocked:
        stone, start = hands.grasp(t + chance.uniform(0, 0.06), cell)
        if empty and len(knocked) > 2 and cell == knocked[0] and chance.random() < 0.4:
            lies_on = chance.choice(empty)
            end = hands.go(start, stone, temper.span(0.25), hands.spot(lies_on, 0, 3), chance.uniform(2, 10))
            hands.let_go(stone, lies_on)
        else:
            away = hands.beside_the_board(chance.choice(("east", "west")))
            end = hands.go(start, stone, temper.span(0.35), away, chance.uniform(3, 25))
            loose.append(stone)
        since = max(since, end)
    return Wrong(since, tuple(loose), _FAULT_WITHIN if len(knocked) > explicable else None)


def _lift_platform(scene: Scene, t: float) -> Wrong | None:
    hands, temper = scene.hands, scene.temper
    if len(hands.standing) < 2:
        return None
    up, away, down = temper.span(0.5), temper.span(6, 0.6), temper.span(0.8)
    # One edge leaves first and comes down last.
    tilt = temper.chance.uniform(0, 0.002)
    t = max(t, *(stone.free_at for stone in hands.standing.values()))
    for cell in list(hands.standing):
        stone, _ = hands.grasp(t, cell)
        seat, lag = stone.spot, tilt * abs(stone.spot.x)
        hands.go(t + lag, stone, up, seat._replace(height=80))
        hands.go(t + up + away + 0.5 - lag, stone, down, seat)
        hands.let_go(stone, cell)
    return Wrong(t + up + away + 0.5 + down, patience=None)


_BETWEEN_TURNS: dict[str, Callable[[Scene, float], Wrong | None]] = {
    "knock": _knock,
    "platform": _lift_platform,
    "too-far": _too_far,
    "their-stone": _their_stone,
    "out-of-turn": _out_of_turn,
    "steal": _steal,
    "swap": _swap,
    "take-back": _take_back,
}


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
