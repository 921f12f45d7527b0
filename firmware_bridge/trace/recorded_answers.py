"""An answer in a trace may be to a question that this release puts later, in other words, or not at all."""

from collections.abc import Collection, Iterator

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.questions import Option, Question, about_name, role
from firmware_bridge.reconcile.reconciler import Reconciler
from firmware_bridge.rules import Cell, Move
from firmware_bridge.rules.objections import objection

_MARGINS = (costs.CLOSE, 60, 100, costs.MARGIN)


def meaning(option: Option) -> str:
    """Names the option in a trace, wherever it stands among the others."""
    return " ".join([option.message.key.removeprefix("option."), *map(str, option.message.params.values())])


def likeliest_answer(reconciler: Reconciler, place: int, chose: str | None) -> tuple[Question, Option] | None:
    """The first release recorded only the option's place, and later ones record what was chosen."""
    answers = [
        (question, option)
        for question in _conceivable(reconciler)
        for index, option in enumerate(question.options)
        if (meaning(option) == chose if chose else index == place)
    ]
    if chose:
        return next(iter(answers), None)

    def rank(answer: tuple[Question, Option]) -> tuple[bool, float, float]:
        """That release always asked about a stone beside a removal, and stopped at its first doubt."""
        question, option = answer
        removed = [it.removal[1] for it in question.options if it.removal]
        beside = any(
            cell in reconciler.reader.leader.last.after.setup.platform.beside(question.key[1])
            for cell in removed
        )
        return not beside, max(_surprise(reconciler, question, option), costs.CLOSE), question.key[0]

    return min(answers, key=rank, default=None)


def unread_turn(reconciler: Reconciler, chose: str | None, ignored: Collection[Cell]) -> Move | None:
    """Release 0.2.0 guessed at turns on cells that were not read. A yes to one now enters that turn."""
    leader, (kind, *names) = reconciler.reader.leader, (chose or "-").split()
    unfinished = reconciler.snapshot.unfinished
    position = leader.last.position if unfinished else leader.last.after
    if unfinished:
        cells = [cell for cell in leader.last.claim.removable if cell in ignored]
        turns = [unfinished.removing(*leader.last.move.removals, cell) for cell in cells]
        turns = turns if kind == "removed" else []
    elif kind in ("placed", "stone"):
        turns = [Move(names[0], None, cell) for cell in ignored if names[1:] in ([], [cell])]
    else:
        origins = [*ignored, *(off.cell for off in leader.off)]
        steps = [Move(None, origin, cell) for origin in origins for cell in ignored]
        said = {"stepped_from": 1, "stepped_to": 2}.get(kind)
        turns = [step for step in steps if said and [step[said]] == names]
    legal = [turn for turn in turns if not objection(position, turn)]
    return legal[0] if len(legal) == 1 else None


def _conceivable(reconciler: Reconciler) -> Iterator[Question]:
    if reconciler.snapshot.status.question:
        yield reconciler.snapshot.status.question
    for margin in _MARGINS:
        for turns_back in (0, 1, 2):
            yield from reconciler.disputes(margin, turns_back)
    for stray in reconciler.reader.leader.strays:
        yield about_name(reconciler.reader.leader.last.after, stray.key)


def _surprise(reconciler: Reconciler, asked: Question, option: Option) -> float:
    """How odd it is that this was the answer, and to a lesser degree that it had to be asked at all."""
    ranked, least = reconciler.hypotheses(), {True: costs.MARGIN, False: costs.MARGIN}
    if any(doubt.turn.landing.t == asked.key[0] for doubt in ranked[0].hypothesis.doubts):
        return -1
    for cost, hypothesis, *_ in reversed(ranked):
        recent = hypothesis.last.number - costs.DEPTH
        least[option.ruling.permits(role(hypothesis, asked.key, recent))] = cost - ranked[0].cost
    return least[True] + least[False] / 2
