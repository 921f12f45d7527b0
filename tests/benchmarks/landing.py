"""How soon a code lights once its stone has landed, and how often a stone that only passes lights one.

The harsh simulated hands play. The baseline is the announcement of the same codes.
"""

import math
from statistics import median
from typing import NamedTuple

from tests.benchmarks.figure import Figure
from tests.hands.bench import Bench

GAMES = 30
FIRST_SEED = 7_000_000
PROMISED = 150
PUT_DOWN_FOR = 0.1
"""Seconds. A stone that a hand leaves on the wood for so long has stopped there, and is not passing."""
NEAR = 8
"""Millimetres from the centre of a cell."""


class Flash(NamedTuple):
    t: float
    cells: frozenset[str]


class Onlooker:
    """Notes when a code lights, and wherever a stone comes down on the wood."""

    def __init__(self, sensors, seed):
        self.bench = bench = Bench(sensors, seed)
        self.flashes, self.stops, self._lit = [], {}, frozenset()
        self._poll, bench.board.poll = bench.board.poll, self._look_and_poll
        self._move, bench.board.move = bench.board.move, self._see_move
        bench.play()

    def _see_move(self, magnet, leg):
        stops = self.stops.setdefault(magnet, [])
        if stops and stops[-1][1] == math.inf:
            stops[-1][1] = leg.start
        if leg.target.height == 0:
            stops.append([leg.end, math.inf, leg.target])
        self._move(magnet, leg)

    def _look_and_poll(self, now):
        table = self.bench.table
        while True:
            lit = frozenset(cell for cell, role in table.view().picture.roles.items() if role == "code")
            if lit - self._lit:
                self.flashes.append(Flash(table.now, lit))
            self._lit = lit
            if table.deadline >= now:
                return self._poll(now)
            table.advance(table.deadline)

    def delays(self):
        """From the landing of a known stone that makes a code, to its light and to its announcement."""
        codes = [event for event in self.bench.events if event["event"] == "code"]
        for turn in self.bench.players.diary.turns:
            if turn.move.removals and turn.named <= turn.landed:
                target, since, until = turn.move.target, turn.landed - 0.3, turn.landed + 3
                lit = [it.t for it in self.flashes if target in it.cells and since < it.t < until]
                told = [it["t"] for it in codes if target in it["cells"] and since < it["t"] < until]
                if lit and told:
                    yield lit[0] - turn.landed, told[0] - turn.landed

    def false_flashes(self):
        """For each code that lit and was not announced, whether a stone had stopped on one of its cells."""
        codes = [event for event in self.bench.events if event["event"] in ("code", "game_over")]
        centre = dict(zip(self.bench.cells, self.bench.board.centres, strict=True))
        for t, cells in self.flashes:
            if not any(abs(it["t"] - t) < 3 and cells & {*it.get("cells", cells)} for it in codes):
                yield any(
                    t - 1 < came < t + 0.1
                    and left - came >= PUT_DOWN_FOR
                    and any(math.dist(spot, centre[cell]) < NEAR for cell in cells)
                    for stops in self.stops.values()
                    for came, left, spot in stops
                )


def measure(_):
    for sensors in ("linear", "presence"):
        games = [Onlooker(sensors, FIRST_SEED + n) for n in range(GAMES)]
        lit, told = (
            1000 * median(it) for it in zip(*(d for game in games for d in game.delays()), strict=True)
        )
        yield Figure(f"Landing to a code's light, median, {sensors}", lit, PROMISED, "ms", 1)
        yield Figure(f"Landing to a code's light, against its announcement, {sensors}", lit, told, "ms")
        stopped = [stopped for game in games for stopped in game.false_flashes()]
        each = 1000 / sum(len(game.bench.players.diary.turns) for game in games)
        for what, count in (
            ("only passed", stopped.count(False)),
            ("stopped and went on", stopped.count(True)),
        ):
            yield Figure(f"Codes lit by a stone that {what}, {sensors}", count * each, None, "in 1,000 turns")
