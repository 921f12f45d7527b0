"""Work that may wait for a disk or a device, and so is kept off the scan thread.

It is done in steps that are given the time. In the daemon a thread takes them, and a test may do so itself.
"""

import math
import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable


class Background(ABC):
    def __init__(self) -> None:
        self.woken = threading.Event()
        self.due = math.inf
        """When to take a step even if nothing wakes it."""
        self._stopping = False

    @abstractmethod
    def step(self, now: float) -> None: ...

    def run(self, clock: Callable[[], float]) -> None:
        while True:
            self.woken.wait(None if self.due == math.inf else self.due - clock())
            self.woken.clear()
            if self._stopping:
                return
            self.step(clock())

    def stop(self) -> None:
        self._stopping = True
        self.woken.set()


class Worker(Background):
    """Does the manager's slow tasks in order: reading files, opening hardware, backing up and restoring."""

    def __init__(self) -> None:
        super().__init__()
        self._tasks: deque[Callable[[], None]] = deque()

    def add(self, task: Callable[[], None]) -> None:
        self._tasks.append(task)
        self.woken.set()

    def step(self, now: float) -> None:
        while self._tasks:
            self._tasks.popleft()()
