"""What the board asks when close hypotheses disagree about a landing, and what each answer rules out.

Traces of the first release hold an answer as its place among the options, so that order must stay.
"""

import math
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import reduce
from typing import NamedTuple

from firmware_bridge.message import Message, together
from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Key
from firmware_bridge.reconcile.costs import Cost
from firmware_bridge.reconcile.expectation import BACK, REMOVED, STRAY, Known, Role, Ruling, role_of
from firmware_bridge.reconcile.hypothesis import Doubt, Hypothesis, Turn
from firmware_bridge.rules import Cell, Move, Position, Side, Stone, other


class Option(NamedTuple):
    message: Message
    ruling: Ruling
    stone: Stone | None = None
    side: Side | None = None  # Its button for the stone says the same, or any button if there is no stone.
    ignore: Cell | None = None
    removal: Key | None = None  # It also says that this removal was made.


class Question(NamedTuple):
    message: Message
    options: tuple[Option, ...]
    cells: tuple[Cell, ...]
    key: Key  # The landing, or the removal, that the answer rules on.
    side: Side


def role(hypothesis: Hypothesis, key: Key, told: int) -> Role:
    """What a hypothesis makes of a landing, or of a lift, that came after the turns that were told."""
    # Newest first: acts that nobody saw share one time, so a landing may have the key of an earlier removal.
    for turn in reversed(hypothesis.last.since(told)):
        if turn.landing.key == key:
            return turn.move.removing()
        if turn.landing.t == key[0] and key[1] in turn.move.removals:
            return REMOVED
    return next((role_of(stray) for stray in hypothesis.strays if stray.key == key), BACK)


def disputes(rivals: Sequence[Hypothesis], told: int, known: Known) -> Iterator[Question]:
    """A question for each landing in dispute, oldest first. The first rival is the leader."""
    turns = [turn for hypothesis in rivals for turn in hypothesis.last.since(told)]
    for key in sorted({turn.landing.key for turn in turns}):
        plays = [turn for turn in turns if turn.landing.key == key]
        roles = {role(hypothesis, key, told) for hypothesis in rivals}
        doubts = [
            doubt for hypothesis in rivals for doubt in hypothesis.doubts if doubt.turn.landing.key == key
        ]
        leading = doubts and doubts[0] in rivals[0].doubts
        other_removal = len(roles) == 1 and not plays[0].due
        if doubts and doubts[0].why is costs.UNSURE_REMOVAL and (leading or other_removal):
            yield _about_removal(doubts[0])
        elif leading or len(roles) > 1:
            yield (
                _about_removed_stone(plays, roles)
                or _about_kind(plays, roles, {doubt.why for doubt in doubts})
                or _about_landing(plays, roles, turns, known)
            )


def due(asked: Question, rivals: Sequence[Hypothesis], acted: float) -> float:
    """When waiting has failed to settle it. Never, if the leader calls the landing a fault."""
    astray = [any(stray.key == asked.key for stray in rival.strays) for rival in rivals]
    doubts = [doubt for rival in rivals for doubt in rival.doubts if doubt.cell in asked.cells]
    (landed, cell), unnamed = asked.key, doubts and all(doubt.why in costs.NAMELESS for doubt in doubts)
    if any(rival.stuck for rival in rivals):
        return acted + costs.ASK_BY  # A press is waiting to see whether a stone follows it.
    if astray[0] and (not unnamed or rivals[0].off):
        return math.inf
    if not doubts and rivals[0].last.landing.t <= landed and cell not in rivals[0].standing():
        return acted + costs.ASK_BY  # The stone is in a hand again, and where it lands will tell.
    if doubts or any(astray):
        return landed + (costs.ASK_NAME_AFTER if unnamed else costs.FAULT_AFTER)
    return min(acted + costs.ASK_AFTER, landed + costs.ASK_BY)


def _about_removed_stone(plays: list[Turn], roles: set[Role]) -> Question | None:
    """If what one hypothesis has placed is to another the stone that the turn before removed."""
    for turn in plays:
        key, cell, side = turn.landing.key, turn.landing.cell, turn.position.turn
        if not (turn.move.stone and turn.before):
            continue
        for off in turn.before.removed:
            if off.cell == cell and BACK in roles:
                theirs = Option(Message("option.new_turn", side=side), Ruling(never=(BACK, STRAY)), side=side)
                back = Option(Message("option.put_back"), Ruling(BACK), off.stone)
                asked = Message("question.put_back", stone=off.stone, cell=cell, side=side)
                return Question(asked, (theirs, back), (cell,), key, side)
            if (step := Move(None, off.cell, cell)) in roles:
                removal, new = (turn.before.landing.t, off.cell), Ruling(never=(step, STRAY))
                removed = Option(Message("option.removed"), new, side=side, removal=removal)
                stepped = Option(Message("option.stepped_to", cell=cell), Ruling(step))
                asked = Message("question.removed_or_stepped", stone=off.stone, cell=off.cell, target=cell)
                return Question(asked, (removed, stepped), tuple(sorted((off.cell, cell))), key, side)
    return None


def _about_landing(plays: list[Turn], roles: set[Role], turns: list[Turn], known: Known) -> Question:
    key, side, played = plays[0].landing.key, plays[0].position.turn, {turn.move.removing() for turn in plays}
    moves, ignored = [move for move in roles if isinstance(move, Move)], plays[0].landing.unread
    moves.sort(key=lambda move: (move not in played, move.origin in ignored, bool(move.stone), str(move)))
    # Where the same stone stayed, for the hypotheses in which it was moved on from here.
    later = [turn for turn in turns if turn.number == plays[0].number and turn.landing.t > key[0]]
    instead = {turn.move.removing() for turn in later if turn.move.piece == moves[0].piece}
    no, cells = (
        Ruling(never=tuple(moves)),
        {cell for move in (*moves, *instead) for cell in move.cells},
    )
    forked = {move.origin for move in instead}
    choices = [_choice(move, no, forked) for move in sorted(instead, key=str)]
    choices += [_choice(move, Ruling(move), forked, legal=move in played) for move in moves]
    options, phrases = [option for option, _ in choices], [phrase for _, phrase in choices]
    shaky = [cell for cell in sorted(cells - ignored) if known.distrusts(cell)]
    options += [Option(Message("option.ignore", cell=cell), no, ignore=cell) for cell in shaky]
    if len(options) == 1 or (roles & {BACK, STRAY} and not (shaky or instead)):
        options.append(Option(Message("option.no"), no))
    return Question(_did(side, phrases), tuple(options), tuple(sorted(cells)), key, side)


def about_unwatched(position: Position, turns: Sequence[Move], t: float) -> Question:
    """Whether one of these turns, which all end on one cell, was played."""
    side, key, no = position.turn, (t, turns[0].target), Ruling(STRAY)
    cells = tuple(sorted({cell for move in turns for cell in move.cells}))
    choices = {move: _choice(move, Ruling(move)) for move in turns}
    if len(kinds := [move for move in turns if move.stone]) > 1:
        asked = Message("question.which_stone", side=side, cell=key[1])
        options = [
            *(Option(Message("option.stone", stone=move.stone), Ruling(move), move.stone) for move in kinds),
            *(option for move, (option, _) in choices.items() if move.origin),
            Option(Message("option.no_stone", cell=key[1]), no, ignore=key[1]),
            Option(Message("option.no_turn"), no),
        ]
    else:
        phrases = [
            Message("question.landing.removing", turn=phrase, cells=move.removals)
            if move.removals
            else phrase
            for move, (_, phrase) in choices.items()
        ]
        asked = _did(side, phrases)
        options = [*(option for option, _ in choices.values()), Option(Message("option.no"), no)]
    return Question(together(asked, Message("question.unwatched")), tuple(options), cells, key, side)


def _did(side: Side, phrases: Sequence[Message]) -> Message:
    hypotheses = reduce(lambda first, last: Message("question.landing.or", first=first, last=last), phrases)
    return Message("question.landing", side=side, readings=hypotheses)


def _choice(
    move: Move, ruling: Ruling, forked: Collection[Cell | None] = (), *, legal: bool = True
) -> tuple[Option, Message]:
    """The answer that says so, and its part of the question. Several answers share a `forked` origin."""
    stone, origin, cell, _ = move
    if stone:
        placed = Option(Message("option.placed", stone=stone, cell=cell), ruling, stone)
        return placed, Message("question.landing.place", stone=stone, cell=cell)
    if legal:
        stepped = Message("option.stepped_from", origin=origin)
        stepped = Message("option.stepped_to", cell=cell) if origin in forked else stepped
        return Option(stepped, ruling), Message("question.landing.step", origin=origin, cell=cell)
    moved = Option(Message("option.came_from", origin=origin), ruling)
    return moved, Message("question.landing.moved", origin=origin)


def about_name(position: Position, key: Key, steps: Iterable[Option] = ()) -> Question:
    side, cell = position.turn, key[1]
    kinds = [stone for stone, count in position.reserve(side).items() if count]
    named = [
        Option(Message("option.stone", stone=it), Ruling(Move(it, None, cell)), it, side) for it in kinds
    ]
    options = *named, *steps, Option(Message("option.no_stone", cell=cell), Ruling(STRAY), ignore=cell)
    return Question(Message("question.which_stone", side=side, cell=cell), options, (cell,), key, side)


def _about_kind(plays: list[Turn], roles: set[Role], whys: set[Cost]) -> Question | None:
    """If the stone may have been placed, and nobody has named it for certain."""
    kinds = {turn.move.stone for turn in plays if turn.move.stone}
    if len(kinds) < (1 if whys & {*costs.NAMELESS, costs.CROSSED} else 2):
        return None
    turn, played = next(turn for turn in plays if turn.move.stone), [turn.move.removing() for turn in plays]
    steps = sorted(
        (it for it in roles if isinstance(it, Move) and it.origin), key=lambda it: (it not in played, it)
    )
    asked = about_name(
        turn.position, turn.landing.key, [_choice(it, Ruling(it), legal=it in played)[0] for it in steps]
    )
    side, cell = asked.side, turn.landing.cell
    if costs.CROSSED not in whys:
        return asked
    whose = Message("question.which_stone_or_whose", side=side, cell=cell, other_side=other(side))
    theirs = Option(Message("option.theirs", side=other(side)), Ruling(STRAY))
    return asked._replace(message=whose, options=(*asked.options, theirs))


def _about_removal(doubt: Doubt) -> Question:
    _, turn, cell = doubt
    key, no = "question.removal", Option(Message("option.no"), Ruling(never=(REMOVED,)))
    if any(off.cell == cell and off.shaky for off in turn.removed):
        key, no = (
            "question.flickering_removal",
            Option(Message("option.ignore", cell=cell), no.ruling, ignore=cell),
        )
    options = Option(Message("option.removed"), Ruling(REMOVED)), no
    # It names the turn, since a later one may have removed that stone.
    side = turn.position.turn
    asked = Message(key, cell=cell, stone=turn.position.stone_at(cell), side=side, target=turn.move.target)
    return Question(asked, options, (cell,), (turn.landing.t, cell), side)
