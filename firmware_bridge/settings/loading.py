"""Finding and reading the settings file."""

import os
from dataclasses import replace
from pathlib import Path

from platformdirs import user_config_path

from firmware_bridge.builds.common.build import build_names, default_settings
from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.message import advised
from firmware_bridge.settings.choices import with_saved_choices
from firmware_bridge.settings.conflicts import conflicts
from firmware_bridge.settings.document import Document, read_keys, read_setup, read_wiring, suggestion
from firmware_bridge.settings.schema import ButtonKeys, GeneralKeys, Settings
from firmware_bridge.textfile import read_file

__all__ = [
    "Settings",
    "load_settings",
    "load_settings_file",
    "parse_settings",
    "salvage_settings",
    "settings_path",
]

MAX_SETTINGS_BYTES = 64 * 1024
SYSTEM_SETTINGS = Path("/etc/maya-bridge/settings.toml")

_TABLES = ("game", "sensors", "leds", "chamber", "buttons", "sound", "web", "wiring")


def settings_path(path: Path | None) -> Path:
    if path:
        return path
    if named := os.environ.get("MAYA_BRIDGE_CONFIG"):
        return Path(named)
    if os.path.lexists(SYSTEM_SETTINGS):
        return SYSTEM_SETTINGS
    return user_config_path("maya-bridge") / SYSTEM_SETTINGS.name


def load_settings(path: Path | None) -> Settings:
    """Those in force: the file's, with what has been changed on the page since."""
    return with_saved_choices(load_settings_file(path))


def load_settings_file(path: Path | None) -> Settings:
    found = settings_path(path)
    if not os.path.lexists(found) and os.path.lexists(f"{found}.txt"):
        raise BridgeError(
            f"an editor has added .txt to its name: rename it to {found.name}", file=f"{found}.txt"
        )
    if not os.path.lexists(found):
        advice = "Write one with `maya-bridge init --build BUILD`."
        raise BridgeError(advised("there is no such settings file", advice), file=str(found))
    return read_file(found, lambda text: parse_settings(text, found), MAX_SETTINGS_BYTES)


def parse_settings(text: str, path: Path) -> Settings:
    """A key that is left out has the value that `init` gives it, but a button that is left out is absent."""
    document = Document.parse(text)
    general = read_keys(document, "", GeneralKeys(""))
    for table in [*document.tables, *(key.partition(".")[0] for key in document.values if "." in key)]:
        if table not in _TABLES:
            raise document.error(table, f"there is no table {quoted(table)}: {suggestion(table, _TABLES)}")
    builds = " or ".join(f'"{name}"' for name in build_names())
    if "build" not in document.values:
        raise BridgeError(f"build is missing: begin the file with build = {builds}", line=1)
    if general.build not in build_names():
        raise document.error("build", f"build cannot be {quoted(general.build)}. It is {builds}")
    setup = read_setup(document)
    with document.blaming("game.platform"):
        usual = default_settings(path, general.build, setup)
    settings = replace(
        usual,
        sensors=read_keys(document, "sensors.", usual.sensors),
        leds=read_keys(document, "leds.", usual.leds),
        chamber=read_keys(document, "chamber.", usual.chamber),
        buttons=read_keys(document, "buttons.", ButtonKeys()),
        sound=read_keys(document, "sound.", usual.sound),
        web=read_keys(document, "web.", usual.web),
        data=_data_dir(general.data, path),
        wiring=read_wiring(document),
    )
    for keys, cause in conflicts(settings):
        raise document.error(next((key for key in keys if key in document.values), keys[0]), cause)
    return settings


def salvage_settings(path: Path) -> tuple[Path | None, int | None]:
    """The data directory and the page's port, as far as a file with a mistake in it still gives them."""
    try:
        values = read_file(path, Document.parse, MAX_SETTINGS_BYTES).values
    except BridgeError:
        return None, None
    data, port = values.get("data"), values.get("web.port")
    return (
        _data_dir(data, path) if isinstance(data, str) and data.isprintable() else None,
        port if type(port) is int and 0 <= port <= 65535 else None,
    )


def _data_dir(named: str, path: Path) -> Path | None:
    return path.parent.absolute() / os.path.expanduser(named) if named else None  # noqa: PTH111
