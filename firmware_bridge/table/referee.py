"""Keeps the game and the reconciler in step: plays what was read, takes turns back, and announces it all."""

import math
from collections import deque
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any

from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, together
from firmware_bridge.reconcile.acts import Press
from firmware_bridge.reconcile.expectation import Expectation
from firmware_bridge.reconcile.questions import Option, Question
from firmware_bridge.reconcile.reconciler import Reconciler, Snapshot
from firmware_bridge.reconcile.verdicts import (
    Coded,
    Finished,
    Reread,
    Status,
    Stuck,
    TidiedAway,
    TooLate,
    Verdict,
)
from firmware_bridge.reconcile.way_back import Restoration, Standing
from firmware_bridge.rules import PASS, Cell, Claim, Entry, Game, Move, Position, SetPosition, Setup, Stone
from firmware_bridge.table import words
from firmware_bridge.table.adviser import Adviser
from firmware_bridge.table.button_answers import pressed_once, pressed_twice, with_buttons
from firmware_bridge.table.coaching import Coach
from firmware_bridge.table.guide import Guide, errands
from firmware_bridge.table.ignoring import IgnoredCells
from firmware_bridge.table.saved_state import SavedState, Sequel, WayBack
from firmware_bridge.table.situation import Event
from firmware_bridge.wording import worded

_EVENTS_KEPT = 20
_FLASH, _FLASH_FOR_A_POSITION = 1.0, 6.0


class Referee:
    def __init__(
        self,
        saved_state: SavedState,
        house: Setup,
        ignored: Iterable[Cell],
        listener: Callable[[Event], None] | None,
        *,
        linear: bool,
        new_coach: Callable[["Referee"], Coach],
    ) -> None:
        self.now = 0.0
        self.saved_state = saved_state = saved_state.fitted_to(house)
        self.house = house
        self.adviser = Adviser()
        self.ignored = IgnoredCells(ignored)
        self.unreliable: frozenset[Cell] = frozenset()
        self.events: deque[Event] = deque(maxlen=_EVENTS_KEPT)
        self.new_coach = new_coach
        self.coach: Coach | None = None
        self.questions = 0
        self.aside: SavedState | None = None
        """The players' own games, while `saved_state` is an exercise's."""
        self.clearing = saved_state.previous is not None
        self.hurry = False
        self.flashing: tuple[Cell, ...] = ()
        self.flash_until = self.ended_at = -math.inf
        self._listener = listener
        self.linear = linear
        self._announced = 0
        self._guide = Guide()
        self._matched = saved_state.on_show.game.position
        """The position that the stones last stood in."""
        self._asking: Message | None = None
        unfinished = saved_state.unfinished
        self._recall_computers_move()
        self._expected = self._expectation()
        unfinished = unfinished and unfinished.removing()
        self.reconciler: Reconciler = Reconciler(self._expected, unfinished)
        if way := saved_state.way_back:
            way_back = self.reconciler.restore(self._expected, dict(way.standing), way.chamber, unfinished)
            self._guide.begin((), errands(way_back, self.ignored.cells, way_back.position))
        elif saved_state.previous:
            last = saved_state.previous.game.position
            self.reconciler.restore(self._expected, last.board(), last.sunk())

    @property
    def game(self) -> Game:
        return self.saved_state.current.game

    @property
    def seen(self) -> Snapshot:
        return self.reconciler.snapshot

    @property
    def status(self) -> Status:
        status = self.seen.status
        return status._replace(question=self._as_put(status.question)) if status.question else status

    @property
    def coach_in_charge(self) -> Coach | None:
        """While there is one, `saved_state` is its exercise's and not the players' own."""
        return self.coach if self.coach and self.coach.in_charge else None

    @property
    def can_undo(self) -> bool:
        if self.coach:
            return self.coach.can_undo
        return self.saved_state.can_undo or self.seen.in_doubt

    @property
    def can_redo(self) -> bool:
        return bool(self.saved_state.redo) and not (self.seen.in_doubt or self.coach)

    def announce(self, kind: str, message: Message, **details: Any) -> None:
        self._announced += 1
        seated = self.saved_state.on_show if kind == "game_over" else self.saved_state.current
        event = {"id": self._announced, "t": round(self.now, 3), "event": kind, "game": seated.number}
        event |= worded(message, seated.names) | details
        self.events.append(event)
        if self._listener:
            self._listener(event)

    def settle(self, *, hurried: bool = False) -> None:
        """Acts on everything that the reconciler can decide by now."""
        while True:
            self._expect()
            if verdict := self.reconciler.decide(self.now, hurried=hurried):
                self._act_on(verdict)
            elif self.clearing and not (self.seen.restoring or self.seen.last_turn_open):
                self.clearing = self.hurry = False
            elif not self._expect():
                break
        if not self.seen.restoring:
            self._matched = self.seen.likeliest
        question = self.seen.status.question
        self._asking = question.message if question else None
        self._lead_back()
        self._keep_what_is_under_way()

    def play(self, move: Entry, *, corrected: bool = False) -> None:
        before = self.game
        game, side = before.play(move), before.position.turn
        self._guide.end()
        if isinstance(move, SetPosition):
            position = move.position(game.setup)
            self.tell_of_carrying_on(before.position, position)
        else:
            position, told = (
                before.position.after(move),
                words.turn_told(before.position, move, corrected=corrected),
            )
            self.announce(
                "move", told, move=str(move), side=side, **({"corrected": True} if corrected else {})
            )
            self.flashing, self.flash_until = (move.target,), self.now + _FLASH
        if game.moves[-1] == PASS:
            self.announce("move", words.turn_told(position, PASS), move="pass", side=position.turn)
        self.go_on_with(game)

    def tell_of_code(self, claim: Claim) -> None:
        self.announce("code", words.code_told(self.game.position, claim), cells=list(claim.cells))

    def tell_of_carrying_on(self, before: Position, position: Position) -> None:
        old, new = before.board(), position.board()
        self.flashing = tuple(cell for cell in sorted({*old, *new}) if old.get(cell) != new.get(cell))
        self.flash_until = self.now + _FLASH_FOR_A_POSITION
        self.announce("notice", words.carried_on(before, position, self.flashing), cells=list(self.flashing))
        # Where no stone differs, the players must still see that something was changed.
        self.flashing = self.flashing or tuple(new)

    def go_on_with(self, game: Game) -> None:
        if self.coach_in_charge:
            self.coach_in_charge.played(game)
            return
        self.saved_state = self.saved_state.with_game(game, self.house)
        self.clearing, self.hurry = game.result is not None, False
        if game.result:
            self.announce("game_over", words.ending_told(self.saved_state))
            self.ended_at = self.now

    def take_back(self, turns: int, reason: Message) -> None:
        """For turns that the board has misread."""
        for _ in range(turns):
            self.saved_state = self.saved_state.undone()
        if turns:
            self.clearing, self.hurry, self.ended_at = self.saved_state.previous is not None, False, -math.inf
        self.announce("undo", reason, corrected=True)

    def undo(self) -> None:
        """Cancels an unfinished turn, or else goes back to the last turn that was a person's."""
        if self.coach:
            self.coach.undo()
            return
        if self.seen.in_doubt:
            self.adviser.drop()
            self._lead_back_after("undo", Message("undo.cancelled", side=self.game.position.turn))
            return
        if not self.saved_state.can_undo:
            raise BridgeError(Message("refused.nothing_to_undo"))
        was = self.saved_state
        before, saved_state = (was.previous or was.current).game, was.undone()
        if (
            saved_state.finished
            and saved_state.kept_result.game.undo() == saved_state.current.game
            and (_undid_a_position(before, saved_state) and not was.previous)
        ):  # The players had carried on after this game's end.
            self.saved_state = saved_state
            self.go_on_with(saved_state.kept_result.game)
            self.restore()
            return
        if len(saved_state.current.game.moves) == len(before.moves):
            told = Message("undo.game_goes_on")
        else:
            while (
                saved_state.current.game.turn == saved_state.preferences.computer
                and saved_state.current.game.moves
                and not _undid_a_position(before, saved_state)
            ):
                saved_state = saved_state.undone()
            told = Message("undo.taken_back", side=saved_state.current.game.position.turn)
        sequel = Sequel.of(before, since=len(saved_state.current.game.moves))
        self.saved_state, self.clearing, self.hurry = (
            replace(saved_state, redo=(*was.redo, sequel)),
            False,
            False,
        )
        self._lead_back_after("undo", told)

    def redo(self) -> None:
        """Plays again what the last undo took back, and then leads the stones there."""
        if not self.can_redo:
            raise BridgeError(Message("refused.nothing_to_redo"))
        *earlier, sequel = self.saved_state.redo
        if sequel == Sequel():
            self.new_game()
            return
        game = sequel.after(self.game)
        for move in game.moves[len(self.game.moves) :]:
            if move != PASS:
                self.play(move)
        if sequel.result:
            self.go_on_with(game)
        if not game.result:
            self.saved_state = replace(self.saved_state, redo=tuple(earlier))
        self._lead_back_after("notice", None)

    def new_game(self) -> None:
        """During an exercise it only ends that, so that the game set aside is not lost by the same press."""
        if self.coach_in_charge:
            self.coach_in_charge.begin(None)
            return
        self._set_aside(self.saved_state.set_aside(self.house))
        self.clearing = self.hurry = True
        self.announce("notice", words.NEW_GAME, passing=True)
        self.restore()

    def push(self, exercise: SavedState, standing: Standing | None = None) -> None:
        """Puts an exercise's game on the table, in place of the players' own or of another exercise's."""
        self.aside, self.saved_state = self.aside or self.saved_state, exercise
        self.clearing, self.hurry, self.flash_until = False, False, -math.inf
        # The stones may come from anywhere, so the chamber is not spoken of.
        self.restore(self.seen.standing if standing is None else standing)

    def pop(self, standing: Standing | None = None) -> None:
        """Gives the players their own games back."""
        self.saved_state, self.aside = self.aside or self.saved_state, None
        self.clearing = self.hurry = self.saved_state.previous is not None
        self.ended_at = -math.inf
        self._recall_computers_move()
        self.restore(self.seen.standing if standing is None else standing)

    def restore(
        self,
        standing: Standing | None = None,
        chamber: Mapping[Stone, int] | None = None,
        unfinished: Move | None = None,
    ) -> Restoration:
        if not (unfinished or self.adviser.has_announced_in(self.game)):
            self.adviser.drop()
        self._expected = self._expectation()
        return self.reconciler.restore(self._expected, standing, chamber, unfinished)

    def _recall_computers_move(self) -> None:
        saved_state, unfinished = self.saved_state, self.saved_state.unfinished
        self.adviser.drop()
        # With its removals, an unfinished turn is the computer's.
        if chosen := saved_state.announced or (unfinished and unfinished.removals and str(unfinished)):
            self.adviser.want(self.game, saved_state.preferences.level, for_computer=True)
            self.adviser.found(Move.parse(chosen))

    def _set_aside(self, saved_state: SavedState) -> None:
        had_ended, self.saved_state = self.saved_state.finished, saved_state
        self._guide.end()
        if had_ended:
            self.announce("game_over", together(Message("result.stands"), words.ending_told(saved_state)))

    def _lead_back_after(self, kind: str, news: Message | None) -> None:
        way = self.restore()
        errand, fixes = errands(way, self.ignored.cells, self._matched), way.fixes(self.ignored.cells)
        step = None if self.clearing else self._guide.begin(fixes, errand)
        if news or step:
            self.announce(kind, together(news, step))

    def _keep_what_is_under_way(self) -> None:
        chosen = self.adviser.move if self.adviser.for_computer else None
        unfinished, way = self.seen.unfinished, self.seen.pending
        kept = (
            unfinished and (chosen or unfinished),
            chosen and str(chosen),
            WayBack(tuple(sorted(way.standing.items())), way.chamber) if way else None,
        )
        if kept != (self.saved_state.unfinished, self.saved_state.announced, self.saved_state.way_back):
            self.saved_state = replace(
                self.saved_state, unfinished=kept[0], announced=kept[1], way_back=kept[2]
            )

    def _lead_back(self) -> None:
        status, guide = self.seen.status, self._guide
        if self.clearing or (status.question and not status.fault) or (self.coach and self.seen.restoring):
            guide.end()
        elif not (status.fault or status.restoring is not None):
            if all_right := guide.end():
                self.announce("notice", all_right)
        elif not (status.fault and status.fault.whole_platform) and (step := guide.follow(status.fixes)):
            self.announce("notice", step, passing=True)

    def _expect(self) -> bool:
        """Tells the reconciler what may be played now. True if that is news to it."""
        preferences, seen = self.saved_state.preferences, self.seen
        ready = not (self.clearing or seen.restoring)
        # A computer that is seated while a removal is due leaves that turn to the hand that began it.
        its_turn = preferences.computer == self.game.turn and (
            self.adviser.for_computer or not seen.unfinished
        )
        # A move that has been announced stays, whatever has happened to the platform.
        wanted = its_turn and (ready or self.adviser.for_computer)
        self.adviser.follow(self.game, preferences.level if wanted else None)
        expected = self._expectation(restoring=seen.restoring)
        if expected == self._expected:
            return False
        self._expected = expected
        self.reconciler.expect(expected)
        return True

    def _expectation(self, *, restoring: bool = True) -> Expectation:
        adviser = self.adviser
        permitted = ((adviser.move,) if adviser.move else ()) if adviser.for_computer else None
        computer, coach = self.saved_state.preferences.computer, self.coach
        may_tidy = restoring and self.game.moves and not self.aside
        return Expectation(
            self.game.position,
            permitted,
            self.ignored.cells,
            self.unreliable,
            self.linear,
            computer,
            asks=not coach or coach.in_play,
            opening=Position.start(self.saved_state.next_setup(self.house)) if may_tidy else None,
        )

    def name(self, press: Press) -> None:
        question = self.seen.status.question
        if (
            question
            and self.linear
            and not self.seen.restoring
            and (option := pressed_once(question, press.side, press.stone))
        ):
            self.answer(question, option)
        elif self.clearing and not (self.seen.last_turn_open or question):
            return
        elif not (self.coach and self.coach.takes_press()):
            self.reconciler.inbox.add(press)

    def answer(self, question: Question, option: Option) -> None:
        self.reconciler.answer(question, option)
        if option.ignore:
            self.ignore([option.ignore])

    def ignore(self, cells: Iterable[Cell], advice: Message | None = None) -> None:
        if new := sorted(set(cells) - self.ignored.cells):
            self.ignored.add(new)
            self.announce("notice", together(Message("notice.ignoring", cells=new), advice))

    def by_two_presses(self, question: Question) -> tuple[Option, ...]:
        return pressed_twice(question) if self.linear and self.ignored.cells else ()

    def _as_put(self, question: Question) -> Question:
        return with_buttons(question, self.by_two_presses(question))

    def _act_on(self, verdict: Verdict) -> None:
        if isinstance(verdict, Finished):
            side = self.game.position.turn
            self.play(verdict.move, corrected=verdict.corrected)
            if self.clearing:
                self.reconciler.keep_last_turn_open(self.now)
            if verdict.gold_sunk:
                self.announce("notice", Message("notice.gold_sunk", side=side))
        elif isinstance(verdict, Coded):
            self.tell_of_code(verdict.claim)
        elif isinstance(verdict, Reread):
            self.take_back(*verdict)
        elif isinstance(verdict, Stuck):
            self.ignore(verdict.cells, words.see_that(self.game.position, verdict.cells))
        elif isinstance(verdict, TidiedAway):
            self.coach = None
            self._set_aside(self.saved_state.tidied(self.house))
            self.announce("notice", Message("notice.tidied_away"))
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


def _undid_a_position(before: Game, undone: SavedState) -> bool:
    """To set one is a person's act, whoever was to play."""
    return any(isinstance(it, SetPosition) for it in before.moves[len(undone.current.game.moves) :])
