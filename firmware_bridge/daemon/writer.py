"""Waits for the disk, so that no other thread has to."""

import math
from collections.abc import Callable
from itertools import count

from firmware_bridge.daemon.background import Background
from firmware_bridge.message import Message, verbatim
from firmware_bridge.store.errors import DiskError
from firmware_bridge.store.store import Store

RETRY_SECONDS = 3.0


class Writer(Background):
    def __init__(self, store: Store, on_change: Callable[[], None]) -> None:
        """`on_change` is called after each try, and when the store has a notice."""
        super().__init__()
        self._store = store
        self._on_change = on_change
        self._numbers = count(1)
        self.staged = self.saved = 0
        """The number of the last change that the store was given, and of the last that is on the disk."""
        self.failure: Message | None = None
        """Why the last try failed."""
        store.on_staged, store.on_notice = self._ask, on_change
        if store.notice:
            self._ask()  # What was rescued from damage is only in memory so far.

    @property
    def behind(self) -> bool:
        return self.saved < self.staged

    def step(self, now: float) -> None:
        staged = self.staged
        try:
            self._store.flush()
        except DiskError as error:
            self.failure, self.due = verbatim(str(error)), now + RETRY_SECONDS
        else:
            self.saved, self.failure, self.due = staged, None, math.inf
        self._on_change()
        self._store.sync_tally()

    def run(self, clock: Callable[[], float]) -> None:
        """When it is stopped, it makes one last try and closes the store."""
        super().run(clock)
        self.step(clock())
        self._store.close()

    def _ask(self) -> None:
        self.staged = next(self._numbers)
        self.woken.set()
