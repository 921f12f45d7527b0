"""Renames and forgets for the running daemon: the other side of `web.protocol.People`."""

import sqlite3
from collections.abc import Callable
from functools import partial

from msgspec import Struct

from firmware_bridge.daemon.manager import Line
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message, verbatim
from firmware_bridge.store import people
from firmware_bridge.store.errors import DamagedError, DiskError
from firmware_bridge.store.store import Store
from firmware_bridge.table.commands import parse_body
from firmware_bridge.table.people import Count, PlayerName, name_key
from firmware_bridge.table.seating import clean_name
from firmware_bridge.wording import sentence
from web.protocol import Json, RefusedError

Change = Callable[[sqlite3.Connection], None]


class _Rename(Struct, forbid_unknown_fields=True, rename={"old": "from", "new": "to"}):
    old: PlayerName
    new: PlayerName


class _Forget(Struct, forbid_unknown_fields=True):
    number: Count | None = None
    name: PlayerName | None = None


class LivePeople:
    """A change is made while no table runs. So a name leaves the events and the trace too."""

    def __init__(self, line: Line, store: Store) -> None:
        self._line, self._store = line, store

    def names(self) -> list[str]:
        try:
            return self._store.names()
        except BridgeError as error:
            raise RefusedError(
                sentence(Message("refused.games_unreadable", cause=error.cause)), 503
            ) from None

    def rename(self, body: Json) -> Json:
        return self._amend(partial(self._renaming, body))

    def forget(self, body: Json) -> Json:
        return self._amend(partial(self._forgetting, body))

    def _renaming(self, body: Json) -> Change:
        request = parse_body("rename", body, _Rename)
        old, new = self._known(request.old), clean_name(request.new)
        if not new:
            raise BridgeError(Message("refused.no_name"))
        self._store.require_one_person(old, new)
        return partial(people.rename, old=old, new=new)

    def _forgetting(self, body: Json) -> Change:
        match parse_body("forget", body, _Forget):
            case _Forget(None, str(name)):
                return partial(people.forget, name=self._known(name))
            case _Forget(int(number), None):
                if [game["number"] for game in self._store.past_games(number + 1, 1)] != [number]:
                    raise RefusedError(sentence(Message("refused.not_past", number=number)), 404)
                return partial(people.delete, number=number)
        raise BridgeError("forget: give either `number` or `name`")

    def _known(self, name: str) -> str:
        if name_key(name) not in map(name_key, self.names()):
            raise RefusedError(sentence(Message("refused.no_such_person")), 404)
        return name

    def _amend(self, prepare: Callable[[], Change]) -> Json:
        """What can be refused at once is refused before the table is stopped."""
        try:
            change = prepare()
            self._line.restoring(partial(self._store.amend, change), Message("prompt.amending"))
        except (DamagedError, DiskError) as error:
            problem = verbatim(str(error))
            raise RefusedError(sentence(Message("refused.history_unchanged", problem=problem)), 503) from None
        except BridgeError as refusal:
            raise RefusedError(refusal.cause) from None
        return self._line.caught_up()
