"""How the buttons answer a question on linear sensors.

A broken sensor is set aside without a phone, so its questions must need none. But one press may name a stone,
and must never be taken for an answer. So an answer that is no stone takes two.
"""

from collections.abc import Sequence

from firmware_bridge.message import Message, together
from firmware_bridge.reconcile.questions import Option, Question
from firmware_bridge.rules import Side, Stone

_BUTTONS = 3


def with_buttons(question: Question, options: Sequence[Option]) -> Question:
    """The question, and which button says what if that is not plain."""
    if not options:
        return question
    how = Message("question.by_button", side=question.side, answers=[option.message for option in options])
    return question._replace(message=together(question.message, how))


def pressed_once(question: Question, side: Side, stone: Stone) -> Option | None:
    return next((it for it in question.options if it.side == side and it.stone in (None, stone)), None)


def pressed_twice(question: Question) -> tuple[Option, ...]:
    """What the buttons of the side that is asked say, from the left."""
    plain = any(option.side for option in question.options)
    return () if plain or len(question.options) > _BUTTONS else question.options
