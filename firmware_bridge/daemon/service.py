"""Puts the daemon together, starts its threads, and stops them in good order.

scan       runs the manager every 10 ms: it reads the sensors, serves a request and lights the LEDs
worker     does the manager's slow tasks, such as opening the board
writer     saves what the scan hands it
publisher  releases each state to the phones once it is saved
page       waitress, and a pool of threads for the requests
"""

import logging
import sys
import time
from collections.abc import Callable
from concurrent import futures
from functools import partial
from typing import Any

from firmware_bridge.daemon.address import note_address, table_key
from firmware_bridge.daemon.lifetime import Lifetime, Notifier, start_logging, start_thread
from firmware_bridge.daemon.live_table import LiveTable
from firmware_bridge.daemon.manager import PATIENCE, Manager, Wait
from firmware_bridge.daemon.publisher import Publisher
from firmware_bridge.daemon.sources import NoStore, Source
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import in_terminal
from firmware_bridge.store.errors import InUseError
from firmware_bridge.store.restoring import finish_restore
from firmware_bridge.store.store import Store
from web.server import PageServer, ServerError

SCAN_SECONDS = 0.01
_STOP_SECONDS = 1.5
_SWITCH_SECONDS = 0.001
"""How long another thread may keep the interpreter from the scan. Python's own 5 ms is half a period."""

_log = logging.getLogger(__name__)


def serve(source: Source, on_ready: Callable[[PageServer], None], *, stay: bool = False) -> None:
    """Runs the table until a signal ends it. Call it on the main thread.

    With `stay`, a board that cannot be opened is no error: the page says why, and it is tried again.
    """
    start_logging()
    sys.setswitchinterval(_SWITCH_SECONDS)
    lifetime, notifier = Lifetime(), Notifier()
    while not lifetime.over:
        threads = _Threads(Daemon(source, lifetime.interrupt, _wait, stay=stay), notifier)
        # Up to here nothing is unsaved, so a signal may simply kill, even during a wait for a mute board.
        lifetime.catch_signals()
        try:
            on_ready(threads.start())
            lifetime.wait()
        finally:
            if lifetime.over:
                notifier.stopping()
            start_thread("stop", threads.stop).join(_STOP_SECONDS if lifetime.over else 10 * _STOP_SECONDS)
    if lifetime.dead_thread:
        raise BridgeError(f"stopped, because the {lifetime.dead_thread} thread died")


class Daemon:
    """All the parts, with no thread, clock or socket. It lasts while its address and data directory do."""

    def __init__(self, source: Source, on_moved: Callable[[], None], wait: Wait, *, stay: bool) -> None:
        loaded = source.loaded()
        # The store comes first: a second daemon must be refused before it touches the first one's hardware.
        try:
            self.store = Store(loaded.data)
        except BridgeError as error:
            if not stay or isinstance(error, InUseError):
                raise
            source = stand_in = NoStore(source, error, on_moved)
            self.store, loaded = stand_in.store, stand_in.loaded()
        if finish_restore(self.store):
            loaded = source.loaded()
        self.key = table_key(loaded.data)
        self.key.current()  # Before the first state, which is to say if it was lost.
        self.publisher = Publisher(self.store, self.key)
        self.manager = Manager(source, loaded, self.store, self.publisher, on_moved)
        self.table = LiveTable(self.manager, self.publisher, self.store, wait)
        source.extend(self.table)
        self.manager.start()
        if trouble := self.manager.trouble:
            if not stay:
                raise trouble
            _log.warning("%s", in_terminal(str(trouble)))
        self.background = {
            "worker": self.manager.worker,
            "writer": self.publisher.writer,
            "publisher": self.publisher,
        }


class _Threads:
    def __init__(self, daemon: Daemon, notifier: Notifier) -> None:
        self._daemon = daemon
        self._notifier = notifier
        self._server: PageServer | None = None
        self._started = time.monotonic()
        self._scanning = True
        self._threads = {
            name: start_thread(name, partial(work.run, lambda: time.monotonic() - self._started))
            for name, work in daemon.background.items()
        }
        self._scan = start_thread("scan", self._keep_scanning)

    def start(self) -> PageServer:
        table, key, loaded = self._daemon.table, self._daemon.key, self._daemon.manager.loaded
        listening = loaded.listening
        _wait(self._daemon.publisher.caught_up(), PATIENCE)  # The page must have a state to give.
        try:
            self._server = server = PageServer(
                table,
                key,
                host=listening.host,
                port=listening.port,
                open_table=listening.open_table,
                names=listening.names,
                set_up=lambda: table.set_up,
            )
        except ServerError as error:
            raise BridgeError(str(error)) from None
        if not key.saved:
            _log.warning("Cannot write %s, so `maya-bridge pair` cannot show the table key.", key.path)
        note_address(loaded.data, listening.host, server.port)
        server.start()
        self._notifier.ready(f"The page is at {server.url}")
        return server

    def stop(self) -> None:
        self._scanning = False
        self._scan.join(_STOP_SECONDS / 3)
        for work in self._daemon.background.values():
            work.stop()
        self._daemon.manager.close()
        if self._server:
            self._server.stop()
        self._threads["writer"].join(_STOP_SECONDS / 2)
        if self._daemon.publisher.writer.behind:
            _log.error("The latest turns could not be saved.")

    def _keep_scanning(self) -> None:
        scan, notifier, started = self._daemon.manager.scan, self._notifier, self._started
        due = started
        while self._scanning:
            now = time.monotonic()
            scan(now - started)
            if now >= notifier.watchdog_due_at:
                notifier.feed_watchdog(now)
            due += SCAN_SECONDS
            spare = due - time.monotonic()
            if spare > 0:
                time.sleep(spare)
            else:
                due -= spare  # Scans that were missed are not made up for.


def _wait(answer: futures.Future[Any], seconds: float) -> bool:
    return bool(futures.wait([answer], seconds).done)
