"""What the players should do now, in a sentence or two."""

from firmware_bridge.message import Message, together
from firmware_bridge.table import words
from firmware_bridge.table.guide import next_step
from firmware_bridge.table.situation import Situation


def prompt(situation: Situation) -> Message:
    status, side = situation.status, situation.position.turn
    if situation.offline is not None:
        return situation.offline
    if situation.to_name:
        return Message("carry_on.name_it", cell=situation.to_name)
    if situation.offered_seat:
        return Message("prompt.take_over", side=situation.offered_seat)
    if status.question and not status.fault:
        return status.question.message
    if status.fault:
        advice = Message("fault.stuck_sensor", cells=sorted(situation.stuck)) if situation.stuck else None
        return together(
            status.fault.cause,
            None if status.fault.whole_platform else next_step(status.fixes),
            advice or _about_ignored(situation),
        )
    if situation.coaching and situation.coaching.prompt:
        return situation.coaching.prompt
    if situation.lingering:
        return together(words.ending_told(situation.saved_state), words.CLEAR)
    if situation.clearing:
        return words.NEW_GAME
    if step := next_step(status.fixes):
        return step
    if status.unnamed:
        return Message("prompt.name_it", side=side, cell=status.unnamed)
    if status.claim:
        return together(_taking(situation), _about_ignored(situation))
    if situation.computers_turn:
        if not situation.computer_move:
            return Message("prompt.computer_thinks")
        return Message(
            "prompt.for_computer", turn=words.turn_asked(situation.position, situation.computer_move)
        )
    if situation.hint:
        return Message("prompt.hint", side=side, turn=words.turn_asked(situation.position, situation.hint))
    if situation.search:
        return Message("prompt.hint_coming")
    if situation.over:
        return Message("prompt.next_game", side=side)
    return together(_choices(situation), _about_ignored(situation))


def _about_ignored(situation: Situation) -> Message | None:
    return Message("prompt.enter_on_phone", cells=sorted(situation.ignored)) if situation.ignored else None


def _taking(situation: Situation) -> Message:
    status, side = situation.status, situation.position.turn
    assert status.claim
    if status.forbidden:
        return Message("prompt.not_removable", cells=status.forbidden)
    if not status.due:
        return Message("prompt.sink_or_keep", side=side)
    if situation.computer_move:
        cells = [cell for cell in status.claim.removable if cell not in status.removed]
        return Message("prompt.for_computer", turn=words.removals_asked(situation.position, cells))
    hint = situation.hint
    if (
        hint
        and hint.removing() == situation.saved_state.unfinished
        and set(status.removed) < set(hint.removals)
    ):
        cells = [cell for cell in hint.removals if cell not in status.removed]
        return Message("prompt.hint", side=side, turn=words.removals_asked(situation.position, cells))
    return Message("prompt.remove_more" if status.removed else "prompt.remove", side=side, n=status.due)


def _choices(situation: Situation) -> Message:
    position, side = situation.position, situation.position.turn
    if situation.status.steps:
        return Message("prompt.step_or_return", side=side)
    if named := situation.named[side]:
        key = "prompt.place_named" if position.reserve(side)[named] else "prompt.named_none_left"
        return Message(key, side=side, stone=named)
    if not any(position.reserve(side).values()):
        return Message("prompt.step", side=side)
    may_step = any(position.setup.owner(stone) in (None, side) for stone in position.board().values())
    return Message("prompt.place_or_step" if may_step else "prompt.place", side=side)
