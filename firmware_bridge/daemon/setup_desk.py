"""Set-up as the routes see it. While somebody attends to it, the manager lends it the board."""

from collections.abc import Mapping
from typing import Any

from firmware_bridge.builds.common.build import Build
from firmware_bridge.calibration.choosing import choose
from firmware_bridge.calibration.diagnosis import computer_findings, finding_state, with_advice
from firmware_bridge.calibration.progress import CalibrationFiles
from firmware_bridge.calibration.workshop import ACTIONS, Workshop
from firmware_bridge.daemon.board_files import BoardFiles
from firmware_bridge.daemon.sources import LoadedSettings, Source
from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.message import Message, verbatim
from firmware_bridge.rules import Cell, Stone
from firmware_bridge.settings.choices import choices_of
from firmware_bridge.wording import sentence
from hw.errors import HardwareError
from web.protocol import Json, RefusedError

UNATTENDED_SECONDS = 10.0
"""Then the game has the board back, so that a phone that is reloaded or put away does not hold up play."""
UNATTENDED_CALIBRATION_SECONDS = 120.0
"""A phone may go to sleep while its owner's hands are at work on the board."""
_NO_SET_UP = Message("setup.not_in_demo")


class SetupDesk:
    def __init__(self, source: Source) -> None:
        self._files = source if isinstance(source, BoardFiles) else None
        self._workshop: Workshop | None = None
        self._until = 0.0
        self._computer: list[dict[str, Any]] = []
        self._problem: Message | None = None
        self.flashing = False
        self._flashed: dict[str, Any] | None = None

    # For the scan thread

    def wants_the_board(self, now: float) -> bool:
        return now < self._until

    def state(self, now: float, loaded: LoadedSettings) -> Json:
        is_open = self.wants_the_board(now)
        workshop = self._workshop.state() if self._workshop and is_open else None
        if is_open:
            under_way = self._workshop and self._workshop.calibrating
            self._until = now + (UNATTENDED_CALIBRATION_SECONDS if under_way else UNATTENDED_SECONDS)
        state = {"open": is_open, "workshop": workshop, "board": None, "problem": None}
        if not (loaded.settings and self._files):
            why = Message("hardware.misconfigured", detail=loaded.problem) if loaded.problem else _NO_SET_UP
            return state | {"problem": with_advice(why)}
        return state | {
            "board": _board_state(self._files.build(loaded.settings)),
            "problem": self._problem and with_advice(self._problem),
            "findings": self._computer,
            "flashing": self.flashing,
            "flashed": self._flashed,
            "demo": self._files.demo_state(),
        }

    def act(self, now: float, loaded: LoadedSettings, action: str, body: Json) -> bool:
        """Any action but `settings`. True if the board may have to change hands."""
        if action in ACTIONS:
            if not (self._workshop and self.wants_the_board(now)):
                raise RefusedError(sentence(Message("setup.not_open")), 409)
            self._workshop.act(action, body)
            return False
        if action not in ("open", "close", "flash"):
            raise RefusedError(f"Set-up has no action {quoted(action)}.", 404)
        if action == "close":
            self._until, self._problem, self._flashed, self.flashing = 0.0, None, None, False
        elif loaded.settings:  # Or else the state says why not.
            if action == "flash":
                self.flashing, self._flashed = True, None
            self._until = now + UNATTENDED_SECONDS
        return True

    def fits(self, loaded: LoadedSettings) -> bool:
        """Whether the workshop can go on as it is."""
        return bool(self._workshop and self._workshop.build.settings == loaded.settings and not self.flashing)

    def take(self, workshop: Workshop) -> None:
        self._workshop, self._problem = workshop, None

    def give_back(self) -> Workshop | None:
        """For the caller to close."""
        workshop, self._workshop = self._workshop, None
        return workshop

    def scan(self, now: float) -> None:
        if workshop := self._workshop:
            before = workshop.progress, workshop.calibration
            workshop.scan(now)
            if workshop.progress is not before[0] and self.wants_the_board(now):
                self._until = now + UNATTENDED_CALIBRATION_SECONDS
            if workshop.calibration is not before[1]:
                self._computer = [finding_state(finding) for finding in computer_findings(workshop.build)]

    # For the worker thread

    def choose(self, loaded: LoadedSettings, choices: Json) -> None:
        if loaded.settings:  # Or else the state says why not.
            choose(loaded.settings, choices)

    def open_workshop(self, loaded: LoadedSettings, game_stones: Mapping[Cell, Stone]) -> Workshop:
        """Raises HardwareError."""
        assert loaded.settings
        assert self._files
        build = self._files.build(loaded.settings)
        if self.flashing:
            self._flash(build)
        self._computer = [finding_state(finding) for finding in computer_findings(build)]
        try:
            return Workshop(
                build, loaded.calibration, CalibrationFiles.of_service(loaded.settings), game_stones
            )
        except HardwareError as error:
            self._problem = verbatim(str(error))
            raise

    def _flash(self, build: Build[Any]) -> None:
        try:
            self._flashed = {"ok": True, **with_advice(Message("setup.flashed", port=build.flash()))}
        except (HardwareError, BridgeError) as error:
            failure = Message("setup.not_flashed", cause=verbatim(str(error)))
            self._flashed = {"ok": False, **with_advice(failure)}
        self.flashing, self._problem = False, None


def _board_state(build: Build[Any]) -> Json:
    settings = build.settings
    return {
        "file": str(settings.path.absolute()),
        "linear": build.linear,
        "has_firmware": build.has_firmware,
        "has_leds": settings.leds.pin != "none",
        "kit": bool(settings.wiring),
        "channels": settings.sensors.channels,
        "choices": choices_of(settings),
    }
