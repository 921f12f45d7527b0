"""The real board, as its settings and its calibration describe it."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from firmware_bridge.builds.common.board import Board
from firmware_bridge.builds.common.build import Build, build_of
from firmware_bridge.builds.common.hardware import open_calibrated, probe_sensors
from firmware_bridge.daemon.address import Listening, noted_address
from firmware_bridge.daemon.sources import LoadedSettings, Source
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.settings import last_good
from firmware_bridge.settings.calibration import calibration_in_force, load_calibration
from firmware_bridge.settings.choices import choices_of, with_choices, with_saved_choices
from firmware_bridge.settings.loading import Settings, load_settings_file, salvage_settings
from firmware_bridge.settings.saving import data_dir
from firmware_bridge.store.directory import default_data_dir
from firmware_bridge.table.saved_state import SavedState


class BoardFiles(Source):
    def __init__(self, path: Path, *, fall_back: bool) -> None:
        self._path = path
        self._fall_back = fall_back
        self._last: LoadedSettings | None = None

    def build(self, settings: Settings) -> Build[Any]:
        return build_of(settings)

    def demo_state(self) -> dict[str, Any] | None:
        """What the page shows of a simulated board, in place of the real one on the table."""
        return None

    def loaded(self) -> LoadedSettings:
        self._last = self._with_calibration(self._loaded_settings())
        return self._last

    def open_board(self, loaded: LoadedSettings, saved_state: SavedState) -> Board:
        assert loaded.settings
        build = self.build(loaded.settings)
        if loaded.calibration:
            return open_calibrated(build, loaded.calibration)
        # Sending someone to calibrate is no help while there is nothing to calibrate.
        probe_sensors(build)
        raise BridgeError(loaded.problem or Message("hardware.uncalibrated"))

    def _loaded_settings(self) -> LoadedSettings:
        in_file = None
        try:
            in_file = load_settings_file(self._path)
            settings = with_saved_choices(in_file)
        except BridgeError as error:
            return self._loaded_damaged(in_file, str(error))
        if self._fall_back:
            last_good.keep_good_settings(settings)
        return _loaded_of(settings)

    def _loaded_damaged(self, in_file: Settings | None, problem: str) -> LoadedSettings:
        """The page opens no wider than it last did, and only the key changes anything."""
        copy = last_good.last_good_settings(self._path) if self._fall_back else None
        warnings = (Message("hardware.old_settings", detail=problem),)
        if in_file:  # Only the page's choices are damaged.
            return replace(_loaded_of(_with_choices_of(in_file, copy or in_file)), warnings=warnings)
        if copy:
            loaded = replace(_loaded_of(copy), warnings=warnings)
        elif self._last:
            loaded = LoadedSettings(self._last.data, self._last.listening, problem=problem)
        else:
            named, port = salvage_settings(self._path)
            data = named or default_data_dir()
            loaded = LoadedSettings(data, noted_address(data, port), problem=problem)
        host = (self._last.listening if self._last else noted_address(loaded.data)).host
        return replace(loaded, listening=replace(loaded.listening, host=host, open_table=False))

    def _with_calibration(self, loaded: LoadedSettings) -> LoadedSettings:
        if not (settings := loaded.settings):
            return loaded
        may_fall_back = self._fall_back and calibration_in_force(settings)
        try:
            calibration = load_calibration(settings)
        except BridgeError as error:
            if may_fall_back and (copy := last_good.last_good_calibration(settings)):
                warning = Message("hardware.old_calibration", detail=str(error))
                return replace(loaded, calibration=copy, warnings=(*loaded.warnings, warning))
            return replace(loaded, problem=str(error))
        if may_fall_back:
            last_good.keep_good_calibration(calibration, settings)
        return replace(loaded, calibration=calibration)


def _loaded_of(settings: Settings) -> LoadedSettings:
    web = settings.web
    listening = Listening(web.host, web.port, web.open_table, web.host_names)
    return LoadedSettings(data_dir(settings), listening, settings.setup, settings)


def _with_choices_of(in_file: Settings, copy: Settings) -> Settings:
    with suppress(BridgeError):
        return with_choices(in_file, choices_of(copy))
    return in_file
