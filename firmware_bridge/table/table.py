"""The table: readings, presses and commands go in, and views come out.

Time is an argument, and every timer fires at its own moment rather than at the call that notices it.
So the same inputs give the same game, however often the table is asked.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from firmware_bridge.message import Message, verbatim
from firmware_bridge.reconcile.beam import Weighed
from firmware_bridge.reconcile.questions import Option, Question
from firmware_bridge.reconcile.reconciler import Reconciler
from firmware_bridge.reconcile.verdicts import Status
from firmware_bridge.rules import SIDES, Cell, Move, Setup
from firmware_bridge.sensing import Cells, Change, SensorProfile
from firmware_bridge.table import commands, words
from firmware_bridge.table.buttons import Buttons
from firmware_bridge.table.carrying_on import assumed
from firmware_bridge.table.coaching import Coach
from firmware_bridge.table.command_handlers import admit, chosen, obey, read_again
from firmware_bridge.table.live_state import live_state
from firmware_bridge.table.referee import Referee
from firmware_bridge.table.roles import picture
from firmware_bridge.table.saved_state import SavedState
from firmware_bridge.table.situation import Event, Situation
from firmware_bridge.table.view import View

_FINALE = 12.0
_STUCK = 45.0
"""When nobody mends a fault on one cell for this long, its sensor is doubted."""
_ON_WHAT_IS_SEEN = (
    commands.Undo,
    commands.Resign,
    commands.Draw,
    commands.NewGame,
    commands.CarryOn,
    commands.Exercise,
)


class Checkpoint(NamedTuple):
    """What it takes to set a table up again."""

    saved_state: SavedState
    profile: SensorProfile
    house: Setup
    ignored: frozenset[Cell]
    readings: Mapping[Cell, float]


class Table:
    def __init__(
        self,
        saved_state: SavedState,
        profile: SensorProfile,
        house: Setup,
        *,
        new_coach: Callable[[Referee], Coach],
        ignored: Iterable[Cell] = (),
        listener: Callable[[Event], None] | None = None,
    ) -> None:
        self._referee = Referee(
            saved_state, house, ignored, listener, linear=profile.linear, new_coach=new_coach
        )
        if saved_state.practice:
            new_coach(self._referee).resume(saved_state.practice)
        self.reconciler = self._referee.reconciler
        self._cells = Cells(house.platform.cells, profile)
        self._sensors = profile.kind
        self._offline: Message | None = Message("prompt.waiting")
        self._reading = False
        """Whether readings come. If too many sensors are broken, the table is offline all the same."""
        self._resumed_at = -math.inf
        self._doubtful: frozenset[Cell] = frozenset()
        self._buttons = Buttons(self._referee, self._read_what_is_down)
        self._question: Question | None = None
        self._timer = math.inf
        self._situation: Situation | None = None
        self._view: View | None = None
        self._stale = True
        self.deadline = math.inf
        """`advance` has nothing to do before this."""
        self.sensors_resting = False
        """While this holds, a reading within the noise of the last is no news."""
        self._settle()

    @property
    def now(self) -> float:
        return self._referee.now

    def view(self) -> View:
        """The same object for as long as nothing has changed."""
        if self._view is None or self._stale:
            situation, coach, self._stale = self._compose(), self._referee.coach, False
            situation = coach.dress(situation) if coach else situation
            if self._view is None or situation != self._situation:
                lights = picture(situation)
                kept = situation.coaching.kept if situation.coaching else situation.saved_state
                self._view = View(live_state(situation, lights), lights, kept, situation.search)
            self._situation = situation
        return self._view

    def news(self, scan: Mapping[Cell, float]) -> Mapping[Cell, float]:
        """The part of a scan that is to be read. The rest is noise."""
        return self._cells.news(scan) if self._reading else scan

    def gate(self) -> Mapping[Cell, tuple[float, float]]:
        """While the sensors rest, a scan within these bounds has no news. Empty if any scan has."""
        return self._cells.gate() if self._reading and self.sensors_resting else {}

    def at_rest(self) -> bool:
        """Whether a new table, made from `checkpoint`, would go on exactly as this one will."""
        referee, cells = self._referee, self._cells
        waiting = referee.adviser.request or referee.adviser.move or referee.ignored.needs_watching
        if (
            waiting
            or referee.saved_state.previous
            or referee.coach
            or self._buttons.deadline < math.inf
            or self._offline is not None
        ):
            return False
        return cells.resting and not cells.doubtful and self.reconciler.is_idle(self.now)

    def hypotheses(self) -> list[Weighed]:
        """The hypotheses about the hands that are alive, cheapest first."""
        return self.reconciler.hypotheses()

    def answer_as_recorded(
        self, t: float, choose: Callable[[Reconciler], tuple[Question, Option] | None]
    ) -> bool:
        """For a trace, whose answer may be to a question that this release would not ask, or not yet."""
        self.advance(t)
        if answer := choose(self.reconciler):
            self._referee.answer(*answer)
            self._settle()
        return answer is not None

    def catch_up(self) -> None:
        """For the end of a trace, where no further scans come in which to read what hands have done."""
        while self.reconciler.catch_up():
            self._settle()

    def checkpoint(self) -> Checkpoint:
        referee, cells = self._referee, self._cells
        readings = cells.values() if self._reading else {}
        return Checkpoint(
            self.view().saved_state, cells.profile(), referee.house, referee.ignored.cells, readings
        )

    def advance(self, t: float) -> None:
        referee = self._referee
        while self.deadline <= t:
            referee.now = now = max(self.deadline, referee.now)
            if self._cells.deadline <= now:
                self._observe(self._cells.expire(now))
            if name := self._buttons.expire():
                self.hold(name)
            self._settle()
        referee.now = max(referee.now, t)

    def read(self, t: float, cells: Mapping[Cell, float]) -> None:
        self.advance(t)
        if not self._reading:
            self._reading = True
            self._resume(cells)
            self._settle()
            return
        lost = self._cells.lost
        self._cells.read(self.now, cells)
        unusual = lost or self._cells.lost or self._referee.ignored.needs_watching
        if unusual or self._cells.doubtful != self._doubtful:
            self._settle()
        self._plan()

    def pulse(self, t: float) -> None:
        self.advance(t)
        self.reconciler.inbox.pulse(self.now)
        self._settle()

    def button(self, t: float, name: str, down: bool) -> None:
        self.advance(t)
        self._buttons.change(name, down)
        self._settle()

    def hold(self, name: str) -> None:
        """A side's button has now been down for long enough to mean more than a stone."""
        self._buttons.hold(name)
        self._settle()

    def go_offline(self, t: float, reason: Message | str) -> None:
        self.advance(t)
        self._reading = False
        self._buttons.release_all()
        self._cells.pause()
        self._pause(verbatim(reason) if isinstance(reason, str) else reason)
        self._settle()

    def command(self, t: float, name: str, body: Mapping[str, Any]) -> None:
        """Carries out a phone's command, or raises BridgeError and changes nothing."""
        command = commands.parse_command(name, body)
        self.advance(t)
        only_leaves = isinstance(command, commands.Exercise) and command.id is None
        if isinstance(command, _ON_WHAT_IS_SEEN) and not only_leaves:
            admit(command, self._referee, online=self._offline is None)
            self._read_what_is_down()
        if isinstance(command, commands.Answer) and self._question:
            admit(command, self._referee, online=True)
            (cell,), option = self._question.cells, chosen(self._referee, self._question, command)
            self._referee.ignored.answer(cell, gold=option.stone is not None)
        else:
            obey(command, self._referee, self._cells if self._offline is None else None)
        self._settle()

    def assumed(self, body: Mapping[str, Any]) -> dict[str, Any]:
        """What the command `carry-on` would make of this body, in which even `turn` may be left out."""
        command = commands.parse_command("carry-on", {"turn": "east", **body})
        assert isinstance(command, commands.CarryOn)
        admit(command, self._referee, online=self._offline is None)
        return assumed(self._referee, command.turn if "turn" in body else None, command.board)

    def found(self, t: float, number: int, move: Move | None) -> None:
        """The answer to the view's `search`, or None if that failed."""
        self.advance(t)
        referee, adviser = self._referee, self._referee.adviser
        if adviser.request is None or adviser.request.number != number:
            return
        if not adviser.found(move):
            referee.announce("notice", Message("notice.search_fails"))
        if adviser.move:
            key = "prompt.for_computer" if adviser.for_computer else "notice.hint"
            referee.announce(
                "notice",
                Message(key, turn=words.turn_asked(referee.game.position, adviser.move)),
                passing=True,
            )
        self._settle()

    def _observe(self, changes: Iterable[Change]) -> None:
        ignored = self._referee.ignored
        for change in changes:
            if change.cell not in ignored.cells:
                if self._offline is None and not self._cells.lost:
                    self.reconciler.observe(change)
            elif change.t > self._resumed_at:  # Or else the sensor only differs from the game.
                ignored.changed(self.now, change.cell)

    def _read_what_is_down(self) -> None:
        """Players who give a command take the board to have seen what they see."""
        if self._offline is None:
            self._observe(self._cells.hurry(self.now))
            self._settle(hurried=True)

    def _pause(self, reason: Message) -> None:
        if self._offline is None:
            self._referee.announce("notice", reason, passing=True)
        self._offline = reason
        self.reconciler.pause(self.now)

    def _resume(self, readings: Mapping[Cell, float]) -> None:
        self._offline, self._resumed_at = None, self.now
        self._cells.resume(self.now, readings, self._referee.seen.standing)
        self.reconciler.resume(self.now)

    def _follow_breaks(self) -> None:
        referee, cells = self._referee, self._cells
        ignored, count = referee.ignored, len(referee.house.platform.cells)
        if self._offline is not None and not ignored.outage(cells, count):
            self._resume(cells.values())
        for cell in ignored.follow_doubts(cells.maybe_gold, referee.game):
            cells.vouch(self.now, cell)
            read_again(referee, cells, cell)
        if reason := ignored.outage(cells, count):
            if reason != self._offline:
                self._pause(reason)
        elif news := ignored.set_aside(self.now, cells.broken):
            referee.announce("notice", news)

    def _ask_about_gold(self) -> None:
        """The table's own question. It waits while the reader has one, or a removal is due."""
        referee, status = self._referee, self._referee.seen.status
        free = self._offline is None and not (status.question or status.claim)
        question = referee.ignored.question(referee.game.position.turn) if free else None
        if question and question != self._question:
            referee.questions += 1
            referee.announce("question", question.message, cells=list(question.cells))
        self._question = question

    def _settle(self, *, hurried: bool = False) -> None:
        referee, cells, now = self._referee, self._cells, self.now
        if self._reading:
            self._follow_breaks()
        if newly_doubtful := sorted(cells.doubtful - self._doubtful):
            referee.announce("notice", Message("notice.sensor_flickers", cells=newly_doubtful))
        self._doubtful, referee.unreliable = cells.doubtful, cells.unreliable
        # A turn in doubt may rest on the cell's not being read.
        if referee.ignored.on_probation and self._offline is None and not self._referee.seen.in_doubt:
            for cell in referee.ignored.well(now, cells, referee.seen.likeliest.board()):
                read_again(referee, cells, cell)
                referee.announce("notice", Message("notice.sensor_well", cell=cell))
        referee.settle(hurried=hurried)
        while referee.coach and referee.coach.follow():
            referee.settle()
        self._ask_about_gold()
        fault = self._referee.seen.status.fault
        moments = (
            referee.flash_until,
            referee.ended_at + _FINALE,
            fault.t + _STUCK if fault else math.inf,
            self._buttons.deadline,
        )
        self._timer = min(
            self.reconciler.deadline,
            referee.ignored.deadline(now),
            *(t for t in moments if t > now),
            math.inf,
        )
        self._stale = True
        self._plan()

    def _plan(self) -> None:
        self.deadline, self.sensors_resting = min(self._timer, self._cells.deadline), self._cells.resting

    def _compose(self) -> Situation:
        referee, seen, adviser, now = self._referee, self._referee.seen, self._referee.adviser, self.now
        fault = seen.status.fault
        unmended = (
            frozenset(fix.cell for fix in fault.fixes) if fault and now >= fault.t + _STUCK else frozenset()
        )
        status, to_name = referee.status, self._buttons.to_name
        status = status._replace(question=self._question) if self._question else status
        return Situation(
            saved_state=referee.saved_state,
            status=Status() if to_name else status,
            to_name=to_name,
            standing=seen.standing,
            named=dict.fromkeys(SIDES) | dict(seen.named),
            events=tuple(referee.events),
            questions=referee.questions,
            sensors=self._sensors,
            offline=self._offline,
            clearing=referee.clearing,
            hurry=referee.hurry,
            flashing=referee.flashing if now < referee.flash_until else (),
            finale=now < referee.ended_at + _FINALE,
            shuffled=seen.shuffled,
            doubtful=self._doubtful,
            stuck=unmended if len(unmended) == 1 else frozenset(),
            ignored=referee.ignored.cells,
            computer_move=adviser.move if adviser.for_computer else None,
            hint=adviser.hint,
            search=adviser.request,
            can_undo=referee.can_undo,
            can_redo=referee.can_redo,
            offered_seat=self._buttons.offered_seat,
            showing_level=self._buttons.showing_level,
        )
