"""A few stones of each kind give its signature. Those already measured may stay where they are."""

from collections.abc import Mapping

from msgspec.structs import replace

from firmware_bridge.calibration.margins import Margins, odd_magnet, unlike_the_rest
from firmware_bridge.calibration.progress import middle
from firmware_bridge.calibration.step import (
    SAME_STONE,
    Job,
    Prompt,
    Step,
    StonesSeen,
    alike,
    ask,
    options,
)
from firmware_bridge.message import Message
from firmware_bridge.rules import Cell, Stone
from firmware_bridge.rules.setup import GOLD, GOLD_RESERVE, TRIBAL_RESERVE

_SAMPLE = 3
"""The fewest stones among which an odd one can be told."""
_SAME_KIND = 0.2

Readings = Mapping[Cell, float]


def margins_of(job: Job) -> Margins:
    progress = job.progress
    least_gain = min(abs(progress.gain(cell)) for cell in job.cells)
    return Margins({kind: progress.stones[kind] for kind in progress.kinds}, progress.noise, least_gain)


class Stones:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._measured = {cell: n for seen in job.progress.stones.values() for cell, n in seen.items()}
        """The stones that may still stand where they were measured."""

    def run(self) -> Step[None]:
        """Ends when the kinds can be told apart."""
        job = self._job
        while True:
            # The stone that walked over the cells is still on the last one, so its kind comes first.
            for kind in dict.fromkeys([job.progress.walker, *job.progress.kinds]):
                if kind not in job.progress.stones:
                    seen = yield from self._measure(kind)
                    self._measured |= seen
                    job.learn(replace(job.progress, stones=job.progress.stones | {kind: dict(seen)}))
            if not (objections := margins_of(job).objections() if job.build.linear else []):
                return
            kinds = dict.fromkeys(kind for objection in objections for kind in objection.kinds)
            offered = {kind: Message("calibrate.option.measure", stone=kind) for kind in kinds}
            news = tuple(objection.message for objection in objections)
            again = yield from ask(Prompt(Message("calibrate.mend_stones"), offered, news))
            yield from self._wait_until_lifted(again)
            job.learn(job.progress.without_stone(again))

    def _measure(self, kind: Stone) -> Step[Readings]:
        job, vouched_for = self._job, False
        all_of_them = GOLD_RESERVE if kind == GOLD else TRIBAL_RESERVE
        wanted = min(all_of_them if job.progress.redoing else _SAMPLE, len(job.cells))
        new: Readings = {}
        unseen = False
        while True:
            odd = self._odd_one(kind, new, vouched_for, all_there=len(new) >= wanted)
            if len(new) >= wanted and not odd:
                return new
            no_room = len(job.cells) - len(self._measured) < wanted
            news = odd[1] if odd else Message("calibrate.make_room") if no_room else None
            if unseen and not new:
                news = Message(
                    "calibrate.unseen" if job.build.linear else "calibrate.unseen_switch", stone=kind
                )
            vouch = (
                {"vouch": Message("calibrate.option.vouch", stone=kind)} if odd and not vouched_for else {}
            )
            event = yield Prompt(
                Message("calibrate.stones", n=wanted, stone=kind),
                vouch if odd else options("nothing"),
                (news,) if news else (),
                stone=kind,
                marked=odd[:1] if odd else (),
                done=min(len(new), wanted),
                total=wanted,
            )
            if isinstance(event, StonesSeen) and event.still:
                new = self._new_stones(event)
            elif event == "vouch":
                vouched_for = True
            elif event == "nothing" and new:
                job.warnings.append(Message("calibrate.few_seen", stone=kind, cells=sorted(new)))
                wanted = len(new)
            elif event == "nothing":
                unseen = True

    def _new_stones(self, seen: StonesSeen) -> Readings:
        progress = self._job.progress
        cells = progress.cell_of
        standing = {
            cells[n]: level / progress.gain(cells[n]) for n, level in seen.stones.items() if n in cells
        }
        self._measured = {
            cell: level
            for cell, level in self._measured.items()
            if cell in standing and alike(standing[cell], level, _SAME_KIND)
        }
        return {cell: round(level, 1) for cell, level in standing.items() if cell not in self._measured}

    def _odd_one(
        self, kind: Stone, new: Readings, vouched_for: bool, *, all_there: bool
    ) -> tuple[Cell, Message] | None:
        """A stone of another colour, or one off centre, is likelier than a wrong magnet."""
        if not self._job.build.linear:
            return None
        for other, usual in () if vouched_for else self._job.progress.signature.items():
            for cell in (cell for cell, level in new.items() if alike(level, usual, _SAME_KIND)):
                return cell, Message("calibrate.reads_like", cell=cell, other_stone=other, stone=kind)
        if not all_there:
            return None
        if vouched_for:
            return next(((cell, odd_magnet(kind, cell, new)) for cell in unlike_the_rest(new)), None)
        usual = middle(new.values())
        cell = max(new, key=lambda cell: abs(new[cell] / usual - 1))
        if not alike(new[cell], usual, SAME_STONE):
            return cell, Message(
                "calibrate.other_colour", cell=cell, stone=kind, cells=sorted(set(new) - {cell})
            )
        if abs(new[cell] / usual - 1) > _SAME_KIND:
            return cell, Message("calibrate.move_it", cell=cell)
        return None

    def _wait_until_lifted(self, kind: Stone) -> Step[None]:
        """Or the same stones would be measured again at once, before anybody has changed them."""
        while standing := tuple(cell for cell in self._job.progress.stones[kind] if cell in self._measured):
            event = yield Prompt(Message("calibrate.lift_stones", stone=kind), marked=standing)
            if isinstance(event, StonesSeen) and event.still:
                self._new_stones(event)
