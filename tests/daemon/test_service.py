"""The daemon as systemd sees it, and on a bad disk."""

import os
import resource
import signal
import socket
import subprocess
import sys
import uuid
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path

import pytest

from tests.demo_process import PATIENCE, Demo, wait_until

DARK = "{(0, 0, 0)}"


def faulty_demo(directory, **env):
    command = (sys.executable, Path(__file__).with_name("faulty_demo.py"), "demo")
    return Demo(directory / "data", command=command, env={"FAULTS": str(directory), **env})


@pytest.fixture(params=["path", "abstract"])
def manager(request, tmp_path_factory):
    """A socket such as systemd listens on, and its address as $NOTIFY_SOCKET gives it."""
    if request.param == "abstract" and sys.platform != "linux":
        pytest.skip("only Linux has abstract sockets")
    name = f"@{uuid.uuid4()}" if request.param == "abstract" else str(tmp_path_factory.mktemp("n") / "s")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind("\0" + name[1:] if request.param == "abstract" else name)
        yield listener, name


def messages(listener, seconds):
    """Each message, until there has been none for so long."""
    listener.settimeout(seconds)
    try:
        while True:
            yield listener.recv(1024).decode()
    except TimeoutError:
        return


def test_systemd_hears_ready_and_the_watchdog_until_the_scan_hangs(manager, tmp_path):
    listener, name = manager
    with faulty_demo(tmp_path, NOTIFY_SOCKET=name, WATCHDOG_USEC="400000") as demo:
        heard = messages(listener, PATIENCE)
        ready = next(message for message in heard if message != "WATCHDOG=1")
        assert ready == f"READY=1\nSTATUS=The page is at {demo.url}"
        assert [next(heard) for _ in range(3)] == ["WATCHDOG=1"] * 3

        (tmp_path / "hang").touch()
        wait_until((tmp_path / "hanging").exists)
        list(messages(listener, 0.01))
        assert next(messages(listener, 0.6), None) is None
        assert demo.get("/api/state").status == 200

        assert demo.stop() == 0
        assert next(messages(listener, PATIENCE)) == "STOPPING=1"
    assert (tmp_path / "frame").read_text() == DARK


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_stops_it_with_the_leds_dark_and_a_phone_connected(tmp_path, number):
    if signal.getsignal(number) == signal.SIG_IGN:
        pytest.skip("the tests run in the background, where this signal is ignored")
    with faulty_demo(tmp_path) as demo, demo.events() as stream:
        assert demo.play("red@a1")["lights"]
        assert stream.readline()
        assert demo.stop(number) == 0
    assert (tmp_path / "frame").read_text() == DARK
    assert "Traceback" not in demo.output
    assert not (demo.data / "games.db-wal").exists()


@pytest.mark.parametrize(("fault", "thread"), [("die", "scan"), ("break-writer", "writer")])
def test_a_thread_that_dies_takes_the_process_down(tmp_path, fault, thread):
    with faulty_demo(tmp_path) as demo:
        demo.put("red", "a1")
        (tmp_path / fault).touch()
        with suppress(OSError, HTTPException):
            demo.post("/api/players", {"east": "Sun", "west": "Moon"})
        assert demo.ended() == 1
    assert f"ZeroDivisionError: a fault in the {thread}" in demo.output
    assert f"stopped, because the {thread} thread died" in demo.output
    assert (tmp_path / "frame").read_text() == DARK


def test_nothing_is_written_while_nobody_plays(tmp_path):
    def stamps():
        return {path.name: path.stat().st_mtime_ns for path in (tmp_path, *tmp_path.iterdir())}

    with Demo(tmp_path) as demo:
        demo.play("red@a1")
        demo.stop()
        before = stamps()
        demo.start().wait(lambda state: state["phase"] == "playing")
        for path in ("/", "/api/games", "/api/games/1/record", "/api/trace"):
            assert demo.get(path).status == 200
        demo.lift("a1")
        demo.wait(lambda state: not state["standing"])
        demo.stop()
    assert stamps() == before


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux can limit a running process")
def test_play_goes_on_with_a_warning_on_a_full_disk_and_saving_catches_up(tmp_path):
    with Demo(tmp_path) as demo:
        demo.play("red@a1")
        limits = resource.prlimit(demo.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(demo.process.pid, resource.RLIMIT_FSIZE, (0, limits[1]))
        assert "not being saved" in demo.play("blue@e5")["warnings"][0]
        demo.command("resign", side="east")
        resource.prlimit(demo.process.pid, resource.RLIMIT_FSIZE, limits)
        demo.wait(lambda state: not state["warnings"])
        state = demo.restart(signal.SIGKILL).state()
    assert (state["moves"], state["result"]["winner"]) == (["red@a1", "blue@e5"], "west")


def test_a_damaged_database_is_named_on_the_page(tmp_path):
    (tmp_path / "games.db").write_text("not a database")
    with Demo(tmp_path) as demo:
        demo.wait(lambda state: "damaged-1.db" in " ".join(state["warnings"]))
        assert demo.play("red@a1")["moves"] == ["red@a1"]
    assert (tmp_path / "damaged-1.db").read_text() == "not a database"


def test_each_line_for_the_journal_has_its_priority(tmp_path):
    script = (
        "import logging; from firmware_bridge.daemon.lifetime import start_logging; start_logging();"
        "log = logging.getLogger('firmware_bridge.x'); log.info('one'); log.error('two\\nthree')"
    )
    with (tmp_path / "log").open("w") as log:
        stream = os.fstat(log.fileno())
        for journal in (f"{stream.st_dev}:{stream.st_ino}", "0:0"):
            env = os.environ | {"JOURNAL_STREAM": journal}
            subprocess.run([sys.executable, "-c", script], stderr=log, env=env, check=True)
    assert (tmp_path / "log").read_text().split() == ["<6>one", "<3>two", "<3>three", "one", "two", "three"]
