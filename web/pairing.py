"""The routes by which a phone comes by the table key."""

from flask import Flask, Response, request

from web.address import paired_url
from web.guards import STREAM_COOKIE, STREAM_PATH, carries_key, json_body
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
        paired = carries_key(request, key)
        response = json_reply({"paired": paired, "open_table": open_table})
        if paired:
            # A browser cannot send the key with a stream. This gets it a place there, and nothing else.
            seal = key.seal(STREAM_PATH)
            response.set_cookie(STREAM_COOKIE, seal, path=STREAM_PATH, httponly=True, samesite="Strict")
        return response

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
        if ticket is None:
            progress = table.pairing.begin(request.remote_addr or "")
            # Sealed, so that renewing the key voids it.
            return json_reply({**progress, "ticket": f"{progress['ticket']}.{key.seal(progress['ticket'])}"})
        if not isinstance(ticket, str):
            raise RefusedError("The ticket must be the text that this route gave.")
        (bare, _, seal), current = ticket.partition("."), key.current()
        if not (key.has_sealed(bare, seal) and (found := table.pairing.progress(bare))):
            return json_reply({"status": "expired"})
        answer = {**found, "ticket": ticket}
        return json_reply(answer | {"key": current} if found["status"] == "paired" else answer)
