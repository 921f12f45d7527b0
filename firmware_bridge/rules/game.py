"""A game: its setup, its turns and its outcome."""

from collections.abc import Iterable, Iterator
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property
from typing import Any, Literal

from firmware_bridge.message import Message
from firmware_bridge.rules.errors import IllegalMoveError
from firmware_bridge.rules.move import PASS, Move
from firmware_bridge.rules.objections import objection
from firmware_bridge.rules.position import Position
from firmware_bridge.rules.set_position import Entry, SetPosition, parse_entry
from firmware_bridge.rules.setup import GOLD, SIDES, Setup, Side, other


@dataclass(frozen=True)
class Result:
    winner: Side | None
    points: int
    reason: Literal["defeat", "resigned", "blocked", "agreed"]

    @property
    def declared(self) -> bool:
        """Whether the players ended the game, so that its moves do not tell the result."""
        return self.reason in ("resigned", "agreed")


@dataclass(frozen=True)
class Game:
    """Immutable: each change gives a new game. A forced pass is played by itself."""

    setup: Setup
    moves: tuple[Entry, ...]
    position: Position = field(compare=False, repr=False)
    result: Result | None = None
    _before: Position | None = field(default=None, compare=False, repr=False)
    """The position before the last turn, if known, so that taking it back need not replay the game."""

    @classmethod
    def new(cls, setup: Setup | None = None) -> "Game":
        setup = setup or Setup()
        return cls(setup, (), Position.start(setup))

    @property
    def turn(self) -> Side | None:
        return None if self.result else self.position.turn

    @property
    def turns(self) -> tuple[Move, ...]:
        """The moves, without the positions that were set."""
        return tuple(move for move in self.moves if isinstance(move, Move))

    @cached_property
    def quiet_turns(self) -> int:
        """How many turns have gone by since a tribal stone was placed or sunk."""
        quiet, gold = 0, set[str]()
        for move in self.moves:
            if isinstance(move, SetPosition):
                quiet, gold = 0, {cell for cell, stone in move.stones if stone == GOLD}
                continue
            placed_tribal = move.stone not in (None, GOLD)
            quiet = 0 if placed_tribal or not gold.issuperset(move.removals) else quiet + 1
            if move.stone == GOLD or move.origin in gold:
                gold.add(move.target)
            gold.difference_update((move.origin, *move.removals))
        return quiet

    def positions(self) -> Iterator[Position]:
        """The position at the start, and after each of the moves."""
        yield (position := Position.start(self.setup))
        for move in self.moves:
            position = move.position(self.setup) if isinstance(move, SetPosition) else position.after(move)
            yield position

    def legal_moves(self) -> list[Move]:
        return [] if self.result else self.position.legal_moves()

    def play(self, move: Entry | str) -> "Game":
        move = parse_entry(move) if isinstance(move, str) else move
        self._require_unfinished()
        if isinstance(move, SetPosition):
            position = move.position(self.setup)
        elif reason := objection(self.position, move):
            raise IllegalMoveError(reason)
        else:
            position = self.position.after(move)
        moves, result = (*self.moves, move), None
        if loser := position.defeated():
            result = Result(other(loser), position.stake, "defeat")
        elif not position.can_move(position.turn):
            if position.can_move(other(position.turn)):
                moves, position = (*moves, PASS), position.after(PASS)
            else:
                result = Result(None, 0, "blocked")
        return Game(self.setup, moves, position, result, self.position)

    def play_all(self, moves: Iterable[Entry | str]) -> "Game":
        """Plays a list of turns in which the forced passes may or may not be written."""
        game, passed = self, False
        for written in moves:
            move = parse_entry(written) if isinstance(written, str) else written
            if move == PASS and passed:
                passed = False
            else:
                game = game.play(move)
                passed = game.moves[-1] == PASS
        return game

    def resign(self, side: Side) -> "Game":
        self._require_unfinished()
        return replace(self, result=Result(other(side), self.position.stake, "resigned"))

    def agree_draw(self) -> "Game":
        self._require_unfinished()
        return replace(self, result=Result(None, 0, "agreed"))

    def undo(self) -> "Game":
        """Takes back a resignation or an agreed draw, or else the last turn with the pass that it forced."""
        if self.result and self.result.declared:
            return replace(self, result=None)
        if not self.moves:
            raise IllegalMoveError("there is no turn to take back")
        moves = self.moves[: -2 if self.moves[-1] == PASS else -1]
        return Game(self.setup, moves, self._before or [*self.positions()][len(moves)])

    def state(self) -> dict[str, Any]:
        """The state, as `check --json` and the HTTP routes give it."""
        return {
            "turn": self.turn,
            "board": self.position.board(),
            "reserves": {side: self.position.reserve(side) for side in SIDES},
            "sunk": self.position.sunk(),
            "moves": [str(move) for move in self.moves],
            "result": self.result and asdict(self.result),
        }

    def _require_unfinished(self) -> None:
        if self.result:
            raise IllegalMoveError(Message("rule.game_over"))
