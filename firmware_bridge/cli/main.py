"""The entry point. A command's module is imported only when it is used, so that a small Pi starts quickly."""

from importlib import import_module

import click

from firmware_bridge.errors import BridgeError
from firmware_bridge.message import in_terminal
from hw.errors import HardwareError

COMMANDS = (
    "demo",
    "run",
    "pair",
    "backup",
    "restore",
    "init",
    "flash",
    "calibrate",
    "monitor",
    "doctor",
    "check",
    "perft",
    "replay",
    "suggest",
    "review",
    "puzzles",
)


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__package__}.{cmd_name}"), cmd_name)
        return command

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except (BridgeError, HardwareError) as error:
            raise click.ClickException(in_terminal(str(error))) from None


@click.group("maya-bridge", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="maya-bridge", prog_name="maya-bridge")
def main() -> None:
    """Sensors, lights and a phone page for the wooden board game Maya Code."""
