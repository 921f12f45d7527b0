"""Clients of the event stream, on bare sockets so that a test decides when they read."""

import json
import socket
from contextlib import ExitStack, contextmanager

from tests.demo_process import PATIENCE


class Listener:
    def __init__(self, port, header=""):
        self.socket = socket.socket()
        self.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 65536)
        self.socket.settimeout(PATIENCE)
        self.socket.connect(("127.0.0.1", port))
        # HTTP/1.0 spares the test from undoing chunks.
        self.socket.sendall(f"GET /api/events HTTP/1.0\r\nHost: 127.0.0.1\r\n{header}\r\n".encode())
        self._lines = self.socket.makefile("rb")
        self.status = int(self._lines.readline().split()[1])

    def events(self):
        for line in self._lines:
            if line.startswith(b"event: "):
                yield line[7:].strip().decode(), json.loads(self._lines.readline()[6:])

    def state(self, condition=lambda state: True):
        return next(data for name, data in self.events() if name == "state" and condition(data))

    def close(self):
        self._lines.close()
        self.socket.close()


@contextmanager
def listeners(port, count, header=""):
    with ExitStack() as stack:
        opened = []
        for _ in range(count):
            opened.append(Listener(port, header))
            stack.callback(opened[-1].close)
        yield opened
