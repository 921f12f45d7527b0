"""Runs an exercise on the table, with the players' own game set aside.

setup --the platform matches--> playing --a wrong try, or undo--> retry --the platform matches--> playing
playing --the goal is reached--> solved, or the setup of the lesson's next step
any --the players leave--> returning --the platform matches their game--> the coach is gone
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from firmware_bridge.errors import BridgeError
from firmware_bridge.learning import syllabus
from firmware_bridge.learning.exercise import COMPUTER, LEARNER, Exercise
from firmware_bridge.message import Message, together
from firmware_bridge.reconcile.verdicts import Status
from firmware_bridge.reconcile.way_back import Fix
from firmware_bridge.rules import SIDES, Cell, Game, Move, Setup, Stone
from firmware_bridge.table import commands, words
from firmware_bridge.table.coaching import Coaching
from firmware_bridge.table.guide import next_step
from firmware_bridge.table.people import SeatedGame
from firmware_bridge.table.referee import Referee
from firmware_bridge.table.saved_state import Practice, Preferences, SavedState
from firmware_bridge.table.situation import Situation
from firmware_bridge.table.view import Role, StoneToPlace
from firmware_bridge.wording import sentence

Stage = Literal["setup", "playing", "retry", "solved", "returning"]
Standing = dict[Cell, Stone | None]

_ALWAYS = (
    commands.Exercise,
    commands.Undo,
    commands.Name,
    commands.IgnoreCell,
    commands.Brightness,
    commands.Sound,
)
_IN_PLAY = (commands.Answer, commands.EnterMove, commands.Hint)


class ExerciseCoach:
    def __init__(self, referee: Referee) -> None:
        self._referee = referee
        self._exercise: Exercise | None = None
        self._stage: Stage = "returning"
        self._heading: Message | None = None
        """Why stones are being asked for. It is said once, and stays in the prompt."""
        self._refutation: Move | None = None
        self._solved_game = referee.game
        self._told: Message | None = None

    @property
    def in_charge(self) -> bool:
        return self._exercise is not None

    @property
    def in_play(self) -> bool:
        return self._stage == "playing"

    @property
    def can_undo(self) -> bool:
        exercise = self._exercise
        moved = exercise is not None and (self._turn_begun or self._referee.game != exercise.start)
        return self._stage == "playing" and moved

    @property
    def _turn_begun(self) -> bool:
        seen = self._referee.seen
        return bool(seen.unfinished or seen.status.question)

    def begin(self, exercise: str | None) -> None:
        if exercise is None:
            if self.in_charge:
                self._give_back()
        elif not self.in_charge and self._turn_begun:
            raise BridgeError(Message("exercise.finish_turn"))
        else:
            self._set_up(self._find(exercise))

    def resume(self, practice: Practice) -> None:
        """The exercise starts again from its beginning, and no stone is mistaken for one of the game's."""
        referee = self._referee
        referee.saved_state = replace(referee.saved_state, practice=None)
        house = referee.house
        standing = {
            cell: stone if stone in house.kinds else None
            for cell, stone in practice.standing
            if cell in house.platform
        }
        try:
            exercise = self._find(practice.exercise) if practice.exercise else None
        except BridgeError:
            exercise = None
        if exercise:
            self._set_up(exercise, standing)
        else:
            self._give_back(standing)

    def vet(self, command: commands.Command) -> None:
        if isinstance(command, _IN_PLAY) and self._stage != "playing":
            raise BridgeError(Message("exercise.not_now"))
        if not isinstance(command, _ALWAYS + _IN_PLAY):
            raise BridgeError(Message("exercise.leave_first"))

    def played(self, game: Game) -> None:
        exercise, before = self._exercise, self._referee.game
        assert exercise
        if before.turn == LEARNER and (rebuff := exercise.rebuff(before, game.turns[len(before.moves)])):
            self._lead_to(before, "retry")
            self._heading, self._refutation = rebuff
            self._referee.announce("notice", rebuff.why)
        elif not exercise.is_done(game):
            self._referee.saved_state = self._scratch(game, seated=True)
        elif step := syllabus.next_step(exercise.id):
            self._set_up(self._find(step))
        else:
            self._credit(syllabus.credit_for(exercise.id))
            # As after a game, the stones may stay or go, and none of that is read as a turn.
            self._lead_to(Game.new(game.setup), "solved")
            self._solved_game = replace(game, position=game.position._replace(turn=LEARNER), result=None)
            self._referee.ended_at = self._referee.now

    def undo(self) -> None:
        """Back to the start of the learner's turn, or of the one before if this one has not begun."""
        game = self._referee.game
        if not self.in_charge:
            raise BridgeError(Message("exercise.put_back_first"))
        if not self.can_undo:
            raise BridgeError(Message("refused.nothing_to_undo"))
        if not self._turn_begun:
            game = game.undo()
            game = game if game.turn == LEARNER else game.undo()
        self._lead_to(game, "retry")

    def takes_press(self) -> bool:
        if solved := self._stage == "solved":
            self.begin(self._next_puzzle())
        return solved

    def follow(self) -> bool:
        referee, exercise = self._referee, self._exercise
        if self._stage != "playing" and not referee.seen.restoring:
            self._arrive()
            return True
        adviser = referee.adviser
        if exercise and self._stage == "playing":
            if exercise.guided and referee.game.turn == LEARNER:
                adviser.want(referee.game, "strong", for_computer=False)
            if adviser.request:
                adviser.found(exercise.right_move(referee.game))
                self._announce_advice()
                return True
        status, instruction = referee.seen.status, self._instruction()
        if instruction != self._told and not (status.fault or status.question):
            heading = self._heading if self._told is None and self._stage != "retry" else None
            self._told = instruction
            if instruction:
                referee.announce("notice", together(heading, instruction), passing=True)
        return False

    def dress(self, situation: Situation) -> Situation:
        exercise, fixes, refutation = self._exercise, situation.status.fixes, self._refutation
        setting_up = self._stage in ("setup", "returning")
        to_place = stone_to_light(fixes, situation.position.setup) if setting_up else None
        roles: dict[Cell, Role] = {to_place.cell: "hint"} if to_place else {}
        if refutation:
            roles = {cell: "hint" for cell in (refutation.origin, refutation.target) if cell}
            roles |= dict.fromkeys(refutation.removals, "take")
            roles = {cell: role for cell, role in roles.items() if all(fix.cell != cell for fix in fixes)}
        name = exercise.id if exercise else None
        state = {
            "id": name,
            "title": sentence(exercise.title) if exercise else None,
            "stage": self._stage,
            "refutation": refutation and str(refutation),
            "next": self._next_puzzle() if self._stage == "solved" else None,
        }
        practice = Practice(name, tuple(sorted(situation.standing.items())))
        kept = replace(self._players_saved_state(), practice=practice, way_back=None)
        winner = LEARNER if self._stage == "solved" else None
        situation = replace(
            situation, coaching=Coaching(kept, state, self._prompt(), roles, to_place, winner)
        )
        if self._stage == "solved":
            situation = replace(
                situation, saved_state=self._scratch(self._solved_game, seated=False), status=Status()
            )
        return situation

    def _prompt(self) -> Message | None:
        instruction = self._instruction()
        return instruction and together(self._heading, instruction)

    def _instruction(self) -> Message | None:
        referee, exercise, status = self._referee, self._exercise, self._referee.seen.status
        if exercise is None:
            return next_stone(status.fixes) if referee.game.position.board() else words.CLEAR
        match self._stage:
            case "setup":
                return next_stone(status.fixes)
            case "retry":
                return next_step(status.fixes) or Message("prompt.let_rest")
            case "solved" if syllabus.credit_for(exercise.id) == syllabus.LESSON:
                return Message("lesson.done")
            case "solved":
                return Message("puzzle.solved" if self._next_puzzle() else "puzzle.all_solved")
        if status.forbidden or (referee.adviser.hint and not exercise.guided):
            return None
        return exercise.task(referee.game, removing=status.claim is not None)

    def _arrive(self) -> None:
        """The platform now matches."""
        referee, exercise = self._referee, self._exercise
        if exercise is None:
            referee.coach = None
            if referee.game.moves:
                reserves = (words.reserve_told(referee.game.position, side) for side in SIDES)
                referee.announce("notice", together(Message("exercise.game_back"), *reserves))
        elif self._stage == "solved":
            after_lesson = syllabus.credit_for(exercise.id) == syllabus.LESSON
            self.begin(None if after_lesson else self._next_puzzle())
        else:
            if self._stage == "setup" and (briefing := exercise.briefing()):
                referee.announce("notice", briefing)
            self._enter("playing")

    def _announce_advice(self) -> None:
        referee = self._referee
        if referee.adviser.move and not self._prompt():
            key = "prompt.for_computer" if referee.adviser.for_computer else "notice.hint"
            turn = words.turn_asked(referee.game.position, referee.adviser.move)
            referee.announce("notice", Message(key, turn=turn), passing=True)

    def _find(self, name: str) -> Exercise:
        setup = self._players_saved_state().current.game.setup
        return syllabus.exercise(name, setup, linear=self._referee.linear)

    def _next_puzzle(self) -> str | None:
        after = self._exercise.id if self._exercise else None
        return syllabus.next_puzzle(
            self._referee.house.platform, self._players_saved_state().preferences.solved, after
        )

    def _credit(self, name: str) -> None:
        saved_state = self._players_saved_state()
        solved = tuple(sorted({*saved_state.preferences.solved, name}))
        self._referee.aside = replace(
            saved_state, preferences=replace(saved_state.preferences, solved=solved)
        )

    def _players_saved_state(self) -> SavedState:
        return self._referee.aside or self._referee.saved_state

    def _set_up(self, exercise: Exercise, standing: Standing | None = None) -> None:
        self._referee.coach, self._exercise = self, exercise
        self._lead_to(exercise.start, "setup", standing)
        self._heading = Message("exercise.setup", title=exercise.title)

    def _give_back(self, standing: Standing | None = None) -> None:
        self._referee.coach, self._exercise = self, None
        self._enter(
            "returning",
            Message("exercise.returning") if self._players_saved_state().current.game.moves else None,
        )
        self._referee.pop(standing)

    def _lead_to(self, game: Game, stage: Stage, standing: Standing | None = None) -> None:
        self._enter(stage)
        self._referee.push(self._scratch(game, seated=True), standing)

    def _enter(self, stage: Stage, heading: Message | None = None) -> None:
        self._stage, self._heading, self._refutation, self._told = stage, heading, None, None

    def _scratch(self, game: Game, *, seated: bool) -> SavedState:
        """It goes by the number of the players' game, which is what phones send their commands for."""
        saved_state = SavedState(SeatedGame(game, self._players_saved_state().on_show.number))
        preferences = Preferences(self._referee.saved_state.preferences.brightness, COMPUTER)
        saved_state = saved_state.with_preferences(preferences)
        return (
            saved_state if seated else replace(saved_state, preferences=replace(preferences, computer=None))
        )


_LIFTS_AT_ONCE = 4


def next_stone(fixes: Sequence[Fix]) -> Message:
    """Stones that must go come first, a handful at a time."""
    if not fixes:
        return Message("prompt.let_rest")
    if lifts := [fix.cell for fix in fixes if fix.do == "lift"][:_LIFTS_AT_ONCE]:
        return Message("exercise.lift", n=len(lifts), cells=lifts)
    first, *rest = fixes
    put = Message("exercise.put", stone=first.stone, cell=first.cell)
    return together(put, Message("exercise.more", n=len(rest)) if rest else None)


def stone_to_light(fixes: Sequence[Fix], setup: Setup) -> StoneToPlace | None:
    """The stone that `next_stone` asks for, so that its cell can show its colour."""
    if not fixes or any(fix.do == "lift" for fix in fixes) or not (stone := fixes[0].stone):
        return None
    return StoneToPlace(fixes[0].cell, stone, setup.code(setup.owner(stone) or "east").index(stone) + 1)
