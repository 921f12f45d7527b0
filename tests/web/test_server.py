import resource
import socket
import subprocess
import sys
import threading
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection

import pytest

from tests.demo_process import Demo, lit, request, wait_until
from tests.web.listeners import listeners
from web import streams
from web.address import page_url
from web.connections import MAX_UNREAD_BYTES
from web.guards import MAX_UPLOAD_BYTES
from web.server import PageServer, ServerError
from web.streams import MAX_STREAMS, PAIRED_STREAMS


def answer(port, method, path, headers=None):
    reply = request(port, method, path, headers=headers)
    return reply.status, reply.json


def clog(staged, reader):
    """Publishes more than the socket of a phone that does not read can hold."""
    for number in range(40):
        staged.show({"number": number, "padding": "x" * 250_000})
        assert reader.state(lambda state: "number" in state)["number"] == number


def test_a_stream_carries_the_state_on_connecting_and_each_change(server, staged):
    with listeners(server.port, 1) as [phone]:
        assert phone.state()["prompt"] == staged.state["prompt"]
        for number in range(5):
            staged.show({"number": number})
        assert [phone.state()["number"] for _ in range(5)] == [0, 1, 2, 3, 4]


def test_a_quiet_stream_is_pinged(server, monkeypatch):
    monkeypatch.setattr(streams, "PING_SECONDS", 1)
    with listeners(server.port, 1) as [phone]:
        events = phone.events()
        assert [next(events)[0], next(events)[0]] == ["state", "ping"]


def test_a_state_is_encoded_once_for_all_streams(server, staged, monkeypatch):
    encoded, encode = [], streams.encode
    with listeners(server.port, 8) as phones:
        for phone in phones:
            phone.state()
        monkeypatch.setattr(streams, "encode", lambda state: encoded.append(state) or encode(state))
        staged.show({"number": 1})
        assert [phone.state() for phone in phones] == [{"number": 1}] * 8
    # A heartbeat, which holds only the time, may be encoded at any moment too.
    assert [state for state in encoded if state.keys() != {"t"}] == [{"number": 1}]


def test_phones_that_never_read_hold_up_nobody_nor_the_stop(server, staged, caplog):
    with listeners(server.port, MAX_STREAMS) as phones:
        assert {phone.status for phone in phones} == {200}
        clog(staged, phones[0])
        assert answer(server.port, "GET", "/api/state")[1]["number"] == 39
        assert phones[1].state(lambda state: state.get("number") == 39)
        server.stop()
    assert not server.alive
    assert "still running" not in caplog.text


def test_the_real_daemon_scans_and_answers_with_every_stream_taken(tmp_path):
    with Demo(tmp_path) as demo, listeners(demo.port, MAX_STREAMS) as phones:
        demo.play("red@b3 gold@c3")
        demo.lift("b3")
        for phone in phones[:8]:
            assert "a2" in lit(phone.state(lambda state: lit(state, "legal")), "legal")
        assert demo.get("/").status == 200
        assert demo.stop() == 0


def test_a_stream_too_many_is_refused_until_one_closes(server):
    def status_of_another():
        with listeners(server.port, 1) as [phone]:
            return phone.status

    with listeners(server.port, MAX_STREAMS) as phones:
        status, body = answer(server.port, "GET", "/api/events")
        assert (status, "Poll" in body["error"]) == (503, True)
        phones[0].close()
        wait_until(lambda: status_of_another() == 200)


def test_watchers_leave_paired_phones_their_streams(server, key):
    with listeners(server.port, MAX_STREAMS):
        with listeners(server.port, 1, "Cookie: maya-key=guess\r\n") as [stranger]:
            assert stranger.status == 503
        with listeners(server.port, PAIRED_STREAMS + 1, f"Cookie: maya-key={key.current()}\r\n") as paired:
            assert [phone.status for phone in paired] == [200] * PAIRED_STREAMS + [503]


@contextmanager
def never_reading(port, count, requests):
    with ExitStack() as stack:
        for _ in range(count):
            client = stack.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2048)
            client.connect(("127.0.0.1", port))
            client.sendall(b"GET /api/trace HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n" * requests)
        yield


@pytest.mark.parametrize("requests", [1, 100])
def test_clients_that_never_read_hold_no_thread_and_little_memory(staged, key, requests):
    served = []
    staged.trace = lambda: served.append(1) or ["x" * 500_000]
    server = PageServer(staged, key, port=0, open_table=True)
    server.start()

    def unread():
        return sum(channel.total_outbufs_len for channel in list(server._waitress.active_channels.values()))

    with ExitStack() as stack, never_reading(server.port, 60, requests):
        stack.callback(server.stop)
        wait_until(lambda: len(served) >= 60, seconds=15)
        assert answer(server.port, "GET", "/api/state")[0] == 200
        wait_until(lambda: unread() <= MAX_UNREAD_BYTES, seconds=15)
        assert len(served) <= 3 * 60


def test_a_paired_phone_does_not_queue_behind_the_others(server, staged, key):
    let_go, snapshot = threading.Event(), staged.snapshot
    staged.snapshot = lambda: let_go.wait(60) and snapshot()
    headers = {"Authorization": f"Bearer {key.current()}", "Content-Type": "application/json"}
    with ExitStack() as stack:
        stack.callback(let_go.set)
        for _ in range(60):
            client = stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
            client.sendall(b"GET /api/state HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
        assert request(server.port, "POST", "/api/undo", "{}", headers).status == 200


def test_a_connection_serves_one_request_after_another(server):
    with closing(HTTPConnection("127.0.0.1", server.port)) as connection:
        for _ in range(200):
            connection.request("GET", "/api/moves")
            response = connection.getresponse()
            assert (response.read(), response.will_close) == (b'{"legal_moves":[]}', False)


def test_a_huge_body_is_refused_before_it_is_sent(server):
    status, body = answer(server.port, "POST", "/api/undo", {"Content-Length": "1000000000"})
    assert status == 413
    assert "Too Large" in body["error"]


@pytest.mark.parametrize("sent", [b"", b"GET /api/state HTTP/1.1\r\nHo"], ids=["nothing", "half a request"])
def test_idle_connections_lock_no_phone_out_and_end_no_stream(server, staged, sent):
    server._waitress.adj.channel_timeout = 3600  # Or waiting would do.
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, 2048), hard))
    with listeners(server.port, 1) as [phone], ExitStack() as idle:
        for _ in range(520):
            idle.enter_context(socket.create_connection(("127.0.0.1", server.port))).sendall(sent)
        assert answer(server.port, "GET", "/api/state")[0] == 200
        staged.show({"number": 1})
        assert phone.state(lambda state: "number" in state)


def test_an_upload_is_refused_before_it_is_sent_without_the_key_or_past_the_limit(server, key):
    large = {"Content-Length": str(MAX_UPLOAD_BYTES + 1)}
    assert answer(server.port, "POST", "/api/restore", large)[0] == 401
    keyed = {"Authorization": f"Bearer {key.current()}"}
    assert answer(server.port, "POST", "/api/restore", large | keyed)[0] == 413
    assert answer(server.port, "POST", "/api/undo", {"Content-Length": "100000"} | keyed)[0] == 413
    cookie = large | {"Cookie": f"maya-key={key.current()}"}
    for port, status in ((server.port, 413), (server.port + 1, 401)):
        origin = {"Origin": f"http://127.0.0.1:{port}"}
        assert answer(server.port, "POST", "/api/restore", cookie | origin)[0] == status


def test_a_taken_port_is_named(server, staged, key):
    with pytest.raises(ServerError, match=f"port {server.port}: the port is in use"):
        PageServer(staged, key, port=server.port)


def test_the_port_is_free_after_a_stop_even_without_a_start(server, staged, key):
    assert server.alive
    answer(server.port, "GET", "/api/state")
    server.stop()
    for _ in range(2):
        PageServer(staged, key, port=server.port).stop()
    assert not server.alive


def test_addresses(monkeypatch):
    monkeypatch.setattr(socket, "gethostname", lambda: "Maya.lan")
    assert page_url("0.0.0.0", 8080) == "http://maya.local:8080/"
    assert page_url("::1", 80) == "http://[::1]:80/"


def test_segno_is_not_loaded_to_serve():
    probe = "import sys, web.server; print('segno' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", probe], text=True) == "False\n"


def test_the_staged_table_has_the_real_daemons_keys(staged, tmp_path):
    with Demo(tmp_path) as demo:
        assert staged.state.keys() == demo.state().keys()
