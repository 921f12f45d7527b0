"""Fixtures for a board at home, and for one that offers its own Wi-Fi."""

import os
import socket

import pytest

# As Linux prints its routes, with the loopback, a home network, and a cable that leads nowhere.
ROUTES = """Main:
  +-- 0.0.0.0/0 3 0 4
     |-- 0.0.0.0
        /0 universe UNICAST
     +-- 127.0.0.0/8 2 0 2
        +-- 127.0.0.0/31 1 0 0
           |-- 127.0.0.0
              /8 host LOCAL
           |-- 127.0.0.1
              /32 host LOCAL
     |-- 169.254.7.7
        /32 host LOCAL
     +-- 192.168.1.0/24 2 0 2
        |-- 192.168.1.0
           /24 link UNICAST
        |-- 192.168.1.23
           /32 host LOCAL
        |-- 192.168.1.255
           /32 link BROADCAST
"""


@pytest.fixture
def home_network(tmp_path, monkeypatch):
    (tmp_path / "routes").write_text(ROUTES + ROUTES.replace("Main", "Local"))
    monkeypatch.setattr("web.address._ROUTES", tmp_path / "routes")
    monkeypatch.setattr(socket, "gethostname", lambda: "maya")


class HotspotDesk:
    """The files of systemd/hotspot.sh while the hotspot is up. Some networks are hidden, or heard twice."""

    def __init__(self, path):
        self.path = path
        path.mkdir()
        (path / "standing").write_text("hotspot\n")
        names = ["Café".encode(), b"", b"\0\0", b"\xff", b"next door", "Café".encode()]
        (path / "networks").write_text("".join(f"{name.hex().upper()}\n" for name in names))
        os.mkfifo(path / "request")
        self.pipe = os.fdopen(os.open(path / "request", os.O_RDWR | os.O_NONBLOCK), "rb", buffering=0)

    def asked(self):
        lines = (self.pipe.read() or b"").decode().splitlines()
        return [tuple(bytes.fromhex(word).decode() for word in line.split(" ")) for line in lines]


@pytest.fixture
def hotspot_desk(tmp_path, monkeypatch):
    desk = HotspotDesk(tmp_path / "hotspot")
    monkeypatch.setattr("web.networks.HOTSPOT_DESK", desk.path)
    with desk.pipe:
        yield desk
