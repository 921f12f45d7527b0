"""How players tell presence sensors, with the buttons, which stone they place."""

import math

from firmware_bridge.rules import SIDES, Side, Stone
from firmware_bridge.simulation.hands.casual import button_for
from firmware_bridge.simulation.hands.diary import PlayedTurn
from firmware_bridge.simulation.hands.scene import Scene


class Naming:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self.done_at: dict[Side, float] = dict.fromkeys(SIDES, -math.inf)
        """When each side's last press ends."""
        self._owed: str | None = None

    def before(self, t: float, turn: PlayedTurn) -> float:
        """Gives the time at which the hand is free for the stone."""
        scene, temper, stone = self._scene, self._scene.temper, turn.move.stone
        side = scene.game.position.turn
        t, self._owed = max(t, self.done_at[side]), None
        kinds = [kind for kind, count in scene.game.position.reserve(side).items() if count]
        if stone and scene.look and turn.move.target in scene.look()["ignored"]:
            # The board asks for this, since it cannot see the stone.
            turn.named = t
            return self._press(t, stone) + temper.span(0.25, 0.6)
        if scene.linear or not kinds:
            return t
        if stone is None:
            if temper.tempted("idle-button"):
                scene.pressed_idly.add(side)
                return self._press(t, temper.chance.choice(kinds)) + temper.span(1.5, 0.6)
            return t
        others = [kind for kind in kinds if kind != stone]
        # Whoever has another stone's name standing sees that on the board, and puts it right first.
        if side in scene.pressed_idly:
            scene.pressed_idly.remove(side)
        elif not others:
            if temper.chance.random() < 0.5:
                return t
        elif scene.look and temper.tempted("no-button"):
            turn.named = math.inf
            return t
        elif temper.tempted("late-button"):
            self._owed = "late-button"
            return t
        elif temper.tempted("rename"):
            self._owed, stone = "rename", temper.chance.choice(others)
        elif temper.tempted("wrong-button"):
            t = self._press(t, temper.chance.choice(others)) + temper.span(0.5)
        turn.named = t
        return self._press(t, stone) + temper.span(0.25, 0.6)

    def after(self, turn: PlayedTurn) -> float:
        """Gives the time until which the other side holds back: it does only for a press that corrects."""
        if not (self._owed and turn.move.stone):
            return turn.landed
        turn.named = turn.landed + self._scene.temper.span(1.0, 0.6, most=3.5)
        done = self._press(turn.named, turn.move.stone)
        return done if self._owed == "rename" else turn.landed

    def _press(self, t: float, stone: Stone) -> float:
        game = self._scene.game
        side = game.position.turn
        self.done_at[side] = self._scene.hands.press(t, button_for(game.setup, side, stone))
        return self.done_at[side]
