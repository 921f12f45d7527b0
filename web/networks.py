"""The routes by which a phone on the board's own Wi-Fi chooses a network for it.

The hotspot's service does the joining, and systemd/hotspot.sh describes the files by which it is asked.
A password goes into its pipe and nowhere else: the table never hears of it.
"""

import os
import re
from contextlib import suppress
from pathlib import Path

from flask import Flask, Response, request

from firmware_bridge.message import translatable
from web.guards import json_body
from web.protocol import Json, RefusedError
from web.replies import json_reply

HOTSPOT_DESK = Path("/run/maya-bridge-hotspot")
_PASSWORD = re.compile(rb"|[^\x00-\x1f\x7f]{8,63}|[0-9a-fA-F]{64}")
_NOT_NOW = translatable("A network can be chosen only while the board offers its own Wi-Fi.")


def add_networks(app: Flask) -> None:
    """`web.guards` lets only a holder of the key in."""

    @app.get("/api/wifi")
    def wifi() -> Response:
        return json_reply(_situation())

    @app.post("/api/wifi")
    def choose() -> Response:
        line, situation = _request_line(json_body(request)), _situation()
        if situation["status"] != "hotspot":
            raise RefusedError(_NOT_NOW, 409)
        try:
            with open(HOTSPOT_DESK / "request", "wb", opener=_open_pipe) as pipe:
                pipe.write(line)
        except OSError:
            raise RefusedError(_NOT_NOW, 409) from None
        return json_reply({**situation, "status": "joining", "failure": None})


def _situation() -> Json:
    names = dict.fromkeys(filter(None, map(_name, _noted("networks"))))
    failure = _noted("failure")
    return {
        "status": next(iter(_noted("standing")), "unavailable"),
        "networks": list(names),
        "failure": {"cause": failure[0], "name": _name(failure[1])} if len(failure) == 2 else None,
    }


def _noted(file: str) -> list[str]:
    with suppress(OSError):
        return (HOTSPOT_DESK / file).read_text().split()
    return []


def _name(in_hex: str) -> str:
    """Empty for a hidden network, and for a name that is no text."""
    with suppress(ValueError):
        return bytes.fromhex(in_hex).decode().strip("\0")
    return ""


def _request_line(body: Json) -> bytes:
    name, password = body.get("name"), body.get("password", "")
    if not (isinstance(name, str) and 1 <= len(name.encode()) <= 32):
        raise RefusedError(translatable("A network's name has 1 to 32 bytes."))
    if not (isinstance(password, str) and _PASSWORD.fullmatch(password.encode())):
        raise RefusedError(translatable("A Wi-Fi password has 8 to 63 characters. An open network has none."))
    return f"{name.encode().hex()} {password.encode().hex()}\n".encode()


def _open_pipe(path: str, _flags: int) -> int:
    """Never makes a file, and fails at once if nobody is reading."""
    return os.open(path, os.O_WRONLY | os.O_NONBLOCK)
