"""Keeps the game and the reconciler in step: plays what was read, takes turns back, and announces it all."""

from collections import deque
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, together
from firmware_bridge.reconcile.acts import Press
from firmware_bridge.reconcile.expectation import Expectation
from firmware_bridge.reconcile.questions import Option, Question
from firmware_bridge.reconcile.reconciler import Reconciler
from firmware_bridge.reconcile.verdicts import Coded, Finished, Reread, Status, TooLate, Verdict
from firmware_bridge.rules import PASS, Cell, Game, Move, Setup, Stone, other
from firmware_bridge.sensing import Cells
from firmware_bridge.table import words
from firmware_bridge.table.adviser import Adviser
from firmware_bridge.table.button_answers import pressed_once, with_buttons
from firmware_bridge.table.coaching import Coach
from firmware_bridge.table.guide import Guide
from firmware_bridge.table.ignoring import IgnoredCells
from firmware_bridge.table.sitting import Sitting
from firmware_bridge.table.situation import Event
from firmware_bridge.wording import worded

_EVENTS_KEPT = 20


class Referee:
    def __init__(
        self,
        sitting: Sitting,
        house: Setup,
        ignored: Iterable[Cell],
        listener: Callable[[Event], None] | None,
        *,
        linear: bool,
        new_coach: Callable[["Referee"], Coach],
    ) -> None:
        self.now = 0.0
        self.sitting = sitting = sitting.fitted_to(house)
        self.house = house
        self.adviser = Adviser()
        self.ignored = IgnoredCells(ignored)
        self.unreliable: frozenset[Cell] = frozenset()
        self.events: deque[Event] = deque(maxlen=_EVENTS_KEPT)
        self.new_coach = new_coach
        self.coach: Coach | None = None
        self.questions = 0
        self.clearing = sitting.previous is not None
        self.hurry = False
        self.played_at = self.ended_at = -float("inf")
        self._listener = listener
        self.linear = linear
        self._announced = 0
        self._after_undo: Message | None = None
        self._guide = Guide()
        self._taken_back: list[Game] = []
        """The game as it was before each undo, for redo."""
        self._asking: Message | None = None
        unfinished = sitting.unfinished
        if unfinished and unfinished.removals:
            self.adviser.want(self.game, sitting.preferences.level, for_computer=True)
            self.adviser.found(unfinished)
        self._expected = self._expectation()
        self.reconciler: Reconciler = Reconciler(self._expected, unfinished and unfinished.removing())
        if sitting.previous:
            self.reconciler.restore(self._expected, sitting.previous.game.position.board())

    @property
    def game(self) -> Game:
        return self.sitting.current.game

    @property
    def status(self) -> Status:
        status = self.reconciler.status
        return status._replace(question=self._as_put(status.question)) if status.question else status

    @property
    def coach_in_charge(self) -> Coach | None:
        """While there is one, `sitting` is its exercise's and not the players' own."""
        return self.coach if self.coach and self.coach.in_charge else None

    @property
    def can_undo(self) -> bool:
        if self.coach_in_charge:
            return self.coach_in_charge.can_undo
        return self.sitting.can_undo or self.reconciler.in_doubt

    @property
    def can_redo(self) -> bool:
        if self.reconciler.unfinished or self.reconciler.status.question or self.coach_in_charge:
            return False
        return bool(self._taken_back) and self._taken_back[-1].setup == self.game.setup

    def announce(self, kind: str, message: Message, **details: Any) -> None:
        self._announced += 1
        seated = self.sitting.on_show if kind == "game_over" else self.sitting.current
        event = {"id": self._announced, "t": round(self.now, 3), "event": kind, "game": seated.number}
        event |= worded(message, seated.names) | details
        self.events.append(event)
        if self._listener:
            self._listener(event)

    def settle(self) -> None:
        """Acts on everything that the reconciler can decide by now."""
        while True:
            self._expect()
            if verdict := self.reconciler.decide(self.now):
                self._act_on(verdict)
            elif self.clearing and self.reconciler.status.restoring is None:
                self.clearing = self.hurry = False
            elif not self._expect():
                break
        question = self.reconciler.status.question
        self._asking = question.message if question else None
        self._lead_back()
        unfinished = self.reconciler.unfinished
        if unfinished and self.adviser.for_computer:
            unfinished = self.adviser.move
        if unfinished != self.sitting.unfinished:
            self.sitting = replace(self.sitting, unfinished=unfinished)

    def play(self, move: Move, *, corrected: bool = False) -> None:
        before = self.game
        game, side = before.play(move), before.position.turn
        self._guide.end()
        told = words.turn_told(before.position, move, corrected=corrected)
        self.announce("move", told, move=str(move), side=side, **({"corrected": True} if corrected else {}))
        if game.moves[-1] == PASS:
            passer = other(side)
            self.announce(
                "move", words.turn_told(before.position.after(move), PASS), move="pass", side=passer
            )
        self.played_at = self.now
        self.go_on_with(game)

    def go_on_with(self, game: Game) -> None:
        if self.coach_in_charge:
            self.coach_in_charge.played(game)
            return
        self._taken_back = []
        self.sitting = self.sitting.with_game(game, self.house)
        if game.result:
            self.announce("game_over", words.result_told(game))
            self.clearing, self.hurry, self.ended_at = True, False, self.now
            self.restore()

    def undo(self) -> None:
        """Cancels an unfinished turn, or else goes back to the last turn that was a person's."""
        if self.coach_in_charge:
            self.coach_in_charge.undo()
            return
        sitting, computer = self.sitting, self.sitting.preferences.computer
        if self.reconciler.in_doubt:
            self._after_undo = Message("undo.cancelled", side=self.game.position.turn)
            self.restore()
            return
        if not sitting.can_undo:
            raise BridgeError(Message("refused.nothing_to_undo"))
        before = (sitting.previous or sitting.current).game
        self._taken_back.append(before)
        if not sitting.previous or self.clearing:
            self._guide.going_back_from(before.position)
        sitting = sitting.undone()
        if len(sitting.current.game.moves) == len(before.moves):
            self._after_undo = Message("undo.game_goes_on")
        else:
            while sitting.current.game.turn == computer and sitting.can_undo:
                sitting = sitting.undone()
            self._after_undo = Message("undo.taken_back", side=sitting.current.game.position.turn)
        self.sitting, self.clearing, self.hurry = sitting, False, False
        self.restore(undone=before.moves[len(self.game.moves) :])

    def redo(self) -> None:
        """Plays again what the last undo took back, and then leads the stones there."""
        if not self.can_redo:
            raise BridgeError(Message("refused.nothing_to_redo"))
        *earlier, game = self._taken_back
        if game == self.game:
            self.new_game()
            return
        for move in game.moves[len(self.game.moves) :]:
            if move != PASS:
                self.play(move)
        if game.result and game.result.declared:
            self.go_on_with(game)
        self._taken_back = earlier
        self.restore()

    def new_game(self) -> None:
        """During an exercise it only ends that, so that the game set aside is not lost by the same press."""
        if self.coach_in_charge:
            self.coach_in_charge.begin(None)
            return
        self._taken_back = []
        self.sitting, self.clearing, self.hurry = self.sitting.set_aside(self.house), True, True
        self.announce("notice", words.NEW_GAME, passing=True)
        self.restore()

    def restore(
        self, standing: Mapping[Cell, Stone | None] | None = None, undone: Sequence[Move] = ()
    ) -> None:
        self.adviser.drop()
        self._expected = self._expectation()
        self.reconciler.restore(self._expected, standing, undone)

    def _lead_back(self) -> None:
        status, guide = self.reconciler.status, self._guide
        if self._after_undo is not None:
            first_step = guide.begin(status.fixes, self.game.position, self.reconciler.errands)
            self.announce("undo", together(self._after_undo, first_step))
            self._after_undo = None
        if (
            self.clearing
            or (status.question and not status.fault)
            or (self.coach and self.reconciler.restoring)
        ):
            guide.end()
        elif not (status.fault or status.restoring is not None):
            if all_right := guide.end():
                self.announce("notice", all_right)
        elif not (status.fault and status.fault.whole_platform) and (step := guide.follow(status.fixes)):
            self.announce("notice", step, passing=True)

    def _expect(self) -> bool:
        """Tells the reconciler what may be played now. True if that is news to it."""
        preferences, reconciler = self.sitting.preferences, self.reconciler
        ready = not (self.clearing or reconciler.restoring)
        # A computer that is seated while a removal is due leaves that turn to the hand that began it.
        its_turn = preferences.computer == self.game.turn and (
            self.adviser.for_computer or not reconciler.unfinished
        )
        self.adviser.follow(self.game, preferences.level if ready and its_turn else None)
        expected = self._expectation()
        if expected == self._expected:
            return False
        self._expected = expected
        reconciler.expect(expected)
        return True

    def _expectation(self) -> Expectation:
        adviser = self.adviser
        permitted = ((adviser.move,) if adviser.move else ()) if adviser.for_computer else None
        computer = self.sitting.preferences.computer
        return Expectation(
            self.game.position, permitted, self.ignored.cells, self.unreliable, self.linear, computer
        )

    def name(self, press: Press) -> None:
        question = self.reconciler.status.question
        if question and self.linear and (option := pressed_once(question, press.side, press.stone)):
            self.answer(question, option)
        elif not (self.clearing or (self.coach and self.coach.takes_press())):
            self.reconciler.inbox.add(press)

    def answer(self, question: Question, option: Option) -> None:
        self.reconciler.answer(question, option)
        if option.ignore:
            self.ignore([option.ignore])

    def ignore(self, cells: Iterable[Cell], advice: Message | None = None) -> None:
        if new := sorted(set(cells) - self.ignored.cells):
            self.ignored.add(new)
            self.announce("notice", together(Message("notice.ignoring", cells=new), advice))

    def read_again(self, cell: Cell, sensors: Cells | None) -> None:
        self.ignored.discard(cell)
        self.reconciler.read_again(self.now, cell, sensors.sighting(self.now, cell) if sensors else None)

    def _as_put(self, question: Question) -> Question:
        return with_buttons(question, self.ignored.cells) if self.linear else question

    def _act_on(self, verdict: Verdict) -> None:
        if isinstance(verdict, Finished):
            side = self.game.position.turn
            self.play(verdict.move, corrected=verdict.corrected)
            if verdict.gold_sunk:
                self.announce("notice", Message("notice.gold_sunk", side=side))
        elif isinstance(verdict, Coded):
            self.announce(
                "code", words.code_told(self.game.position, verdict.claim), cells=list(verdict.claim.cells)
            )
        elif isinstance(verdict, Reread):
            for _ in range(verdict.turns):
                self.sitting = self.sitting.undone()
            self.announce("undo", verdict.reason, corrected=True)
        elif isinstance(verdict, Question):
            self.questions += 1
            # With other options it has a new number, but is not said again.
            if verdict.message != self._asking:
                self.announce("question", self._as_put(verdict).message, cells=list(verdict.cells))
        elif isinstance(verdict, TooLate):
            (_, side, stone), cell = verdict
            self.announce("notice", Message("notice.too_late_to_rename", side=side, cell=cell, stone=stone))
        else:
            step = self._guide.begin(verdict.fixes)
            self.announce(
                "fault",
                together(verdict.cause, None if verdict.whole_platform else step),
                cells=sorted({fix.cell for fix in verdict.fixes}),
            )
