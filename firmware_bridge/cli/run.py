import gc
import logging
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from firmware_bridge.cli.workshop import config_option


@click.command()
@config_option
@click.option(
    "--stay", is_flag=True, help="If the hardware or a file fails, say so on the page and keep trying."
)
def run(config: Path | None, stay: bool) -> None:
    """Run the daemon on the real board."""
    with lasting_imports():
        from firmware_bridge.daemon.board_files import BoardFiles
        from firmware_bridge.daemon.service import serve
        from firmware_bridge.settings.loading import load_settings, settings_path

    if not stay:
        load_settings(config)
    serve(
        BoardFiles(settings_path(config), fall_back=stay),
        # Without the table key, which does not belong in a log.
        lambda server: logging.getLogger(__name__).info("The page is at %s", server.url),
        stay=stay,
    )


@contextmanager
def lasting_imports() -> Iterator[None]:
    """Modules never become garbage. Looking through them would slow the start, and later hold up a scan."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()
