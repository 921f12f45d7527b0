"""Set-up's routes on a running daemon, and the terminal's commands while it has the board."""

import subprocess

import pytest

from firmware_bridge.calibration.choosing import choose
from firmware_bridge.rules import Setup
from firmware_bridge.settings.calibration import calibration_path, load_calibration
from firmware_bridge.settings.loading import load_settings
from firmware_bridge.simulation.new_board import NewBoard
from tests.daemon.test_run import Run
from tests.daemon.test_staying import reaches, rig
from tests.demo_process import MAYA_BRIDGE, PATIENCE, Demo, wait_until
from tests.settings.test_calibration import VERSION_1
from tests.settings.test_choices import FILE

__all__ = ["rig"]


def terminal(rig, *arguments, **options):
    command = [*MAYA_BRIDGE, *arguments, "--config", rig.settings.path]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True, **options)


def test_the_terminal_borrows_the_board_and_the_service_saves_without_root(rig):
    rig.plug_in()
    rig.save_true_calibration()
    roots = {path: path.read_bytes() for path in (rig.settings.path, calibration_path(rig.settings))}
    with Run(rig.settings, "--stay") as daemon:
        reaches(daemon, "ready")
        assert "All is well." in terminal(rig, "doctor").communicate(timeout=PATIENCE)[0]
        with terminal(rig, "calibrate", "--redo", "zeros", stdin=subprocess.PIPE) as calibrate:
            next(line for line in calibrate.stdout if "Enter:" in line)
            reaches(daemon, "calibrating")
            calibrate.stdin.write("\n")
            calibrate.stdin.flush()
            assert str(rig.settings.data / "board" / "calibration.json") in calibrate.stdout.read()
        assert calibrate.returncode == 0
        reaches(daemon, "ready")
        rig.hand.put(("gold", "b2"))
        daemon.wait(lambda state: state["moves"] == ["gold@b2"])
    assert {path: path.read_bytes() for path in roots} == roots
    assert load_calibration(rig.settings).cells["b2"].channel == rig.channel["b2"]


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Demo(tmp_path_factory.mktemp("demo"), "--new-board", "--sensors", "presence") as demo:
        demo.post("/api/setup/open")
        wait_until(lambda: demo.post("/api/setup/check").status == 200)
        yield demo


@pytest.mark.parametrize(
    ("action", "body", "status"),
    [
        ("settings", {"web.open_table": True}, 400),
        ("settings", {"build": "hall"}, 400),
        ("settings", {"leds.pin": 21}, 400),
        ("settings", {"game.platform": "9x9"}, 400),
        ("settings", {"game.platform": {"a": 1}}, 400),
        ("settings", {"game.east": "red red"}, 400),
        ("calibrate", {"redo": "z9"}, 400),
        ("calibrate", {"redo": 1}, 400),
        ("answer", {"option": "ready"}, 400),
        ("lights", {}, 400),
        ("reboot", {}, 404),
    ],
)
def test_what_does_not_fit_is_refused_and_changes_nothing(demo, action, body, status):
    reply = demo.post(f"/api/setup/{action}", body)
    assert (reply.status, list(reply.json)) == (status, ["error"])
    assert not (demo.data / "board").exists()


def test_even_looking_takes_the_key(demo):
    assert demo.get("/api/setup").status == 401


def test_colours_renamed_on_the_page_keep_their_readings_after_changing_sides(tmp_path):
    (path := tmp_path / "settings.toml").write_text(FILE + 'game.east = "white red"')
    calibration_path(settings := load_settings(path)).write_text(VERSION_1)
    choose(settings, {"game.east": "weiss rot"})
    signature = load_calibration(load_settings(path)).signature
    assert (signature["weiss"], signature["rot"]) == (-101, 101)


def test_the_demo_s_stones_keep_their_magnets_when_the_colours_change(tmp_path):
    source = NewBoard(Setup(), linear=True, data=tmp_path, port=0)

    def signature():
        source.loaded()
        return source.simulation.board.profile.signature

    before = signature()
    choose(source.loaded().settings, {"game.east": "blue white", "game.west": "rot green"})
    assert signature() == {kind.replace("red", "rot"): usual for kind, usual in before.items()}


def test_the_same_colours_shared_out_differently_are_in_force_after_a_restart_too(tmp_path):
    with Demo(tmp_path, "--new-board") as demo:
        shared = {"game.east": "green red", "game.west": "white blue"}
        assert demo.post("/api/setup/settings", shared).status == 200
        demo.wait(lambda state: state["setup"]["east"] == ["green", "red"])
        demo.restart()
        assert demo.state()["setup"]["west"] == ["white", "blue"]
