import os
import shlex
from pathlib import Path

import click

from firmware_bridge.builds.common.build import build_named, build_names
from firmware_bridge.cli.workshop import config_option
from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import Platform, Setup


@click.command()
@click.option(
    "--build",
    required=True,
    type=click.Choice(build_names(), case_sensitive=False),
    help="How the board is wired.",
)
@click.option(
    "--platform", default="5x5", metavar="P", help="COLUMNSxROWS, or a map like ooo/o.o/ooo.  [5x5]"
)
@config_option
def init(build: str, platform: str, config: Path | None) -> None:
    """Write a commented settings file with the usual wiring."""
    from firmware_bridge.builds.common.build import default_settings
    from firmware_bridge.settings.loading import settings_path
    from firmware_bridge.settings.saving import write_atomically
    from firmware_bridge.settings.template import settings_text

    path = settings_path(config)
    settings = default_settings(path, build, Setup(Platform.parse(platform)))
    if os.path.lexists(path):
        raise BridgeError("this file exists: edit it, or move it away to start again", file=str(path))
    write_atomically(path, settings_text(settings).encode())
    option = f" --config {shlex.quote(str(path))}" if config else ""
    playable = settings.setup.platform.has_line
    steps = ["flash"] * build_named(build).has_firmware
    steps += ["doctor", "calibrate", "run"] if playable else ["monitor"]
    if not playable:
        click.echo("No code can be made on that platform, so it serves only to try sensors out.")
    click.echo(f"Wrote {path}. Check its colours and pins, and then run:")
    click.echo("\n".join(f"  maya-bridge {step}{option}" for step in steps))
