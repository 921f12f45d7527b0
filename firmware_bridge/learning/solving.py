"""A puzzle as an exercise: it walks the puzzle's solution as the turns are played."""

from dataclasses import replace

from firmware_bridge.learning.exercise import COMPUTER, LEARNER, Rebuff, game_after, recoloured
from firmware_bridge.learning.puzzles import Puzzle, Solution
from firmware_bridge.message import Message, together
from firmware_bridge.rules import PASS, Game, Move, Position, Setup
from firmware_bridge.table.words import reserve_told, turn_asked


class Solving:
    guided = False

    def __init__(self, puzzle: Puzzle, number: int, setup: Setup) -> None:
        self._puzzle, self._default, self._house = puzzle, Setup(), setup
        self.id = puzzle.id
        self.title = Message("puzzle.title", number=number)
        # Puzzles are proven under the default rule for steps, and so are played under it.
        self.start = game_after(puzzle.moves, replace(setup, steps=self._default.steps))

    def briefing(self) -> Message:
        diagonals = Message("puzzle.diagonal_steps") if self._house.steps != self._default.steps else None
        return together(*(reserve_told(self.start.position, side) for side in (LEARNER, COMPUTER)), diagonals)

    def task(self, game: Game, *, removing: bool) -> Message | None:
        if removing or game.turn == COMPUTER:
            return None
        key = self._puzzle.goal if game == self.start else f"{self._puzzle.goal}.more"
        return Message(f"puzzle.{key}", title=self.title, n=self._turns_left(game))

    def right_move(self, game: Game) -> Move:
        answers = self._solution(game).answers
        if game.turn == LEARNER:
            return self._on_the_table(next(iter(answers)))
        reply = answers[self._written(game.turns[-1])]
        assert reply
        return self._on_the_table(reply.move)

    def rebuff(self, game: Game, move: Move) -> Rebuff | None:
        solution, goal = self._solution(game), self._puzzle.goal
        if self._written(move) in solution.answers:
            return None
        if not (written := solution.refutation(self._written(move))):
            return Rebuff(Message("puzzle.both_colours_left" if move.removals else "puzzle.no_code"))
        following, refutation = game.position.after(move), self._on_the_table(written)
        if refutation == PASS:
            return Rebuff(Message(f"puzzle.{goal}.too_slow"))
        harmless = self._turns_left(game) == 2 and not self._can_finish(following.after(PASS))
        why = together(
            Message(f"puzzle.{goal}.no_threat" if harmless else "puzzle.not_that"),
            Message("puzzle.answer", turn=turn_asked(following, refutation)),
            Message("puzzle.lost" if following.after(refutation).defeated() else f"puzzle.{goal}.too_slow"),
        )
        return Rebuff(why, refutation)

    def is_done(self, game: Game) -> bool:
        played = self._played(game)
        return len(played) % 2 == 1 and self._solution(game).answers[played[-1]] is None

    def _can_finish(self, position: Position) -> bool:
        codes = (move for move in position.legal_moves() if move.removals)
        return any(self._puzzle.goal == "code" or position.after(move).defeated() for move in codes)

    def _solution(self, game: Game) -> Solution:
        """For the position after the computer's last reply."""
        solution = self._puzzle.solution
        for answer in self._played(game)[:-1:2]:
            reply = solution.answers[answer]
            assert reply
            solution = reply.then
        return solution

    def _turns_left(self, game: Game) -> int:
        return self._puzzle.turns - len(self._played(game)) // 2

    def _played(self, game: Game) -> list[str]:
        return [self._written(move) for move in game.turns[len(self.start.moves) :]]

    def _written(self, move: Move) -> str:
        return str(recoloured(move, self._house, self._default))

    def _on_the_table(self, written: str) -> Move:
        return recoloured(written, self._default, self._house)
