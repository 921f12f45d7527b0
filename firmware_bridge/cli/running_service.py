"""The daemon that runs for a data directory, as a command on the same machine talks to it."""

import json
from contextlib import closing
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from typing import Any

from firmware_bridge.daemon.address import noted_address
from firmware_bridge.errors import BridgeError
from firmware_bridge.store.directory import is_claimed
from hw.pi import STOP_THE_SERVICE
from web.key import TableKey

_LOOPBACK = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}


class RunningService:
    def __init__(self, data: Path) -> None:
        address = noted_address(data)
        self._host, self._port = _LOOPBACK.get(address.host, address.host), address.port
        try:
            self._key = TableKey(data).stored()
        except OSError as error:
            cause = f"the table key cannot be read ({error.strerror}): run the command with sudo"
            raise BridgeError(cause, file=str(data)) from None

    @classmethod
    def of(cls, data: Path) -> "RunningService | None":
        return cls(data) if is_claimed(data) else None

    def request(self, path: str, body: object = None, patience: float = 30) -> Any:
        """A GET, or with JSON or a zip file a POST. Raises BridgeError with the daemon's refusal."""
        method, headers = "GET" if body is None else "POST", {"Authorization": f"Bearer {self._key}"}
        data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
        headers["Content-Type"] = "application/zip" if isinstance(body, bytes) else "application/json"
        try:
            with closing(HTTPConnection(self._host, self._port, timeout=patience)) as connection:
                connection.request(method, f"/api/{path}", data, headers)
                response = connection.getresponse()
                answer = json.load(response)
        except (OSError, HTTPException, ValueError) as error:
            raise BridgeError(f"the daemon does not answer ({error}). {STOP_THE_SERVICE.advice}") from None
        if response.status != 200:
            raise BridgeError(answer["error"])
        return answer
