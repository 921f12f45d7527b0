"""What a calibration's steps share. Each is a generator: it yields what to ask, and is sent what happens."""

from collections.abc import Generator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeAlias, TypeVar

from firmware_bridge.builds.common.build import Build
from firmware_bridge.calibration.live_board import LiveBoard
from firmware_bridge.calibration.progress import CalibrationFiles, Progress
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.rules import Cell, Stone
from firmware_bridge.settings.calibration import Calibration

SAME_STONE = 0.4
"""A stone off centre or over a deep sensor may read this much less. Another kind differs by more."""

T = TypeVar("T")


@dataclass(frozen=True)
class Prompt:
    request: Message
    options: Mapping[str, Message] = field(default_factory=dict)
    """By the name that answers with it. The first is the usual one."""
    news: tuple[Message, ...] = ()
    """What is amiss."""
    cell: Cell | None = None
    stone: Stone | None = None
    """What is asked for, and where."""
    marked: tuple[Cell, ...] = ()
    """The cells that the news is about."""
    asks_for_cell: bool = False
    done: int = 0
    total: int = 0


class StonesSeen(NamedTuple):
    stones: Mapping[int, float]
    """The channels that have a stone, each with its distance from zero."""
    still: bool


class CellNamed(NamedTuple):
    cell: Cell


Event = StonesSeen | CellNamed | str
"""A text is the name of an option."""
Step: TypeAlias = Generator[Prompt, Event, T]


class Job:
    def __init__(
        self,
        build: Build[Any],
        board: LiveBoard,
        files: CalibrationFiles,
        progress: Progress,
        earlier: Calibration | None,
    ) -> None:
        self.build = build
        self.settings = build.settings
        self.cells = build.settings.setup.platform.cells
        self.board = board
        self.files = files
        self.progress = progress
        self.earlier = earlier
        """The calibration that this one is to replace."""
        self.has_learnt = False
        self.unsaved: Message | None = None
        self.warnings: list[Message] = []
        """What is amiss, but does not stop play."""

    def learn(self, progress: Progress) -> None:
        self.progress, self.unsaved, self.has_learnt = progress, None, True
        try:
            self.files.note(progress)
        except BridgeError as error:
            self.unsaved = Message("calibrate.progress_unsaved", detail=str(error))


def options(*names: str) -> dict[str, Message]:
    return {name: Message(f"calibrate.option.{name}") for name in names}


def ask(prompt: Prompt) -> Step[str]:
    """Waits for one of the options."""
    while not isinstance(event := (yield prompt), str):
        pass
    return event


def alike(one: float, other: float, share: float) -> bool:
    return 1 - share <= one / other <= 1 / (1 - share)
