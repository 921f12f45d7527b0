"""The guided calibration: it asks for one thing at a time, and watches the sensors to see it done.

The next step always follows from what the progress lacks. So a restart goes on where it stopped,
and redoing a part is forgetting it. The phone and the terminal both show `state` and call `hear`.
"""

from typing import Any

from firmware_bridge.commissioning.margins import EMPTY_WANDER
from firmware_bridge.commissioning.resting import MOST_NOISE, Rest
from firmware_bridge.commissioning.steps.chamber import try_chamber
from firmware_bridge.commissioning.steps.empty import measure_zeros
from firmware_bridge.commissioning.steps.stones import Stones, margins_of
from firmware_bridge.commissioning.steps.talk import Event, Glance, Job, Pointed, Prompt, Talk, ask, options
from firmware_bridge.commissioning.steps.walk import Walk, walk_is_done
from firmware_bridge.config.calibration import Calibration, usual_chain
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, verbatim
from firmware_bridge.sensing.profile import SensorProfile
from firmware_bridge.wording import sentence, worded

_STILL_SCANS = 40
_CROSSTALK = 0.08
"""The most that a sensor picks up from stones on other cells, as a share of the strongest reading."""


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
        self._talk = self._run()
        self._prompt = next(self._talk)

    def glance(self) -> None:
        job, zeros = self.job, self.job.progress.rest
        scans = job.bench.latest(_STILL_SCANS)
        if not scans:
            return
        watched = job.progress.cell_of if self._step == "stones" else zeros
        lately = Rest.of(scans, linear=job.build.linear)
        spare = SensorProfile.noise if job.build.linear else 0
        calm = all(lately.noise[n] <= min(MOST_NOISE, zeros[n].noise) + spare for n in watched)
        still = calm and len(scans) == _STILL_SCANS
        moved = {n: (lately.level if still else scans[-1])[n] - zeros[n].level for n in watched}
        strongest = max(map(abs, moved.values()), default=0)
        least = max(EMPTY_WANDER, _CROSSTALK * strongest) if job.build.linear else 0.5
        self._prompt = self._talk.send(
            Glance({n: level for n, level in moved.items() if abs(level) > least}, still)
        )

    def hear(self, event: Event) -> None:
        if isinstance(event, Pointed):
            fits = self._prompt.asks_for_cell and event.cell in self.job.cells
        else:
            fits = event in self._prompt.options
        if not fits:
            raise BridgeError(Message("calibrate.not_asked"))
        self._prompt = self._talk.send(event)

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
            "warnings": [worded(warning) for warning in job.warnings if self._step == "done"],
            "cell": prompt.cell,
            "stone": prompt.stone,
            "marked": list(prompt.marked),
            "asks_for_cell": prompt.asks_for_cell,
            "done": prompt.done,
            "total": prompt.total,
            "known": list(job.progress.sensors),
            "margins": margins_of(job).rows() if all_measured and self._step in ("stones", "done") else None,
        }

    def _run(self) -> Talk[None]:
        job, walk = self.job, Walk(self.job)
        while not (job.progress.rest and walk_is_done(job)):
            self._step = "cells" if job.progress.rest else "empty"
            yield from walk.run() if job.progress.rest else measure_zeros(job)
        self._step = "stones"
        yield from Stones(job).run()
        if self._has_chamber:
            self._step = "chamber"
            yield from try_chamber(job)
        yield from self._save()  # Last, since only unsaved work is taken up again after an interruption.
        self._step = "done"
        while True:
            yield Prompt(Message("calibrate.done"))

    def _save(self) -> Talk[None]:
        job = self.job
        calibration = job.progress.calibration(job.settings, job.earlier, linear=job.build.linear)
        while not self.saved:
            try:
                job.shelf.finish(calibration)
                self.saved, job.unsaved = calibration, None
            except BridgeError as error:
                yield from ask(Prompt(Message("calibrate.unsaved", detail=str(error)), options("again")))
        dark = [cell for cell in usual_chain(job.settings) if cell not in job.progress.pixels]
        if dark and job.settings.leds.pin != "none":
            problem = job.bench.led_problem
            cause = verbatim(problem) if problem else Message("calibrate.dark_cells", cells=dark)
            job.warnings.append(Message("calibrate.no_light", cause=cause))
