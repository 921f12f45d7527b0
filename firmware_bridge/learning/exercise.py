"""What a step of the lesson and a puzzle have in common."""

from collections.abc import Iterable
from typing import NamedTuple, Protocol

from firmware_bridge.message import Message
from firmware_bridge.rules import Game, Move, Setup, Side

LEARNER: Side = "east"
COMPUTER: Side = "west"


class Rebuff(NamedTuple):
    why: Message
    refutation: Move | None = None
    """The computer's turn that would defeat the try."""


class Exercise(Protocol):
    id: str
    title: Message
    start: Game
    guided: bool
    """Whether the right turn is lit without being asked for."""

    def briefing(self) -> Message | None:
        """Said once the stones are set up."""

    def task(self, game: Game, *, removing: bool) -> Message | None:
        """What to do now. None leaves it to the table's usual words."""

    def right_move(self, game: Game) -> Move:
        """For whichever side is to play."""

    def rebuff(self, game: Game, move: Move) -> Rebuff | None:
        """None if the learner's turn is right."""

    def is_done(self, game: Game) -> bool: ...


def recoloured(move: Move | str, written_for: Setup, wanted: Setup) -> Move:
    """Exercises are written in the default colours, and played in the table's."""
    move = Move.parse(move) if isinstance(move, str) else move
    return move._replace(stone=wanted.kinds[written_for.kinds.index(move.stone)]) if move.stone else move


def game_after(moves: Iterable[str], setup: Setup) -> Game:
    default = Setup()
    return Game.new(setup).play_all(recoloured(move, default, setup) for move in moves)
