"""What waitress has no setting for. It uses the library's internals, so pyproject.toml bounds its version."""

from collections import Counter
from contextlib import suppress
from copy import copy
from socket import SHUT_RDWR
from typing import Any, Literal

from waitress.channel import HTTPChannel
from waitress.parser import HTTPRequestParser
from waitress.task import ErrorTask, ThreadedTaskDispatcher
from waitress.utilities import Error

from web.guards import MAX_UPLOAD_BYTES, NO_KEY, STREAM_PATH, UPLOAD_PATH, holds_key
from web.key import TableKey
from web.streams import MAX_STREAMS, PAIRED_STREAMS, encode

Lane = Literal["stream", "paired", "anyone"]

MAX_CONNECTIONS = 200
MAX_UNREAD_BYTES = 4 * 2**20
"""Of all the answers that wait for clients without the key."""
_THREADS: dict[Lane, int] = {"stream": MAX_STREAMS + PAIRED_STREAMS + 1, "paired": 6, "anyone": 4}
"""The last of the streams' threads tells those that find no place."""


class _NoKeyError(Error):
    code, reason = 401, "Unauthorized"


class _JsonErrorTask(ErrorTask):
    """What waitress refuses by itself, such as a huge body, is JSON like every other error."""

    def execute(self) -> None:
        request: Any = self.request
        error = request.error
        body = encode({"error": f"{error.reason}: {error.body}"})
        self.status = f"{error.code} {error.reason}"
        self.response_headers = [("Content-Type", "application/json")]
        self.content_length = len(body)
        self.set_close_on_finish()
        self.write(body)


class Workers:
    """Streams, paired phones and everyone else each have threads of their own, so none waits for another."""

    def __init__(self) -> None:
        self._pools = {lane: ThreadedTaskDispatcher() for lane in _THREADS}
        for lane, pool in self._pools.items():
            pool.set_thread_count(_THREADS[lane])

    def add_task(self, channel: Any) -> None:
        self._pools[channel.requests[0].lane].add_task(channel)

    def shutdown(self, timeout: int) -> None:
        for pool in self._pools.values():
            pool.set_thread_count(0)
        for pool in self._pools.values():
            pool.shutdown(timeout=timeout)


class _TooFarAheadError(Exception):
    pass


def channel_class(key: TableKey) -> type[HTTPChannel]:
    class Parser(HTTPRequestParser):
        """Waitress takes in a whole body before the app sees it. So only a holder of the key may upload."""

        command: Any  # Text, whatever the stubs say.
        path: str
        lane: Lane = "anyone"
        upload_refused = False

        def parse_header(self, header_plus: bytes) -> None:
            super().parse_header(header_plus)
            paired = holds_key(self.command, lambda name: self.headers.get(name.upper()), key)
            # Waitress gives the app a path with one slash in front, however many were sent.
            path = "/" + self.path.lstrip("/")
            self.lane = "stream" if path == STREAM_PATH else "paired" if paired else "anyone"
            if path != UPLOAD_PATH:
                return
            if paired:
                self.adj = copy(self.adj)
                self.adj.max_request_body_size = MAX_UPLOAD_BYTES + 1
            else:
                self.upload_refused = True

        def received(self, data: bytes) -> int:
            consumed = super().received(data)
            if self.error and self.upload_refused:
                self.error = _NoKeyError(NO_KEY)
            return consumed

    class Channel(_Channel):
        def parser_class(self, adjustments: Any) -> Parser:  # type: ignore[override]
            # Two, since a browser may ask again before the thread that has answered it is done.
            if len(self.requests) >= 2:
                raise _TooFarAheadError
            return Parser(adjustments)

    return Channel


class _Channel(HTTPChannel):
    """One connection. A client that does not read holds no thread, and little memory."""

    error_task_class = _JsonErrorTask
    requests: list[Any]
    requests_lock: Any
    server: Any
    socket: Any
    lane: Lane = "anyone"
    """Of the request that was last answered."""
    dropped = deaf = False

    def __init__(self, server: Any, *args: Any, **kwargs: Any) -> None:
        _make_room(_open_channels(server))
        super().__init__(server, *args, **kwargs)

    def received(self, data: bytes) -> bool:
        try:
            return not self.deaf and super().received(data)
        except _TooFarAheadError:
            # HTTP has such a client send the rest again, on a new connection.
            self.deaf = True
            with self.requests_lock:
                for request in self.requests[-1:]:
                    request.headers["CONNECTION"] = "close"
            return False

    def service(self) -> None:
        self.lane = self.requests[0].lane
        super().service()
        if self.total_outbufs_len:
            _bound_unread(_open_channels(self.server))

    def _flush_outbufs_below_high_watermark(self) -> None:
        """Waitress would have the thread wait here until the client reads."""
        if self.lane != "anyone":
            super()._flush_outbufs_below_high_watermark()  # type: ignore[misc]
        elif self.total_outbufs_len > self.adj.outbuf_high_watermark:
            self.drop()

    def drop(self) -> None:
        """From any thread. `will_close` would wait for the client to read."""
        self.dropped, self.connected = True, False
        with suppress(OSError, AttributeError):  # It may have been closed meanwhile.
            self.socket.shutdown(SHUT_RDWR)


def _open_channels(server: Any) -> list[_Channel]:
    return [channel for channel in list(server.active_channels.values()) if not channel.dropped]


def _make_room(channels: list[_Channel]) -> None:
    """Ends the longest idle connection of whoever holds the most, so that a newcomer never has to wait."""
    if len(channels) < MAX_CONNECTIONS:
        return
    held = Counter(channel.addr[0] for channel in channels)
    if idle := [channel for channel in channels if not channel.requests]:
        max(idle, key=lambda channel: (held[channel.addr[0]], -channel.last_activity)).drop()


def _bound_unread(channels: list[_Channel]) -> None:
    """Ends those that have been longest without reading. The latest stays, however long its answer."""
    behind = [channel for channel in channels if channel.lane == "anyone" and channel.total_outbufs_len]
    behind.sort(key=lambda channel: channel.last_activity)
    while len(behind) > 1 and sum(channel.total_outbufs_len for channel in behind) > MAX_UNREAD_BYTES:
        behind.pop(0).drop()
