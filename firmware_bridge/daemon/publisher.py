"""Releases each state to the phones, once it is on the disk or has waited long enough."""

import logging
import math
import threading
from collections import deque
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from dataclasses import dataclass
from importlib.metadata import version
from typing import Any, Literal, NamedTuple

from firmware_bridge.daemon.background import Background
from firmware_bridge.daemon.scanner import Report
from firmware_bridge.daemon.writer import Writer
from firmware_bridge.message import Message, in_terminal, verbatim
from firmware_bridge.store.store import Store
from firmware_bridge.table.saved_state import SavedState
from firmware_bridge.wording import sentence
from web.key import TableKey
from web.protocol import Json

DISK_PATIENCE = 1.0

Status = Literal["ready", "missing", "uncalibrated", "calibrating", "misconfigured", "restoring"]
_SLOW = Message("warning.slow_disk")
_log = logging.getLogger(__name__)


class Condition(NamedTuple):
    """How it stands with the hardware and its files."""

    status: Status = "ready"
    prompt: Message | None = None
    """The remedy, in place of the table's own prompt."""
    warnings: tuple[Message, ...] = ()


class Draft(NamedTuple):
    """What the manager hands over for a state."""

    report: Report
    condition: Condition
    run: str


class Release(NamedTuple):
    state: Json
    saved_state: SavedState


@dataclass
class _Waiting:
    what: Draft | Future[Release]
    change: int
    """The writer's number of the change that must be on the disk first."""
    since: float | None = None


class Publisher(Background):
    """Any thread may call it, and no call waits."""

    def __init__(self, store: Store, key: TableKey | None = None) -> None:
        super().__init__()
        self.writer = Writer(store, on_change=self.woken.set)
        self._store = store
        self._key = key
        if key:
            key.on_change = self.woken.set
        self._additions: Mapping[str, Any] = {"version": version("maya-bridge"), "sim": None, "tune": None}
        self._waiting: deque[_Waiting] = deque()
        self._draft: Draft | None = None
        self.release: Release | None = None
        self._slow = False
        self._lock = threading.Lock()
        self._listeners: list[Callable[[Json], None]] = []

    def publish(self, draft: Draft) -> None:
        """Its saved state must have been staged in the store."""
        self._waiting.append(_Waiting(draft, self.writer.staged))
        self.woken.set()

    def add_to_state(self, name: str, value: object) -> None:
        self._additions = {**self._additions, name: value}
        self.woken.set()

    def latest(self) -> Release:
        assert self.release, "nothing has been released"
        return self.release

    def caught_up(self) -> Future[Release]:
        """Done once all that has been published is released."""
        answer: Future[Release] = Future()
        answer.set_running_or_notify_cancel()
        self._waiting.append(_Waiting(answer, 0))
        self.woken.set()
        return answer

    def subscribe(self, listener: Callable[[Json], None]) -> Callable[[], None]:
        def unsubscribe() -> None:
            with self._lock:
                self._listeners = [other for other in self._listeners if other is not listener]

        with self._lock:
            self._listeners = [*self._listeners, listener]
        return unsubscribe

    def step(self, now: float) -> None:
        self._slow = self._slow and self.writer.behind
        self.due, answers = math.inf, []
        while self._waiting and self._may_go(self._waiting[0], now):
            what = self._waiting.popleft().what
            if isinstance(what, Draft):
                self._draft = what
            else:
                answers.append(what)
        if self._draft:
            self._release_state(self._draft)
        for answer in answers:
            answer.set_result(self.latest())

    def _may_go(self, waiting: _Waiting, now: float) -> bool:
        if self.writer.saved >= waiting.change or self.writer.failure or self._slow:
            return True
        waiting.since = now if waiting.since is None else waiting.since
        self._slow = now >= waiting.since + DISK_PATIENCE
        self.due = math.inf if self._slow else waiting.since + DISK_PATIENCE
        return self._slow

    def _warnings(self, draft: Draft) -> list[str]:
        problem = self.writer.failure or (_SLOW if self._slow else None)
        led_warning = draft.report.led_warning
        warnings = [
            problem and sentence(Message("warning.not_saved", problem=problem)),
            self._store.notice,
            *draft.report.hardware_warnings,
            led_warning and sentence(verbatim(led_warning)),
            *map(sentence, draft.condition.warnings),
            sentence(Message("pairing.key_lost")) if self._key and self._key.was_lost else None,
        ]
        return [warning for warning in warnings if warning]

    def _release_state(self, draft: Draft) -> None:
        view, condition = draft.report.view, draft.condition
        state = {**view.state, "run": draft.run, "warnings": self._warnings(draft), **self._additions}
        state |= {"can_sound": draft.report.can_sound, "sound": draft.report.can_sound and state["sound"]}
        state["hardware"] = {"status": condition.status}
        if prompt := condition.prompt:
            state |= {"phase": "offline", "prompt": sentence(prompt), "prompt_message": prompt.as_json()}
        old = self.release.state if self.release else {}
        self.release = Release(state, view.saved_state)
        if state != old:
            for listener in self._listeners:
                listener(state)
            _log_news(old, state)


def _log_news(old: Json, new: Json) -> None:
    """It speaks of East and West. Nobody could take a name out of the system's log again."""
    same_run = old.get("run") == new["run"]
    told = max((event["id"] for event in old["events"]), default=-1) if same_run else -1
    for event in new["events"]:
        if event["id"] > told:
            _log.info("%s", in_terminal(sentence(event["text"].message)))
    for warning in new["warnings"]:
        if warning not in old.get("warnings", ()):
            _log.warning("%s", in_terminal(warning))
    if old.get("warnings") and not new["warnings"]:
        _log.info("All is well again.")
