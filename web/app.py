"""The routes of docs/api.md."""

from collections.abc import Callable, Iterable

from flask import Flask, Response, request
from werkzeug.exceptions import HTTPException

from firmware_bridge.message import translatable
from web.address import KnownHosts
from web.assets import made_file, page_file
from web.backups import add_backups
from web.guards import (
    NO_KEY,
    SECURITY_HEADERS,
    STREAM_PATH,
    carries_key,
    game_number,
    json_body,
    needs_key,
)
from web.key import TableKey
from web.networks import add_networks
from web.pairing import add_pairing
from web.protocol import RefusedError, Table
from web.replies import download, json_reply
from web.setup import SetUp, add_set_up
from web.streams import MAX_STREAMS, Streams, encode


def create_app(
    table: Table,
    key: TableKey,
    streams: Streams,
    *,
    open_table: bool = False,
    host: str = "localhost",
    names: Iterable[str] = (),
    set_up: Callable[[], SetUp] | None = None,
) -> Flask:
    app = Flask(__name__, static_folder=None)
    _add_guards(app, table, key, open_table, KnownHosts([host, *names]))
    _add_page(app, table)
    _add_play(app, table, key, streams)
    _add_history(app, table)
    _add_teaching(app, table)
    add_pairing(app, table, key, open_table, host)
    add_networks(app)
    add_backups(app, table)
    if set_up:
        add_set_up(app, table, set_up)
    return app


def _add_guards(app: Flask, table: Table, key: TableKey, open_table: bool, hosts: KnownHosts) -> None:
    @app.before_request
    def admit() -> None:
        if request.headers.get("Host", "") not in hosts:
            raise RefusedError(
                translatable("The board does not go by that name. Use its .local name or its IP address.")
            )
        if needs_key(request, open_table) and not carries_key(request, key):
            raise RefusedError(NO_KEY, 401)

    @app.after_request
    def protect(response: Response) -> Response:
        response.headers.update(SECURITY_HEADERS)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    @app.errorhandler(RefusedError)
    def refused(error: RefusedError) -> Response:
        response = json_reply({"error": table.translated_text(error.text, _lang())}, error.status)
        if error.status == 401:
            response.headers["WWW-Authenticate"] = "Bearer"
        return response

    @app.errorhandler(HTTPException)
    def failed(error: HTTPException) -> Response:
        response = json_reply({"error": error.description}, error.code or 500)
        response.headers.extend(header for header in error.get_headers() if header[0] != "Content-Type")
        return response


def _add_page(app: Flask, table: Table) -> None:
    @app.get("/page/words.json")
    def words() -> Response:
        return made_file("words.json", encode(table.page_words(_lang())), request)

    @app.get("/")
    @app.get("/page/<path:name>")
    def page(name: str = "index.html") -> Response:
        return page_file(name, request)


def _add_play(app: Flask, table: Table, key: TableKey, streams: Streams) -> None:
    @app.get("/api/state")
    def state() -> Response:
        response = json_reply(table.translated(table.snapshot(), _lang()))
        response.headers["X-Table-Time"] = f"{table.now():.3f}"
        return response

    @app.get(STREAM_PATH)
    def events() -> Response:
        if not (release := streams.reserve(paired=carries_key(request, key))):
            raise RefusedError(f"All {MAX_STREAMS} streams are in use. Poll /api/state instead.", 503)
        disconnected = request.environ.get("waitress.client_disconnected", lambda: False)
        response = Response(streams.follow(disconnected, _lang()), mimetype="text/event-stream")
        response.call_on_close(release)
        return response

    @app.get("/api/moves")
    def moves() -> Response:
        return json_reply({"legal_moves": table.legal_moves()})

    @app.post("/api/carry-on/preview")
    def preview() -> Response:
        return json_reply(table.assumed(json_body(request)))

    @app.post("/api/<name>")
    def command(name: str) -> Response:
        return json_reply(table.translated(table.submit(name, json_body(request)), _lang()))


def _add_history(app: Flask, table: Table) -> None:
    @app.get("/api/games")
    def games() -> Response:
        before = request.args.get("before")
        return json_reply(table.translated(table.history(game_number(before) if before else None), _lang()))

    @app.get("/api/games/<number>")
    def game(number: str) -> Response:
        if (found := table.past_game(game_number(number))) is None:
            raise _no_such_game(number)
        return json_reply(table.translated(found, _lang()))

    @app.get("/api/games/<number>/record")
    def record(number: str) -> Response:
        if (text := table.record(game_number(number))) is None:
            raise _no_such_game(number)
        return download(text, f"maya-code-game-{number}.txt", "text/plain")

    @app.get("/api/people")
    def people() -> Response:
        return json_reply({"people": table.people.names()})

    @app.post("/api/rename")
    def rename() -> Response:
        return json_reply(table.translated(table.people.rename(json_body(request)), _lang()))

    @app.post("/api/forget")
    def forget() -> Response:
        return json_reply(table.translated(table.people.forget(json_body(request)), _lang()))

    @app.get("/api/trace")
    def trace() -> Response:
        # Chrome holds back a download from a plain-HTTP page unless it has an ending such as this.
        return download("".join(table.trace()), "maya-bridge-trace.txt", "text/plain")


def _add_teaching(app: Flask, table: Table) -> None:
    @app.get("/api/games/<number>/review")
    def review(number: str) -> Response:
        if (found := table.teacher.review(game_number(number))) is None:
            raise _no_such_game(number)
        return json_reply(table.translated(found, _lang()))

    @app.get("/api/standings")
    def standings() -> Response:
        return json_reply(table.teacher.standings())

    @app.get("/api/exercises")
    def exercises() -> Response:
        return json_reply(table.translated(table.teacher.exercises(), _lang()))


def _lang() -> str | None:
    return request.args.get("lang")


def _no_such_game(number: str) -> RefusedError:
    return RefusedError(translatable("There is no game {number}.").format(number=number), 404)
