"""What the page's teaching sheets ask for. Each part is imported when it is first wanted."""

import threading
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from firmware_bridge.errors import BridgeError
from firmware_bridge.store.rows import StoredGame
from firmware_bridge.table.saved_state import SavedState
from web.protocol import Json, RefusedError, Table

if TYPE_CHECKING:
    from firmware_bridge.review.reviewer import Reviewer


class Teacher:
    """The other side of `web.protocol.Teacher`."""

    def __init__(
        self,
        table: Table,
        stored: Callable[[int], StoredGame | None],
        outcomes: Callable[[], Iterable[Json]],
        saved_state: Callable[[], SavedState],
    ) -> None:
        self._table, self._stored, self._outcomes, self._saved_state = table, stored, outcomes, saved_state
        self._lock = threading.Lock()
        self._reviewer: Reviewer | None = None

    def review(self, number: int) -> Json | None:
        from firmware_bridge.review.report import report
        from firmware_bridge.review.reviewer import Reviewer

        if not (stored := self._stored(number)):
            return None
        with self._lock:
            self._reviewer = self._reviewer or Reviewer(lambda: bool(self._table.snapshot().get("thinking")))
        game = stored.seated.game
        try:
            judgements = self._reviewer.judgements(game)
        except BridgeError as failure:
            raise RefusedError(failure.cause, 503) from None
        progress = {"done": len(judgements), "of": len(game.moves)}
        finished = len(judgements) == len(game.moves)
        return progress | report(game, judgements, stored.seated.names) if finished else progress

    def standings(self) -> Json:
        from firmware_bridge.store.standings import standings

        return {"standings": standings(self._outcomes())}

    def exercises(self) -> Json:
        from firmware_bridge.learning.syllabus import syllabus

        saved_state = self._saved_state()
        return syllabus(saved_state.current.game.setup.platform, saved_state.preferences.solved)
