"""The demo's hands on the simulated board: the page's, and autoplay's."""

import math
from collections.abc import Mapping
from typing import Annotated, Any, Literal

import msgspec

from firmware_bridge.config.board import Board, Wiring
from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.hands import Autoplay, simulated_board
from firmware_bridge.rules import GOLD, Cell, Setup, Stone
from firmware_bridge.table.sitting import Sitting
from hw.interfaces import BUTTONS
from hw.simulated import PRESS_SECONDS

ACT_SECONDS = 0.03
"""The least time between two acts, so that the sensors see them in order."""
LET_GO_SECONDS = 0.28
"""After a put or a sink. Any sooner, and the next act would seem to come with it or before it."""
CARRY_SECONDS = 0.25
"""From a lift to a put. Any sooner, and the stone would seem pushed along, never picked up."""
_USAGE = 'give one of {"put": STONE, "cell": CELL}, {"lift": CELL}, {"sink": true} and {"button": NAME}'


class _Act(msgspec.Struct, forbid_unknown_fields=True):
    put: str | None = None
    cell: str | None = None
    lift: str | None = None
    sink: bool = False
    button: str | None = None
    hold: Annotated[float, msgspec.Meta(ge=0, le=60)] | None = None


class Simulation:
    """Belongs to the scan thread."""

    def __init__(
        self,
        setup: Setup,
        sensors: Literal["linear", "presence"],
        autoplay_seed: int | None = None,
    ) -> None:
        cells = setup.platform.cells
        self._setup = setup
        self._channel = {cell: index for index, cell in enumerate(cells)}
        self.hardware, profile = simulated_board(setup, sensors)
        wiring = Wiring(self._channel, self._channel, len(cells))
        self.board = Board(self.hardware, self.hardware, wiring, profile)
        self.autoplay = (
            None if autoplay_seed is None else Autoplay(self.hardware, setup.platform, autoplay_seed)
        )
        self._stones: dict[int, Stone] | None = None
        self._state: dict[str, Any] = {}
        self._lifted_at = self.free_at = -math.inf
        """When the page's hand can act again."""

    def restore(self, sitting: Sitting) -> None:
        """Puts the stones where the table has them, as if they had stood there all through the restart."""
        position = sitting.on_show.game.position
        if sitting.unfinished:
            position = position.after(sitting.unfinished.removing())
        for cell, stone in sitting.practice.standing if sitting.practice else position.board().items():
            self.hardware.put(self._channel[cell], stone or GOLD, now=-1.0)

    def carry_out(self, now: float, body: Mapping[str, Any]) -> None:
        act, seconds = _parse(body), ACT_SECONDS
        if act.put is not None and act.cell is not None:
            now = max(now, self._lifted_at + CARRY_SECONDS)
            self._put(now, act.put, act.cell)
            seconds = LET_GO_SECONDS
        elif act.lift is not None:
            self._lift(now, act.lift)
            self._lifted_at = now
        elif act.sink:
            self.hardware.sink(now)
            seconds = LET_GO_SECONDS
        elif act.button in BUTTONS:
            self.hardware.press(act.button, now, act.hold or PRESS_SECONDS)
            seconds += PRESS_SECONDS
        else:
            raise BridgeError(f"the buttons are {', '.join(BUTTONS)}")
        self.free_at = now + seconds

    def state(self) -> Mapping[str, Any]:
        """The live state's `sim`. It is the same object until a stone moves."""
        if self.hardware.stones != self._stones:
            self._stones = dict(self.hardware.stones)
            cells = self._setup.platform.cells
            stones = {cells[channel]: stone for channel, stone in sorted(self._stones.items())}
            self._state = {"stones": stones, "autoplay": self.autoplay is not None}
        return self._state

    def _put(self, now: float, stone: Stone, cell: Cell) -> None:
        channel = self._channel_of(cell)
        if stone not in self._setup.kinds:
            raise BridgeError(f"{quoted(stone)} is no stone: they are {', '.join(self._setup.kinds)}")
        if channel in self.hardware.stones:
            raise BridgeError(f"a stone already stands on {cell}")
        self.hardware.put(channel, stone, now)

    def _lift(self, now: float, cell: Cell) -> None:
        channel = self._channel_of(cell)
        if channel not in self.hardware.stones:
            raise BridgeError(f"there is no stone on {cell}")
        self.hardware.lift(channel, now)

    def _channel_of(self, cell: Cell) -> int:
        if cell not in self._channel:
            raise BridgeError(f"the platform has no cell {quoted(cell)}")
        return self._channel[cell]


def _parse(body: Mapping[str, Any]) -> _Act:
    try:
        act = msgspec.convert(body, _Act)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BridgeError(f"{error}: {_USAGE}") from None
    verbs = [act.put is not None, act.lift is not None, act.sink, act.button is not None]
    if sum(verbs) != 1 or (act.put is None) != (act.cell is None) or (act.hold and act.button is None):
        raise BridgeError(_USAGE)
    return act
