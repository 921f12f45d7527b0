"""Text files as people's editors save them."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from charset_normalizer import from_bytes

from firmware_bridge.errors import BridgeError

T = TypeVar("T")

_ENCODINGS = ["utf_8", "cp1252", "utf_16", "utf_16_le", "utf_16_be", "utf_32"]
_ANY_MESS = 1
"""Notation and JSON look nothing like prose, so little is refused for its looks."""


def read_file(path: Path, parse: Callable[[str], T], max_bytes: int) -> T:
    """Parses a text file. Any error names the file."""
    try:
        with path.open("rb") as file:
            data = file.read(max_bytes + 1)
        if len(data) > max_bytes:
            raise BridgeError(f"the file is larger than the limit of {max_bytes // 1024:,} KiB")
        return parse(decode(data))
    except OSError as error:
        raise BridgeError(error.strerror or "cannot be read", file=str(path)) from None
    except BridgeError as error:
        error.file = str(path)
        raise


def decode(data: bytes) -> str:
    """The text, with plain newlines and without byte order marks or a DOS end mark."""
    # A file system that lost power may pad the file with zeros. No character ends in four of them.
    data = data.rstrip(b"\0") if data.endswith(bytes(4)) else data
    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=_ANY_MESS, preemptive_behaviour=False)
    # By its looks, "d3\u00d7c3" in UTF-8 would be taken for Windows-1252.
    found = min(
        fitting,
        key=lambda it: ("\0" in str(it), it.encoding != "utf_8", it.encoding != "cp1252", it),
        default=None,
    )
    if found is None:
        raise BridgeError("this is not a text file", line=1)
    text = str(found).replace("\ufeff", "").rstrip("\x00\x1a")
    text = text.replace("\r\r\n", "\r\n").replace("\r\n", "\n").replace("\r", "\n")
    if "\x00" in text:
        raise BridgeError("this is not a text file", line=text.count("\n", 0, text.index("\x00")) + 1)
    return text
