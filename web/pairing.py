"""The routes by which a phone comes by the table key."""

import hmac

from flask import Flask, Response, request

from web.address import paired_url
from web.guards import carries_key, json_body
from web.key import TableKey
from web.protocol import RefusedError, Table
from web.qr import qr_rows
from web.replies import json_reply
from web.wifi import own_wifi
from web.words import translatable

PAUSED = translatable("A phone is being paired. Play goes on when the taps stop.")


def add_pairing(app: Flask, table: Table, key: TableKey, open_table: bool) -> None:
    @app.get("/api/access")
    def access() -> Response:
        return json_reply({"paired": carries_key(request, key), "open_table": open_table})

    @app.post("/api/pair")
    def pair() -> Response:
        json_body(request)
        # An open table lets anyone in here, and the key must still be a secret when it is closed again.
        paired = carries_key(request, key)
        url = paired_url(request.host_url, key.current()) if paired else request.host_url
        answer: dict[str, object] = {"url": url, "qr": qr_rows(url)}
        if paired and (wifi := own_wifi(key.path.parent)):
            answer["wifi"] = wifi._asdict() | {"qr": qr_rows(wifi.login)}
        return json_reply(answer)

    @app.post("/api/pairing")
    def pair_at_the_table() -> Response:
        ticket = json_body(request).get("ticket")
        current = key.current()
        if ticket is None:
            progress = table.pairing.begin(request.remote_addr or "")
            return json_reply({**progress, "ticket": _sealed(progress["ticket"], current)})
        if not isinstance(ticket, str):
            raise RefusedError("The ticket must be the text that this route gave.")
        bare = ticket.partition(".")[0]
        valid = hmac.compare_digest(ticket.encode(), _sealed(bare, current).encode())
        if not (valid and (found := table.pairing.progress(bare))):
            return json_reply({"status": "expired"})
        answer = {**found, "ticket": ticket}
        return json_reply(answer | {"key": current} if found["status"] == "paired" else answer)


def _sealed(ticket: str, key: str) -> str:
    """A ticket is good only for the key under which it was given, so renewing the key voids it."""
    return f"{ticket}.{hmac.digest(key.encode(), ticket.encode(), 'sha256')[:12].hex()}"
