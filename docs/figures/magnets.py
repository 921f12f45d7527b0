"""Prints the stock magnets for each gap that leave each other alone, and pass `calibrate` with room."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from itertools import product
from typing import NamedTuple

from docs.figures.fields import (
    END_OF_RANGE,
    STONES,
    Trial,
    usual_margins,
    volume,
)
from firmware_bridge.calibration.margins import Margins
from hw.kit import components
from hw.kit.magnets import GENTLE_TOUCHING, Disc, stacked, touching

GAPS = range(6, 11)
KIT_GAPS = [halves / 2 for halves in range(12, 22)]
KIT_PITCHES = (24, 26, 30)
SENSOR = components.SENSOR.value
WANTED = (71, 173, 380)
"""Counts: East's well clear of an empty cell, gold short of the end of the range, and West's between them."""
_NEAR_ENOUGH = 0.03
MOST_RAISED = 1.5
LEAST_COUNTS = 70
LEAST_ROOM = 15
"""Counts between the ranges that `calibrate` gives two neighbouring kinds."""
SPARE = 8
"""Counts of that room which careless calibrations must leave."""
MOST_REFUSED = 0.014
"""The share of calibrations. Most fail because one stone lay so badly that it seemed an odd one."""
MOST_MISSED = 0.001
MOST_PUSH = 3
"""Grams between neighbouring cells, above which any wooden stone slides."""
STONE, STONE_HEIGHT = 20, 15
"""The kit's default stone with its shoe, for which the forces are given."""
SWITCH_MILLITESLA = 7
"""What makes any DRV5033FA switch."""
_HEIGHTS = {2: (3,), 3: (2, 3), 4: (1, 1.5, 2, 3, 4), 5: (1,), 6: (1, 2, 3, 4), 8: (1, 2, 3, 4, 5)}
STOCK = sorted(
    (Disc(across, height) for across, heights in _HEIGHTS.items() for height in heights), key=volume
)


class Choice(NamedTuple):
    discs: Sequence[Disc]
    counts: Sequence[float]
    room: float
    missed: float


def room(margins: Margins) -> float:
    return min(gap for _, _, gap in margins.gaps())


def spare(calibrations: Sequence[Margins]) -> float:
    """The room that 99 in 100 of them leave."""
    return sorted(map(room, calibrations))[len(calibrations) // 100]


def refused(calibrations: Sequence[Margins]) -> float:
    return sum(bool(margins.objections()) for margins in calibrations) / len(calibrations)


def choose(trial: Trial, pitch: float) -> Choice | None:
    """Of the magnets that pass, if any do: those that push least, and then those that read most as wanted."""
    reads = {
        disc: trial.roughly(SENSOR, disc)
        for stock in STOCK
        if touching([stock], pitch) <= MOST_PUSH
        for tenths in range(round(10 * MOST_RAISED) + 1)
        for disc in [replace(stock, raised=tenths / 10)]
    }
    misses = [{disc: abs(counts / wanted - 1) for disc, counts in reads.items()} for wanted in WANTED]
    east, west, gold = ([disc for disc in miss if miss[disc] <= _NEAR_ENOUGH] for miss in misses)
    push = {disc: max(GENTLE_TOUCHING, round(touching([disc], STONE))) for disc in gold}
    candidates = sorted(
        product(east, west, (disc for disc in gold if trial.strongest(SENSOR, disc) < END_OF_RANGE)),
        key=lambda discs: (push[discs[2]], sum(miss[disc] for miss, disc in zip(misses, discs, strict=True))),
    )
    for discs in candidates:
        counts = [trial.counts(SENSOR, disc) for disc in discs]
        choice = Choice(discs, counts, room(usual_margins(counts)), 0)
        if counts[0] < LEAST_COUNTS or choice.room < LEAST_ROOM:
            continue
        missed = trial.missed(SENSOR, discs)
        if missed <= MOST_MISSED and all(_passes(trial, choice, stones) for stones in (3, STONES)):
            return choice._replace(missed=missed)
    return None


def _passes(trial: Trial, choice: Choice, stones: int) -> bool:
    calibrations = list(trial.calibrations(SENSOR, choice.discs, stones))
    return spare(calibrations) >= SPARE and refused(calibrations) <= MOST_REFUSED


def magnet_table(gaps: Sequence[float] = GAPS, pitch: float = 30) -> str:
    heading = "Gap | East | West | Gold | Counts | Room | Missed | Touching | Stacked | For `matrix`"
    rows = [f"| {heading} |", "|---" * 10 + "|"]
    for gap in gaps:
        trial = Trial(gap, pitch)
        switching = next((disc for disc in STOCK if trial.seated(disc).min() >= SWITCH_MILLITESLA), "none")
        cells = ["none will do"] + [""] * 7
        if best := choose(trial, pitch):
            counts = ", ".join(f"{size:.0f}" for size in best.counts)
            missed = f"{best.missed:.2%}" if best.missed else "none"
            forces = f"{touching(best.discs, STONE):.1f} g", f"{stacked(best.discs, STONE_HEIGHT):.1f} g"
            cells = [*map(str, best.discs), counts, f"{best.room:.0f}", missed, *forces]
        rows.append(f"| {gap:g} | {' | '.join(cells)} | {switching} |")
    return "\n".join(rows)


def kit_table() -> str:
    """What `hw.kit.magnets` reads."""
    rows = ["pitch,gap,east,west,gold"]
    for pitch, gap in product(KIT_PITCHES, KIT_GAPS):
        if best := choose(Trial(gap, pitch), pitch):
            rows.append(",".join([f"{pitch:g}", f"{gap:g}", *map(str, best.discs)]))
    return "\n".join(rows) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m docs.figures.magnets", description=__doc__)
    parser.add_argument("--gap", type=float, help="millimetres from the magnet's underside to the sensor")
    parser.add_argument(
        "--pitch", type=float, default=30, help="millimetres from one cell's centre to the next"
    )
    given = parser.parse_args()
    if not 15 <= given.pitch <= 100 or (given.gap is not None and not 1 <= given.gap <= 30):
        parser.error("the gap is 1 to 30 mm, and the pitch 15 to 100 mm")
    print(magnet_table([given.gap] if given.gap else GAPS, given.pitch))


if __name__ == "__main__":
    main()
