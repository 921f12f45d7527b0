"""A game's judgements as `review --json` and the page get them."""

from collections.abc import Sequence
from typing import Any

from firmware_bridge.message import Message, together
from firmware_bridge.review.judgement import Judgement, turns_of
from firmware_bridge.rules import Entry, Game, Move, Position, SetPosition, other
from firmware_bridge.table.words import turn_asked
from firmware_bridge.wording import Names, worded

_WINNERS_SHARE = 0.5
"""An error that the winner got away with must be twice the loser's, to be the turning point."""
_OPEN_GAME = 0.5
"""Beyond this lead a game has already turned, and what is given away there counts for less."""
_DECIDED_SHARE = 0.25
_LEAST_FOR_A_WIN_IN_ONE = 0.25


def report(game: Game, judgements: Sequence[Judgement], names: Names | None = None) -> dict[str, Any]:
    turns = [
        _turn(position, move, judgement, names)
        for (position, move), judgement in zip(turns_of(game), judgements, strict=True)
    ]
    if game.result and game.result.reason == "blocked":
        turns[-1]["lead"] = 0.0
    return {"turns": turns, "turning_point": _turning_point(game, judgements)}


def _turn(position: Position, move: Entry, judgement: Judgement, names: Names | None) -> dict[str, Any]:
    side, reason = position.turn, None
    if judgement.why:
        why = Message(f"review.{judgement.why}", side=side, other_side=other(side), cells=judgement.cells)
        better = Message("review.better", turn=turn_asked(position, Move.parse(judgement.best)))
        reason = worded(together(why, better), names)
    return {
        "move": str(move),
        "side": None if isinstance(move, SetPosition) else side,
        "best": judgement.best,
        "mark": judgement.mark,
        "lead": round(judgement.lead if side == "east" else -judgement.lead, 2),
        "reason": reason,
    }


def _turning_point(game: Game, judgements: Sequence[Judgement]) -> int | None:
    """The number, from 1, of the turn that gave away most. A marked turn comes before any other."""
    winner = game.result.winner if game.result else None
    movers = [position.turn for position in game.positions()]

    def weight(index: int) -> tuple[bool, float]:
        judgement = judgements[index]
        swing = _swing(judgement) * (_WINNERS_SHARE if movers[index] == winner else 1)
        if judgement.why in ("missed_win", "allowed_win"):
            swing = max(swing, _LEAST_FOR_A_WIN_IN_ONE)
        return bool(judgement.mark), swing

    costly = [index for index, judgement in enumerate(judgements) if judgement.mark or judgement.cost > 0]
    return max(costly, key=weight) + 1 if costly else None


def _swing(judgement: Judgement) -> float:
    played, best = judgement.lead, judgement.lead + judgement.cost
    while_open = max(0.0, min(best, _OPEN_GAME) - max(played, -_OPEN_GAME))
    return while_open + _DECIDED_SHARE * (judgement.cost - while_open)
