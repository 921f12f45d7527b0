"""One stone walks over the cells, following the lights. A landing gives a cell's sensor, gain and pixel."""

from dataclasses import replace as replace_fields
from statistics import median

from msgspec.structs import replace

from firmware_bridge.calibration.progress import Progress, Sensor, middle
from firmware_bridge.calibration.step import (
    SAME_STONE,
    CellNamed,
    Job,
    Prompt,
    Step,
    StonesSeen,
    alike,
    ask,
    options,
)
from firmware_bridge.calibration.strip_order import next_cell, next_pixel
from firmware_bridge.message import Message
from firmware_bridge.rules import Cell

GAIN_RANGE = (0.6, 1.6)
_RIVAL = 0.6
"""A second sensor that reads this share of the first is more than its neighbour."""
_CENTRED = 0.85
"""A stone that reads less than this share of the usual is more likely off centre than on a weak sensor."""
_ENOUGH_TO_COMPARE = 3
_REPEATABLE = 0.03
_MOST_LANDINGS = 3


def walk_is_done(job: Job) -> bool:
    progress = job.progress
    all_known = len(progress.sensors) == len(job.cells)
    has_unit = bool(progress.unit) or not any(sensor.response for sensor in progress.sensors.values())
    return all_known and has_unit and not _odd_gains(job) and _pixel_to_try(job) is None


class Walk:
    def __init__(self, job: Job) -> None:
        self._job = job
        self._stone = job.progress.walker
        self._earlier: list[Progress] = []
        self._standing: int | None = None
        """The channel whose stone has been dealt with, and must be lifted before it counts again."""
        self._news: Message | None = None
        self._unchecked: set[Cell] = set()
        """The first cells, which had nothing to be compared with."""
        self._double_checked: set[Cell] = set()
        """Cells whose odd reading is the sensor's doing, as it has been taken more than once."""
        self._compared_for: Cell | None = None
        """The cell that is tried again with a stone that has just been found to be the right one."""
        self._told_of_other_stone = False
        self._displaced: set[int] = set()
        """Pixels whose cell was later named for another one."""

    def run(self) -> Step[None]:
        """Ends when every cell is known, or when something must be measured again."""
        job, self._earlier, self._standing, self._news = self._job, [], None, None
        while job.progress.rest and (target := self._target()):
            cell, pixel = target
            job.board.light([] if pixel is None else [pixel])
            if cell:
                yield from self._visit(cell, pixel)
            elif pixel is not None:
                yield from self._ask_which_is_lit(pixel)
        job.board.light([])
        if job.progress.rest:
            yield from self._judge()

    def _target(self) -> tuple[Cell | None, int | None] | None:
        job, progress = self._job, self._job.progress
        waiting = [cell for cell in job.cells if cell not in progress.sensors and cell not in progress.silent]
        if lit := [cell for cell in waiting if cell in progress.pixels]:
            return lit[0], progress.pixels[lit[0]] if job.board.hardware.leds else None
        if (pixel := _pixel_to_try(job)) is not None:
            guess = next_cell(job.settings.setup.platform, progress.pixels)
            return guess if guess in waiting else None, pixel
        return (waiting[0], None) if waiting else None

    def _ask_which_is_lit(self, pixel: int) -> Step[None]:
        prompt = self._prompt(Message("calibrate.which_is_lit"), "none_lit", "no_lights", asks_for_cell=True)
        while isinstance(event := (yield prompt), StonesSeen):
            if self._standing not in event.stones:
                self._standing = None
        if isinstance(event, CellNamed):
            self._learn(self._with_lit_cell(event.cell, pixel))
        else:
            self._obey(event, pixel)

    def _with_lit_cell(self, cell: Cell, pixel: int) -> Progress:
        """A cell that is named twice has two pixels, or was named by mistake. So its first is tried again."""
        progress = self._job.progress
        if (first := progress.pixels.get(cell)) is not None:
            progress = (
                replace(progress, dark=(*progress.dark, first)) if first in self._displaced else progress
            )
            self._displaced.add(first)
        return _with_pixel(progress, cell, pixel)

    def _visit(self, cell: Cell, pixel: int | None) -> Step[None]:
        key = "calibrate.put" if pixel is None else "calibrate.put_lit"
        offered = ("nothing",) if pixel is None else ("nothing", "none_lit", "other_lit")
        request, contested = Message(key, stone=self._stone, cell=cell), None
        while True:
            event = yield self._prompt(request, *(("here",) if contested else ()), *offered, cell=cell)
            progress = self._job.progress
            if isinstance(event, StonesSeen):
                landed = yield from self._landing(event)
                if not self._job.progress.rest:
                    return
                if landed and landed.channel not in progress.cell_of:
                    if trusted := (yield from self._trusted(cell, landed)):
                        self._learn(_with_sensor(self._job.progress, cell, trusted, pixel))
                        if self._compared_for == cell and _is_upside_down(self._job.progress, cell):
                            self._news = Message("calibrate.upside_down", cell=cell, stone=self._stone)
                        self._told_of_other_stone, self._compared_for = False, None
                    return
                elif landed and landed.channel != self._last_channel():
                    contested = self._contest(cell, landed)
            elif event == "here" and contested:
                earlier = progress.without_cells([progress.cell_of[contested.channel]])
                self._learn(_with_sensor(earlier, cell, contested, pixel))
                return
            elif event == "nothing" and not contested and self._standing in progress.cell_of:
                contested = self._contest(cell, progress.sensors[progress.cell_of[self._standing]])
            elif event == "nothing":
                self._learn(replace(_with_pixel(progress, cell, pixel), silent=(*progress.silent, cell)))
                return
            elif event == "other_lit" and pixel is not None:
                yield from self._ask_which_is_lit(pixel)
                return
            elif isinstance(event, str):
                self._obey(event, pixel)
                return

    def _landing(self, seen: StonesSeen) -> Step[Sensor | None]:
        """The sensor on which the stone has newly come to rest."""
        stones = seen.stones
        if self._standing not in stones:
            self._standing = None
        if not (seen.still and stones):
            return None
        first, *others = sorted(stones, key=lambda channel: -abs(stones[channel]))
        if others and abs(stones[others[0]]) > _RIVAL * abs(stones[first]):
            one, other = sorted((first, others[0]))
            yield from self._explain_rivals(one, other, alike(stones[one], stones[other], 0.1))
            return None
        landed = Sensor(first, round(stones[first], 1))
        if first == self._standing:
            self._top_up(landed)
            return None
        self._standing = first
        return landed

    def _explain_rivals(self, one: int, other: int, read_alike: bool) -> Step[None]:
        job, build = self._job, self._job.build
        wires = [line for bit, line in enumerate(build.address_lines()) if one ^ other == 1 << bit]
        zeros = job.progress.rest
        if wires and read_alike and abs(zeros[one].level - zeros[other].level) <= zeros[one].noise + 2:
            news = (Message("rest.open_select", wires=wires),)
            yield from ask(Prompt(Message("calibrate.mend_sensors"), options("again"), news))
            job.learn(job.progress.without_zeros())
            return
        key = "calibrate.two_answer" if build.linear else "calibrate.two_switches"
        self._news = Message(key, inputs=[build.channel_name(one), build.channel_name(other)])

    def _top_up(self, landed: Sensor) -> None:
        """A stone reads most when it is seated and centred, which it may only be after a nudge."""
        progress = self._job.progress
        if landed.channel == self._last_channel():
            cell = progress.cell_of[landed.channel]
            if (old := progress.sensors[cell].response) and 1.03 < landed.response / old < 1.5:
                self._job.learn(_with_sensor(progress, cell, landed, None))

    def _trusted(self, cell: Cell, landed: Sensor) -> Step[Sensor | None]:
        """An odd reading may be the doing of the stone, of the hand or of the sensor."""
        known = {other: sensor for other, sensor in self._job.progress.sensors.items() if sensor.response}
        comparable = len(known) >= _ENOUGH_TO_COMPARE or self._job.progress.unit
        if not comparable:
            self._unchecked.add(cell)
        if not known:
            return landed
        witness, before = list(known.items())[-1]
        usual = middle(sensor.response for sensor in known.values())
        if not any(alike(landed.response, response, SAME_STONE) for response in (usual, before.response)):
            self._news = None
            if self._compared_for != cell:
                # The odd reading is dropped either way: the maker may have noticed a wrong stone meanwhile.
                same = yield from self._is_the_same_stone(cell, witness, alone=len(known) == 1)
                self._compared_for = cell if same else None
                return None
            if not alike(-landed.response, usual, SAME_STONE):  # A sensor upside down does no harm.
                return (yield from self._centred(cell, landed, usual))
        elif comparable and 0 < landed.response / usual < _CENTRED:
            return (yield from self._centred(cell, landed, usual))
        return landed

    def _is_the_same_stone(self, odd: Cell, witness: Cell, *, alone: bool) -> Step[bool]:
        """On a cell that is known, the same stone reads what it read before."""
        progress = self._job.progress
        before = progress.sensors[witness]
        request = Message("calibrate.compare", odd=odd, cell=witness)
        prompt = Prompt(request, options("nothing", "back"), cell=witness, stone=self._stone, marked=(odd,))
        news: tuple[Message, ...] = ()
        while isinstance(event := (yield replace_fields(prompt, news=news)), StonesSeen):
            if not event.still:
                continue
            news = (Message("calibrate.one_stone"),) if len(event.stones) > 1 else ()
            if list(event.stones) == [before.channel]:
                self._standing, level = before.channel, event.stones[before.channel]
                if alike(level, before.response, SAME_STONE):
                    return True
                self._settle_on_a_stone(level / before.response, alone=alone)
                return False
        if event == "nothing":  # Then what is known of the witness is wrong.
            self._learn(progress.without_cells([witness]))
        return False

    def _settle_on_a_stone(self, factor: float, *, alone: bool) -> None:
        """Either stone may be the wrong one. Any gives the same gains, so one insisted on is taken."""
        if alone or self._told_of_other_stone:
            self._learn(self._job.progress.rescaled(factor))
            self._news = Message("calibrate.began_with_another", stone=self._stone)
            self._told_of_other_stone = False
        else:
            self._news = Message("calibrate.stone_changed", stone=self._stone)
            self._told_of_other_stone = True

    def _centred(self, cell: Cell, landed: Sensor, usual: float) -> Step[Sensor]:
        """The best of several readings. A weak sensor repeats itself, and a careless hand does not."""
        channel, best, self._news = landed.channel, landed.response, None
        prompt = self._prompt(Message("calibrate.centre_it", cell=cell), cell=cell)
        landings, news = 0, tuple[Message, ...]()
        while isinstance(
            event := (yield replace_fields(prompt, options=options("centred"), news=news)), StonesSeen
        ):
            if channel not in event.stones:
                self._standing = None
            elif event.still:
                level, again = round(event.stones[channel], 1), self._standing != channel
                repeated = again and alike(level, best, _REPEATABLE)
                if not alike(level, best, SAME_STONE):  # One of the two was another stone.
                    best = min(best, level, key=lambda reading: abs(abs(reading) - abs(usual)))
                else:
                    best = max(best, level, key=abs)
                self._standing, landings = channel, landings + again
                if repeated or landings == _MOST_LANDINGS or alike(abs(best), abs(usual), 1 - _CENTRED):
                    break
                news = (Message("calibrate.not_yet"),) if landings else ()
        self._double_checked.add(cell)
        return Sensor(channel, best)

    def _contest(self, cell: Cell, landed: Sensor) -> Sensor:
        self._news = Message("calibrate.taken", cell=cell, owner=self._job.progress.cell_of[landed.channel])
        return landed

    def _obey(self, option: str, pixel: int | None) -> None:
        job, progress = self._job, self._job.progress
        if option == "back":
            self._news = None
            job.learn(self._earlier.pop())
            return
        dark = range(job.board.pixels) if option == "no_lights" else () if pixel is None else (pixel,)
        pixels = {cell: n for cell, n in progress.pixels.items() if n != pixel}
        self._learn(replace(progress, pixels=pixels, dark=tuple({*progress.dark, *dark})))

    def _judge(self) -> Step[None]:
        job, progress = self._job, self._job.progress
        responses = [sensor.response for sensor in progress.sensors.values() if sensor.response]
        if responses and not progress.unit:
            majority = 1 if middle(responses) > 0 else -1  # The way up of most sensors counts as positive.
            job.learn(replace(progress, unit=majority * median(map(abs, responses))))
        if doubted := self._doubted():
            self._double_checked.update(doubted)
            job.learn(job.progress.without_cells(doubted))
            return
        news, odd = [], _odd_gains(job)
        if progress.silent:
            news.append(Message("calibrate.silent", cells=progress.silent))
        if odd:
            news.append(
                Message("calibrate.odd_gain", cells=[f"{c} ({abs(job.progress.gain(c)):.0%})" for c in odd])
            )
        if news:
            marked = (*progress.silent, *odd)
            yield from ask(
                Prompt(Message("calibrate.mend_cells"), options("again"), tuple(news), marked=marked)
            )
            job.learn(job.progress.without_cells(odd).without_zeros())

    def _doubted(self) -> list[Cell]:
        """One odd reading may be of another stone, or of one off centre. So it is taken again first."""
        progress, odd = self._job.progress, _odd_gains(self._job)
        early = [
            cell
            for cell in self._unchecked & progress.sensors.keys()
            if not alike(abs(progress.gain(cell)), 1, 1 - _CENTRED)
        ]
        return [c for c in progress.sensors if c in (*odd, *early) and c not in self._double_checked]

    def _learn(self, progress: Progress) -> None:
        self._earlier.append(self._job.progress)
        self._news = None
        self._job.learn(progress)

    def _last_channel(self) -> int | None:
        return next((sensor.channel for sensor in reversed(self._job.progress.sensors.values())), None)

    def _prompt(
        self, request: Message, *offered: str, cell: Cell | None = None, asks_for_cell: bool = False
    ) -> Prompt:
        return Prompt(
            request,
            options(*offered, *(("back",) if self._earlier else ())),
            (self._news,) if self._news else (),
            cell,
            self._stone if cell else None,
            asks_for_cell=asks_for_cell,
            done=len(self._job.progress.sensors),
            total=len(self._job.cells),
        )


def _pixel_to_try(job: Job) -> int | None:
    progress = job.progress
    if job.board.hardware.leds is None or len(progress.pixels) == len(job.cells):
        return None
    return next_pixel(progress.pixels, progress.dark, job.board.pixels)


def _odd_gains(job: Job) -> list[Cell]:
    least, most = GAIN_RANGE
    return [cell for cell in job.progress.sensors if not least <= abs(job.progress.gain(cell)) <= most]


def _is_upside_down(progress: Progress, cell: Cell) -> bool:
    return progress.sensors[cell].response * middle(s.response for s in progress.sensors.values()) < 0


def _with_pixel(progress: Progress, cell: Cell, pixel: int | None) -> Progress:
    if pixel is None:
        return progress
    pixels = {other: n for other, n in progress.pixels.items() if n != pixel} | {cell: pixel}
    return replace(progress, pixels=pixels)


def _with_sensor(progress: Progress, cell: Cell, sensor: Sensor, pixel: int | None) -> Progress:
    return replace(_with_pixel(progress, cell, pixel), sensors=progress.sensors | {cell: sensor})
