"""Two people who play a game on the simulated board, and never wait for it."""

import math
from collections.abc import Callable, Iterator, Mapping
from random import Random

from firmware_bridge.rules import Game, Move
from firmware_bridge.simulation.hands import mischief
from firmware_bridge.simulation.hands.answers import true_option
from firmware_bridge.simulation.hands.casual import casual_move
from firmware_bridge.simulation.hands.diary import Diary, PlayedTurn, Upset
from firmware_bridge.simulation.hands.fidgets import electrical_noise, fidget
from firmware_bridge.simulation.hands.gestures import Gestures
from firmware_bridge.simulation.hands.habits import HARSH, Temperament
from firmware_bridge.simulation.hands.mischief import mend
from firmware_bridge.simulation.hands.naming import Naming
from firmware_bridge.simulation.hands.scene import Scene, Script, State
from firmware_bridge.simulation.hands.turns import play_turn
from firmware_bridge.simulation.magnet_board import SimulatedBoard

_MOST_QUESTIONS_IN_A_ROW = 6


class Players:
    """With `look` and `answer` they obey the lights and answer questions. Without them they just play on.

    `answer` takes the id of a question and the index of an option. `enter` takes a turn that has used a cell
    which the board says that it does not read.
    """

    def __init__(
        self,
        board: SimulatedBoard,
        game: Game,
        chance: Random,
        *,
        linear: bool,
        habits: Mapping[str, float] = HARSH,
        look: Callable[[], State] | None = None,
        answer: Callable[[int, int], object] | None = None,
        enter: Callable[[str], object] | None = None,
    ) -> None:
        self.diary = Diary()
        self._temper = Temperament(chance, habits, self.diary)
        hands = Gestures(board, game.setup.platform, self._temper, self.diary)
        self._scene = Scene(game, hands, self._temper, self.diary, linear, look)
        self._naming = Naming(self._scene)
        self._answer, self._enter = answer, enter
        self.at_rest = False
        """Whether the platform shows the game, and no hand is at work."""

    @property
    def game(self) -> Game:
        return self._scene.game

    def adopt(self, game: Game) -> None:
        """Goes on from the board's account of the position that they have reached."""
        self._scene.game = game
        for turn in self.diary.turns:
            turn.index = min(turn.index, len(game.moves) - 1)

    def play(self, t: float, most_turns: float = math.inf) -> Iterator[float]:
        """Plays the game to its end. Yields each time to which the board must be run before they go on."""
        scene, temper = self._scene, self._temper
        last: PlayedTurn | None = None
        while not self.game.result and len(self.game.moves) < most_turns:
            if last and temper.tempted("blitz"):
                t = last.ended + temper.span(0.35)
            elif (
                last
                and "finger" not in last.habits
                and "rename" not in last.habits
                and temper.tempted("early")
            ):
                t = max(t, last.landed - 0.2, last.ended - temper.span(0.5, 0.5))
            else:
                usual = 3600 if temper.tempted("dinner") else 120 if temper.tempted("long-think") else 2.2
                thought = temper.span(usual, 0.7)
                t = yield from self._pause((last.ended if last else t) + thought)
                t = yield from self._take_back(t)
                t = yield from mischief.between_turns(scene, fidget(scene, t))
            yield t
            electrical_noise(scene, t)
            last = yield from play_turn(scene, self._naming, t, self._choose())
            t = max(t, last.landed - 0.2, *(upset.end for upset in self.diary.upsets[-1:]))
        for seconds in (3, 12):
            t = yield from self._pause(max(t, last.ended if last else t) + seconds)

    def _choose(self) -> Move:
        game, temper = self.game, self._temper
        emptied = last.removals if game.moves and isinstance(last := game.moves[-1], Move) else ()
        kinds = [kind for kind, count in game.position.reserve(game.position.turn).items() if count]
        if not (emptied and kinds and temper.tempted("retake")):
            return casual_move(game, temper.chance)
        cell = temper.chance.choice(emptied)
        like = self._scene.removed.get(cell)
        move = Move(like if like in kinds else temper.chance.choice(kinds), None, cell)
        claim = game.position.claim(move)
        return move.removing(*temper.chance.sample(claim.removable, claim.due))

    def _pause(self, t: float) -> Script:
        """Until `t` nothing is touched. Then players who heed the board see to what it wants."""
        stones = self._scene.hands.standing.values()
        busy = max([*self._naming.done_at.values(), *(stone.free_at for stone in stones)])
        self.at_rest = busy < t
        yield t
        look, puzzled = self._scene.look, False
        for _ in range(_MOST_QUESTIONS_IN_A_ROW if look else 0):
            if not (look and (look()["phase"] in ("asking", "fixing") or self._hidden(look()))):
                break
            t = max(t, busy) + self._temper.span(2, 0.5)
            self.at_rest = True
            yield t
            state = look()
            if (hidden := self._hidden(state)) and self._enter:
                self.diary.note(t, f"{hidden} is entered on the phone")
                self.diary.seen["entered"] += 1
                self._enter(str(hidden))
                t += self._temper.span(0.7)
                yield t
            elif state["phase"] == "asking":
                if not self._reply(t, state):
                    break
                t += self._temper.span(0.7)
                yield t
            elif state["phase"] == "fixing" and puzzled:
                self.diary.misled.append(t)
                self.diary.note(t, "the lights want a platform changed that is right")
                yield t
                break
            puzzled = state["phase"] == "fixing"
        self.at_rest = False
        return t

    def _hidden(self, state: State) -> Move | None:
        """The next turn that the board lacks, if it used a cell that is not read."""
        count = len(state["moves"])
        if not (self._enter and state["ignored"]) or state["moves"] != [
            str(it) for it in self.game.moves[:count]
        ]:
            return None
        move = next(iter(self.game.moves[count:]), None)
        used = {move.origin, move.target, *move.removals} if isinstance(move, Move) else set()
        return move if isinstance(move, Move) and used.intersection(state["ignored"]) else None

    def _reply(self, t: float, state: State) -> bool:
        option = true_option(state, self.game)
        if option is None or self._answer is None:
            self.diary.seen["no true option"] += 1
            self.diary.note(t, "no option is true")
            return False
        self.diary.note(t, f"option {option} is chosen")
        self._answer(state["question"]["id"], option)
        return True

    def _take_back(self, t: float) -> Script:
        scene, turns = self._scene, self.diary.turns
        if not (scene.look and turns and self._temper.chance.random() < self._temper.chance_of("undo")):
            return t
        state = scene.look()
        agreed = state["moves"] == [str(move) for move in self.game.moves]
        if (
            not agreed
            or state["phase"] != "playing"
            or self.game.moves[-1] != turns[-1].move
            or turns[-1].named > t
        ):
            return t
        self.diary.habit("undo")
        upset = Upset("undo", t)
        self.diary.upsets.append(upset)
        t = scene.hands.press(t, "undo")
        yield t + 0.02
        scene.game = self.game.undo()
        turns.pop()
        upset.end = yield from mend(scene, t + self._temper.span(1.5), self.game.position.board(), [])
        return upset.end + self._temper.span(1.5, 0.6)
