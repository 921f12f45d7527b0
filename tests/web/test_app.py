import gzip
import json
import re
import socket

import pytest

from web.app import create_app
from web.guards import KEY_COOKIE, MAX_BODY_BYTES
from web.qr import qr_rows
from web.streams import Streams

GETS = ["/", "/api/state", "/api/moves", "/api/games", "/api/trace", "/api/access", "/nowhere"]


@pytest.fixture
def client_of(staged, key):
    return lambda **options: create_app(staged, key, Streams(staged), **options).test_client()


@pytest.fixture
def client(client_of):
    return client_of(names=["Pyramid.example"])


@pytest.fixture
def paired(key):
    return {"Authorization": f"Bearer {key.current()}"}


def test_a_command_reaches_the_table_and_gives_the_state(client, paired, staged):
    reply = client.post("/api/resign", json={"side": "west"}, headers=paired)
    assert staged.commands == [("resign", {"side": "west"})]
    assert reply.json == client.get("/api/state").json == json.loads(json.dumps(staged.state))


def test_a_refusal_keeps_its_words_and_status(client, paired):
    reply = client.post("/api/refuse", json={}, headers=paired)
    assert (reply.status_code, reply.json) == (409, {"error": "not now"})


@pytest.mark.parametrize("path", ["/api/undo", "/api/pair", "/api/state", "/api/no/such"])
@pytest.mark.parametrize("header", ["", "Bearer", "Bearer wrong", "Bearer ü", "Basic KEY", "Bearer KEYx"])
def test_every_post_takes_the_key(client, key, staged, path, header):
    reply = client.post(path, json={}, headers={"Authorization": header.replace("KEY", key.current())})
    assert reply.status_code == 401
    assert "table key" in reply.json["error"]
    assert not staged.commands


@pytest.mark.parametrize(
    ("body", "kind", "status", "cause"),
    [
        ("{}", "text/plain", 415, "application/json"),
        ("a=1", "application/x-www-form-urlencoded", 415, "application/json"),
        ("", "application/json", 400, "cannot be read"),
        ('{"level": NaN}', "application/json", 400, "cannot be read"),
        ('{"level": 1e999}', "application/json", 400, "cannot be read"),
        ('{"east": "\\ud800"}', "application/json", 400, "cannot be read"),
        (b'{"east": "\xff"}', "application/json", 400, "cannot be read"),
        ("[]", "application/json", 400, "object"),
        ('{"a": [[[[1]]]]}', "application/json", 400, "nested"),
        pytest.param('{"a":' + "[" * 2000 + "]" * 2000 + "}", "application/json", 400, "nested", id="deep"),
        pytest.param(" " * MAX_BODY_BYTES + "{}", "application/json", 413, "longer", id="long"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(client, paired, staged, body, kind, status, cause):
    reply = client.post("/api/undo", data=body, content_type=kind, headers=paired)
    assert reply.status_code == status
    assert cause in reply.json["error"]
    assert not staged.commands


@pytest.mark.parametrize(
    "host",
    [
        "localhost:8080",
        "192.168.1.9",
        "[fe80::1]:80",
        "maya-2.local.",
        "pyramid.example",
        socket.gethostname(),
    ],
)
def test_the_boards_own_names_are_served(client, host):
    assert client.get("/api/state", headers={"Host": host}).status_code == 200


@pytest.mark.parametrize(
    "host", ["other.example", "maya.local.example", "127.0.0.1.example", "a b.local", ""]
)
def test_other_names_are_refused_even_with_the_key(client, paired, host):
    for reply in (
        client.get("/api/state", headers={"Host": host}),
        client.post("/api/undo", json={}, headers=paired | {"Host": host}),
    ):
        assert reply.status_code == 400
        assert "name" in reply.json["error"]


@pytest.mark.parametrize("path", GETS)
def test_every_answer_has_the_policy_and_not_the_key(client, key, path):
    reply = client.get(path)
    assert reply.headers["Content-Security-Policy"].startswith("default-src 'self';")
    assert "unsafe" not in reply.headers["Content-Security-Policy"]
    assert key.current() not in reply.text + str(reply.headers)


def test_a_paired_phone_can_show_the_key(client, paired, key):
    assert client.get("/api/access", headers=paired).json == {"paired": True, "open_table": False}
    url = f"http://localhost/#key={key.current()}"
    assert (
        client.post("/api/pair", json={}, headers=paired).json.items()
        >= {"url": url, "qr": qr_rows(url)}.items()
    )


def test_every_address_of_the_board_is_given(client_of, paired, key, home_network):
    client = client_of(host="0.0.0.0")
    key.current()
    (key.path.parent / "hotspot.txt").write_text("ssid=Maya\npsk=open-sesame\n")
    answer = client.post("/api/pair", json={}, headers=paired, base_url="http://192.168.1.23:8080").json
    hosts = "192.168.1.23", "maya.local", "10.42.0.1"
    assert answer["urls"] == [f"http://{host}:8080/#key={key.current()}" for host in hosts]
    assert answer["qrs"] == [qr_rows(url) for url in answer["urls"]]


def test_the_cookie_lasts_and_is_out_of_reach_of_scripts_and_other_sites(client, paired, key):
    assert "Set-Cookie" not in client.get("/api/access").headers
    client.get("/api/access", headers=paired)
    cookie = client.get_cookie(KEY_COOKIE, path="/api")
    assert (cookie.http_only, cookie.same_site, cookie.max_age) == (True, "Strict", 400 * 24 * 3600)
    again = client.get("/api/access")
    assert (again.json["paired"], "Set-Cookie" in again.headers) == (True, True)
    assert not client.get("/api/access", headers={"Authorization": "Bearer an-old-card"}).json["paired"]
    key.renew()
    assert not client.get("/api/access").json["paired"]


@pytest.mark.parametrize(
    "origin", [None, "null", "http://localhost:81", "http://other.local", "http://localhost.example"]
)
def test_the_cookie_changes_nothing_unless_the_origin_matches(client, paired, staged, origin):
    client.get("/api/access", headers=paired)
    headers = {"Origin": origin} if origin else {}
    for path in ("/api/undo", "/api/pair", "/api/restore", "/api/wifi", "/api/setup/open"):
        assert client.post(path, json={}, headers=headers).status_code == 401
    assert client.delete("/api/backup/kept/before-restore-1.zip", headers=headers).status_code == 401
    assert not staged.commands
    assert client.post("/api/undo", json={}, headers={"Origin": "http://localhost"}).status_code == 200


def test_an_open_table_needs_no_key_and_gives_none_away(client_of, staged):
    client = client_of(open_table=True)
    assert client.get("/api/access").json == {"paired": False, "open_table": True}
    assert client.post("/api/undo", json={}).status_code == 200
    assert client.post("/api/undo", data="{}", content_type="text/plain").status_code == 415
    answer = client.post("/api/pair", json={})
    assert (answer.json["url"], "key" in answer.text) == ("http://localhost/", False)
    assert staged.commands == [("undo", {})]


def test_a_watcher_sees_the_live_table_and_nothing_that_is_stored(client_of, paired):
    closed, opened = client_of(), client_of(open_table=True)
    rules = [rule for rule in closed.application.url_map.iter_rules() if "GET" in rule.methods]
    paths = {re.sub("<.*>", "1", rule.rule) for rule in rules if rule.rule.startswith("/api/")}
    public = {path for path in paths if closed.head(path).status_code != 401}
    assert public == {"/api/state", "/api/events", "/api/moves", "/api/exercises", "/api/access"}
    for path in ("/api/games", "/api/standings", "/api/people", "/api/trace"):
        assert (closed.get(path, headers=paired).status_code, opened.get(path).status_code) == (200, 200)


@pytest.mark.parametrize("command", ["rename", "forget"])
def test_history_is_changed_only_with_the_key_even_at_an_open_table(client_of, paired, staged, command):
    client = client_of(open_table=True)
    assert (client.post(f"/api/{command}", json={}).status_code, staged.commands) == (401, [])
    assert client.post(f"/api/{command}", json={}, headers=paired).status_code == 200
    assert staged.commands == [(command, {})]


def test_history_and_downloads(client_of, staged):
    client = client_of(open_table=True)
    staged.games = [{"number": 2}, {"number": 1}]
    assert client.get("/api/games?before=2").json == {"games": [{"number": 1}], "more": False}
    assert client.get("/api/games/2").json == {"number": 2}
    record = client.get("/api/games/2/record")
    assert (record.mimetype, record.text) == ("text/plain", "1. red@b3\n")
    assert record.headers["Content-Disposition"] == 'attachment; filename="maya-code-game-2.txt"'
    assert client.get("/api/trace").text == '{"trace": 1}\n{"t": 0.0}\n'


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("/api/games/7", 404),
        ("/api/games/7/record", 404),
        ("/api/games/-1", 400),
        ("/api/games/" + "9" * 30, 400),
        ("/api/games?before=²", 400),
        ("/api/undo", 405),
        ("/page/../key.py", 404),
    ],
)
def test_errors_are_json(client, paired, path, status):
    reply = client.get(path, headers=paired)
    assert reply.status_code == status
    assert reply.json["error"]


def test_files_are_compressed_and_revalidated(client):
    accepting = {"Accept-Encoding": "gzip"}
    reply = client.get("/page/main.js", headers=accepting)
    assert gzip.decompress(reply.data) == client.get("/page/main.js").data
    again = client.get("/page/main.js", headers=accepting | {"If-None-Match": reply.headers["ETag"]})
    assert again.status_code == 304


def test_the_video_comes_in_ranges_as_safari_asks(client):
    reply = client.get("/page/awake.mp4", headers={"Range": "bytes=4-7", "Accept-Encoding": "gzip"})
    assert (reply.status_code, reply.data) == (206, b"ftyp")
