"""The names by which phones reach the page."""

import ipaddress
import re
import socket
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

DEFAULT_PORT = 8080
HOTSPOT_ADDRESS = "10.42.0.1"
_ROUTES = Path("/proc/net/fib_trie")
_ALL_INTERFACES = ("", "0.0.0.0", "::")
_ROUTER_DOMAINS = ("lan", "home", "home.arpa", "internal", "localdomain", "fritz.box")
_HOST_HEADER = re.compile(r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<name>[\w.-]+?)\.?)(?::[0-9]{1,5})?")


def page_url(host: str, port: int) -> str:
    """The address of a server that listens on `host`."""
    if host in _ALL_INTERFACES:
        host = f"{_machine_name()}.local"
    return f"http://[{host}]:{port}/" if ":" in host else f"http://{host}:{port}/"


def page_urls(host: str, port: int, *, hotspot: bool) -> list[str]:
    """That, and then the IP addresses: Android before 12, or under a VPN, cannot look up a .local name."""
    hosts = [host]
    if host in _ALL_INTERFACES:
        hosts += sorted(_own_addresses(), key=lambda address: address == HOTSPOT_ADDRESS)
        hosts += [HOTSPOT_ADDRESS] if hotspot else []
    return [page_url(each, port) for each in dict.fromkeys(hosts)]


def paired_url(page: str, key: str) -> str:
    """Browsers do not send the fragment, so the key reaches no log."""
    return f"{page}#key={key}"


class KnownHosts:
    """Names that no stranger's web site can have, so that none can point its own name at the board."""

    def __init__(self, extra: Iterable[str] = ()) -> None:
        machine = _machine_name()
        self._names = {
            "localhost",
            machine,
            socket.gethostname().lower(),
            *(f"{machine}.{domain}" for domain in _ROUTER_DOMAINS),
            *(name.lower().removesuffix(".") for name in extra),
        }

    def __contains__(self, header: str) -> bool:
        match = _HOST_HEADER.fullmatch(header.lower())
        if not match:
            return False
        name = match["ipv6"] or match["name"]
        return name in self._names or name.endswith(".local") or _is_ip_address(name)


def _machine_name() -> str:
    return socket.gethostname().partition(".")[0].lower()


def _own_addresses() -> list[str]:
    """From Linux's routes, since the service may not open the netlink socket that would list them."""
    with suppress(OSError):
        found = re.findall(r"([\d.]+)\n(?: +/.*\n)*? +/32 host LOCAL", _ROUTES.read_text())
        return [address for address in found if not address.startswith(("127.", "169.254."))]
    return []


def _is_ip_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True
