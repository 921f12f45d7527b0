from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import click

from firmware_bridge.cli.games import FILE
from firmware_bridge.cli.new_file import write_new_file
from firmware_bridge.cli.workshop import config_option
from firmware_bridge.errors import BridgeError

if TYPE_CHECKING:
    from firmware_bridge.settings.schema import Settings


@click.command()
@click.argument("file", type=FILE)
@config_option
def backup(file: Path, config: Path | None) -> None:
    """Save the games, settings and calibration in a zip file. The daemon may be running."""
    from firmware_bridge.daemon.backup import make_backup
    from firmware_bridge.settings.saving import data_dir
    from firmware_bridge.store.copies import copy_of_file
    from firmware_bridge.store.errors import DiskError
    from firmware_bridge.store.store import DATABASE_NAME

    settings = settings_after_any_restore(config)
    database = data_dir(settings) / DATABASE_NAME
    try:
        games = copy_of_file(database)
    except (DiskError, OSError) as error:
        cause = f"the games cannot be read ({error}). If the service owns them, run this with sudo"
        raise BridgeError(cause, file=str(database)) from None
    with closing(games):
        packed, notes = make_backup(games, settings)
        write_new_file(file, packed)
        click.echo(f"Wrote {file}. Games: {games.games}.")
    for note in notes:
        click.echo(note, err=True)


def settings_after_any_restore(config: Path | None) -> "Settings":
    """First finishes a restore that a power cut has interrupted, as a start of the daemon does."""
    from firmware_bridge.settings.portable import settings_despite_damage
    from firmware_bridge.settings.saving import data_dir
    from firmware_bridge.store.directory import is_claimed
    from firmware_bridge.store.restoring import finish_restore, unfinished
    from firmware_bridge.store.store import Store

    data = data_dir(settings_despite_damage(config))
    if unfinished(data) and not is_claimed(data):
        with closing(Store(data)) as store:
            finish_restore(store)
    return settings_despite_damage(config)
