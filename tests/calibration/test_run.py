"""`maya-bridge run` with hardware that is missing, failing or at the end of a pty."""

import http.client
import json
import os
import re
import signal
import subprocess
import sys
import time
from contextlib import closing, contextmanager
from pathlib import Path

import pytest

from firmware_bridge.daemon.board_files import BoardFiles
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import in_terminal
from tests.demo_process import MAYA_BRIDGE, PATIENCE, wait_until
from tests.hw.rig import repeating

LOCAL = ('data = "data"', 'web.host = "127.0.0.1"', "web.port = 0")
WITHOUT_DEVICES = (
    "import pathlib, hw.pi, serial.tools.list_ports as ports; from firmware_bridge.cli.main import main;"
    "hw.pi.DEVICES = pathlib.Path('/nowhere'); ports.comports = list; main(['run'])"
)


def environment(settings):
    inherited = {name: value for name, value in os.environ.items() if name != "NOTIFY_SOCKET"}
    return inherited | {"MAYA_BRIDGE_CONFIG": str(settings.path)}


@contextmanager
def running(settings, *command):
    """Gives the process, and a function that fetches the live state."""
    log = settings.path.with_name("log")
    with log.open("w") as output:
        root = Path(__file__).parents[2]
        process = subprocess.Popen(command, env=environment(settings), stdout=output, stderr=output, cwd=root)

    def state():
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=PATIENCE)) as page:
            page.request("GET", "/api/state")
            return json.load(page.getresponse())

    try:
        port = int(wait_until(lambda: re.search(r"127\.0\.0\.1:(\d+)", log.read_text()), log.read_text)[1])
        yield process, state
    finally:
        process.kill()
        process.wait()


@pytest.mark.parametrize(
    ("build", "said"),
    [("pico", "No Pico is plugged in"), ("matrix", "no GPIO pins"), ("hall", "no GPIO pins")],
)
def test_without_the_hardware_it_says_what_is_missing_and_does_not_simulate(make_settings, build, said):
    mocks_allowed = environment(make_settings(build, *LOCAL)) | {"GPIOZERO_PIN_FACTORY": "mock"}
    command = [sys.executable, "-c", WITHOUT_DEVICES]
    done = subprocess.run(command, env=mocks_allowed, capture_output=True, text=True, timeout=PATIENCE)
    [message] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert said in message


def test_a_linear_board_that_answers_but_is_not_calibrated_is_sent_to_calibrate(make_rig):
    rig = make_rig("pico")
    files = BoardFiles(rig.settings.path, fall_back=False)
    with rig.running(), pytest.raises(BridgeError, match="not been calibrated") as refusal:
        files.open_board(files.loaded(), None)
    assert "maya-bridge calibrate" in in_terminal(str(refusal.value))
    assert rig.open_hardware().leds, "the port was let go"


def test_leds_that_need_root_leave_the_game_and_the_page_running(make_settings):
    settings = make_settings("hall", *LOCAL)
    with running(settings, sys.executable, "-m", "tests.calibration.rootless_run") as (process, state):
        wait_until(lambda: state()["phase"] == "playing")
        time.sleep(1)  # A stone that lands before the first readings is asked about instead.
        process.send_signal(signal.SIGUSR2)
        wait_until(lambda: state()["moves"] == ["red@b3"])
        assert "not allowed to drive GPIO21" in str(state()["warnings"])
        assert "sudo" not in str(state())
        wait_until(lambda: "needs root" in settings.path.with_name("log").read_text())


def test_the_unchanged_program_plays_on_a_pico_in_real_time_and_ends_dark(make_rig, tmp_path):
    port = tmp_path / "by-id"
    rig = make_rig("pico", *LOCAL, f'sensors.port = "{port}"')
    rig.save_true_calibration()
    port.symlink_to(rig.electronics.device)
    acts = []

    def tick():
        while acts:
            acts.pop()()
        rig.tick()

    with repeating(tick), running(rig.settings, *MAYA_BRIDGE, "run") as (process, state):
        wait_until(lambda: state()["phase"] == "playing")
        acts.append(lambda: rig.put("gold", "c3"))
        wait_until(lambda: state()["moves"] == ["gold@c3"])
        wait_until(lambda: {"a5", "e5"} <= set(rig.lit()))
        process.terminate()
        assert process.wait(PATIENCE) == 0
        wait_until(lambda: not rig.lit())
    assert rig.electronics.frames[-1] == bytes(3 * 25)
