"""Proves forced wins. Unlike the search, it takes no short cut that could be wrong."""

from collections.abc import Iterator

from firmware_bridge.opponent.bitboards import Bitboards, BitTurn, Node, after

LONGEST = 3
"""In the winner's turns."""
_MOST_NODES = 30_000


class TooLongError(Exception):
    """The question was given up, with no answer either way."""


class Proof:
    def __init__(self, bitboards: Bitboards) -> None:
        self._bitboards, self._nodes_left = bitboards, _MOST_NODES

    def quickest_win(self, node: Node) -> BitTurn | None:
        return next(filter(None, (self._win(node, turns + 1) for turns in range(LONGEST))), None)

    def is_lost(self, node: Node, turns: int = LONGEST - 1) -> bool:
        """Whether each reply allows a win within so many turns. With no reply, nothing is claimed."""
        if self._bitboards.winning_turn(node):
            return False
        lost = False
        for reply in self._turns(node):
            if not (lost := bool(self._win(after(node, reply), turns))):
                break
        return lost

    def _win(self, node: Node, turns: int) -> BitTurn | None:
        self._nodes_left -= 1
        if self._nodes_left < 0:
            raise TooLongError
        if (win := self._bitboards.winning_turn(node)) or turns == 1:
            return win
        if min(node[1][2:4]) >= turns:  # A stone in reserve cannot be sunk.
            return None
        return next((turn for turn in self._turns(node) if self.is_lost(after(node, turn), turns - 1)), None)

    def _turns(self, node: Node) -> Iterator[BitTurn]:
        """All of them. Codes and defences come first, since they settle most questions."""
        bitboards, empty = self._bitboards, self._bitboards.empty(node)
        for code in bitboards.codes(node, empty):
            yield from bitboards.with_removals(node, code)
        threats = bitboards.threats(node[1], node[2], empty)
        yield from bitboards.quiet_turns(node, threats)
        yield from bitboards.quiet_turns(node, empty & ~threats)
