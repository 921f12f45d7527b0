"""What `doctor` checks, from the computer down to each sensor, and the live picture of the sensors."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from firmware_bridge.builds.common.build import Build, Finding
from firmware_bridge.calibration.live_board import LiveBoard
from firmware_bridge.calibration.margins import EMPTY_WANDER
from firmware_bridge.calibration.resting import RestingLevels, problems_at_rest
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, advice_in, verbatim
from firmware_bridge.rules import Cell, Stone
from firmware_bridge.sensing.profile import SensorProfile
from firmware_bridge.settings.calibration import (
    Calibration,
    calibration_in_force,
    load_calibration,
    usable_part,
)
from firmware_bridge.settings.schema import Settings
from firmware_bridge.wording import sentence, worded
from hw.speech import PACKAGES, missing_programs

WATCH_SECONDS = 1.0
_FEWEST_SCANS = 25


class Watched(NamedTuple):
    """What happened during `WATCH_SECONDS`."""

    scans: int
    pulses: int


def with_advice(message: Message) -> dict[str, Any]:
    """Set-up's state serves the page, which shows the `text`, and the terminal, which adds the `advice`."""
    return worded(message) | {"advice": advice_in(message)}


def finding_state(finding: Finding) -> dict[str, Any]:
    subject = sentence(Message(f"finding.subject.{finding.subject}"))
    return {"name": finding.subject, "subject": subject, "ok": finding.ok, **with_advice(finding.message)}


def computer_findings(build: Build[Any]) -> Iterator[Finding]:
    """Those that need no board."""
    settings = build.settings
    cells = len(settings.setup.platform.cells)
    yield Finding(
        "settings", Message("finding.settings", path=str(settings.path), build=settings.build, n=cells)
    )
    if not settings.setup.platform.has_line:
        yield Finding("settings", Message("setup.no_line"), ok=False)
    yield from build.checks()
    if settings.sound.speech != "none":
        yield _speech_finding()
    yield _calibration_finding(settings)


def _speech_finding() -> Finding:
    if missing := missing_programs():
        return Finding("speech", Message("sound.speech.missing", detail=missing.detail), ok=False)
    return Finding("speech", verbatim(f"{', '.join(PACKAGES)}."))


def _calibration_finding(settings: Settings) -> Finding:
    saved = calibration_in_force(settings)
    try:
        load_calibration(settings)
    except BridgeError as error:
        if cells := new_cells(usable_part(settings), settings):
            return Finding("calibration", Message("finding.new_cells", cells=cells), ok=False)
        problem = Message("finding.bad_calibration", detail=str(error))
        return Finding("calibration", problem if saved else Message("finding.uncalibrated"), ok=False)
    found = Message("finding.calibrated", path=str(saved)) if saved else Message("finding.usual_order")
    return Finding("calibration", found)


def new_cells(part: Calibration | None, settings: Settings) -> list[Cell]:
    """Those by which the platform has outgrown a calibration."""
    return [cell for cell in settings.setup.platform.cells if cell not in part.cells] if part else []


def link_finding(build: Build[Any], problem: str | None) -> Finding:
    subject = "port" if build.has_firmware else "sensors"
    return Finding(subject, verbatim(problem) if problem else Message("finding.answers"), ok=not problem)


def board_findings(
    build: Build[Any],
    board: LiveBoard,
    watched: Watched,
    cells: Mapping[int, Cell],
    calibration: Calibration | None,
    game_stones: Mapping[Cell, Stone],
) -> Iterator[Finding]:
    settings = build.settings
    if not board.scans:
        yield link_finding(build, board.offline or sentence(Message("finding.no_readings")))
        return
    concerns = board.hardware.sensors.concerns
    if concerns.old_firmware:
        yield Finding("port", Message("electronics.old_firmware"), ok=False)
    elif build.has_firmware:
        yield link_finding(build, None)
    if settings.leds.pin != "none":
        problem = board.led_problem
        yield Finding("leds", verbatim(problem) if problem else Message("finding.leds"), ok=not problem)
    rest = RestingLevels.of(board.latest(watched.scans), linear=build.linear)
    yield from _sensors(build, rest, cells, calibration, game_stones)
    if watched.scans < _FEWEST_SCANS:
        yield Finding("speed", Message("finding.slow", scans=watched.scans), ok=False)
    if settings.chamber.pin != "none":
        yield Finding(
            "chamber", Message("finding.restless" if watched.pulses else "finding.quiet"), not watched.pulses
        )
    if held := sorted({*concerns.stuck_buttons, *board.pressed}):
        yield Finding("buttons", Message("finding.held", buttons=held), ok=False)


def _sensors(
    build: Build[Any],
    rest: RestingLevels,
    cells: Mapping[int, Cell],
    calibration: Calibration | None,
    game_stones: Mapping[Cell, Stone],
) -> Iterator[Finding]:
    covered = _zeros_under(game_stones, rest, calibration) if calibration else {}
    rest = replace(rest, level=tuple(covered.get(channel, level) for channel, level in enumerate(rest.level)))
    problems, faults = problems_at_rest(build, rest, cells), rest.faults()
    drifted = [
        cell
        for cell, known in (calibration.cells if calibration else {}).items()
        if known.channel not in faults and abs(rest.level[known.channel] - known.zero) > EMPTY_WANDER
    ]
    if drifted and not rest.open_address_line(build):
        problems.append(Message("rest.drifted", cells=drifted))
    for problem in problems:
        yield Finding("sensors", problem, ok=False)
    if not problems:
        key = "rest.under_stones" if covered else "rest.at_rest"
        yield Finding("sensors", Message(key, n=len(build.settings.setup.platform.cells)))


def _zeros_under(
    stones: Mapping[Cell, Stone], rest: RestingLevels, calibration: Calibration
) -> dict[int, float]:
    """By channel, for the sensors that read as they should under these stones."""
    profile, zeros = calibration.profile(), {}
    for cell in stones.keys() & calibration.cells.keys():
        known = calibration.cells[cell]
        change = rest.level[known.channel] - known.zero
        if profile.may_be(change / known.gain, stones[cell]) if rest.linear else change:
            zeros[known.channel] = known.zero
    return zeros


def sensor_picture(
    build: Build[Any],
    lately: RestingLevels,
    first: Sequence[int],
    cells: Mapping[int, Cell],
    profile: SensorProfile | None,
) -> list[dict[str, Any]]:
    """By channel. Until there is a calibration, a change counts from the `first` reading."""
    faults, sensors = lately.faults(), []
    all_known = len(cells) == len(build.settings.setup.platform.cells)
    for channel, level in enumerate(lately.level):
        cell, fault = cells.get(channel), faults.get(channel)
        zero = profile.zero.get(cell, first[channel]) if profile and cell else first[channel]
        change = level - zero if build.linear else level
        stone, margin = (
            _kind_and_margin(profile, cell, change) if profile and profile.linear and cell else (None, None)
        )
        if not cell and (all_known or fault == "grounded"):
            health = "unused"
        elif fault in ("grounded", "at_supply") and not stone:
            health = "stuck"
        elif fault == "noisy":
            health = "noisy"
        elif margin is not None and margin <= 0:
            health = "unclear"
        else:
            health = "stone" if abs(change) > (EMPTY_WANDER if build.linear else 0.5) or fault else "ok"
        sensors.append(
            {
                "name": build.channel_name(channel),
                "cell": cell,
                "level": round(level),
                "change": round(change),
            }
            | {"noise": lately.noise[channel], "margin": margin, "stone": stone, "health": health}
        )
    return sensors


def _kind_and_margin(profile: SensorProfile, cell: Cell, change: float) -> tuple[Stone | None, int]:
    """The kind that a game would take it for, and the counts by which it may stray before it would not."""
    gain = profile.gain.get(cell, 1)
    level = change / gain
    if abs(level) < profile.edge_of_empty:
        return None, round((profile.edge_of_empty - abs(level)) * abs(gain))
    if not (stone := profile.classify(level)):
        return None, 0
    room = 1
    while profile.classify(level - room) == stone == profile.classify(level + room):
        room += 1 + room // 16
    return stone, round(room * abs(gain))
