from contextlib import closing
from pathlib import Path

import click

from firmware_bridge.cli.workshop import config_option


@click.command()
@config_option
def flash(config: Path | None) -> None:
    """Put the firmware on a Pico that has MicroPython. It replaces the Pico's main.py."""
    from firmware_bridge.builds.common.build import build_of
    from firmware_bridge.cli.board_access import borrow
    from firmware_bridge.settings.loading import load_settings

    settings = load_settings(config)
    if (build := build_of(settings)).has_firmware and (access := borrow(settings)):
        with closing(access):
            device = access.flash()
    else:
        device = build.flash()
    click.echo(f"The firmware is on the Pico at {device}, which is restarting. Next: maya-bridge doctor")
