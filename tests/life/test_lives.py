"""A few seeded evenings, and proof that the simulator notices what it claims to. `make life` lives more."""

import pytest

from firmware_bridge.daemon import publisher
from firmware_bridge.daemon.manager import Manager
from firmware_bridge.daemon.publisher import Publisher
from firmware_bridge.store import people
from firmware_bridge.store.store import Store
from firmware_bridge.table.people import SeatedGame
from tests.life import evening
from tests.life.evening import Evening, live, told
from tests.life.page import open_page

SEEDS = range(20)


@pytest.fixture(scope="module")
def outcomes():
    return [live(seed) for seed in SEEDS]


def test_no_invariant_breaks_and_the_page_shows_each_state(outcomes):
    for outcome in outcomes:
        assert not outcome.broken, told(outcome)
    with open_page() as page:
        for outcome in map(page.judge, outcomes):
            assert not outcome.broken, told(outcome)
        unshowable = outcomes[0].shown[0].replace(b'"sunk":', b'"sank":')
        assert page.judge(outcomes[0]._replace(shown=[unshowable])).broken.invariant == "shown"


@pytest.mark.parametrize("seed", range(3))
def test_the_sensor_check_does_not_blame_the_stones_of_a_lesson(monkeypatch, seed):
    def check_during_a_lesson(family):
        family.undisturbed = True
        family.obey()
        family.command("exercise", id="lesson")
        family.obey()
        family.turn()
        assert family.home.stones
        family.open_set_up()
        family.home.wait(1.2, step=0.02)
        assert [it["text"] for it in family.desk()["workshop"]["findings"] if not it["ok"]] == []

    monkeypatch.setattr(Evening, "live", check_during_a_lesson)
    assert not (outcome := live(seed)).broken, told(outcome)


def test_a_seed_tells_the_same_story_again():
    assert told(live(3)) == told(live(3))


@pytest.mark.parametrize(
    ("owner", "method", "faulty", "invariant"),
    [
        (Store, "flush", lambda store: None, "nothing lost"),
        (Publisher, "_may_go", lambda *_: True, "nothing lost"),
        (Manager, "_why_not", lambda *_: 1 / 0, "no crash"),
        (Manager, "_plan_review", lambda manager: None, "back to play"),
        (Manager, "_wake", lambda manager: None, "answered"),
        (publisher, "_log_news", lambda _, state: publisher._log.info(state["prompt"]), "private"),
    ],
    ids=[
        "nothing is saved",
        "told before it is saved",
        "a crash",
        "no second try",
        "a request sleeps",
        "a leak",
    ],
)
def test_a_planted_fault_is_found(monkeypatch, owner, method, faulty, invariant):
    monkeypatch.setattr(owner, method, faulty)
    assert any(outcome.broken and outcome.broken.invariant == invariant for outcome in map(live, range(60)))


@pytest.mark.parametrize(
    ("owner", "method", "faulty"),
    [(SeatedGame, "filed", lambda seated: seated), (people, "_work_out_points", lambda *_, **__: None)],
    ids=["the last to sit down wins", "points are not worked out again"],
)
def test_unfair_points_are_found(monkeypatch, owner, method, faulty):
    monkeypatch.setattr(owner, method, faulty)
    monkeypatch.setattr(
        evening, "_ACTIVITIES", {Evening.play: 0.01, Evening.play_for_points: 3, Evening.put_history_right: 2}
    )
    assert any(outcome.broken and outcome.broken.invariant == "fair" for outcome in map(live, range(60)))
