"""The daemon as a process: its log, its word to systemd, and its end at a signal or when a thread dies."""

import faulthandler
import logging
import math
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import SimpleQueue

_log = logging.getLogger(__name__)


class Lifetime:
    """Make it on the main thread."""

    def __init__(self) -> None:
        # Unlike an Event, this queue is safe to use from a signal handler.
        self._endings: SimpleQueue[None] = SimpleQueue()
        self.over = False
        self.dead_thread: str | None = None
        threading.excepthook = self._thread_died
        # The watchdog ends a hung daemon with SIGABRT. This logs where each thread was.
        with suppress(OSError, RuntimeError):
            faulthandler.enable()

    def catch_signals(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
            if number == signal.SIGTERM or signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, lambda *_: self._end())

    def wait(self) -> None:
        """Until it is over, or interrupted."""
        self._endings.get()

    def interrupt(self) -> None:
        self._endings.put(None)

    def _end(self) -> None:
        self.over = True
        self.interrupt()

    def _thread_died(self, death: threading.ExceptHookArgs) -> None:
        name = death.thread.name if death.thread else "unknown"
        self.dead_thread = self.dead_thread or name
        _log.critical("The %s thread died.", name, exc_info=death.exc_value)
        self._end()


def start_thread(name: str, work: Callable[[], None]) -> threading.Thread:
    """A thread that cannot keep the process alive, even if it hangs."""
    thread = threading.Thread(target=work, name=name, daemon=True)
    thread.start()
    return thread


_FEEDS_PER_TIMEOUT = 4


class Notifier:
    def __init__(self) -> None:
        # Taken out of the environment, so that no child process can speak for this one.
        address = os.environ.pop("NOTIFY_SOCKET", "")
        microseconds = os.environ.pop("WATCHDOG_USEC", "")
        ours = os.environ.pop("WATCHDOG_PID", str(os.getpid())) == str(os.getpid())
        self._address = "\0" + address[1:] if address.startswith("@") else address
        watched = address and ours and microseconds.isdecimal()
        self._period = int(microseconds) / 1e6 / _FEEDS_PER_TIMEOUT if watched else math.inf
        self.watchdog_due_at = 0.0 if watched else math.inf
        """When the watchdog should next be fed."""

    def ready(self, status: str) -> None:
        self._send(f"READY=1\nSTATUS={status}")

    def feed_watchdog(self, now: float) -> None:
        self.watchdog_due_at = now + self._period
        self._send("WATCHDOG=1")

    def stopping(self) -> None:
        self._send("STOPPING=1")

    def _send(self, message: str) -> None:
        if self._address:
            with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.sendto(message.encode(), socket.MSG_DONTWAIT, self._address)


_PRIORITIES = {logging.DEBUG: 7, logging.INFO: 6, logging.WARNING: 4, logging.ERROR: 3, logging.CRITICAL: 2}


class _JournalFormatter(logging.Formatter):
    """journald reads a priority from the start of each line."""

    def format(self, record: logging.LogRecord) -> str:
        priority = _PRIORITIES.get(record.levelno, 6)
        return "\n".join(f"<{priority}>{line}" for line in super().format(record).splitlines())


def start_logging() -> None:
    handler = logging.StreamHandler()
    if _goes_to_journal():
        handler.setFormatter(_JournalFormatter())
    logging.basicConfig(level=logging.WARNING, format="%(message)s", handlers=[handler])
    logging.getLogger("firmware_bridge").setLevel(logging.INFO)


def _goes_to_journal() -> bool:
    try:
        stream = os.fstat(sys.stderr.fileno())
    except (AttributeError, OSError):
        return False
    return os.environ.get("JOURNAL_STREAM") == f"{stream.st_dev}:{stream.st_ino}"
