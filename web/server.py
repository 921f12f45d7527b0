"""Serves the app with waitress, on threads of its own."""

import errno
import logging
import os
import socket
import threading
from collections.abc import Callable, Iterable
from typing import Any

from waitress import wasyncore
from waitress.channel import HTTPChannel
from waitress.server import create_server

from web.address import DEFAULT_PORT, page_url, paired_url
from web.app import create_app
from web.connections import MAX_CONNECTIONS, Workers, channel_class
from web.key import TableKey
from web.protocol import Table
from web.setup import SetUp
from web.streams import Streams

_BUFFER_BYTES = 65536
_REQUEST_BYTES = 16384
_DEAD_PHONE_MILLISECONDS = 20_000


class ServerError(Exception):
    """The page cannot be served. The text names the cause."""


class PageServer:
    """Takes its port when it is made, and answers from `start` on."""

    def __init__(
        self,
        table: Table,
        key: TableKey,
        *,
        host: str = "127.0.0.1",
        port: int = DEFAULT_PORT,
        open_table: bool = False,
        names: Iterable[str] = (),
        set_up: Callable[[], SetUp] | None = None,
    ) -> None:
        listener = _listen(host, port)
        self.port: int = listener.getsockname()[1]
        self.url = page_url(host, self.port)
        self._key = key
        key.current()  # Makes the key's file, for `pair` to find.
        self._streams = Streams(table)
        self._sockets: dict[int, Any] = {}
        # It warns of every short queue, even while its threads are only starting.
        logging.getLogger("waitress.queue").setLevel(logging.ERROR)
        self._waitress: Any  # Its type stubs do not fit the library.
        self._waitress = create_server(
            create_app(
                table, key, self._streams, open_table=open_table, host=host, names=names, set_up=set_up
            ),
            map=self._sockets,
            sockets=[listener],
            _dispatcher=Workers(),  # type: ignore[arg-type]
            connection_limit=2 * MAX_CONNECTIONS,  # At this it would stop accepting.
            asyncore_use_poll=True,
            channel_timeout=30,
            channel_request_lookahead=1,  # Lets a stream see that its client has gone.
            outbuf_high_watermark=_BUFFER_BYTES,
            outbuf_overflow=2**30,  # Never spill to the SD card.
            max_request_body_size=_REQUEST_BYTES,
            max_request_header_size=_REQUEST_BYTES,
            log_socket_errors=False,
            ident="maya-bridge",
        )
        self._waitress.channel_class = channel_class(key)
        self._stopping = False
        self._thread = threading.Thread(target=self._serve, name="page", daemon=True)

    @property
    def paired_url(self) -> str:
        return paired_url(self.url, self._key.current())

    @property
    def alive(self) -> bool:
        return self._thread.is_alive()

    def start(self) -> None:
        self._thread.start()

    def stop(self) -> None:
        if self._stopping:
            return
        self._streams.close()
        if self.alive:
            self._waitress.trigger.pull_trigger(self._end_loop)
            self._thread.join(1)
        self._stopping = True
        # Closing a channel frees a thread that waits for a phone to read.
        for channel in list(self._sockets.values()):
            if isinstance(channel, HTTPChannel):
                channel.handle_close()
        self._waitress.task_dispatcher.shutdown(timeout=1)
        wasyncore.close_all(self._sockets)

    def _serve(self) -> None:
        while not self._stopping:
            wasyncore.loop(timeout=10, use_poll=True, map=self._sockets, count=1)

    def _end_loop(self) -> None:
        self._stopping = True


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, dualstack_ipv6=host == "::")
    except (OSError, OverflowError, ValueError) as error:
        raise ServerError(f"cannot serve the page on {host} port {port}: {_cause(error)}") from None
    # Or the kernel would keep megabytes for each connection that does not read.
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Nothing else frees the stream of a phone that has stopped reading.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _DEAD_PHONE_MILLISECONDS)
    return listener


def _cause(error: Exception) -> str:
    number = getattr(error, "errno", None) or 0
    if number == errno.EADDRINUSE:
        return "the port is in use. Stop the program that has it, or choose another port"
    return os.strerror(number).lower() if number > 0 else str(error)
