"""What a phone may ask of the table, and the shape of each request."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.message import Message
from firmware_bridge.rules import Side
from firmware_bridge.table import saved_state
from firmware_bridge.table.people import Level, PlayerName, Target
from firmware_bridge.table.saved_state import Word

T = TypeVar("T")


class UnknownCommandError(BridgeError):
    pass


class OtherGameError(BridgeError):
    pass


class Command(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    game: int | None = None
    """The game that the sender has in front of them."""


class Undo(Command, frozen=True):
    pass


class Redo(Command, frozen=True):
    pass


class Answer(Command, frozen=True):
    option: Annotated[int, Meta(ge=0)]
    question: int | None = None


class Name(Command, frozen=True):
    side: Side
    stone: Word


class EnterMove(Command, frozen=True):
    move: Word


class CarryOn(Command, frozen=True):
    turn: Side
    board: dict[Word, Word] | None = None
    reserves: dict[Side, dict[Word, Annotated[int, Meta(ge=0, le=99)]]] | None = None


class IgnoreCell(Command, frozen=True):
    cell: Word
    on: bool = True


class NewGame(Command, frozen=True):
    pass


class Resign(Command, frozen=True):
    side: Side


class Draw(Command, frozen=True):
    pass


class Players(Command, frozen=True):
    east: PlayerName | None = None
    west: PlayerName | None = None


class Swap(Command, frozen=True):
    pass


class Colours(Command, frozen=True):
    east: tuple[Word, Word]
    west: tuple[Word, Word]


class NewSeries(Command, frozen=True):
    pass


class Series(Command, frozen=True):
    target: Target | UnsetType | None = UNSET
    alternate: bool | None = None


class Brightness(Command, frozen=True):
    level: saved_state.Brightness


class Computer(Command, frozen=True):
    side: Side | None
    level: Level | None = None


class Hint(Command, frozen=True):
    pass


class Beginner(Command, frozen=True):
    on: bool


class Sound(Command, frozen=True):
    on: bool


class Exercise(Command, frozen=True):
    id: Word | None


_COMMANDS: dict[str, type[Command]] = {
    "undo": Undo,
    "redo": Redo,
    "answer": Answer,
    "name": Name,
    "move": EnterMove,
    "carry-on": CarryOn,
    "ignore": IgnoreCell,
    "new-game": NewGame,
    "resign": Resign,
    "draw": Draw,
    "players": Players,
    "swap": Swap,
    "colours": Colours,
    "new-series": NewSeries,
    "series": Series,
    "brightness": Brightness,
    "computer": Computer,
    "hint": Hint,
    "beginner": Beginner,
    "sound": Sound,
    "exercise": Exercise,
}


def parse_command(name: str, body: Mapping[str, Any]) -> Command:
    if name not in _COMMANDS:
        raise UnknownCommandError(f"there is no command {quoted(name)}")
    return parse_body(name, body, _COMMANDS[name])


def parse_body(name: str, body: Mapping[str, Any], shape: type[T]) -> T:
    try:
        msgspec.json.encode(body)  # Text that cannot be encoded could be neither stored nor recorded.
        return msgspec.convert(body, shape)
    except (msgspec.MsgspecError, UnicodeError, OverflowError, RecursionError) as error:
        raise BridgeError(f"{name}: {str(error)[:200]}") from None


def require_game(meant: object, on_the_table: int) -> None:
    if meant not in (None, on_the_table):
        raise OtherGameError(Message("refused.other_game"))
