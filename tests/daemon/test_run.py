"""`maya-bridge run` as a process, on the Pico's firmware at the far end of a pty."""

import subprocess
from dataclasses import replace
from queue import SimpleQueue

import pytest
from msgspec.structs import replace as replace_keys

from firmware_bridge.builds.common.build import default_settings
from firmware_bridge.rules import Setup
from firmware_bridge.settings.template import settings_text
from tests.demo_process import MAYA_BRIDGE, Demo, wait_until
from tests.hw.rig import Rig, repeating
from web.key import TableKey


class Run(Demo):
    """It is told nothing but its settings file, and logs its address without the key."""

    def __init__(self, settings, *options):
        super().__init__(settings.data, env={"MAYA_BRIDGE_DATA": str(settings.path.with_name("usual"))})
        self._settings, self._options = settings, options

    def arguments(self):
        return [*MAYA_BRIDGE, "run", "--config", self._settings.path, *self._options]

    def start(self):
        super().start()
        self.key = TableKey(self.data).stored()
        return self


@pytest.fixture
def rig(tmp_path, monkeypatch):
    usual = default_settings(tmp_path / "settings.toml", "pico", Setup())
    rig = Rig(usual, monkeypatch)
    rig.save_true_calibration()
    rig.settings = replace(
        usual,
        data=tmp_path / "data",
        sensors=replace_keys(usual.sensors, port=rig.electronics.device),
        web=replace_keys(usual.web, host="127.0.0.1", port=0),
    )
    usual.path.write_text(settings_text(rig.settings))
    yield rig
    rig.stop()


def test_a_stone_on_the_real_drivers_reaches_the_page_and_the_leds(rig):
    hand = SimpleQueue()

    def tick():
        if not hand.empty():
            rig.put(*hand.get())
        rig.tick()

    with repeating(tick), Run(rig.settings) as daemon:
        assert daemon.wait(lambda state: state["phase"] == "playing")["sim"] is None
        hand.put(("gold", "c3"))
        daemon.wait(lambda state: state["moves"] == ["gold@c3"])
        wait_until(lambda: set(rig.lit()) == {"a5", "b5", "c5", "d5", "e5"})
        assert daemon.post("/api/sim", {"sink": True}).status == 404
        assert daemon.stop() == 0
        wait_until(lambda: not rig.lit())
    assert daemon.key not in daemon.output


def test_a_missing_settings_file_is_named(tmp_path):
    command = [*MAYA_BRIDGE, "run", "--config", tmp_path / "none.toml"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stderr.count("\n")) == (1, 1)
    assert "none.toml: there is no such settings file" in result.stderr
