from contextlib import closing, suppress
from pathlib import Path

import click

from firmware_bridge.cli.workshop import config_option


@click.command()
@config_option
def monitor(config: Path | None) -> None:
    """Show the raw readings live, and test the LEDs. Ctrl+C ends it."""
    from rich.live import Live

    from firmware_bridge.builds.common.build import build_of
    from firmware_bridge.cli.board_access import BoardAccess, DirectAccess, borrow
    from firmware_bridge.cli.dashboard import dashboard
    from firmware_bridge.settings.loading import load_settings

    settings = load_settings(config)
    platform, linear = settings.setup.platform, build_of(settings).linear
    access: BoardAccess = borrow(settings) or DirectAccess(settings)
    with closing(access), suppress(KeyboardInterrupt):
        access.act("lights", {"on": True})
        with Live(auto_refresh=False) as live:
            while True:
                live.update(dashboard(access.look(), platform, linear=linear), refresh=True)
