from collections.abc import Iterator, Mapping
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from firmware_bridge.cli.workshop import config_option, wrapped
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import in_terminal
from hw.errors import HardwareError

if TYPE_CHECKING:
    from firmware_bridge.settings.schema import Settings


@click.command()
@config_option
def doctor(config: Path | None) -> None:
    """Check the libraries, permissions, wiring and sensors. Clear the platform first."""
    from firmware_bridge.cli.board_access import text_of
    from firmware_bridge.settings.loading import load_settings

    failed = []
    for finding in _findings(load_settings(config)):
        mark = click.style("ok     ", fg="green") if finding["ok"] else click.style("PROBLEM", fg="red")
        text = " ".join([in_terminal(text_of(finding)), *_commands(finding)])
        click.echo(wrapped(f"{mark}  {finding['subject']:12} ", text))
        if not finding["ok"]:
            failed.append(finding["subject"])
    if failed:
        raise BridgeError(f"the board is not ready: see {', '.join(dict.fromkeys(failed))} above")
    click.echo("All is well.")


def _commands(finding: Mapping[str, Any]) -> Iterator[str]:
    """A finding names no command, since the page shows it too and has buttons for the same."""
    if finding["ok"]:
        return
    if finding["name"] == "calibration":
        yield "Use Set-up on the phone, or `maya-bridge calibrate`."
    elif finding["name"] == "port" and "firmware" in finding["text"]:
        yield "The command for that is `maya-bridge flash`."
    elif finding["message"]["key"] == "finding.needs_root":
        yield "In a terminal, use sudo."


def _findings(settings: "Settings") -> Iterator[Mapping[str, Any]]:
    from firmware_bridge.builds.common.build import build_of
    from firmware_bridge.calibration.diagnosis import computer_findings, finding_state, link_finding
    from firmware_bridge.cli.board_access import BoardAccess, DirectAccess, borrow

    build = build_of(settings)
    yield from map(finding_state, computer_findings(build))
    try:
        access: BoardAccess = borrow(settings) or DirectAccess(settings)
        with closing(access):
            access.act("check", {})
            while (findings := access.look()["findings"]) is None:
                pass
        yield from findings
    except HardwareError as error:
        yield finding_state(link_finding(build, str(error)))
