"""Which cell is lit in which role."""

from collections.abc import Iterable
from dataclasses import replace

from firmware_bridge.rules import Cell, Move
from firmware_bridge.table.people import LEVELS
from firmware_bridge.table.situation import Situation
from firmware_bridge.table.view import Picture, Role, StoneToPlace


def picture(situation: Situation) -> Picture:
    lights = _roles(situation)
    advice = situation.computer_move or situation.hint
    if advice and advice.stone and lights.roles.get(advice.target) == "hint":
        flashes = situation.position.setup.code(situation.position.turn).index(advice.stone) + 1
        lights = replace(lights, to_place=StoneToPlace(advice.target, advice.stone, flashes))
    if (coaching := situation.coaching) and situation.offline is None:
        roles = {} if coaching.winner else {**lights.roles, **coaching.roles}
        finale = coaching.winner if situation.finale else None
        lights = replace(lights, roles=roles, finale=finale, to_place=coaching.to_place or lights.to_place)
    return replace(lights, gauge=_gauge(situation)) if situation.showing_level else lights


def _gauge(situation: Situation) -> tuple[Cell, ...]:
    """Filled row by row from the computer's side, from that side's left."""
    preferences = situation.saved_state.preferences
    cells = [cell for row in reversed(situation.position.setup.platform.grid) for cell in row if cell]
    return tuple(cells[:: 1 if preferences.computer == "east" else -1][: LEVELS.index(preferences.level) + 1])


def _roles(situation: Situation) -> Picture:
    brightness, status = situation.saved_state.preferences.brightness, situation.status
    roles: dict[Cell, Role] = {}

    def light(role: Role, cells: Iterable[Cell | None]) -> None:
        """A later call covers an earlier one."""
        roles.update((cell, role) for cell in cells if cell)

    if situation.offline is not None:
        return Picture(brightness=brightness)
    finished = situation.saved_state.on_show.game
    if situation.lingering:
        if not (situation.finale and finished.result):
            return Picture(brightness=brightness)
        if finished.result.reason == "defeat" and isinstance(last := finished.moves[-1], Move):
            light("code", finished.undo().position.claim(last).cells)
        won = situation.saved_state.on_show.series_winner is not None
        return Picture(roles, finale=finished.result.winner or "draw", brightness=brightness, series_won=won)

    calm = not (
        status.claim or status.question or status.fault or status.restoring is not None or situation.to_name
    )
    rows = [row for row in situation.position.setup.platform.grid if any(row)]
    if calm:
        light("turn", rows[-1 if situation.position.turn == "east" else 0])
    light("unread", situation.ignored)
    light("last", situation.flashing)
    if calm:
        light("threat", situation.threats)
        if advice := situation.computer_move or situation.hint:
            light("hint", (advice.origin, advice.target))
            light("take", advice.removals)
    takeable: set[Cell] = set()
    if status.claim and not status.question:
        takeable = situation.standing.keys() & status.claim.removable if status.due else set()
        light("take", takeable)
        light("code", status.claim.cells)
        if situation.hint and situation.hint.removing() == situation.saved_state.unfinished:
            light("hint", takeable.intersection(situation.hint.removals).difference(status.claim.cells))
    light("legal", () if status.foreseen else status.steps)
    light("code", status.foreseen)
    light("ask", status.question.cells if status.question else [situation.to_name or status.unnamed])
    light("missing", [*status.forbidden, *(fix.cell for fix in status.fixes if fix.do == "put")])
    light("wrong", (fix.cell for fix in status.fixes if fix.do == "lift"))
    if situation.offered_seat:
        light("ask", rows[-1 if situation.offered_seat == "east" else 0])
    also_take = frozenset(cell for cell in takeable if roles[cell] == "code")
    return Picture(roles, also_take, brightness=brightness)
