"""One whole account of the table. The game, less the stones off, plus the strays, is what is seen."""

import math
from typing import Any, Literal, NamedTuple

from firmware_bridge.reconcile.acts import Landing, Press
from firmware_bridge.reconcile.costs import NAMELESS, Cost
from firmware_bridge.rules import GOLD, PASS, Cell, Claim, Move, Position, Side, Stone


class Off(NamedTuple):
    """A stone that the game has on the platform, and the platform has not."""

    cell: Cell
    stone: Stone
    lifted: float
    state: Literal["held", "sunk", "knocked", "unseen"] = "held"
    shaky: bool = False  # Its sensor was flickering, or is not read.


class Turn(NamedTuple):
    after: Position
    before: "Turn | None" = None
    number: int = 0
    key: int = 0  # The same for two turns if they, and all the turns before them, are the same.
    move: Move = PASS  # With the removals so far.
    claim: Claim = Claim()
    landing: Landing = Landing(-math.inf, "")
    began: float = -math.inf  # When its stone first came to rest.
    press: Press | None = None  # The one that named its stone.
    removed: tuple[Off, ...] = ()

    def removing(self, *removed: Off) -> "Turn":
        """This turn with just these removals. The rest of it follows from them, and from the turn before."""
        assert self.before
        move = self.move.removing(*[off.cell for off in removed])
        after = self.before.after.after(move)
        if len(removed) == self.claim.due and not after.can_move(after.turn):
            after = after.after(PASS)
        return self._replace(after=after, key=hash((self.before.key, move)), move=move, removed=removed)

    @property
    def due(self) -> int:
        """The removals that are still to be made. The turn is open until there are none."""
        return self.claim.due - len(self.removed)

    @property
    def position(self) -> Position:
        return (self.before or self).after

    def since(self, number: int) -> list["Turn"]:
        """The turns after that number, up to this one."""
        return [*self.before.since(number), self] if self.before and self.number > number else []

    def back_to(self, number: int) -> "Turn":
        return self.before.back_to(number) if self.before and self.number > number else self


class Doubt(NamedTuple):
    """Something in a turn that the board will not announce on its own word."""

    why: Cost
    turn: Turn
    cell: Cell


class Item(NamedTuple):
    """A line of a hypothesis's bill."""

    earlier: "Item | None"
    reason: str
    price: int
    cell: Cell


class Hypothesis(NamedTuple):
    last: Turn
    off: tuple[Off, ...] = ()
    strays: tuple[Landing, ...] = ()
    presses: tuple[Press, ...] = ()  # Those that have named no stone yet: at most one for each side.
    owed: tuple[Off, ...] = ()  # The removed stones that the chamber has not reported.
    doubts: tuple[Doubt, ...] = ()
    stuck: tuple[Cell, ...] = ()  # Switches that closed with no stone on them.
    stray_pulse: float = -math.inf
    paid: int = 0
    bill: Item | None = None

    @property
    def state(self) -> object:
        """Hypotheses with the same state have the same future, so only the cheapest is kept."""
        strays = [(stray.key, stray.origin) for stray in self.strays]
        doubts = [(doubt.why, doubt.turn.number) for doubt in self.doubts]
        return self.last.key, self.off, self.presses, self.owed, self.stuck, *strays, *doubts

    def pay(self, cost: Cost, cell: Cell = "", seconds: float = 0) -> "Hypothesis":
        price = cost.at(seconds)
        item = Item(self.bill, cost.reason, price, cell)
        return self._replace(paid=self.paid + price, bill=item) if price else self

    def adding(self, **more: Off | Landing | Press | Doubt) -> "Hypothesis":
        longer: dict[str, Any] = {name: (*getattr(self, name), one) for name, one in more.items()}
        return self._replace(**longer)

    def without(self, **gone: Off | Landing | Press | Doubt | None) -> "Hypothesis":
        left: dict[str, Any] = {
            name: tuple([it for it in getattr(self, name) if it is not gone[name]]) for name in gone
        }
        return self._replace(**left)

    def off_from(self, cell: Cell | None) -> Off | None:
        return next((off for off in self.off if off.cell == cell), None)

    def press_by(self, side: Side) -> Press | None:
        return next((press for press in self.presses if press.side == side), None)

    def in_hand(self) -> list[Off]:
        """The stones off that have not come down anywhere."""
        return [off for off in self.off if all(stray.origin != off.cell for stray in self.strays)]

    def removed(self) -> list[Off]:
        """What the last turn removed, and whether the chamber has it by now."""
        return [
            off if off.stone == GOLD or off in self.owed else off._replace(state="sunk")
            for off in self.last.removed
        ]

    def reopened(self) -> "Hypothesis":
        """What the last turn removed is merely off again, so that it can be put back, or anything else."""
        last = self.last
        if not last.removed:
            return self
        owed = tuple(off for off in self.owed if off not in last.removed)
        doubts = tuple(doubt for doubt in self.doubts if doubt.turn.key != last.key or not doubt.turn.removed)
        return self._replace(last=last.removing(), off=(*self.removed(), *self.off), owed=owed, doubts=doubts)

    def unnamed(self) -> list[Cell]:
        """Where stones were placed whose kind is not known."""
        return [doubt.cell for doubt in self.doubts if doubt.why in NAMELESS]

    def standing(self) -> dict[Cell, Stone | None]:
        """The stones on the platform. None is one whose kind is not known, or a switch that may be stuck."""
        board, unnamed = self.last.after.board(), self.unnamed()
        stones = {at: None if at in unnamed else board[at] for at in board if not self.off_from(at)}
        return dict.fromkeys(self.stuck) | stones | {stray.cell: stray.stone for stray in self.strays}
