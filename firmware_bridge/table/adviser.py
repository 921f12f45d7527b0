"""The moves that the table has asked for: the computer's, and hints."""

from firmware_bridge.rules import Game, Move
from firmware_bridge.table.people import Level
from firmware_bridge.table.view import SearchRequest

_ATTEMPTS = 3


class Adviser:
    def __init__(self) -> None:
        self.request: SearchRequest | None = None
        self.move: Move | None = None
        self.for_computer = False
        self._wanted: tuple[Game, Level] | None = None
        self._requests = 0
        self._failures = 0

    @property
    def hint(self) -> Move | None:
        return None if self.for_computer else self.move

    def has_announced_in(self, game: Game) -> bool:
        """Whether the computer has chosen its move in just this game."""
        return bool(self.for_computer and self.move and self._wanted and self._wanted[0] == game)

    def want(self, game: Game, level: Level, *, for_computer: bool) -> None:
        """Keeps what it has if the game is the same: a move on show never changes under a hand."""
        if self._wanted and self._wanted[0] == game and self.for_computer == for_computer:
            return
        self._wanted, self.for_computer, self.move, self._failures = (game, level), for_computer, None, 0
        self._ask()

    def follow(self, game: Game, computer_level: Level | None) -> None:
        """Asks for the computer's move if it is its turn, and forgets what is out of date."""
        if computer_level:
            self.want(game, computer_level, for_computer=True)
        elif self.for_computer or (self._wanted and self._wanted[0] != game):
            self.drop()

    def drop(self) -> None:
        self.request, self.move, self._wanted, self.for_computer = None, None, None, False

    def found(self, move: Move | None) -> bool:
        """Takes the answer to `request`. False if the search has failed for good."""
        assert self.request
        legal = self.request.game.legal_moves()
        if move in legal:
            self.request, self.move = None, move
            return True
        self._failures += 1
        if self._failures < _ATTEMPTS:
            self._ask()
            return True
        if self.for_computer:
            self.request, self.move = None, max(legal, key=lambda move: len(move.removals))
        else:
            self.drop()
        return False

    def _ask(self) -> None:
        assert self._wanted
        self._requests += 1
        self.request = SearchRequest(self._requests, *self._wanted)
