"""Whatever a table comes to, the store gives it back, and a new table goes on from there."""

import random
from contextlib import closing, suppress
from itertools import groupby

import pytest

from firmware_bridge.daemon import searches
from firmware_bridge.errors import BridgeError
from firmware_bridge.simulation.hands.casual import casual_move
from firmware_bridge.store.store import Store
from tests.daemon.rig import Rig
from tests.store.saved_states import save

MEDDLING = [
    ("undo", {}),
    ("undo", {}),
    ("new-game", {}),
    ("resign", {"side": "west"}),
    ("draw", {}),
    ("swap", {}),
    ("new-series", {}),
    ("players", {"east": "Sun", "west": "Moon"}),
    ("colours", {"east": ["red", "blue"], "west": ["white", "green"]}),
    ("computer", {"side": "east", "level": "gentle"}),
]


class CasualThinker:
    def __init__(self):
        self._answer = None

    def start(self, number, game, level):
        self._answer = number, casual_move(game, random.Random(number))

    def cancel(self):
        self._answer = None

    def poll(self):
        answer, self._answer = self._answer, None
        return answer


def errands(state):
    """Without where a stone is to come from: one that was in a hand is in the reserve by the next start."""
    return [(fix["do"], fix["cell"], fix["stone"]) for fix in state["fixes"]]


@pytest.mark.parametrize(("kind", "seed"), [("linear", 0), ("presence", 1)])
def test_every_saved_state_of_meddled_games_is_resumed(tmp_path, monkeypatch, kind, seed):
    monkeypatch.setattr(searches, "_new_thinker", CasualThinker)
    rig, chance = Rig(kind=kind, autoplay_seed=seed), random.Random(seed)
    for name, body in chance.sample(MEDDLING, len(MEDDLING)):
        rig.wait(chance.uniform(10, 60))
        with suppress(BridgeError):
            rig.command(name, **body)
    views = groupby((report.view for report in rig.reports), lambda view: view.saved_state)
    states = [(saved_state, [*alike][-1].state) for saved_state, alike in views]
    assert any(saved_state.unfinished for saved_state, _ in states)
    assert any(saved_state.previous for saved_state, _ in states)
    for saved_state, _ in states:
        with closing(Store(tmp_path)) as store:
            save(store, saved_state)
        with closing(Store(tmp_path)) as store:
            assert (store.saved_state, store.notice) == (saved_state, None)
    for saved_state, state in states:
        resumed = Rig(saved_state, kind).state
        assert (resumed["moves"], resumed["players"]) == (state["moves"], state["players"])
        assert errands(resumed) == (errands(state) if saved_state.way_back else [])
        assert (resumed["phase"] == "taking") == bool(saved_state.unfinished)
