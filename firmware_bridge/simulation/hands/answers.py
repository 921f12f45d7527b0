"""Which option of a question is the truth."""

from collections.abc import Sequence

from firmware_bridge.rules import Cell, Game, Move
from firmware_bridge.simulation.hands.scene import State

_DENIALS = ("option.put_back", "option.stepped_to", "option.came_from", "option.no", "option.no_turn")


def true_option(state: State, played: Game) -> int | None:
    """Goes by what each option means, which its message says. None if no option is true."""
    question, unrecorded = state["question"], _turns(played, len(state["moves"]))
    meanings = [option["message"] for option in question["options"]]
    asked = question["message"]["params"].get("parts", [question["message"]])[0]
    if asked["key"] == "question.removed_or_stepped":  # The board may have announced that removal already.
        unrecorded = _turns(played, max(0, len(state["moves"]) - 1))
    if asked["key"] == "question.landing":  # The side may be the doubt.
        unrecorded = unrecorded[asked["params"]["side"] != state["turn"] :: 2]
    if asked["key"] in ("question.removal", "question.flickering_removal"):
        unrecorded = tuple(it for it in unrecorded if it.target == asked["params"]["target"]) or unrecorded
    if asked["key"] == "question.landing":
        return _true_landing(_phrases(asked["params"]["readings"]), meanings, unrecorded)
    true = (
        n for n, meaning in enumerate(meanings) if _is_true(meaning, asked, question["cells"], unrecorded)
    )
    cell = asked["params"].get("cell")
    unused = not (cell and played.position.stone_at(cell)) and all(move.target != cell for move in unrecorded)
    denials = [*_DENIALS, "option.no_stone"] if unused else [*_DENIALS]
    denial = (n for n, meaning in enumerate(meanings) if meaning["key"] in denials)
    return next(true, next(denial, None))


def _turns(played: Game, since: int) -> tuple[Move, ...]:
    return tuple(move for move in played.moves[since:] if isinstance(move, Move))


def _true_landing(phrases: Sequence[State], options: Sequence[State], theirs: Sequence[Move]) -> int | None:
    """The question spells out a turn for each of its first options."""
    landings = [phrase["params"].get("turn", phrase)["params"] for phrase in phrases]
    said = [tuple(landing.get(part) for part in ("stone", "origin", "cell")) for landing in landings]
    true = (said.index(move[:3]) for move in theirs if move[:3] in said)
    denial = (n for n, option in enumerate(options) if option["key"] in ("option.no", "option.came_from"))
    return next(true, next(denial, None))


def _phrases(readings: State) -> list[State]:
    params = readings["params"]
    return [*_phrases(params["first"]), params["last"]] if "first" in params else [readings]


def _is_true(option: State, asked: State, cells: Sequence[Cell], unrecorded: Sequence[Move]) -> bool:
    params, cell = option["params"], asked["params"].get("cell")
    there = next((move for move in unrecorded if move.target == (cell or params.get("cell"))), None)
    match option["key"]:
        case "option.stone":
            return there is not None and there.stone == params["stone"]
        case "option.stepped_from":
            return any(move.origin == params["origin"] and move.target in cells for move in unrecorded)
        case "option.new_turn":
            return there is not None
        case "option.removed":
            return any(cell in move.removals for move in unrecorded)
    return False
