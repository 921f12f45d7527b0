"""The way back to a position that the table has set: after an undo, or between games."""

from collections.abc import Collection, Mapping, Sequence

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Act, Landing, Lift, Press
from firmware_bridge.reconcile.way_back import Fix, Standing, way_back, whereabouts
from firmware_bridge.rules import Cell, Move, Position, Side


class Restoration:
    def __init__(
        self, position: Position, standing: Standing, undone: Sequence[Move], known: Mapping[Cell, str | None]
    ) -> None:
        """`known` says where the stones are that were off already."""
        self.standing, self._wanted = dict(standing), position.board()
        self.presses: dict[Side, Press] = {}
        self._sources = whereabouts(self._wanted, undone, standing, known)

    def take(self, act: Act) -> None:
        if isinstance(act, Lift):
            self.standing.pop(act.cell, None)
        elif isinstance(act, Landing) and not act.tapped:
            wanted = self._wanted.get(act.cell)
            self.standing[act.cell] = wanted if wanted and act.misfit(wanted) < costs.UNLIKE else act.stone
        elif isinstance(act, Press):
            self.presses[act.side] = act

    def fixes(self, unless: Collection[Cell] = ()) -> tuple[Fix, ...]:
        return tuple(
            fix for fix in way_back(self.standing, self._wanted, self._sources) if fix.cell not in unless
        )
