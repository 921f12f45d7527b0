"""What the buttons do besides naming stones, so that a table with no phone lacks nothing.

Holding a side's gold button asks for a hint. Holding its left button seats the computer on that side, and
holding its right button sends it away. In mid-game the first hold only asks, and a second one says yes.
While the level is on show, left lowers it and right raises it.
Holding left and right together says that the stones are right, and that this side is to play.
Holding the two gold buttons together mutes the board, or lets it sound again.
"""

import math
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple

from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, verbatim
from firmware_bridge.reconcile.acts import Press
from firmware_bridge.reconcile.questions import Question
from firmware_bridge.rules import SIDES, Cell, Game, Side, Stone
from firmware_bridge.table import commands
from firmware_bridge.table.carrying_on import carry_on
from firmware_bridge.table.command_handlers import obey
from firmware_bridge.table.people import LEVELS, Level
from firmware_bridge.table.referee import Referee

HOLD = 2.0
LEVEL_SHOWN = 4.0
_OFFER_STANDS = 10.0
_TWICE_WITHIN = 1.0
_CODE_BANK = ("left", "gold", "right")
_GOLDS = "both-gold"
_PAIRS = {
    "east-both": {"east-left", "east-right"},
    "west-both": {"west-left", "west-right"},
    _GOLDS: {"east-gold", "west-gold"},
}
HOLDS = (*(f"{side}-{place}" for side in SIDES for place in (*_CODE_BANK, "asking")), *_PAIRS)
"""`asking` is a hold of the left button that has still to be confirmed."""


class _Down(NamedTuple):
    name: str
    t: float
    stones: frozenset[Cell]


class _FirstPress(NamedTuple):
    """It answers the question if it is made again, and else names a stone."""

    press: Press
    question: Question


class _Offer(NamedTuple):
    """Of a seat to the computer. It lapses when a turn is played."""

    side: Side
    until: float
    game: Game


class _CarryingOn(NamedTuple):
    """The stones are right, and the buttons are naming those whose kinds the sensors cannot tell."""

    turn: Side
    board: dict[Cell, Stone | None]


class Buttons:
    def __init__(self, referee: Referee, read_what_is_down: Callable[[], None]) -> None:
        self._referee, self._read_what_is_down = referee, read_what_is_down
        self._carrying_on: _CarryingOn | None = None
        self._undo_down: float | None = None
        self._undo_spent = False
        self._side_down: _Down | None = None
        self._first: _FirstPress | None = None
        self._level_until = -math.inf
        self._offer: _Offer | None = None

    @property
    def offered_seat(self) -> Side | None:
        offer, referee = self._offer, self._referee
        return offer.side if offer and referee.now < offer.until and offer.game is referee.game else None

    @property
    def showing_level(self) -> bool:
        referee = self._referee
        seated = referee.saved_state.preferences.computer is not None and not referee.coach_in_charge
        return seated and referee.now < self._level_until

    @property
    def to_name(self) -> Cell | None:
        """The stone that the next press names. Moving any stone ends the naming."""
        if self._carrying_on and self._carrying_on.board.keys() != self._referee.seen.standing.keys():
            self._carrying_on = None
        board = self._carrying_on.board if self._carrying_on else {}
        return next((cell for cell in sorted(board) if not board[cell]), None)

    @property
    def deadline(self) -> float:
        return min(
            math.inf if self._undo_down is None else self._undo_down + HOLD,
            self._side_down.t + HOLD if self._side_down else math.inf,
            self._first.press.t + _TWICE_WITHIN if self._first else math.inf,
            self._level_until if self.showing_level else math.inf,
            self._offer.until if self._offer and self.offered_seat else math.inf,
        )

    def change(self, name: str, down: bool) -> None:
        """A side's button acts as it goes down. Undo acts as it comes up, unless held for a new game."""
        referee = self._referee
        if name == "undo":
            self._first = None
            if not (down or self._undo_spent):
                self._undo()
            self._undo_down, self._undo_spent = referee.now if down else None, False
        elif down:
            (side, place), held = _side_and_place(name), self._side_down and self._side_down.name
            gesture = next((pair for pair, names in _PAIRS.items() if names == {name, held}), name)
            self._side_down = _Down(gesture, referee.now, frozenset(referee.seen.standing))
            self._press(side, place)
        elif self._side_down and name in _PAIRS.get(self._side_down.name, {self._side_down.name}):
            self._side_down = None

    def expire(self) -> str | None:
        """Starts a new game if undo has been down for long enough. Gives a side's button if one has."""
        now, down = self._referee.now, self._side_down
        if self._first and now >= self._first.press.t + _TWICE_WITHIN:
            self._name_with_the_first()
        if self._undo_down is not None and now >= self._undo_down + HOLD:
            self._undo_down, self._undo_spent = None, True
            self._read_what_is_down()
            self._referee.new_game()
        if down and now >= down.t + HOLD:
            self._side_down = None
            # One hand may rest on a button while the other plays the stone that it names.
            if down.stones == self._referee.seen.standing.keys():
                side, place = _side_and_place(down.name)
                return f"{side}-asking" if place == "left" and self._must_ask(side) else down.name
        return None

    def hold(self, name: str) -> None:
        if name == _GOLDS:
            self._switch_sound()
            return
        referee, (side, place) = self._referee, _side_and_place(name)
        preferences, game = referee.saved_state.preferences, referee.game
        computers = side == preferences.computer
        if referee.coach_in_charge and place != "gold":
            return
        if place == "both":
            for _ in ("left", "right"):
                referee.reconciler.forget_press(side)
            self._read_what_is_down()
            self._carry_on(side, dict(referee.seen.standing))
            return
        # A player who ponders with a finger on a button must not lose their seat by it.
        if place == "left" and (computers or side != game.turn or not game.moves):
            self._seat(side, preferences.level)
        elif place == "asking" and side != game.turn:
            self._offer = _Offer(side, referee.now + _OFFER_STANDS, game)
            referee.announce("notice", Message("prompt.take_over", side=side), passing=True)
        elif place == "right" and computers:
            obey(commands.Computer(None), referee, None)
            referee.announce("notice", Message("notice.computer_left"))
        elif place == "gold":
            with suppress(BridgeError):
                obey(commands.Hint(), referee, None)
        else:
            return
        referee.reconciler.forget_press(side)

    def release_all(self) -> None:
        self._undo_down = self._side_down = self._carrying_on = None

    def _switch_sound(self) -> None:
        referee = self._referee
        on = referee.saved_state.preferences.muted
        obey(commands.Sound(on), referee, None)
        referee.announce("notice", Message("sound.unmuted") if on else Message("sound.muted"))
        for side in SIDES:
            referee.reconciler.forget_press(side)

    def _must_ask(self, side: Side) -> bool:
        referee = self._referee
        return bool(referee.game.moves) and side not in (
            referee.saved_state.preferences.computer,
            self.offered_seat,
        )

    def _undo(self) -> None:
        if self.to_name:
            self._carrying_on = None
            return
        self._read_what_is_down()
        if self._referee.can_undo:
            self._referee.undo()

    def _carry_on(self, turn: Side, board: dict[Cell, Stone | None]) -> None:
        self._carrying_on = _CarryingOn(turn, board)
        if cell := self.to_name:
            self._referee.announce("notice", Message("carry_on.name_it", cell=cell), passing=True)
            return
        self._carrying_on = None
        try:
            carry_on(self._referee, turn, board)
        except BridgeError as refusal:
            self._referee.announce("notice", refusal.message or verbatim(refusal.cause))

    def _press(self, side: Side, place: str) -> None:
        preferences = self._referee.saved_state.preferences
        if (cell := self.to_name) and self._carrying_on:
            stone = self._referee.game.setup.code(side)[_CODE_BANK.index(place)]
            self._carry_on(self._carrying_on.turn, self._carrying_on.board | {cell: stone})
        elif self.showing_level and side == preferences.computer and place != "gold":
            chosen = LEVELS.index(preferences.level) + (1 if place == "right" else -1)
            self._seat(side, LEVELS[min(max(chosen, 0), len(LEVELS) - 1)])
        else:
            self._name_or_answer(side, _CODE_BANK.index(place))

    def _name_or_answer(self, side: Side, place: int) -> None:
        referee, first, question = self._referee, self._first, self._referee.seen.status.question
        press = Press(referee.now, side, referee.game.setup.code(side)[place])
        asked = question and question.side == side and referee.linear
        options = referee.by_two_presses(question)[place:] if question and asked else ()
        if first and options and first == (press._replace(t=first.press.t), question):
            self._first = None
            referee.answer(first.question, options[0])
            return
        self._name_with_the_first()
        if question and options:
            self._first = _FirstPress(press, question)
        else:
            referee.name(press)

    def _name_with_the_first(self) -> None:
        if first := self._first:
            self._first = None
            self._referee.name(first.press)

    def _seat(self, side: Side, level: Level) -> None:
        referee = self._referee
        obey(commands.Computer(side, level), referee, None)
        self._level_until, self._offer = referee.now + LEVEL_SHOWN, None
        seat, rung = Message(f"side.{side}"), LEVELS.index(level) + 1
        referee.announce(
            "notice", Message("notice.computer_seated", seat=seat, level=rung, levels=len(LEVELS))
        )


def _side_and_place(name: str) -> tuple[Side, str]:
    side, _, place = name.partition("-")
    return "east" if side == "east" else "west", place
