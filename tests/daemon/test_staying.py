"""`run --stay`: whatever is missing or damaged, there is a page, and play starts once it can."""

import json
import sqlite3
import threading
from contextlib import closing
from http.client import HTTPException
from pathlib import Path
from queue import SimpleQueue

import pytest
from click.testing import CliRunner

from firmware_bridge.cli.main import main
from firmware_bridge.daemon.board_files import BoardFiles
from firmware_bridge.settings.calibration import calibration_path
from firmware_bridge.settings.loading import load_settings
from hw.pico.ports import open_port
from tests.daemon.test_run import Run
from tests.demo_process import wait_until
from tests.hw.rig import Rig, repeating

SETTINGS = """build = "pico"
data = "data"
game.platform = "3x3"
sensors.port = "{port}"
web.host = "127.0.0.1"
web.port = 0
"""


@pytest.fixture
def rig(tmp_path, monkeypatch):
    """Its Pico is not plugged in until `plug_in`."""
    monkeypatch.setenv("MAYA_BRIDGE_DATA", str(tmp_path / "usual"))
    (tmp_path / "settings.toml").write_text(SETTINGS.format(port=tmp_path / "pico"))
    rig = Rig(load_settings(tmp_path / "settings.toml"), monkeypatch)
    rig.plug_in = lambda: (tmp_path / "pico").symlink_to(rig.electronics.device)
    rig.hand = SimpleQueue()

    rig.pulled = threading.Event()

    def tick():
        if rig.pulled.is_set():
            (tmp_path / "pico").unlink(missing_ok=True)
            rig.electronics.unplug()
        if not rig.hand.empty():
            rig.put(*rig.hand.get())
        rig.tick()

    with repeating(tick):
        yield rig
    rig.stop()


def reaches(daemon, status):
    state = daemon.wait(lambda state: state["hardware"] == {"status": status})
    assert (state["phase"] == "offline") == (status != "ready")
    return state


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_it_says_what_is_wrong_at_each_stage_and_starts_play_by_itself(rig):
    path = rig.settings.path
    edit(path, "game.platform", "game.platfrom")
    with Run(rig.settings, "--stay") as daemon:
        assert "line 3" in reaches(daemon, "misconfigured")["prompt_message"]["params"]["detail"]
        assert daemon.get("/api/games").json["games"] == []
        edit(path, "game.platfrom", "game.platform")
        assert reaches(daemon, "missing")["setup"]["platform"] == "3x3"
        rig.plug_in()
        reaches(daemon, "uncalibrated")
        calibration_path(rig.settings).write_text("{")
        rig.save_true_calibration()
        assert reaches(daemon, "ready")["warnings"] == []
        rig.hand.put(("gold", "b2"))
        daemon.wait(lambda state: state["moves"] == ["gold@b2"])
        rig.pulled.set()
        assert reaches(daemon, "missing")["moves"] == ["gold@b2"]
        assert daemon.stop() == 0


def test_damaged_files_fall_back_on_the_last_good_ones_with_the_table_closed(rig):
    path = rig.settings.path
    path.write_text(good := path.read_text() + "web.open_table = true\n")
    rig.plug_in()
    rig.save_true_calibration()
    with Run(rig.settings, "--stay") as daemon:
        reaches(daemon, "ready")
        rig.hand.put(("red", "a1"))
        daemon.wait(lambda state: state["moves"])
        daemon.stop()
        path.write_bytes(b"\x00\x01garbage")
        calibration_path(rig.settings).write_bytes(b"")
        state = reaches(daemon.start(), "ready")
        assert (state["moves"], len(state["warnings"])) == (["red@a1"], 2)
        assert daemon.get("/api/access").json["open_table"] is False
        path.write_text(good.replace("web.port = 0", f"web.port = {daemon.port}"))
        rig.save_true_calibration()
        assert wait_for_open_table(daemon)
        daemon.wait(lambda state: state["phase"] == "playing" and not state["warnings"])


def wait_for_open_table(daemon):
    def is_open():
        try:
            return daemon.get("/api/access").json["open_table"]
        except (OSError, HTTPException):  # The page closes for a moment, to take on the new settings.
            return False

    return wait_until(is_open, lambda: daemon.output)


def test_with_no_settings_at_all_the_game_is_not_set_aside(rig, tmp_path):
    rig.plug_in()
    rig.save_true_calibration()
    with Run(rig.settings) as daemon:
        reaches(daemon, "ready")
        rig.hand.put(("red", "a1"))
        daemon.wait(lambda state: state["moves"])
    edit(rig.settings.path, "pico", "pic0")
    with Run(rig.settings, "--stay") as daemon:
        state = reaches(daemon, "misconfigured")
        assert (state["moves"], state["setup"]["platform"]) == (["red@a1"], "3x3")


def test_games_of_a_newer_release_are_left_alone_and_the_page_says_so(rig):
    rig.settings.data.mkdir()
    with closing(sqlite3.connect(database := rig.settings.data / "games.db")) as connection:
        connection.executescript("PRAGMA user_version = 99; CREATE TABLE later (x)")
    before = database.read_bytes()
    with Run(rig.settings, "--stay") as daemon:
        assert "games.db" in reaches(daemon, "misconfigured")["prompt"]
    assert database.read_bytes() == before


@pytest.mark.parametrize("noted", [None, "127.0.0.1", "192.0.2.7"])
def test_unreadable_settings_open_no_wider_than_the_page_last_was(tmp_path, monkeypatch, noted):
    monkeypatch.setenv("MAYA_BRIDGE_DATA", str(tmp_path))
    (path := tmp_path / "settings.toml").write_text('build = "pico"\nweb.open_table = true')
    assert BoardFiles(path, fall_back=True).loaded().listening.host == "0.0.0.0"
    if noted:
        (tmp_path / "address.json").write_text(json.dumps({"host": noted, "port": 8080}))
    path.write_text("?")
    for _ in ("with a good copy", "with none"):
        listening = BoardFiles(path, fall_back=True).loaded().listening
        assert (listening.host, listening.open_table) == (noted or "127.0.0.1", False)
        for copy in Path(tmp_path).glob("board/*"):
            copy.unlink()


def test_settings_that_the_service_may_not_read_do_not_keep_it_from_starting(tmp_path, monkeypatch):
    (path := tmp_path / "settings.toml").write_text('build = "pico"')
    served = []
    monkeypatch.setattr("os.access", lambda *_, **__: False)  # The tests may run as root, who reads anything.
    monkeypatch.setattr("firmware_bridge.daemon.service.serve", lambda *_, stay: served.append(stay))
    result = CliRunner().invoke(main, ["run", "--stay", "--config", str(path)])
    assert (result.exit_code, served) == (0, [True])


def test_a_remedy_for_the_terminal_reaches_doctor_and_the_log_and_not_the_page(rig):
    rig.plug_in()
    rig.save_true_calibration()
    command = "systemctl stop maya-bridge"
    with closing(open_port(rig.settings.sensors.port)), Run(rig.settings, "--stay") as daemon:
        state = reaches(daemon, "missing")
        assert "Stop the other program" in state["prompt"]
        assert command not in json.dumps(state)
        said = CliRunner().invoke(main, ["doctor", "--config", str(rig.settings.path)]).stdout
        assert command in " ".join(said.split())
        assert command in daemon.output
