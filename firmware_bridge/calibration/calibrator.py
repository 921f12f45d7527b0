"""The guided calibration: it asks for one thing at a time, and watches the sensors to see it done.

The next step always follows from what the progress lacks. So a restart goes on where it stopped,
and redoing a part is forgetting it. The phone and the terminal both show `state` and call `answer`.
"""

from typing import Any

from msgspec.structs import replace

from firmware_bridge.calibration.diagnosis import with_advice
from firmware_bridge.calibration.live_board import SCANS_KEPT
from firmware_bridge.calibration.margins import EMPTY_WANDER
from firmware_bridge.calibration.progress import Zero
from firmware_bridge.calibration.resting import MOST_NOISE, RestingLevels, problems_at_rest
from firmware_bridge.calibration.step import CellNamed, Event, Job, Prompt, Step, StonesSeen, ask, options
from firmware_bridge.calibration.stones import Stones, margins_of
from firmware_bridge.calibration.walk import Walk, walk_is_done
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, verbatim
from firmware_bridge.rules import Stone
from firmware_bridge.sensing.profile import SensorProfile
from firmware_bridge.settings.calibration import Calibration, usual_chain
from firmware_bridge.wording import sentence, worded

_STILL_SCANS = 40
_CROSSTALK = 0.08
"""The most that a sensor picks up from stones on other cells, as a share of the strongest reading."""
_RATTLE_SECONDS = 0.5


class Calibrator:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.saved: Calibration | None = None
        self._has_chamber = job.settings.chamber.pin != "none" and not (
            job.settings.wiring or job.progress.redoing
        )
        wanted = {
            "empty": True,
            "cells": not (job.settings.wiring or job.progress.redoing) or not walk_is_done(job),
            "stones": len(job.progress.stones) < len(job.progress.kinds) or not job.progress.redoing,
            "chamber": self._has_chamber,
        }
        self._steps = [step for step in wanted if wanted[step]]
        self._step = "empty"
        self._dialogue = self._run()
        self._prompt = next(self._dialogue)

    def read_sensors(self) -> None:
        job, zeros = self.job, self.job.progress.rest
        scans = job.board.latest(_STILL_SCANS)
        if not scans:
            return
        watched = job.progress.cell_of if self._step == "stones" else zeros
        lately = RestingLevels.of(scans, linear=job.build.linear)
        spare = SensorProfile.noise if job.build.linear else 0
        calm = all(lately.noise[n] <= min(MOST_NOISE, zeros[n].noise) + spare for n in watched)
        still = calm and len(scans) == _STILL_SCANS
        moved = {n: (lately.level if still else scans[-1])[n] - zeros[n].level for n in watched}
        strongest = max(map(abs, moved.values()), default=0)
        least = max(EMPTY_WANDER, _CROSSTALK * strongest) if job.build.linear else 0.5
        self._prompt = self._dialogue.send(
            StonesSeen({n: level for n, level in moved.items() if abs(level) > least}, still)
        )

    def answer(self, event: Event) -> None:
        if isinstance(event, CellNamed):
            fits = self._prompt.asks_for_cell and event.cell in self.job.cells
        else:
            fits = event in self._prompt.options
        if not fits:
            raise BridgeError(Message("calibrate.not_asked"))
        self._prompt = self._dialogue.send(event)

    def state(self) -> dict[str, Any]:
        job, prompt = self.job, self._prompt
        all_measured = (
            job.build.linear and job.progress.rest and len(job.progress.stones) == len(job.progress.kinds)
        )
        return {
            "step": self._step,
            "steps": [
                {"name": step, "title": sentence(Message(f"calibrate.step.{step}"))} for step in self._steps
            ],
            "request": worded(prompt.request),
            "options": [{"name": name, "label": sentence(label)} for name, label in prompt.options.items()],
            "news": [worded(news) for news in (*prompt.news, job.unsaved) if news],
            "warnings": [with_advice(warning) for warning in job.warnings if self._step == "done"],
            "cell": prompt.cell,
            "stone": prompt.stone,
            "marked": list(prompt.marked),
            "asks_for_cell": prompt.asks_for_cell,
            "done": prompt.done,
            "total": prompt.total,
            "known": list(job.progress.sensors),
            "margins": margins_of(job).rows() if all_measured and self._step in ("stones", "done") else None,
        }

    def _run(self) -> Step[None]:
        job, walk = self.job, Walk(self.job)
        while not (job.progress.rest and walk_is_done(job)):
            self._step = "cells" if job.progress.rest else "empty"
            yield from walk.run() if job.progress.rest else _measure_zeros(job)
        self._step = "stones"
        yield from Stones(job).run()
        if self._has_chamber:
            self._step = "chamber"
            yield from _try_chamber(job)
        yield from self._save()  # Last, since only unsaved work is taken up again after an interruption.
        self._step = "done"
        while True:
            yield Prompt(Message("calibrate.done"))

    def _save(self) -> Step[None]:
        job = self.job
        calibration = job.progress.calibration(job.settings, job.earlier, linear=job.build.linear)
        while not self.saved:
            try:
                job.files.finish(calibration)
                self.saved, job.unsaved = calibration, None
            except BridgeError as error:
                yield from ask(Prompt(Message("calibrate.unsaved", detail=str(error)), options("again")))
        dark = [cell for cell in usual_chain(job.settings) if cell not in job.progress.pixels]
        if dark and job.settings.leds.pin != "none":
            problem = job.board.led_problem
            cause = verbatim(problem) if problem else Message("calibrate.dark_cells", cells=dark)
            job.warnings.append(Message("calibrate.no_light", cause=cause))


def _measure_zeros(job: Job) -> Step[None]:
    yield from ask(Prompt(Message("calibrate.clear"), options("ready")))
    while True:
        rest = yield from _watch(job)
        faults, known = rest.faults(), job.progress.cell_of
        if not (problems := problems_at_rest(job.build, rest, known)):
            break
        marked = tuple(cell for channel, cell in known.items() if channel in faults)
        # With a few sensors short, the walk over the cells shows where they are missing.
        may_go_on = len(faults) < len(rest.level) and not marked and not rest.open_address_line(job.build)
        offered = options("again", "go_on") if may_go_on else options("again")
        prompt = Prompt(Message("calibrate.mend_sensors"), offered, tuple(problems), marked=marked)
        if (yield from ask(prompt)) == "go_on":
            break
    sound = {n: Zero(round(level, 1), rest.noise[n]) for n, level in enumerate(rest.level) if n not in faults}
    job.learn(replace(job.progress, rest=sound))


def _watch(job: Job) -> Step[RestingLevels]:
    scans = job.board.scans
    scans.clear()
    while len(scans) < SCANS_KEPT:
        yield Prompt(Message("calibrate.measuring"))
    return RestingLevels.of(scans, linear=job.build.linear)


def _try_chamber(job: Job) -> Step[None]:
    board, kinds, missed = job.board, _faintest(job), []
    for done, kind in enumerate(kinds):
        prompt = Prompt(
            Message("calibrate.drop", stone=kind), options("nothing"), stone=kind, done=done, total=len(kinds)
        )
        quiet_from, before = board.now + _RATTLE_SECONDS * bool(done), board.pulses
        while board.pulses == before:
            if not isinstance((yield prompt), StonesSeen):
                missed.append(kind)
                break
            if board.now < quiet_from:
                before = board.pulses  # The last stone may still be rattling.
    if missed:
        job.warnings.append(Message("calibrate.chamber_missed", stones=missed))


def _faintest(job: Job) -> list[Stone]:
    """One of each pole, since some sensors see only one."""
    if not job.build.linear:
        return list(job.settings.setup.east)
    signature = job.progress.signature
    by_strength = sorted(signature, key=lambda kind: abs(signature[kind]), reverse=True)
    return list({signature[kind] > 0: kind for kind in by_strength}.values())
