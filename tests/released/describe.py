"""Run by any release: prints what it reads from the settings here, and what it offers to programs."""

import inspect
import json
from importlib import import_module
from pathlib import Path

import click
import msgspec

import firmware_bridge
from firmware_bridge import rules
from firmware_bridge.cli.main import main

ours = Path(firmware_bridge.__file__).parent
package = next(name for name in ("settings", "config", "setup") if (ours / name / "schema.py").exists())
loading = "loading" if package == "settings" else "settings"
load_settings = import_module(f"firmware_bridge.{package}.{loading}").load_settings
load_calibration = import_module(f"firmware_bridge.{package}.calibration").load_calibration


def board(path):
    settings = load_settings(path)
    parts = ("build", "sensors", "leds", "chamber", "buttons", "web")
    read = {part: getattr(settings, part) for part in parts} | {"calibration": load_calibration(settings)}
    return msgspec.to_builtins(read | {"game": dict(settings.setup.header())})


def surface(thing):
    """The places of a function's parameters, a class's public members, or a constant's value."""
    if inspect.isclass(thing):
        own = [name for name in dir(thing) if not name.startswith("_") and not hasattr(Exception, name)]
        members = {name: getattr(thing, name) for name in own}
        fields = dict.fromkeys(getattr(thing, "__dataclass_fields__", ()), "attribute")
        return fields | {
            name: surface(member) if inspect.isfunction(member) or inspect.ismethod(member) else "attribute"
            for name, member in members.items()
        }
    if inspect.isfunction(thing) or inspect.ismethod(thing):
        return {name: place for place, name in enumerate(inspect.signature(thing).parameters)}
    return repr(thing)


def flags(name):
    command = main.get_command(click.Context(main), name)
    return {flag: option.required for option in command.params for flag in option.opts}


described = {
    "boards": {path.name: board(path) for path in Path().glob("*.toml")},
    "rules": {name: surface(getattr(rules, name)) for name in rules.__all__},
    "commands": {name: flags(name) for name in main.list_commands(click.Context(main))},
}
print(json.dumps(described))
