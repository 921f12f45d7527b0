"""Copies of the settings and the calibration that last worked, to fall back on when a file is damaged."""

import logging
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path

from firmware_bridge.errors import BridgeError
from firmware_bridge.settings.calibration import Calibration, encode_calibration, read_calibration
from firmware_bridge.settings.loading import MAX_SETTINGS_BYTES, Settings, parse_settings
from firmware_bridge.settings.saving import service_file, write_for_service
from firmware_bridge.settings.template import settings_text
from firmware_bridge.store.directory import default_data_dir
from firmware_bridge.textfile import read_file

_CALIBRATION = "last-good-calibration.json"


def keep_good_settings(settings: Settings) -> None:
    _keep(_settings_copy(settings.path), settings_text(settings).encode(errors="replace"))


def keep_good_calibration(calibration: Calibration, settings: Settings) -> None:
    _keep(service_file(settings, _CALIBRATION), encode_calibration(calibration))


def last_good_settings(path: Path) -> Settings | None:
    try:
        return read_file(_settings_copy(path), lambda text: parse_settings(text, path), MAX_SETTINGS_BYTES)
    except BridgeError:
        return None


def last_good_calibration(settings: Settings) -> Calibration | None:
    try:
        return read_calibration(service_file(settings, _CALIBRATION), settings)
    except BridgeError:
        return None


def _settings_copy(path: Path) -> Path:
    """In the usual data directory, since damaged settings cannot say where theirs is."""
    return default_data_dir() / "board" / f"last-good-settings-{zlib.crc32(bytes(path.absolute())):08x}.toml"


def _keep(path: Path, data: bytes) -> None:
    with suppress(OSError):
        if path.read_bytes() == data:
            return
    try:
        write_for_service(path, data)
    except BridgeError as error:
        _complain(str(error))


@cache
def _complain(problem: str) -> None:
    """Once, though the files are looked at again and again."""
    logging.getLogger(__name__).warning("There will be no copy to fall back on: %s", problem)
