"""Choosing a network, up to the hotspot's pipe. tests/systemd and tests/vm go on from there."""

import logging

import pytest

from web.app import create_app
from web.streams import Streams


@pytest.fixture
def client(staged, key):
    client = create_app(staged, key, Streams(staged), open_table=True).test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {key.current()}"
    return client


def test_the_password_goes_into_the_pipe_and_nowhere_else(client, hotspot_desk, staged, tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    assert client.get("/api/wifi").json == {
        "status": "hotspot",
        "networks": ["Café", "next door"],
        "failure": None,
    }
    reply = client.post("/api/wifi", json={"name": "Café", "password": "open sesame"})
    assert (reply.json["status"], hotspot_desk.asked()) == ("joining", [("Café", "open sesame")])
    assert not staged.commands
    stored = "".join(path.read_text() for path in tmp_path.rglob("*") if path.is_file())
    assert "sesame" not in reply.text + caplog.text + stored


def test_it_takes_the_key_even_at_an_open_table(client, hotspot_desk):
    del client.environ_base["HTTP_AUTHORIZATION"]
    assert (
        client.get("/api/wifi").status_code == client.post("/api/wifi", json={"name": "x"}).status_code == 401
    )
    assert hotspot_desk.asked() == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({}, "name"),
        ({"name": "é" * 17}, "32 bytes"),
        ({"name": 7}, "name"),
        ({"name": "x", "password": "sesame"}, "8 to 63"),
        ({"name": "x", "password": "sesame" * 11}, "8 to 63"),
        ({"name": "x", "password": "open\nsesame"}, "8 to 63"),
        ({"name": "x", "password": None}, "8 to 63"),
    ],
)
def test_bad_input_is_named_and_not_repeated(client, hotspot_desk, body, cause):
    reply = client.post("/api/wifi", json=body)
    assert (reply.status_code, cause in reply.text, "sesame" in reply.text) == (400, True, False)
    assert hotspot_desk.asked() == []


def test_it_is_refused_unless_the_hotspot_is_up_and_listening(client, hotspot_desk):
    def status():
        return client.post("/api/wifi", json={"name": "x"}).status_code

    (hotspot_desk.path / "standing").write_text("connected\n")
    assert status() == 409
    (hotspot_desk.path / "standing").write_text("hotspot\n")
    hotspot_desk.pipe.close()
    assert status() == 409
    (hotspot_desk.path / "request").unlink()
    assert (status(), (hotspot_desk.path / "request").exists()) == (409, False)
    (hotspot_desk.path / "standing").unlink()
    assert client.get("/api/wifi").json["status"] == "unavailable"
