from contextlib import closing
from pathlib import Path

import click

from firmware_bridge.cli.workshop import config_option


@click.command()
@config_option
@click.option(
    "--redo",
    metavar="PART",
    help="Only a cell (b2), a kind of stone (red), zeros or lights. With all, begin anew.",
)
@click.option("--discard", is_flag=True, help="Only drop unfinished work. A finished calibration stays.")
def calibrate(config: Path | None, redo: str | None, discard: bool) -> None:
    """Learn the wiring order, the sensors and the stones, step by step."""
    from firmware_bridge.calibration.progress import CalibrationFiles
    from firmware_bridge.cli.board_access import BoardAccess, DirectAccess, borrow
    from firmware_bridge.cli.guide import follow
    from firmware_bridge.settings.calibration import calibration_in_force, calibration_path
    from firmware_bridge.settings.loading import load_settings
    from firmware_bridge.settings.saving import check_writable
    from firmware_bridge.typed_text import plain

    settings = load_settings(config)
    if discard:
        if redo:
            raise click.UsageError("give --discard or --redo, not both")
        unfinished = (files := CalibrationFiles.beside(settings)).load()
        files.discard()
        click.echo(
            "The unfinished calibration is discarded." if unfinished else "There is no unfinished one."
        )
        return
    access: BoardAccess | None = borrow(settings)
    if access:
        click.echo("The service lends the board, and play waits meanwhile.")
    else:
        check_writable(calibration_path(settings))  # Before the work, not after it.
        access = DirectAccess(settings)
    with closing(access):
        part, state = redo and plain(redo), access.look()
        if state["unfinished"] and part is None:
            click.echo("Going on where the last calibration stopped. To begin anew, add --redo all.")
        elif state["unfinished"] and state["calibrated"] and part != "all":
            click.confirm("A calibration is unfinished. Discard it, and redo only this part?", abort=True)
        access.act("calibrate", {"redo": part})
        click.echo("Each act is saved, so Ctrl+C is safe at any time.")
        follow(access, part)
    click.echo(f"Saved {calibration_in_force(settings)}. The board is ready to play.")
