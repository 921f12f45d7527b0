"""The one owner of the board, the table and Set-up. `states` says what it can be doing.

It lives on the scan thread, and never waits. Other threads put requests on its one queue, and get a future.
What takes time is a *job*: a generator that yields each slow task for the worker thread, and goes on with the
outcome in a later scan. Jobs run one at a time, while scans and quick requests go on.
"""

import logging
import math
import secrets
from collections import deque
from collections.abc import Callable, Generator, Iterable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, TypeVar

from firmware_bridge.builds.common.board import Board, Wiring
from firmware_bridge.daemon.background import Worker
from firmware_bridge.daemon.pairing import TablePairing
from firmware_bridge.daemon.publisher import Condition, Draft, Publisher, Status
from firmware_bridge.daemon.scanner import Report, Scanner
from firmware_bridge.daemon.sensor_memory import SensorMemory
from firmware_bridge.daemon.sources import LoadedSettings, Source
from firmware_bridge.daemon.states import TRANSITIONS, Event, State
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, in_terminal, verbatim
from firmware_bridge.rules import Cell, Setup, Stone
from firmware_bridge.sensing import SensorProfile
from firmware_bridge.store.store import Store
from firmware_bridge.table.saved_state import SavedState
from firmware_bridge.trace import RecordedTable
from firmware_bridge.wording import sentence
from hw.errors import HardwareError
from hw.interfaces import Concerns, Measurement
from web.protocol import Json, RefusedError

if TYPE_CHECKING:
    from firmware_bridge.daemon.setup_desk import SetupDesk

RETRY_SECONDS = 2.0
PATIENCE = 10.0
"""Seconds for which a request waits for its turn."""
_PATIENCE_ONCE_BEGUN = 120.0
_LAST_ANSWERS = 0.5
"""Seconds for which the page stays where it is, once the settings name another address."""

T = TypeVar("T")
Job: TypeAlias = Generator[Callable[[], Any], Any, T]
Wait: TypeAlias = Callable[[Future[Any], float], bool]
"""Waits for the future, for at most so many seconds, and says whether it is done."""

_IN_USE = (State.PLAYING, State.CALIBRATING)
_CALIBRATING = Message("hardware.calibrating")
_RESTORING = Message("hardware.restoring")
_CHANGING = Message("hardware.changing")
_log = logging.getLogger(__name__)


class _NoSensors:
    concerns = Concerns()

    def poll(self, now: float) -> Sequence[Measurement]:
        return ()

    def close(self) -> None:
        pass


_NO_BOARD = Board(_NoSensors(), None, Wiring({}, {}, 0), SensorProfile())


class _Request(NamedTuple):
    work: Callable[[], Any]
    """Gives the answer, or else a job that will."""
    answer: Future[Any]
    is_job: bool = False
    survivable: type[Exception] = Exception
    """What goes back to the sender. Anything else may have left the table in pieces, and ends the daemon."""


class Manager:
    _scanner: Scanner
    """There is one from `start` on."""

    def __init__(
        self,
        source: Source,
        loaded: LoadedSettings,
        store: Store,
        publisher: Publisher,
        on_moved: Callable[[], None],
    ) -> None:
        """`on_moved` is called when the settings name another address or data directory than at the start."""
        self.state = State.OPENING
        self.now = 0.0
        self.loaded = loaded
        self.trouble: HardwareError | BridgeError | None = None
        """Why the last try at opening the board failed."""
        self.worker = Worker()
        self.pairing = TablePairing(lambda: publisher.latest().state, lambda: self.now)
        self._source, self._store, self._publisher, self._on_moved = source, store, publisher, on_moved
        self._queue: deque[_Request] = deque()
        self._jobs: deque[_Request] = deque()
        self._job: Job[Any] | None = None
        self._outcome: Future[Any] | None = None
        """That of the task which the job is waiting for."""
        self._due, self._review_due = -math.inf, math.inf
        self._desk: SetupDesk | None = None
        self._seated: tuple[Setup | None, Board] | None = None
        self._scan_table: Callable[[float], None] = _no_scan
        self._condition = Condition()
        self._last_played: Mapping[Cell, Stone] = {}
        self._run = ""
        self._moved = self._closed = False

    # For any thread

    def command(self, name: str, body: Json) -> Future[None]:
        """Done once the command's outcome is published. A refusal is a BridgeError."""
        return self._ask(lambda: self._scanner.command(self.now, name, body), survivable=BridgeError)

    def assumed(self, body: Json) -> Future[Json]:
        return self._ask(lambda: self._scanner.assumed(body))

    def recording(self) -> Future[Iterable[str]]:
        return self._ask(lambda: self._scanner.recording())

    def between_scans(self, work: Callable[[], T]) -> Future[T]:
        """For work that is quick."""
        return self._ask(work)

    def with_files(self, work: Callable[[], T]) -> Future[T]:
        """Slow work, during which nothing else reads or replaces the board's files."""
        return self._ask(partial(_task, work), is_job=True)

    def restoring(self, work: Callable[[], T], prompt: Message = _RESTORING) -> Future[T]:
        """Does the work while no table runs, and then goes on from whatever the files and the store hold."""
        return self._ask(partial(self._restore, work, prompt), is_job=True)

    def set_up(self, action: str | None, body: Json) -> Future[Json]:
        """Gives Set-up's state, after the action if there is one."""
        # Most runs never need it, and the scan must not wait for the import.
        from firmware_bridge.daemon.setup_desk import SetupDesk

        def desk() -> SetupDesk:
            self._desk = self._desk or SetupDesk(self._source)
            return self._desk

        if action == "settings":
            return self._ask(lambda: self._choose(desk(), body), is_job=True)
        return self._ask(lambda: self._attend_desk(desk(), action, body))

    def close(self) -> None:
        """Once the scans have ended, or hang."""
        self._closed = True
        self._withdraw()()
        for request in (*self._queue, *self._jobs):
            if not request.answer.done():
                request.answer.set_exception(_busy(_CHANGING))

    def _ask(self, work: Callable[[], Any], **how: Any) -> Future[Any]:
        request = _Request(work, Future(), **how)
        if self._closed:
            request.answer.set_exception(_busy(_CHANGING))
        else:
            self._queue.append(request)
            self._wake()
        return request.answer

    def _wake(self) -> None:
        self._due = -math.inf

    # For the scan thread

    def start(self) -> None:
        """Makes the first try at opening the board. No other thread runs yet, so this one does the tasks."""
        self._job = self._open()
        while self._job:
            self._go_on()
            self.worker.step(self.now)

    def scan(self, now: float) -> None:
        """`now` is in seconds since the start, and never decreases."""
        self.now = now
        self._scan_table(now)
        if now >= self._due:
            self._attend()

    def _attend(self) -> None:
        if self.state is State.CALIBRATING and self._desk:
            self._desk.scan(self.now)
            if not self._lending():
                self._review_due = self.now
        if self._queue:
            # One in a scan, so that a flood of them cannot keep the sensors waiting.
            self._serve(self._queue.popleft())
        if not self._job and self._jobs:
            self._job = self._answering(self._jobs[0])
        elif not self._job and self.now >= self._review_due:
            self._job = self._review()
        self._go_on()
        self._due = math.inf if self._job else self._review_due
        # These are looked at afterwards, so that what has just come from another thread is not slept through.
        ready = self._outcome.done() if self._outcome else self._jobs
        if ready or self._queue or self.state is State.CALIBRATING:
            self._wake()

    def _serve(self, request: _Request) -> None:
        answer, refusal = request.answer, self._why_not(request)
        if request.is_job and not refusal:
            self._jobs.append(request)
        elif not answer.set_running_or_notify_cancel():
            return
        elif refusal:
            answer.set_exception(_busy(refusal))
        else:
            try:
                answer.set_result(request.work())
            except request.survivable as error:
                answer.set_exception(error)

    def _why_not(self, request: _Request) -> Message | None:
        """A request that would have to wait long is refused at once."""
        if self.state is State.RESTORING:
            return self._condition.prompt
        return _CHANGING if request.is_job and self._desk and self._desk.flashing else None

    def _go_on(self) -> None:
        """Takes the job to its next task, if the last is done."""
        job, last = self._job, self._outcome
        if not job or (last and not last.done()):
            return
        try:
            error = last and last.exception()
            task = job.throw(error) if error else job.send(last and last.result())
        except StopIteration:
            self._job = self._outcome = None
            return
        self._outcome = Future()
        self.worker.add(partial(self._work, task, self._outcome))

    def _work(self, task: Callable[[], Any], outcome: Future[Any]) -> None:
        """On the worker thread."""
        try:
            outcome.set_result(task())
        except Exception as error:
            outcome.set_exception(error)
        self._wake()

    # The jobs

    def _answering(self, request: _Request) -> Job[None]:
        if request.answer.set_running_or_notify_cancel():
            try:
                request.answer.set_result((yield from request.work()))
            except Exception as error:
                request.answer.set_exception(error)
                if self.state in (State.OPENING, State.RESTORING):
                    raise  # No table could be made.
        self._jobs.popleft()

    def _restore(self, work: Callable[[], T], prompt: Message) -> Job[T]:
        release = self._withdraw()
        self._enter(Event.RESTORE_BEGUN, "restoring", prompt)
        yield release
        outcome: Future[T] = Future()
        yield partial(self._work, work, outcome)
        # The restored game may be on another platform, so no table is made before the files are read.
        yield from self._read_files()
        self._enter(Event.RESTORE_ENDED, "restoring", prompt)
        yield from self._open()
        return outcome.result()

    def _choose(self, desk: "SetupDesk", body: Json) -> Job[Json]:
        """It does not wait for the hardware to open: a Pico with no firmware takes seconds to fail."""
        yield partial(desk.choose, self.loaded, body)
        yield from self._let_go_if_outdated()
        if not (self.state in _IN_USE or self._moved):
            self._show(self._condition.status, self._condition.prompt)
            self._review_due = self.now
        return desk.state(self.now, self.loaded)

    def _review(self) -> Job[None]:
        """Brings the board's use into line with the files, and with what Set-up wants."""
        self._review_due = math.inf
        if self._moved:
            self._on_moved()
            return
        yield from self._let_go_if_outdated()
        if self.state in _IN_USE:
            self._plan_review()
        else:
            yield from self._open()

    def _let_go_if_outdated(self) -> Job[None]:
        # The workshop writes to the files, so they are read after it is closed.
        if self.state is State.CALIBRATING and not self._lending():
            yield from self._let_go("calibrating", _CALIBRATING)
        before = self.loaded
        yield from self._read_files()
        if self.state is State.PLAYING and self._lending():
            yield from self._let_go("calibrating", _CALIBRATING)
        elif self.state is State.PLAYING and self.loaded != before:
            yield from self._let_go("missing", Message("hardware.reopening"))
        elif self.state is State.CALIBRATING and self._desk and not self._desk.fits(self.loaded):
            yield from self._let_go("calibrating", _CALIBRATING)
            yield from self._read_files()

    def _read_files(self) -> Job[None]:
        before, self.loaded = self.loaded, (yield self._source.loaded)
        if (before.data, before.listening) != (self.loaded.data, self.loaded.listening):
            self._moved, self._review_due = True, self.now + _LAST_ANSWERS

    def _let_go(self, status: Status, prompt: Message) -> Job[None]:
        release = self._withdraw()
        self._enter(Event.LET_GO, status, prompt)
        yield release

    def _open(self) -> Job[None]:
        if self._moved:
            return  # The next manager does it.
        loaded, old_trouble, self.trouble = self.loaded, self.trouble, None
        try:
            if self._desk and self._lending():
                self._desk.take((yield partial(self._desk.open_workshop, loaded, self._stones())))
                self._enter(Event.OPENED_FOR_SET_UP, "calibrating", _CALIBRATING)
            elif loaded.house is None:
                self.trouble = BridgeError(loaded.problem or "")
                prompt = Message("hardware.misconfigured", detail=loaded.problem)
                self._enter(Event.NO_SETTINGS, "misconfigured", prompt)
            else:
                saved_state = self._saved_state().fitted_to(loaded.house)
                board = yield partial(self._source.open_board, loaded, saved_state)
                self._enter(Event.OPENED_FOR_PLAY, "ready", board=board)
        except HardwareError as error:
            self.trouble = error
            self._enter(Event.NO_HARDWARE, "missing", Message("hardware.missing", cause=verbatim(str(error))))
        except BridgeError as error:
            self.trouble = error
            self._enter(Event.NO_CALIBRATION, "uncalibrated", Message("hardware.uncalibrated"))
        # What the first try meets is for the caller of `start` to tell.
        if self.trouble and self.now and str(self.trouble) != str(old_trouble):
            _log.warning("%s", in_terminal(str(self.trouble)))
        self._plan_review()

    def _plan_review(self) -> None:
        if self.state is not State.PLAYING or self.loaded.warnings:
            self._review_due = min(self._review_due, self.now + RETRY_SECONDS)

    # Set-up

    def _lending(self) -> bool:
        return bool(self._desk and self.loaded.settings and self._desk.wants_the_board(self.now))

    def _attend_desk(self, desk: "SetupDesk", action: str | None, body: Json) -> Json:
        if action and desk.act(self.now, self.loaded, action, body):
            self._review_due = self.now
        return desk.state(self.now, self.loaded)

    # The state and its table

    def _enter(
        self, event: Event, status: Status, prompt: Message | None = None, board: Board = _NO_BOARD
    ) -> None:
        """The only way to another state. The status and the prompt are what phones are told of it."""
        self.state = TRANSITIONS[self.state][event]
        self._show(status, prompt, board)

    def _show(self, status: Status, prompt: Message | None, board: Board = _NO_BOARD) -> None:
        before, self._condition = self._condition, Condition(status, prompt, self.loaded.warnings)
        if self.state is not State.RESTORING and self._seated != (self.loaded.house, board):
            self._seat(board)
        elif self._condition != before:
            self._tell(self._scanner.report)

    def _seat(self, board: Board) -> None:
        """Makes a new table for the saved game."""
        if self._seated:
            self._scanner.close()  # It has no board, so this is quick.
        house, saved_state = self.loaded.house, self._saved_state()
        # With no settings, the game's own rules stand in for the house's, so that it is not set aside.
        rules = house or saved_state.current.game.setup
        memory = SensorMemory(self._store, board.profile, rules.platform)
        table = RecordedTable(saved_state, memory.profile, rules, ignored=memory.ignored)
        self.pairing.watch(board)
        self._scanner = Scanner(board, table, self._publish, memory, self.pairing.sift)
        self._seated, self._scan_table, self._run = (house, board), self._scanner.scan, secrets.token_hex(4)
        self._scan_table(self.now)

    def _withdraw(self) -> Callable[[], None]:
        """Stops the table and the workshop. Gives the task that closes their hardware."""
        if self.state is State.PLAYING and self._seated:
            self._last_played = self._scanner.report.view.state["board"]
        users = [self._scanner if self._seated else None, self._desk.give_back() if self._desk else None]
        self._seated, self._scan_table = None, _no_scan

        def release() -> None:
            for user in filter(None, users):
                user.close()

        return release

    def _saved_state(self) -> SavedState:
        return self._store.saved_state or SavedState.first(self.loaded.house or Setup())

    def _stones(self) -> Mapping[Cell, Stone]:
        """Those of the game on show, and of the last one played: a new table begins an exercise afresh."""
        return {**self._scanner.report.view.state["board"], **self._last_played}

    def _publish(self, report: Report) -> None:
        saved_state = report.view.saved_state
        if saved_state is not self._store.saved_state and saved_state != self._store.saved_state:
            self._store.stage(saved_state)
        self._tell(report)

    def _tell(self, report: Report) -> None:
        condition = self._condition
        if (
            self.state is State.PLAYING
            and report.view.state["phase"] == "offline"
            and not self.pairing.pausing
        ):
            condition = condition._replace(status="missing")  # The driver itself waits for it to come back.
        self._publisher.publish(Draft(report, condition, self._run))


class Line:
    """The manager as a request's thread sees it: each call waits for its answer, or raises RefusedError."""

    def __init__(self, manager: Manager, publisher: Publisher, wait: Wait) -> None:
        self._manager, self._publisher, self._wait = manager, publisher, wait

    @property
    def loaded(self) -> LoadedSettings:
        return self._manager.loaded

    def with_files(self, work: Callable[[], T]) -> T:
        return self.outcome(self._manager.with_files(work))

    def restoring(self, work: Callable[[], T], prompt: Message = _RESTORING) -> T:
        outcome = self.outcome(self._manager.restoring(work, prompt))
        self.caught_up()
        return outcome

    def caught_up(self) -> Json:
        return self.outcome(self._publisher.caught_up()).state

    def outcome(self, answer: Future[T]) -> T:
        """What the work has raised is raised here. Work that is given up on is not done later."""
        if not self._wait(answer, PATIENCE) and (
            answer.cancel() or not self._wait(answer, _PATIENCE_ONCE_BEGUN)
        ):
            raise RefusedError(sentence(Message("refused.not_answering")), 503)
        return answer.result()


def _task(work: Callable[[], T]) -> Job[T]:
    outcome: T = yield work
    return outcome


def _busy(why: Message) -> RefusedError:
    return RefusedError(sentence(why), 503)


def _no_scan(now: float) -> None:
    pass
