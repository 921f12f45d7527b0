"""The demo's board, with the hands that move its stones: the page's, and autoplay's."""

import math
import threading
from collections import deque
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from typing import Annotated, Any, Literal

import msgspec

from firmware_bridge.builds.common.board import Board, Wiring
from firmware_bridge.daemon.live_table import LiveTable
from firmware_bridge.daemon.sources import LoadedSettings, Source
from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.rules import GOLD, Cell, Setup, Stone
from firmware_bridge.simulation.hands import Autoplay, simulated_board
from firmware_bridge.simulation.magnet_board import PRESS_SECONDS
from firmware_bridge.simulation.magnets import STRONG
from firmware_bridge.table.commands import require_game
from firmware_bridge.table.saved_state import SavedState
from hw.interfaces import BUTTONS, Concerns, Measurement, Sensors
from hw.tones import Note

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
    """Sensors, LEDs and a buzzer like any others. While they are open, a poll first lets the hands move."""

    concerns = Concerns()

    def __init__(
        self,
        setup: Setup,
        sensors: Literal["linear", "presence"],
        autoplay_seed: int | None = None,
    ) -> None:
        cells = setup.platform.cells
        self._setup = setup
        self._channel = {cell: index for index, cell in enumerate(cells)}
        # Under the kit's weaker magnets a hovering stone more often raises a fault, which spoils a demo.
        self.hardware, profile = simulated_board(setup, sensors, magnets=STRONG)
        self.wires: Sensors = self.hardware
        """What a poll reads."""
        wiring = Wiring(self._channel, self._channel, len(cells))
        self.board = Board(self, self.hardware, wiring, profile, buzzer=self)
        self.autoplay = (
            None if autoplay_seed is None else Autoplay(self.hardware, setup.platform, autoplay_seed)
        )
        self._page: LiveTable | None = None
        self._acts: deque[tuple[Mapping[str, Any], Future[None]]] = deque()
        self._lock = threading.Lock()
        self._open = False
        self._now = 0.0
        self._stones: dict[int, Stone] | None = None
        self._lifted_at = self.free_at = -math.inf
        """When the page's hand can act again."""

    def join(self, page: LiveTable) -> None:
        """Gives the API its command `sim`, and its key of that name."""
        self._page, self._stones = page, None
        page.add_command("sim", self.send)
        self._show()

    def open(self) -> None:
        with self._lock:
            self._open = True

    def poll(self, now: float) -> Sequence[Measurement]:
        self._now = now
        if self._acts or self.autoplay:
            self._move_hands(now)
        return self.wires.poll(now)

    def play(self, tune: Sequence[Note]) -> None:
        """The page plays it."""
        if self._page:
            self._page.add_to_state(
                "tune", {"t": round(self._now, 3), "notes": [list(note) for note in tune]}
            )

    def close(self) -> None:
        self.wires.close()
        with self._lock:
            self._open = False
            while self._acts:
                self._act_unwatched(*self._acts.popleft())

    def send(self, body: Mapping[str, Any]) -> Future[None]:
        """For any thread. Done once the hand has acted."""
        answer: Future[None] = Future()
        with self._lock:
            if self._open:
                self._acts.append((body, answer))
            else:
                self._act_unwatched(body, answer)
        return answer

    def restore(self, saved_state: SavedState) -> None:
        """Puts the stones where the table has them, as if they had stood there all through the restart."""
        position = saved_state.on_show.game.position
        if saved_state.unfinished:
            position = position.after(saved_state.unfinished.removing())
        kept = saved_state.practice or saved_state.way_back
        for cell, stone in kept.standing if kept else position.board().items():
            self.hardware.put(self._channel[cell], stone or GOLD, now=-1.0)
        self._show()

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

    def _move_hands(self, now: float) -> None:
        if self._acts and now >= self.free_at:
            self._act(*self._acts.popleft())
        if self.autoplay and self._page and self._page.has_state:
            self.autoplay.act(now, self._page.snapshot(), self._answer)
            self._show()

    def _act(self, body: Mapping[str, Any], answer: Future[None]) -> None:
        if not answer.set_running_or_notify_cancel():
            return
        try:
            if self._page and "game" in body:
                require_game(body["game"], self._page.snapshot()["game"])
            self.carry_out(self._now, {key: value for key, value in body.items() if key != "game"})
        except BridgeError as refusal:
            answer.set_exception(refusal)
        else:
            self._show()
            answer.set_result(None)

    def _act_unwatched(self, body: Mapping[str, Any], answer: Future[None]) -> None:
        """Stones stay where they are put, but nothing hears a button or the chamber."""
        self._act(body, answer)
        self.hardware.forget_readings()

    def _answer(self, question: int, option: int) -> None:
        assert self._page
        self._page.send("answer", {"question": question, "option": option})

    def _show(self) -> None:
        if self._page and self.hardware.stones != self._stones:
            self._stones = self.hardware.stones
            cells = self._setup.platform.cells
            stones = {cells[channel]: stone for channel, stone in sorted(self._stones.items())}
            self._page.add_to_state("sim", {"stones": stones, "autoplay": self.autoplay is not None})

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


class Demo(Source):
    """A simulated board that needs no set-up."""

    def __init__(self, loaded: LoadedSettings, simulate: Callable[[], Simulation]) -> None:
        self._loaded = loaded
        self._simulate = simulate

    def extend(self, table: LiveTable) -> None:
        self._page = table

    def loaded(self) -> LoadedSettings:
        return self._loaded

    def open_board(self, loaded: LoadedSettings, saved_state: SavedState) -> Board:
        simulation = self._simulate()
        simulation.restore(saved_state)
        simulation.join(self._page)
        simulation.open()
        return simulation.board


def _parse(body: Mapping[str, Any]) -> _Act:
    try:
        act = msgspec.convert(body, _Act)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise BridgeError(f"{error}: {_USAGE}") from None
    verbs = [act.put is not None, act.lift is not None, act.sink, act.button is not None]
    if sum(verbs) != 1 or (act.put is None) != (act.cell is None) or (act.hold and act.button is None):
        raise BridgeError(_USAGE)
    return act
