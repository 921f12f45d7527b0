"""The messages in which the table tells of turns, codes and results."""

from collections.abc import Sequence

from firmware_bridge.message import Message, together
from firmware_bridge.rules import (
    GOLD,
    GOLD_RESERVE,
    SIDES,
    Cell,
    Claim,
    Game,
    Move,
    Position,
    Side,
    other,
)
from firmware_bridge.table.saved_state import SavedState

CLEAR = Message("prompt.clear", gold=GOLD_RESERVE)
NEW_GAME = together(Message("notice.new_game"), CLEAR)


def turn_told(position: Position, move: Move, *, corrected: bool = False) -> Message:
    if not move.target:
        return Message("turn.passed", side=position.turn)
    acts = (_landing("did", position, move), *_removals("did", position, move.removals))
    return Message("turn.corrected" if corrected else "turn.played", side=position.turn, acts=acts)


def turn_asked(position: Position, move: Move) -> Message:
    """As an instruction, with no capital and no full stop."""
    landing, removals = _landing("do", position, move), removals_asked(position, move.removals)
    return Message("do.turn", landing=landing, removals=removals) if removals else landing


def removals_asked(position: Position, cells: Sequence[Cell]) -> tuple[Message, ...]:
    return _removals("do", position, cells)


def carried_on(before: Position, position: Position, changed: Sequence[Cell]) -> Message:
    """Says all that differs, so that nobody can change the game unheard."""
    return together(
        Message("carry_on.done"),
        Message("carry_on.changed", contents=_contents(position, changed)) if changed else None,
        *(reserve_told(position, side) for side in SIDES if position.reserve(side) != before.reserve(side)),
        Message("carry_on.turn", side=position.turn),
    )


def see_that(position: Position, cells: Sequence[Cell]) -> Message:
    return Message("notice.see_that", contents=_contents(position, cells))


def reserve_told(position: Position, side: Side) -> Message:
    counts = [Message("exercise.count", n=n, stone=stone) for stone, n in position.reserve(side).items()]
    return Message("exercise.reserve", side=side, counts=counts)


def code_told(position: Position, claim: Claim) -> Message:
    codes = Message("rule.codes", n=len(claim.codes))
    if not claim.due:
        return Message("code.nothing_to_remove", side=position.turn, codes=codes)
    return Message("code.completed", side=position.turn, codes=codes, n=claim.due)


def ending_told(saved_state: SavedState) -> Message:
    """The result on show, and what it means for the series."""
    seated = saved_state.on_show
    parts = [result_told(seated.game)]
    if side := seated.series_winner:
        points, against = seated.player(side).points, seated.player(other(side)).points
        parts.append(Message("result.series", side=side, points=points, against=against))
    if saved_state.preferences.alternate and saved_state.plan.swap:
        parts.append(Message("result.change_sides"))
    return together(*parts)


def result_told(game: Game) -> Message:
    result = game.result
    assert result
    key = f"result.{result.reason}"
    if not result.winner:
        return Message(key)
    win = {"side": result.winner, "other_side": other(result.winner), "n": result.points}
    if result.reason == "resigned":
        return Message(key, **win)
    return Message(
        key, **win, stones=[stone for stone, left in game.position.remaining().items() if not left]
    )


def _contents(position: Position, cells: Sequence[Cell]) -> list[Message]:
    return [
        Message("notice.see_that.holds", cell=cell, stone=stone)
        if (stone := position.stone_at(cell))
        else Message("notice.see_that.empty", cell=cell)
        for cell in cells
    ]


def _landing(mood: str, position: Position, move: Move) -> Message:
    """`mood` is `did` for a report, and `do` for an instruction."""
    if move.origin:
        return Message(
            f"{mood}.step", stone=position.stone_at(move.origin), origin=move.origin, cell=move.target
        )
    return Message(f"{mood}.place", stone=move.stone, cell=move.target)


def _removals(mood: str, position: Position, cells: Sequence[Cell]) -> tuple[Message, ...]:
    stones = {cell: position.stone_at(cell) for cell in cells}
    return tuple(
        Message(f"{mood}.{'take' if stone == GOLD else 'sink'}", stone=stone, cell=cell)
        for cell, stone in stones.items()
    )
