"""The table as the routes see it: the other side of `web.protocol.Table`."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TypeVar

from firmware_bridge.daemon.live_backups import LiveBackups
from firmware_bridge.daemon.live_people import LivePeople
from firmware_bridge.daemon.manager import Line, Manager, Wait
from firmware_bridge.daemon.publisher import Publisher
from firmware_bridge.daemon.teacher import Teacher
from firmware_bridge.errors import BridgeError
from firmware_bridge.message import Message
from firmware_bridge.rules import SIDES, Game, write_record
from firmware_bridge.store.rows import StoredGame, summary_of
from firmware_bridge.store.store import Store
from firmware_bridge.table import OtherGameError, UnknownCommandError
from firmware_bridge.table.live_state import setup_state
from firmware_bridge.wording import Sentence, catalogues, sentence, translated
from web.protocol import Json, RefusedError


class Translating:
    def translated(self, value: Json, lang: str | None) -> Json:
        said: Json = translated(value, catalogues.language(lang))
        return said

    def translated_text(self, text: str, lang: str | None) -> str:
        language = catalogues.language(lang)
        return (
            language.say(text.message, text.names) if isinstance(text, Sentence) else language.translate(text)
        )

    def page_words(self, lang: str | None) -> Json:
        return catalogues.page_words(lang)


GAMES_PER_PAGE = 20
_STATUS: dict[type[BridgeError], int] = {UnknownCommandError: 404, OtherGameError: 409}

T = TypeVar("T")


class _Pairing:
    def __init__(self, manager: Manager, line: Line) -> None:
        self._manager, self._line = manager, line
        self.progress = manager.pairing.progress

    def begin(self, phone: str) -> Json:
        return self._line.outcome(self._manager.between_scans(partial(self._manager.pairing.begin, phone)))


class _SetUp:
    def __init__(self, manager: Manager, line: Line) -> None:
        self._manager, self._line = manager, line

    def state(self) -> Json:
        return self._line.outcome(self._manager.set_up(None, {}))

    def act(self, action: str, body: Json) -> Json:
        try:
            state = self._line.outcome(self._manager.set_up(action, body))
        except BridgeError as refusal:
            raise RefusedError(str(refusal) if refusal.file else refusal.cause) from None
        self._line.caught_up()
        return state


class LiveTable(Translating):
    def __init__(self, manager: Manager, publisher: Publisher, store: Store, wait: Wait) -> None:
        self._manager, self._publisher, self._store = manager, publisher, store
        self._line = Line(manager, publisher, wait)
        self._added: dict[str, Callable[[Json], Future[None]]] = {}
        self.pairing = _Pairing(manager, self._line)
        self.set_up = _SetUp(manager, self._line)
        self.backups = LiveBackups(self._line, store)
        self.people = LivePeople(self._line, store)
        self.teacher = Teacher(self, self._stored, self._outcomes, lambda: publisher.latest().saved_state)
        self.add_to_state = publisher.add_to_state

    def add_command(self, name: str, send: Callable[[Json], Future[None]]) -> None:
        self._added[name] = send

    @property
    def has_state(self) -> bool:
        """True before the first request is served."""
        return self._publisher.release is not None

    def snapshot(self) -> Json:
        return self._publisher.latest().state

    def subscribe(self, listener: Callable[[Json], None]) -> Callable[[], None]:
        return self._publisher.subscribe(listener)

    def send(self, command: str, body: Json) -> Future[None]:
        """As `submit`, without waiting."""
        return self._added[command](body) if command in self._added else self._manager.command(command, body)

    def submit(self, command: str, body: Json) -> Json:
        self._unless_refused(self.send(command, body))
        return self._line.caught_up()

    def assumed(self, body: Json) -> Json:
        return self._unless_refused(self._manager.assumed(body))

    def now(self) -> float:
        return self._manager.now

    def legal_moves(self) -> list[str]:
        state, saved_state = self._publisher.latest()
        if state["next_game"] and not state["next_game"]["ready"]:
            return []
        game = saved_state.current.game
        if state["exercise"] and state["exercise"]["id"]:
            game = Game.new(replace(game.setup, steps=state["setup"]["steps"])).play_all(state["moves"])
        return sorted(map(str, game.legal_moves()))

    def history(self, before: int | None) -> Json:
        with _from_the_disk():
            games = self._store.past_games(before, GAMES_PER_PAGE + 1)
        return {"games": games[:GAMES_PER_PAGE], "more": len(games) > GAMES_PER_PAGE}

    def past_game(self, number: int) -> Json | None:
        if not (stored := self._stored(number)):
            return None
        game = stored.seated.game
        return summary_of(stored) | {
            "setup": setup_state(game.setup),
            "moves": [str(move) for move in game.moves],
            "boards": [position.board() for position in game.positions()],
        }

    def record(self, number: int) -> str | None:
        if not (stored := self._stored(number)):
            return None
        seated = stored.seated
        players = {side: seated.player(side).as_json()["name"] for side in SIDES}
        names = [f"{side.title()}: {name}" for side, name in players.items() if name]
        return write_record(seated.game, [f"Maya Code, game {number}, {stored.played_at}", *names])

    def trace(self) -> Iterable[str]:
        return self._line.outcome(self._manager.recording())

    def _unless_refused(self, answer: Future[T]) -> T:
        try:
            return self._line.outcome(answer)
        except BridgeError as refusal:
            raise RefusedError(refusal.cause, _STATUS.get(type(refusal), 400)) from None

    def _outcomes(self) -> Iterator[Json]:
        with _from_the_disk():
            yield from self._store.outcomes()

    def _stored(self, number: int) -> StoredGame | None:
        with _from_the_disk():
            return self._store.game(number)


@contextmanager
def _from_the_disk() -> Iterator[None]:
    try:
        yield
    except BridgeError as error:
        raise RefusedError(sentence(Message("refused.games_unreadable", cause=error.cause)), 503) from None
