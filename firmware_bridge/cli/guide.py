"""A calibration in the terminal: it prints what the calibrator asks, and passes on what is typed."""

import os
import select
import sys
from collections.abc import Mapping, Sequence
from typing import Any

import click

from firmware_bridge.cli.board_access import BoardAccess, State, text_of
from firmware_bridge.cli.workshop import wrapped
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import in_terminal

_BAR = 15
_GIVES_UP = ("calibrate.mend_sensors", "calibrate.mend_cells", "calibrate.mend_stones", "calibrate.unsaved")


def follow(access: BoardAccess, redo: str | None) -> None:
    """Until the calibration is saved. Raises BridgeError if the maker gives up."""
    shown: State = {}
    while True:
        workshop = access.look()
        if not (asked := workshop["calibration"]):
            # The service has opened the board afresh. A redo that has learnt nothing yet begins again.
            access.act("calibrate", {} if workshop["unfinished"] else {"redo": redo})
            continue
        asked = {**asked, "news": [workshop["offline"]] if workshop["offline"] else asked["news"]}
        if asked["step"] == "done":
            _conclude(asked)
            return
        if any(asked[part] != shown.get(part) for part in ("request", "news", "options", "done")):
            _typed()  # What was typed before a request is no answer to it.
            _show(asked, shown)
            shown = asked
        elif (line := _typed()) is not None:
            _answer(access, asked, line)


def _show(asked: State, before: State) -> None:
    names = [step["name"] for step in asked["steps"]]
    if asked["step"] != before.get("step") and asked["step"] in names:
        place = names.index(asked["step"])
        click.secho(f"\nStep {place + 1} of {len(names)}: {asked['steps'][place]['title']}", bold=True)
        if asked["step"] == "cells":
            click.echo("  a1 is East's nearest left corner; letters go right, and numbers away from East.")
    if asked["margins"]:
        _show_margins(asked["margins"])
    for news in asked["news"]:
        click.secho(wrapped("  ", news["text"]), fg="cyan")
    done, total = asked["done"], asked["total"]
    progress = f"[{'#' * (_BAR * done // total):.<{_BAR}}] {done:2}/{total}  " if total else ""
    click.echo(wrapped(f"  {progress}", asked["request"]["text"]))
    if asked["options"] and asked["options"] != before.get("options"):
        click.secho(wrapped("      ", _keys(asked)), dim=True)


def _keys(asked: State) -> str:
    keys = [f"{key}: {option['label']}" for key, option in _options(asked).items()]
    keys += ["q: Stop"] * (asked["request"]["message"]["key"] in _GIVES_UP)
    return "   ".join(["Type the cell, such as b2."] * asked["asks_for_cell"] + keys)


def _options(asked: State) -> dict[str, Mapping[str, str]]:
    return {
        "b" if option["name"] == "back" else str(number) if number > 1 else "Enter": option
        for number, option in enumerate(asked["options"], start=1)
    }


def _answer(access: BoardAccess, asked: State, line: str) -> None:
    if line == "q":
        raise BridgeError(
            "the calibration is not finished. Run `maya-bridge calibrate` again to go on with it"
        )
    option = _options(asked).get(line or "Enter")
    try:
        access.act("answer", {"option": option["name"]} if option else {"cell": line[:20]})
    except BridgeError:
        click.echo(wrapped("  ", f"That is no answer here.   {_keys(asked)}"))


def _conclude(asked: State) -> None:
    if asked["margins"]:
        _show_margins(asked["margins"])
    click.echo()
    for warning in asked["warnings"]:
        click.secho(wrapped("Warning: ", in_terminal(text_of(warning))), fg="yellow")


def _show_margins(rows: Sequence[Mapping[str, Any]]) -> None:
    click.echo(f"\n  {'Counts':20} {'usual':>6} {'from':>6} {'to':>6}   margin to the next")
    for row in rows:
        gap = row["margin"]
        margin = "" if gap is None else str(gap) if gap > 0 else click.style("none", fg="red")
        click.echo(
            f"  {row['name']:20} {row['usual']:+6} {row['low']:+6} {row['high']:+6}   {margin}".rstrip()
        )


def _typed() -> str | None:
    if not select.select([sys.stdin], [], [], 0)[0]:
        return None
    if line := os.read(sys.stdin.fileno(), 1024):
        return line.decode(errors="replace").strip().lower()
    raise BridgeError("calibrate needs a keyboard, and its input has ended: run it in a terminal")
