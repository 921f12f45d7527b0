"""All that can be done with a board while it is not played on. The caller brings the clock and the thread."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeVar

import msgspec

from firmware_bridge.builds.common.build import Build, Finding
from firmware_bridge.builds.common.hardware import open_all_channels
from firmware_bridge.calibration.calibrator import Calibrator
from firmware_bridge.calibration.diagnosis import (
    WATCH_SECONDS,
    Watched,
    board_findings,
    finding_state,
    new_cells,
    sensor_picture,
    with_advice,
)
from firmware_bridge.calibration.live_board import LiveBoard, Scan, show_led_test
from firmware_bridge.calibration.progress import CalibrationFiles, Progress
from firmware_bridge.calibration.resting import RestingLevels
from firmware_bridge.calibration.step import CellNamed, Job
from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.message import Message, verbatim
from firmware_bridge.rules import Cell, Stone
from firmware_bridge.settings.calibration import Calibration, usable_part
from firmware_bridge.wording import worded

ACTIONS = ("calibrate", "answer", "discard", "pause", "check", "lights")
_SCANS_PER_UPDATE = 10
_PICTURE_SCANS = 40
_FIRST_READING_SECONDS = 3.0

Body = TypeVar("Body")


class _Calibrate(msgspec.Struct, forbid_unknown_fields=True):
    redo: str | None = None
    """`all`, `zeros`, `lights`, a cell or a kind of stone. Without it, unfinished work goes on."""


class _Answer(msgspec.Struct, forbid_unknown_fields=True):
    option: str = ""
    cell: str | None = None


class _Lights(msgspec.Struct, forbid_unknown_fields=True):
    on: bool


class Workshop:
    def __init__(
        self,
        build: Build[Any],
        calibration: Calibration | None,
        files: CalibrationFiles,
        game_stones: Mapping[Cell, Stone] | None = None,
    ) -> None:
        """Opens the hardware, or raises HardwareError. The `game_stones` may stay during the checks."""
        self.build = build
        self._board = LiveBoard(open_all_channels(build), build.settings.leds.count)
        self._files = files
        self._game_stones = game_stones or {}
        self.calibration = calibration
        self._part = None if calibration else usable_part(build.settings)
        """What is still good of a calibration that the settings have outgrown."""
        self.progress = files.load()
        """That of an unfinished calibration."""
        self._calibrator: Calibrator | None = None
        self._scans = 0
        self._first: Scan = ()
        self._findings: list[Finding] | None = None
        self._watch_began: tuple[float, int, int] | None = None
        self._opened_at: float | None = None
        self._lights_since: float | None = None
        self._lights: Message | None = None

    @property
    def calibrating(self) -> bool:
        return bool(self._calibrator and not self._calibrator.saved)

    def close(self) -> None:
        self._board.hardware.close()

    def scan(self, now: float) -> None:
        board = self._board
        board.scan(now)
        self._first = self._first or board.values
        self._scans += 1
        if self._findings is None:
            self._diagnose(now)
        if self._scans % _SCANS_PER_UPDATE:
            return
        if self._lights_since is not None:
            self._lights = show_led_test(board, self._known().pixels, max(0, now - self._lights_since))
        if self._calibrator:
            self._calibrator.read_sensors()
            self._take_note(self._calibrator)

    def act(self, action: str, body: Mapping[str, Any]) -> None:
        """One of `ACTIONS`. Raises BridgeError, and then changes nothing."""
        if action == "calibrate":
            self._calibrate(_parse(body, _Calibrate).redo)
        elif action == "discard":
            self._discard()
            self._stop()
        elif action == "answer":
            answer = _parse(body, _Answer)
            if not self._calibrator:
                raise BridgeError(Message("calibrate.not_asked"))
            self._calibrator.answer(answer.option if answer.cell is None else CellNamed(answer.cell))
            self._take_note(self._calibrator)
        elif action == "check":
            self._findings = self._watch_began = self._opened_at = None
        else:
            test_lights = action == "lights" and _parse(body, _Lights).on
            self._stop()
            self._lights_since = self._board.now if test_lights else None

    def state(self) -> dict[str, Any]:
        board, build, calibration = self._board, self.build, self.calibration
        sensors, concerns = [], board.hardware.sensors.concerns
        if board.scans and not self._calibrator:
            lately = RestingLevels.of(board.latest(_PICTURE_SCANS), linear=build.linear)
            profile = calibration.profile() if calibration else None
            sensors = sensor_picture(build, lately, self._first, self._known().cell_of, profile)
        return {
            "offline": board.offline and worded(verbatim(board.offline)),
            "calibrated": calibration is not None,
            "unfinished": self.progress is not None,
            "new_cells": new_cells(self._part, build.settings),
            "calibration": self._calibrator and self._calibrator.state(),
            "sensors": sensors,
            "across": build.channels_across,
            "pulses": board.pulses,
            "pressed": sorted({*board.pressed, *concerns.stuck_buttons}),
            "old_firmware": concerns.old_firmware,
            "lights": self._lights and with_advice(self._lights),
            "findings": self._findings and [finding_state(finding) for finding in self._findings],
        }

    def _known(self) -> Progress:
        settings = self.build.settings
        if self.calibration:
            return Progress.of(self.calibration, settings)
        return self.progress or (
            Progress.of(self._part, settings) if self._part else Progress.fresh(settings)
        )

    def _calibrate(self, redo: str | None) -> None:
        progress = self._progress_for(redo)
        if redo == "all" or (redo and self.calibration):
            with suppress(BridgeError):  # The new work will say so, if it cannot be saved either.
                self._discard()
        self._stop()
        job = Job(self.build, self._board, self._files, progress, self.calibration or self._part)
        self._calibrator = Calibrator(job)

    def _discard(self) -> None:
        self._files.discard()
        self.progress = None

    def _progress_for(self, redo: str | None) -> Progress:
        settings = self.build.settings
        if redo is None:
            return self.progress or (Progress.fresh(settings) if self.calibration else self._known())
        if redo == "all":
            return Progress.fresh(settings)
        progress = self._known().without_zeros()
        if redo == "zeros":
            return progress
        if redo == "lights":
            return progress.without_lights()
        if redo in settings.setup.platform.cells:
            return progress.without_cells([redo])
        if redo in settings.setup.kinds:
            return progress.without_stone(redo)
        raise BridgeError(
            f"{quoted(redo)} cannot be redone: give all, zeros, lights, a cell or a kind of stone"
        )

    def _take_note(self, calibrator: Calibrator) -> None:
        if calibrator.saved:
            self.calibration, self.progress, self._part = calibrator.saved, None, None
        elif calibrator.job.has_learnt:
            self.progress = calibrator.job.progress

    def _stop(self) -> None:
        self._calibrator = self._lights_since = self._lights = None
        self._board.light([])

    def _diagnose(self, now: float) -> None:
        board = self._board
        self._opened_at = now if self._opened_at is None else self._opened_at
        if not self._watch_began and (board.values or now > self._opened_at + _FIRST_READING_SECONDS):
            self._watch_began = now, self._scans, board.pulses
        if self._watch_began and now >= self._watch_began[0] + WATCH_SECONDS:
            watched = Watched(self._scans - self._watch_began[1], board.pulses - self._watch_began[2])
            cells, calibration = self._known().cell_of, self.calibration or self._part
            self._findings = list(
                board_findings(self.build, board, watched, cells, calibration, self._game_stones)
            )


def _parse(body: Mapping[str, Any], kind: type[Body]) -> Body:
    try:
        return msgspec.convert(body, kind)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BridgeError(f"the body does not fit: {error}") from None
