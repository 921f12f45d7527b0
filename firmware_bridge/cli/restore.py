from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from firmware_bridge.cli.backup import settings_after_any_restore
from firmware_bridge.cli.games import FILE
from firmware_bridge.cli.workshop import config_option
from firmware_bridge.errors import BridgeError

if TYPE_CHECKING:
    from firmware_bridge.daemon.backup import Restored

_PATIENCE = 300


@click.command()
@click.argument("file", type=FILE)
@click.option("--games-only", is_flag=True, help="Leave this board's settings and calibration as they are.")
@click.option("--any-calibration", is_flag=True, help="Restore all, even if it seems to be another board's.")
@config_option
def restore(file: Path, games_only: bool, any_calibration: bool, config: Path | None) -> None:
    """Put a backup back. What it replaces is kept in the data directory."""
    from firmware_bridge.daemon.backup import check_backup, restore_backup
    from firmware_bridge.settings.portable import MisfitError, OtherBoardError
    from firmware_bridge.settings.saving import data_dir
    from firmware_bridge.store.errors import InUseError
    from firmware_bridge.store.store import Store

    settings, packed = settings_after_any_restore(config), _read(file)
    data = data_dir(settings)
    try:
        backup = check_backup(packed, None if games_only else settings, any_calibration=any_calibration)
    except BridgeError as error:
        remedy = " With --games-only, the games alone are restored." if isinstance(error, MisfitError) else ""
        if isinstance(error, OtherBoardError):
            remedy += " With --any-calibration, everything is."
        raise BridgeError(error.cause + remedy, file=str(file)) from None
    try:
        store = Store(data)
    except InUseError:
        backup.games.close()
        query = "?only=games" if games_only else "?calibration=any" if any_calibration else ""
        restored = _ask_the_daemon(data, packed, query)
    else:
        try:
            with closing(store):
                restored = restore_backup(backup, store, settings)
        except OSError as error:
            raise BridgeError(f"cannot be written: {error.strerror or error}", file=str(data)) from None
    what = "games"
    if backup.board:
        what = "games, settings and calibration" if backup.board.calibration else "games and settings"
    click.echo(f"Restored the {what}. Games: {restored.games}. What was there is in {data / restored.kept}.")
    for note in restored.notes:
        click.echo(f"{file}: {note}", err=True)


def _read(file: Path) -> bytes:
    from firmware_bridge.store.archive import MAX_PACKED_BYTES

    try:
        with file.open("rb") as opened:
            return opened.read(MAX_PACKED_BYTES + 1)
    except OSError as error:
        raise BridgeError(f"cannot be read: {error.strerror}", file=str(file)) from None


def _ask_the_daemon(data: Path, packed: bytes, query: str) -> "Restored":
    from firmware_bridge.cli.running_service import RunningService
    from firmware_bridge.daemon.backup import Restored

    return Restored(**RunningService(data).request(f"restore{query}", packed, patience=_PATIENCE))
