"""The root of every error that is meant for a person to read."""

from firmware_bridge.message import Message, advice_in, advised
from firmware_bridge.wording import sentence


class BridgeError(Exception):
    """Bad input or a failed check. Whoever knows the file and the line fills them in.

    What a player may come to read is given as a Message, and `cause` can then be translated.
    """

    def __init__(self, cause: str | Message, *, line: int | None = None, file: str | None = None) -> None:
        self.message = cause if isinstance(cause, Message) else None
        self.cause: str = sentence(cause) if isinstance(cause, Message) else cause
        super().__init__(self.cause)
        self.line = line
        self.file = file

    def __str__(self) -> str:
        place = [part for part in (self.file, self.line and f"line {self.line}") if part]
        return advised(f"{', '.join(place)}: {self.cause}", advice_in(self.cause)) if place else self.cause


def quoted(text: str, limit: int = 40) -> str:
    """Somebody's text, short and free of control characters, for use in a message."""
    return repr(text if len(text) <= limit else text[:limit] + "...")
