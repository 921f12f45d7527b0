"""What the routes need from a table. Every method may be called from any thread."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol

Json = Mapping[str, Any]


class RefusedError(Exception):
    """A command that was not carried out. The text is for the player."""

    def __init__(self, text: str, status: int = 400) -> None:
        super().__init__(text)
        self.text = text
        self.status = status


class OtherBoardRefusedError(RefusedError):
    """A backup that seems to be another board's. Its owner may insist."""


class Teacher(Protocol):
    def review(self, number: int) -> Json | None:
        """A stored game's review, or how far it has got. It never waits for it."""

    def standings(self) -> Json: ...

    def exercises(self) -> Json: ...


class Pairing(Protocol):
    def begin(self, phone: str) -> Json:
        """Opens a try for the phone at this address, and gives its progress. Or raises RefusedError."""

    def progress(self, ticket: str) -> Json | None: ...


class Backups(Protocol):
    def make(self) -> tuple[bytes, list[str]]:
        """The file, and sentences about whatever it lacks."""

    def kept(self) -> list[Json]:
        """What restores have replaced, the newest first."""

    def kept_copy(self, name: str) -> bytes: ...

    def delete_kept(self, name: str) -> None: ...

    def restore(self, packed: bytes, *, games_only: bool, any_calibration: bool) -> Json: ...


class People(Protocol):
    def names(self) -> list[str]:
        """Of everybody who has played or has a seat, the latest first."""

    def rename(self, body: Json) -> Json:
        """Gives the state afterwards, or raises RefusedError. So does `forget`."""

    def forget(self, body: Json) -> Json: ...


class Table(Protocol):
    @property
    def people(self) -> People: ...

    @property
    def teacher(self) -> Teacher: ...

    @property
    def pairing(self) -> Pairing: ...

    @property
    def backups(self) -> Backups: ...

    def snapshot(self) -> Json:
        """The live state. It is never changed afterwards."""

    def subscribe(self, listener: Callable[[Json], None]) -> Callable[[], None]:
        """Calls `listener`, which must not block, with each new state. Returns the way to unsubscribe."""

    def submit(self, command: str, body: Json) -> Json:
        """Carries a command out and gives the state after it, or raises RefusedError."""

    def assumed(self, body: Json) -> Json:
        """What the command `carry-on` would make of this body. It changes nothing."""

    def now(self) -> float:
        """The time on the clock that the events' `t` is read from."""

    def translated(self, value: Json, lang: str | None) -> Json:
        """With its sentences in the first language of the list `lang` that there is."""

    def translated_text(self, text: str, lang: str | None) -> str: ...

    def page_words(self, lang: str | None) -> Json: ...

    def legal_moves(self) -> list[str]: ...

    def history(self, before: int | None) -> Json: ...

    def past_game(self, number: int) -> Json | None: ...

    def record(self, number: int) -> str | None: ...

    def trace(self) -> Iterable[str]:
        """The flight recorder's lines, each with its newline."""
