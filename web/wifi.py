"""The name and password of the board's own Wi-Fi, as the installer has noted them."""

from pathlib import Path
from typing import NamedTuple


class Wifi(NamedTuple):
    name: str
    password: str

    @property
    def login(self) -> str:
        """The text of a QR code that makes a phone join."""
        from segno.helpers import make_wifi_data

        return make_wifi_data(self.name, self.password, "WPA")


def own_wifi(data: Path) -> Wifi | None:
    try:
        values = dict(line.split("=", 1) for line in (data / "hotspot.txt").read_text().splitlines())
        return Wifi(values["ssid"], values["psk"])
    except (OSError, ValueError, KeyError):
        return None
