import random
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import click

from firmware_bridge.cli.run import lasting_imports
from firmware_bridge.rules import Platform, Setup
from firmware_bridge.store.directory import demo_data_dir
from web.address import DEFAULT_PORT

if TYPE_CHECKING:
    from web.server import PageServer


@click.command()
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=DEFAULT_PORT,
    metavar="N",
    help=f"The page's port: {DEFAULT_PORT} unless told, and any free one for 0.",
)
@click.option(
    "--data", type=click.Path(path_type=Path), metavar="DIR", help="Where to keep the demo's games."
)
@click.option("--sensors", type=click.Choice(["linear", "presence"]), default="linear", show_default=True)
@click.option("--platform", default="5x5", show_default=True, metavar="P", help="COLUMNSxROWS, or a map.")
@click.option("--autoplay", is_flag=True, help="Let simulated hands play both sides.")
@click.option("--new-board", is_flag=True, help="Begin with a board that must be set up from the page.")
def demo(
    port: int,
    data: Path | None,
    sensors: Literal["linear", "presence"],
    platform: str,
    autoplay: bool,
    new_board: bool,
) -> None:
    """Run the daemon on a simulated board, on this machine only."""
    with lasting_imports():
        from firmware_bridge.daemon.address import Listening
        from firmware_bridge.daemon.service import serve
        from firmware_bridge.daemon.sources import LoadedSettings
        from firmware_bridge.simulation.demo import Demo, Simulation

    house = Setup(Platform.parse(platform))
    if new_board:
        from firmware_bridge.simulation.new_board import NewBoard

        if autoplay:
            raise click.UsageError("--autoplay needs a board that is set up, so leave out --new-board")
        data = data or demo_data_dir() / f"new-board-{sensors}"
        click.echo(f"What the board learns is kept. For a new one, delete {data}.")
        serve(NewBoard(house, linear=sensors == "linear", data=data, port=port), _invite, stay=True)
        return
    seed = random.getrandbits(32) if autoplay else None
    loaded = LoadedSettings(data or demo_data_dir(), Listening("127.0.0.1", port), house)
    serve(Demo(loaded, lambda: Simulation(house, sensors, seed)), _invite)


def _invite(server: "PageServer") -> None:
    click.echo(f"Open {server.paired_url}")
    click.echo("Press Ctrl+C to stop. The game is kept.")
