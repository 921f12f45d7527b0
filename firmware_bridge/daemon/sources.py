"""Where the daemon gets its board. The real one comes from `board_files`."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from firmware_bridge.builds.common.board import Board
from firmware_bridge.daemon.address import Listening
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.rules import Setup
from firmware_bridge.store.store import Store
from firmware_bridge.table.saved_state import SavedState

if TYPE_CHECKING:
    from firmware_bridge.daemon.live_table import LiveTable
    from firmware_bridge.settings.calibration import Calibration
    from firmware_bridge.settings.schema import Settings


@dataclass(frozen=True)
class LoadedSettings:
    """What the files say just now."""

    data: Path
    listening: Listening
    house: Setup | None = None
    """None if there are no settings to go by."""
    settings: "Settings | None" = None
    calibration: "Calibration | None" = None
    problem: str | None = None
    """Why the settings, or else the calibration, cannot be had."""
    warnings: tuple[Message, ...] = ()
    """Of the copies that stand in for damaged files."""


class Source(ABC):
    @abstractmethod
    def loaded(self) -> LoadedSettings: ...

    @abstractmethod
    def open_board(self, loaded: LoadedSettings, saved_state: SavedState) -> Board:
        """Raises HardwareError if the sensors are missing, and then BridgeError if the calibration is."""

    def extend(self, table: "LiveTable") -> None:  # noqa: B027
        """Called before the board is first opened. A source may add commands and keys to the API."""


class NoStore(Source):
    """Keeps the page up while the saved games cannot be opened. Nothing is played, as it would be lost."""

    def __init__(self, source: Source, error: BridgeError, on_mended: Callable[[], None]) -> None:
        self._source = source
        self._error = error
        self._on_mended = on_mended
        self._scratch = TemporaryDirectory(ignore_cleanup_errors=True)
        self.store = Store(Path(self._scratch.name))

    def loaded(self) -> LoadedSettings:
        loaded = self._source.loaded()
        with suppress(BridgeError):
            Store(loaded.data).close()
            self._on_mended()
        return LoadedSettings(loaded.data, loaded.listening, problem=str(self._error))

    def open_board(self, loaded: LoadedSettings, saved_state: SavedState) -> Board:
        raise self._error
