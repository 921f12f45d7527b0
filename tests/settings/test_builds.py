"""A new build is one file: with only that added, the commands take a board from `init` to its first turn."""

import sys
from pathlib import Path
from types import SimpleNamespace

import pytest
from click.testing import CliRunner

from firmware_bridge import builds
from firmware_bridge.builds.common.build import build_named
from firmware_bridge.cli.main import main
from firmware_bridge.daemon.scanner import Scanner
from firmware_bridge.errors import BridgeError
from firmware_bridge.settings.loading import load_settings, parse_settings
from firmware_bridge.simulation.hands import simulated_board
from firmware_bridge.simulation.magnets import STRONG
from firmware_bridge.simulation.miswired import Loom
from firmware_bridge.table.saved_state import SavedState
from firmware_bridge.trace import RecordedTable
from tests.calibration.maker import Maker, run_on_rig_clock
from tests.hw.rig import open_board

MODULE = f"{builds.__name__}.breadboard"


@pytest.fixture(autouse=True)
def one_more_file(monkeypatch):
    monkeypatch.setattr(builds, "__path__", [*builds.__path__, str(Path(__file__).with_name("more_builds"))])
    # `init` lists its choices when it is imported.
    monkeypatch.delitem(sys.modules, "firmware_bridge.cli.init", raising=False)
    yield
    sys.modules.pop(MODULE, None)
    sys.modules.pop("firmware_bridge.cli.init", None)


class Breadboard(SimpleNamespace):
    """As much of a rig as the maker needs."""

    def __init__(self, settings, spread=0.04, seed=0):
        cells = settings.setup.platform.cells
        place = {cell: n for n, cell in enumerate(cells)}
        magnets, _ = simulated_board(settings.setup, "linear", seed, spread, STRONG)
        super().__init__(settings=settings, now=0.0, place=place, pixel=place, magnets=magnets)
        self.loom = Loom(magnets, {settings.sensors.channels - 1 - n: n for n in place.values()})
        build_named("breadboard")
        sys.modules[MODULE].ELECTRONICS["loom"] = self.loom

    def tick(self):
        self.now += 0.01

    def put(self, stone, cell):
        self.magnets.put(self.place[cell], stone, self.now)

    def lift(self, cell):
        self.magnets.lift(self.place[cell], self.now)

    def sink(self):
        self.magnets.sink(self.now)

    def lit(self):
        return [cell for cell, colour in zip(self.place, self.loom.frame, strict=False) if any(colour)]


def test_it_is_written_checked_calibrated_and_played(tmp_path, monkeypatch):
    config = ["--config", str(tmp_path / "settings.toml")]
    assert (
        CliRunner().invoke(main, ["init", "--build", "breadboard", "--platform", "3x2", *config]).exit_code
        == 0
    )
    settings = load_settings(tmp_path / "settings.toml")
    assert "# How many converters" in settings.path.read_text()
    maker = Maker(rig := Breadboard(settings), monkeypatch)
    maker.calibrate()
    list(maker.clear())

    rig.magnets.force(rig.place["c2"], 1023, until=rig.now + 3)
    run_on_rig_clock(rig, monkeypatch)
    report = CliRunner().invoke(main, ["doctor", *config]).stdout
    assert ("The jumpers are in." in report, "c2 (U0.2)" in report) == (True, True)

    rig.now += 3
    board = open_board(settings)
    scanner = Scanner(
        board, table := RecordedTable(SavedState.first(settings.setup), board.profile, settings.setup)
    )
    for scan in range(200):
        if scan == 50:
            rig.put("white", "b1")
        rig.tick()
        scanner.scan(rig.now)
    assert table.view().state["moves"] == ["white@b1"]


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("sensors.clock = 13", "hole 13 is worn out"),
        ("sensors.clock = 9", "GPIO 9 is used by both sensors.clock and leds.pin"),
        ("buttons.undo = 25", "which a breadboard does not offer"),
        ("sensors.converters = 2", "sensors.converters gives 8 sensors"),
    ],
)
def test_its_settings_are_checked(line, said):
    with pytest.raises(BridgeError, match=f"line 2: .*{said}"):
        parse_settings(f'build = "breadboard"\n{line}', Path("settings.toml"))
