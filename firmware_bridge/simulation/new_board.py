"""The board of `demo --new-board`: wired in no order, not yet calibrated, and open to mishaps."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from firmware_bridge.builds.common.board import Board, Hardware
from firmware_bridge.builds.common.build import Build, Finding, default_settings
from firmware_bridge.builds.matrix import MatrixBuild
from firmware_bridge.builds.pico import PicoBuild
from firmware_bridge.daemon.board_files import BoardFiles
from firmware_bridge.daemon.live_table import LiveTable
from firmware_bridge.daemon.sources import LoadedSettings
from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import Setup
from firmware_bridge.settings.calibration import calibration_in_force
from firmware_bridge.settings.saving import write_atomically
from firmware_bridge.settings.schema import Settings, WebKeys
from firmware_bridge.settings.template import settings_text
from firmware_bridge.simulation.demo import Simulation
from firmware_bridge.simulation.miswired import MISHAPS, Loom
from firmware_bridge.table.saved_state import SavedState

_SHARES = 1.05, 0.95, 0.94, 1.06, 0.97
"""The maker calibrates with one stone of each kind, and none of them has quite the usual strength."""


class _Workpiece(Simulation):
    """Its hand can also bring on a mishap, with {"mishap": NAME}, or mend it, with null."""

    loom: Loom

    def carry_out(self, now: float, body: Mapping[str, Any]) -> None:
        if list(body) != ["mishap"]:
            super().carry_out(now, body)
        elif body["mishap"] in (None, *MISHAPS):
            self.loom.mishap = body["mishap"]
        else:
            raise BridgeError(f"the mishaps are {', '.join(MISHAPS)}")


class _Simulated(Build[Any]):
    simulation: _Workpiece

    def open(self, channels: tuple[int, ...]) -> Hardware:
        _, leds = self.simulation.loom.open(channels)
        self.simulation.open()
        return Hardware(self.simulation, leds, buzzer=self.simulation)

    def checks(self) -> Iterator[Finding]:
        return iter(())

    def flash(self) -> str:
        return self.simulation.loom.flash() if self.has_firmware else super().flash()

    def open_to_probe(self, channels: tuple[int, ...]) -> Hardware:
        return self.open(channels)


class _SimulatedPico(_Simulated, PicoBuild):
    pass


class _SimulatedMatrix(_Simulated, MatrixBuild):
    pass


class NewBoard(BoardFiles):
    simulation: _Workpiece | None = None

    def __init__(self, house: Setup, *, linear: bool, data: Path, port: int) -> None:
        usual = default_settings(data / "new-board.toml", "pico" if linear else "matrix", house)
        settings = replace(usual, data=data.absolute(), web=WebKeys("127.0.0.1", port))
        write_atomically(settings.path, settings_text(settings).encode())
        super().__init__(settings.path, fall_back=False)
        self._linear = linear
        self._channels = settings.sensors.channels
        # The wires and the sensors are the same at every start, whatever platform is chosen on the page.
        cells, chance = house.platform.cells, random.Random(1)
        self._channel = dict(zip(cells, chance.sample(range(self._channels), len(cells)), strict=True))
        self._zero = {cell: chance.randint(492, 532) * linear for cell in cells}
        columns = list(zip(*house.platform.grid, strict=True))[::-1]
        self._chain = [cell for n, line in enumerate(columns) for cell in line[:: (-1) ** n] if cell]
        self._set = house
        """The platform, and the colours in the order of their magnets."""
        self._played = False
        self._page: LiveTable | None = None

    def extend(self, table: LiveTable) -> None:
        self._page = table
        if self.simulation:
            self.simulation.join(table)

    def loaded(self) -> LoadedSettings:
        loaded = super().loaded()
        if loaded.house and ((wooden := self._set_for(loaded.house)) != self._set or not self.simulation):
            self._set, self._played, self.simulation = wooden, False, self._simulate(wooden)
        if loaded.settings and not calibration_in_force(loaded.settings):
            return replace(loaded, calibration=None)  # Even switches are not wired in the usual order here.
        return loaded

    def build(self, settings: Settings) -> Build[Any]:
        assert self.simulation
        build = _SimulatedPico(settings) if self._linear else _SimulatedMatrix(settings)
        build.simulation = self.simulation
        return build

    def open_board(self, loaded: LoadedSettings, saved_state: SavedState) -> Board:
        board = super().open_board(loaded, saved_state)
        if self.simulation and not (self._played or self.simulation.hardware.stones):
            self.simulation.restore(saved_state)
        self._played = True
        return board

    def demo_state(self) -> dict[str, Any]:
        assert self.simulation
        loom = self.simulation.loom
        lit = {cell: colour for cell, colour in zip(self._chain, loom.frame, strict=False) if any(colour)}
        return {"lit": lit, "mishap": loom.mishap, "mishaps": MISHAPS if self._linear else ()}

    def _set_for(self, house: Setup) -> Setup:
        """A stone keeps its magnet when its colour changes sides or gets another name."""
        fresh = (kind for kind in house.kinds if kind not in self._set.kinds)
        kinds = [kind if kind in house.kinds else next(fresh) for kind in self._set.kinds]
        return replace(
            self._set, platform=house.platform, east=(kinds[0], kinds[1]), west=(kinds[2], kinds[3])
        )

    def _simulate(self, house: Setup) -> _Workpiece:
        simulation = _Workpiece(house, "linear" if self._linear else "presence")
        simulation.hardware.shares = dict(zip(house.kinds, _SHARES, strict=True))
        places = {cell: place for place, cell in enumerate(house.platform.cells) if cell in self._channel}
        for cell, place in places.items():
            simulation.hardware.zeros[place] = self._zero[cell]
        simulation.loom = Loom(simulation.hardware, {self._channel[cell]: n for cell, n in places.items()})
        simulation.wires = simulation.loom
        if self._page:
            simulation.join(self._page)
        return simulation
