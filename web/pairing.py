"""The routes by which a phone comes by the table key."""

from datetime import timedelta

from flask import Flask, Response, request

from firmware_bridge.message import translatable
from web.address import page_urls, paired_url
from web.guards import KEY_COOKIE, carries_key, json_body
from web.key import TableKey
from web.protocol import RefusedError, Table
from web.qr import qr_rows
from web.replies import json_reply
from web.wifi import own_wifi

PAUSED = translatable("A phone is being paired. Play goes on when the taps stop.")
_COOKIE_LIFE = timedelta(days=400)
"""The longest that browsers allow. Each visit begins it anew."""


def add_pairing(app: Flask, table: Table, key: TableKey, open_table: bool, host: str) -> None:
    """`host` is where the server listens."""

    @app.get("/api/access")
    def access() -> Response:
        paired = carries_key(request, key)
        response = json_reply({"paired": paired, "open_table": open_table})
        if paired:
            # Streams and downloads can send no header, and WebKit deletes localStorage after some weeks.
            response.set_cookie(
                KEY_COOKIE, key.current(), _COOKIE_LIFE, path="/api", httponly=True, samesite="Strict"
            )
        return response

    @app.post("/api/pair")
    def pair() -> Response:
        json_body(request)
        # An open table lets anyone in here, and the key must still be a secret when it is closed again.
        paired = carries_key(request, key)
        wifi = own_wifi(key.path.parent)
        pages = [request.host_url, *page_urls(host, int(request.environ["SERVER_PORT"]), hotspot=bool(wifi))]
        urls = [paired_url(page, key.current()) if paired else page for page in dict.fromkeys(pages)]
        qrs = [qr_rows(url) for url in urls]
        answer: dict[str, object] = {"url": urls[0], "qr": qrs[0], "urls": urls, "qrs": qrs}
        if paired and wifi:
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
