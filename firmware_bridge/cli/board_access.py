"""The board for a command in the terminal: opened here, or borrowed from the service if that has it."""

import os
from collections.abc import Mapping
from contextlib import suppress
from time import monotonic, sleep
from typing import Any, Protocol

from firmware_bridge.builds.common.build import build_of
from firmware_bridge.calibration.progress import CalibrationFiles
from firmware_bridge.calibration.workshop import Workshop
from firmware_bridge.cli.running_service import RunningService
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import advised
from firmware_bridge.settings.calibration import load_calibration
from firmware_bridge.settings.saving import data_dir
from firmware_bridge.settings.schema import Settings
from hw.errors import HardwareError

_SCAN_SECONDS = 0.01
_SCANS_PER_LOOK = 10

State = Mapping[str, Any]


class BoardAccess(Protocol):
    def look(self) -> State:
        """The workshop's state, a moment from now."""

    def act(self, action: str, body: Mapping[str, Any]) -> None: ...

    def close(self) -> None: ...


class DirectAccess:
    def __init__(self, settings: Settings) -> None:
        calibration = None
        with suppress(BridgeError):
            calibration = load_calibration(settings)
        self._workshop = Workshop(build_of(settings), calibration, CalibrationFiles.beside(settings))
        self._workshop.scan(monotonic())
        self.act, self.close = self._workshop.act, self._workshop.close

    def look(self) -> State:
        for _ in range(_SCANS_PER_LOOK):
            sleep(_SCAN_SECONDS)
            self._workshop.scan(monotonic())
        return self._workshop.state()


class ServiceAccess:
    def __init__(self, service: RunningService) -> None:
        self._service = service

    def look(self) -> State:
        while True:
            sleep(_SCANS_PER_LOOK * _SCAN_SECONDS)
            desk = self._service.request("setup")
            if not desk["open"]:
                self._service.request("setup/open", {})
            elif desk["workshop"]:
                workshop: State = desk["workshop"]
                return workshop
            elif desk["problem"]:
                raise HardwareError(text_of(desk["problem"]))

    def act(self, action: str, body: Mapping[str, Any]) -> None:
        self.look()
        self._service.request(f"setup/{action}", body)

    def flash(self) -> str:
        desk = self._service.request("setup/flash", {})
        while desk["flashing"]:
            sleep(_SCANS_PER_LOOK * _SCAN_SECONDS)
            desk = self._service.request("setup")
        if not (desk["flashed"] and desk["flashed"]["ok"]):
            raise HardwareError(
                text_of(desk["flashed"]) if desk["flashed"] else "Set-up was closed meanwhile."
            )
        port: str = desk["flashed"]["message"]["params"]["port"]
        return port

    def close(self) -> None:
        with suppress(BridgeError):
            self._service.request("setup/close", {})


def text_of(problem: State) -> str:
    """With the advice that a service of this release sends beside it."""
    return advised(problem["text"], problem.get("advice", ""))


def borrow(settings: Settings) -> ServiceAccess | None:
    """If a daemon is running on these very settings."""
    service = RunningService.of(data_dir(settings))
    board = service.request("setup")["board"] if service else None
    ours = board and os.path.realpath(board["file"]) == os.path.realpath(settings.path)
    return ServiceAccess(service) if service and ours else None
