"""Simulated players for the demo. They play both sides, game after game, and follow the live state."""

from collections.abc import Callable, Iterator
from random import Random

from firmware_bridge.rules import Game, Move, Platform, Setup
from firmware_bridge.simulation.hands.answers import true_option
from firmware_bridge.simulation.hands.casual import casual_move
from firmware_bridge.simulation.hands.diary import Diary
from firmware_bridge.simulation.hands.fidgets import fidget
from firmware_bridge.simulation.hands.gestures import Gestures
from firmware_bridge.simulation.hands.habits import WATCHABLE, Temperament
from firmware_bridge.simulation.hands.mischief import mend
from firmware_bridge.simulation.hands.naming import Naming
from firmware_bridge.simulation.hands.scene import Scene, Script, State
from firmware_bridge.simulation.hands.turns import dispose, play_turn
from firmware_bridge.simulation.magnet_board import SimulatedBoard

_BETWEEN_TURNS = 1.2
_ADMIRING_THE_RESULT = 12.0
_GLANCE = 0.2
_PATIENCE = 8.0
"""How long they leave a question to a person, if none of its options is what they did."""


class Autoplay:
    """They look before each turn, so a person may reach in and disturb them."""

    def __init__(self, board: SimulatedBoard, platform: Platform, seed: int) -> None:
        self._board, self._platform = board, platform
        self._chance = Random(seed)
        self._now = self._due = 0.0
        self._state: State = {}
        self._played: Game | None = None
        self._answer: Callable[[int, int], object] = lambda _question, _option: None
        self._script = self._play()

    def act(self, now: float, state: State, answer: Callable[[int, int], object]) -> None:
        """`answer` takes the id of a question and the index of an option."""
        if now >= self._due:
            self._now, self._state, self._answer = now, state, answer
            self._due = next(self._script)

    def _play(self) -> Iterator[float]:
        yield self._now + _BETWEEN_TURNS
        while True:
            state, scene = self._state, self._scene()
            takeable = [cell for cell, role in state["lights"].items() if role == "take"] + state["also_take"]
            if state["question"]:
                done = yield from self._reply()
            elif state["fixes"]:
                done = self._fix(scene, state["fixes"][0])
            elif state["next_game"] and not state["next_game"]["ready"]:
                done = yield from self._clear()
            elif state["phase"] == "taking" and (cells := sorted(scene.hands.standing.keys() & takeable)):
                stone, t = scene.hands.grasp(self._now, self._chance.choice(cells))
                done = dispose(scene, t, stone)
            elif state["phase"] in ("playing", "over") and not state["thinking"]:
                done = yield from self._turn(scene)
            else:
                yield self._now + _GLANCE
                continue
            busy = (stone.free_at for stone in scene.hands.standing.values())
            yield max([done, *busy]) + scene.temper.span(_BETWEEN_TURNS, 0.2)

    def _scene(self) -> Scene:
        state, diary = self._state, Diary()
        setup = (state["next_game"] or state)["setup"]
        colours = " ".join(setup["east"]), " ".join(setup["west"])
        game = Game.new(Setup.parse(setup["platform"], *colours, setup["steps"]))
        game = game.play_all(() if state["next_game"] else state["moves"])
        temper = Temperament(self._chance, WATCHABLE, diary)
        hands = Gestures(self._board, self._platform, temper, diary)
        return Scene(game, hands, temper, diary, state["sensors"] == "linear", look=None)

    def _turn(self, scene: Scene) -> Script:
        board = scene.game.position.board()
        if {cell: stone.stone for cell, stone in scene.hands.standing.items()} != board:
            # A person is in the middle of something, or the board has not made up its mind.
            stones, phase = self._board.stones, self._state["phase"]
            yield self._now + _PATIENCE
            if (
                self._board.stones != stones
                or self._state["phase"] != phase
                or self._scene().game != scene.game
            ):
                return self._now
            return (yield from mend(scene, self._now, board, []))
        advice = self._state["computer"] and self._state["computer"]["move"]
        move = Move.parse(advice) if advice else casual_move(scene.game, self._chance)
        turn = yield from play_turn(scene, Naming(scene), fidget(scene, self._now), move)
        self._played = scene.game
        return max(turn.ended, turn.named)

    def _reply(self) -> Script:
        question = self._state["question"]
        option = true_option(self._state, self._played) if self._played else None
        yield self._now + (_PATIENCE if option is None else _BETWEEN_TURNS)
        if self._state["question"] == question:
            self._answer(question["id"], option or 0)
        return self._now

    def _fix(self, scene: Scene, fix: State) -> float:
        hands, side, cell = scene.hands, scene.game.position.turn, fix["cell"]
        if fix["do"] == "lift" and cell in hands.standing:
            stone, t = hands.grasp(self._now, cell)
            return hands.put_away(t, stone, side)
        if fix["do"] == "put" and cell not in hands.standing and fix["stone"] in scene.game.setup.kinds:
            return hands.put_down(self._now, hands.from_reserve(fix["stone"], side), cell)
        return self._now

    def _clear(self) -> Script:
        yield self._now + _ADMIRING_THE_RESULT
        for channel in sorted(self._board.seated):
            if self._state["next_game"] and channel in self._board.seated:
                self._board.lift(channel, self._now)
                yield self._now + _GLANCE
        return self._now
