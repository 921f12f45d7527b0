"""How a casual player chooses a turn."""

from random import Random

from firmware_bridge.rules import GOLD, Game, Move, Setup, Side, Stone

_PLACES = 0.7
_SINKS = 0.75


def casual_move(game: Game, chance: Random) -> Move:
    """Completes a code if one is there. Otherwise it likes placing better than stepping."""
    position = game.position
    if coding := position.coding_moves():
        move, claim = chance.choice(coding)
        choices = chance.sample(claim.removable, len(claim.removable))
        if chance.random() < _SINKS:
            choices.sort(key=lambda cell: position.stone_at(cell) == GOLD)
        return move.removing(*choices[: claim.due])
    moves = game.legal_moves()
    places = [move for move in moves if move.stone]
    return chance.choice(places if places and chance.random() < _PLACES else moves)


def button_for(setup: Setup, side: Side, stone: Stone) -> str:
    return f"{side}-{('left', 'gold', 'right')[setup.code(side).index(stone)]}"
