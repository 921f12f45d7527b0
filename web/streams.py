"""Hands each state to every open event stream, without ever making the table wait."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from queue import Empty, SimpleQueue

from web.protocol import Json, Table

MAX_STREAMS = 32
PAIRED_STREAMS = 8
"""Beyond those, for paired phones alone."""
PING_SECONDS = 3
_BACKLOG = 16
"""A stream that falls further behind skips states. Each state is whole, so the last is all that it needs."""


def encode(value: Json) -> bytes:
    return json.dumps(value, separators=(",", ":"), default=dict).encode()


class Streams:
    def __init__(self, table: Table) -> None:
        self._table = table
        self._inboxes: dict[SimpleQueue[bytes], str | None] = {}
        """Each stream's inbox, and the language that it asked for."""
        self._closed = False
        self._places = threading.BoundedSemaphore(MAX_STREAMS)
        self._paired_places = threading.BoundedSemaphore(PAIRED_STREAMS)
        self._unsubscribe = table.subscribe(self._publish)

    def reserve(self, *, paired: bool) -> Callable[[], None] | None:
        """Takes a place for one stream, if any is free, and gives the way to free it. Each holds a thread."""
        for places in (self._paired_places, self._places) if paired else (self._places,):
            if places.acquire(blocking=False):
                return places.release
        return None

    def follow(self, disconnected: Callable[[], bool], lang: str | None = None) -> Iterator[bytes]:
        """The present state and then each new one, until the client or the server goes."""
        inbox: SimpleQueue[bytes] = SimpleQueue()
        self._inboxes[inbox] = lang
        try:
            yield self._message(self._table.snapshot(), lang)
            yield self._ping()
            quiet_seconds = 0
            while not (self._closed or disconnected()):
                try:
                    message, quiet_seconds = inbox.get(timeout=1), 0
                except Empty:
                    quiet_seconds += 1
                    message = b"" if quiet_seconds % PING_SECONDS else self._ping()
                if message:
                    yield message
        finally:
            del self._inboxes[inbox]

    def close(self) -> None:
        self._unsubscribe()
        self._closed = True
        for inbox in self._inboxes.copy():
            inbox.put(b"")

    def _publish(self, state: Json) -> None:
        inboxes = self._inboxes.copy()
        messages = {lang: self._message(state, lang) for lang in set(inboxes.values())}
        for inbox, lang in inboxes.items():
            if inbox.qsize() >= _BACKLOG:
                with suppress(Empty):
                    inbox.get_nowait()
            inbox.put(messages[lang])

    def _message(self, state: Json, lang: str | None) -> bytes:
        return b"event: state\ndata: " + encode(self._table.translated(state, lang)) + b"\n\n"

    def _ping(self) -> bytes:
        return b"event: ping\ndata: " + encode({"t": round(self._table.now(), 3)}) + b"\n\n"
