"""How the buttons answer a question on linear sensors, where they are not needed to name stones."""

from collections.abc import Sequence

from firmware_bridge.message import Message, together
from firmware_bridge.reconcile.questions import Option, Question
from firmware_bridge.rules import Cell, Side, Stone

_BUTTONS = 3
_TIME_TO_NOTICE = 1.0


def with_buttons(question: Question, ignored: frozenset[Cell]) -> Question:
    """The question, and which button says what if that is not plain."""
    if not _by_place(question, ignored):
        return question
    how = Message("question.by_button", side=question.side, answers=[it.message for it in question.options])
    return question._replace(message=together(question.message, how))


def pressed_option(
    question: Question,
    quiet: float,
    ignored: frozenset[Cell],
    side: Side,
    stone: Stone,
    code: Sequence[Stone],
) -> Option | None:
    """`quiet` is the time since the question or the last act, and `code` the side's buttons from the left."""
    if side == question.side and _by_place(question, ignored):
        # A press that was on its way before the question came, or that is part of play, names a stone.
        return None if quiet < _TIME_TO_NOTICE else next(iter(question.options[code.index(stone) :]), None)
    return next((it for it in question.options if it.side == side and it.stone in (None, stone)), None)


def _by_place(question: Question, ignored: frozenset[Cell]) -> bool:
    """A broken sensor is set aside without a phone, so its questions must need none."""
    plain = any(option.side for option in question.options)
    return not plain and len(question.options) <= _BUTTONS and not ignored.isdisjoint(question.cells)
