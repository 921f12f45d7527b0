"""The hypotheses that are alive, and the recent acts, so that they can be read again after an answer."""

import math
from collections import deque
from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple

from firmware_bridge.reconcile import costs
from firmware_bridge.reconcile.acts import Act
from firmware_bridge.reconcile.expectation import Known
from firmware_bridge.reconcile.explanations import explanations
from firmware_bridge.reconcile.hypothesis import Hypothesis
from firmware_bridge.reconcile.running_costs import RunningCost, running_costs
from firmware_bridge.reconcile.turns import onward, with_removals

_ACTS_KEPT = 100
_SCAN, _TRIES_A_SCAN = 0.01, 9  # An act is read over several scans if need be, so that none of them is late.
_MOST_TRIES = 48, 16  # For the leader, and for each other hypothesis: strays can be played in many orders.


class Weighed(NamedTuple):
    cost: int
    hypothesis: Hypothesis
    running_costs: list[RunningCost]
    now: float

    @classmethod
    def at(cls, now: float, hypothesis: Hypothesis, found: list[RunningCost]) -> "Weighed":
        return cls(
            hypothesis.paid + sum([running_cost.cost.at(now - running_cost.since) for running_cost in found]),
            hypothesis,
            found,
            now,
        )

    @property
    def overdue(self) -> list[RunningCost]:
        return [
            running_cost
            for running_cost in self.running_costs
            if self.now >= running_cost.since + running_cost.fault_after
        ]

    @property
    def next_change(self) -> float:
        """When its cost next rises, or a running cost becomes a fault."""
        moments = [
            running_cost.since + running_cost.cost.next_step(self.now - running_cost.since)
            for running_cost in self.running_costs
        ]
        moments += [running_cost.since + running_cost.fault_after for running_cost in self.running_costs]
        return min((moment for moment in moments if moment > self.now), default=math.inf)


class Beam:
    def __init__(self, root: Hypothesis, known: Known) -> None:
        self.unread: deque[Act] = deque()
        self._known, self._alive = known, [Weighed(0, root, running_costs(root, known), 0)]
        self._log: deque[tuple[Act, list[Weighed]]] = deque(maxlen=_ACTS_KEPT)
        self._work: Iterator[None] = iter(())
        self._scan, self._tried = -math.inf, 0

    @property
    def deadline(self) -> float:
        return self._scan + _SCAN if self.unread else math.inf

    def ranked(self, now: float) -> list[Weighed]:
        return sorted(
            [Weighed.at(now, alive.hypothesis, alive.running_costs) for alive in self._alive],
            key=lambda weighed: weighed.cost,
        )

    def again(self, since: float) -> None:
        """Reads the acts from that time on afresh, with what is known now."""
        while self._log and self._log[-1][0].t >= since - 1:
            act, self._alive = self._log.pop()
            self.unread.appendleft(act)
        self._work = iter(())

    def amend(self, amended: Callable[[Act], Act | None]) -> bool:
        """Replaces the latest act for which `amended` has a better one, if there is any."""
        for act in reversed([*(act for act, _ in self._log), *self.unread]):
            if better := amended(act):
                self.again(act.t)
                self.unread = deque(better if unread is act else unread for unread in self.unread)
                return True
        return False

    def keep(self, wanted: Callable[[Weighed], bool]) -> None:
        """Drops the other hypotheses, unless none would be left."""
        self._alive = list(filter(wanted, self._alive)) or self._alive

    def work(self, now: float | None = None) -> bool:
        """Does one scan's share, or with no time given all of it. True if every act has been read."""
        if now is not None and now >= self._scan + _SCAN:
            self._scan, self._tried = now, 0
        while self.unread and (now is None or self._tried < _TRIES_A_SCAN):
            self._tried += 1
            if next(self._work, True) and self.unread:
                self._work = self._read(self.unread[0])
        return not self.unread

    def _read(self, act: Act) -> Iterator[None]:
        """Pauses after each hypothesis that it tries."""
        known, least = self._known, math.inf
        best: dict[object, tuple[int, int, Weighed]] = {}
        for rank, alive in enumerate(self._alive):
            found = list(explanations(alive.hypothesis, act, known))
            for order, explained in enumerate(islice(found, _MOST_TRIES[bool(rank)])):
                yield
                hypothesis = with_removals(explained, known)
                twin = best.get(state := hypothesis.state)
                if hypothesis.paid < min(
                    twin[2].hypothesis.paid if twin else math.inf, least + costs.PAID_MARGIN
                ):
                    weighed = Weighed.at(act.t, hypothesis, running_costs(hypothesis, known))
                    best[state], least = (weighed.cost, order, weighed), min(least, weighed.cost)
                    found += onward(hypothesis, act.t, known)
        # Among equals, every hypothesis's first explanation goes before any second one. So if there are too
        # many, it is the newest doubt that is dropped, and `again` brings it back once the oldest is settled.
        ranked = [weighed for *_, weighed in sorted(best.values(), key=lambda found: found[:2])]
        most, most_paid = least + costs.MARGIN, least + costs.PAID_MARGIN
        self._log.append((self.unread.popleft(), self._alive))
        self._alive = [w for w in ranked if w.cost <= most and w.hypothesis.paid <= most_paid][: costs.WIDTH]
