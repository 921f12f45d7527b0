"""Sends frames to the LEDs, and outlives any failure of theirs."""

import math
from contextlib import suppress

from firmware_bridge.builds.common.board import Board
from firmware_bridge.lights import Animation, Frame
from firmware_bridge.message import Message
from firmware_bridge.table.view import Picture
from firmware_bridge.wording import sentence
from hw.errors import HardwareError

RETRY_SECONDS = 1.0


class Lighting:
    def __init__(self, board: Board) -> None:
        self._leds = board.leds
        self._animation = Animation(board.wiring.pixel, board.wiring.pixels)
        self._shown: Frame | None = None
        self._retry_at = -math.inf
        self.warning = board.led_problem

    @property
    def deadline(self) -> float:
        """`scan` has nothing to do before this."""
        if self._leds is None:
            return math.inf
        return self._retry_at if self._shown is None else self._animation.deadline

    def show(self, picture: Picture, now: float) -> None:
        self._animation.show(picture, now)

    def scan(self, now: float) -> None:
        if self._leds is None or now < self.deadline:
            return
        frame = self._animation.frame(now)
        if frame == self._shown:
            return
        try:
            self._leds.show(frame)
        except Exception as error:  # LED libraries raise what they like, and none of it may end a game.
            self._shown, self._retry_at = None, now + RETRY_SECONDS
            failed = sentence(Message("electronics.leds_failed", error=repr(error)))
            self.warning = str(error) if isinstance(error, HardwareError) else failed
        else:
            self._shown, self.warning = frame, None

    def close(self) -> None:
        leds, self._leds = self._leds, None
        if leds:
            with suppress(Exception):
                leds.close()
