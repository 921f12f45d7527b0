"""The manager's states and its queue. tests/life runs it with everything else."""

from contextlib import closing
from dataclasses import replace
from importlib.metadata import version

import pytest

from firmware_bridge.daemon.service import Daemon
from firmware_bridge.daemon.states import TRANSITIONS, State
from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import Platform, Setup
from firmware_bridge.simulation.new_board import NewBoard
from firmware_bridge.table import UnknownCommandError
from tests.daemon.rig import Rig
from tests.store.saved_states import played
from web.protocol import RefusedError


def reachable(start):
    found, fresh = set(), {start}
    while fresh:
        fresh = {after for state in fresh for after in TRANSITIONS[state].values()} - found
        found |= fresh
    return found


def test_every_state_leads_to_every_other():
    assert all(reachable(state) == set(State) for state in State)


def test_the_state_has_the_version():
    assert Rig().page.snapshot()["version"] == version("maya-bridge")


def test_requests_that_come_together_on_a_quiet_table_are_served_in_the_next_scans():
    rig = Rig(played("red@b3")).wait(30.3)
    answers = [rig.manager.recording() for _ in range(3)]
    rig.wait(0.05)
    assert all(answer.done() for answer in answers)


def test_a_command_is_answered_with_its_outcome():
    assert Rig(played("red@b3")).page.submit("undo", {})["moves"] == []


def test_a_command_that_was_given_up_on_is_not_carried_out_later():
    rig = Rig(played("red@b3"))
    rig.manager.command("undo", {}).cancel()
    assert rig.wait(1).state["moves"] == ["red@b3"]


def test_refusals_reach_the_sender():
    rig = Rig()
    with pytest.raises(UnknownCommandError):
        rig.command("dance")
    with pytest.raises(BridgeError):
        rig.command("undo")


def test_the_manager_knows_no_simulated_hand():
    rig = Rig()
    answer = rig.manager.command("sim", {"sink": True})
    rig.until(answer.done)
    assert isinstance(answer.exception(), UnknownCommandError)


def test_during_a_restore_every_request_is_refused_at_once_and_play_then_goes_on_from_it():
    rig = Rig(played("red@b3"))
    rig.background.remove(rig.manager.worker)  # The disk takes its time.
    restored = rig.manager.restoring(lambda: rig.store.stage(played("gold@c3 blue@e5")) or "done")
    assert rig.wait(0.1).page.snapshot()["hardware"] == {"status": "restoring"}
    began = rig.manager.now
    for ask in (
        lambda: rig.page.submit("undo", {}),
        rig.page.set_up.state,
        rig.page.backups.make,
        rig.page.trace,
    ):
        with pytest.raises(RefusedError, match="being restored") as refusal:
            ask()
        assert refusal.value.status == 503
    assert rig.manager.now - began < 0.1
    rig.background.append(rig.manager.worker)
    assert rig.until(restored.done).wait(1).state["moves"] == ["gold@c3", "blue@e5"]
    assert (restored.result(), rig.manager.state, rig.state["phase"]) == ("done", State.PLAYING, "playing")


def test_after_a_restore_that_fails_play_goes_on():
    def fail():
        raise OSError("the disk is full")

    rig = Rig(played("red@b3"))
    failed = rig.manager.restoring(fail)
    rig.until(failed.done).wait(1).put("blue", "e5")
    assert (str(failed.exception()), rig.state["moves"]) == ("the disk is full", ["red@b3", "blue@e5"])


def test_a_restored_game_is_not_set_aside_for_the_platform_that_it_replaces():
    rig = Rig(house=Setup(Platform(4, 4)))

    def restore():
        rig.house, rig.store.saved_state = Setup(), played("red@e5")
        loaded = replace(rig.manager.loaded, house=rig.house)
        rig.source.loaded = lambda: loaded

    assert rig.until(rig.manager.restoring(restore).done).state["moves"] == ["red@e5"]


def test_what_is_asked_as_the_daemon_stops_is_refused():
    rig = Rig()
    waiting = rig.manager.command("undo", {})
    rig.manager.close()
    assert [answer.exception(0).status for answer in (waiting, rig.manager.recording())] == [503, 503]


@pytest.mark.parametrize(("actions", "seconds"), [(["open"], 10), (["open", "calibrate"], 120)])
def test_a_phone_that_is_put_away_gives_the_board_back(tmp_path, actions, seconds):
    source = NewBoard(Setup(), linear=True, data=tmp_path, port=0)
    daemon = Daemon(source, pytest.fail, pytest.fail, stay=True)
    manager = daemon.manager

    def wait(seconds):
        for _ in range(round(seconds * 10)):
            manager.scan(manager.now + 0.1)
            manager.worker.step(manager.now)
        return manager.state

    with closing(daemon.store):
        for action in actions:
            manager.set_up(action, {})
            wait(1)
        for _ in range(2):
            manager.set_up(None, {})
            assert wait(seconds - 1) is State.CALIBRATING
        assert wait(2) is State.UNCALIBRATED


def test_the_hardware_is_not_blamed_while_cells_are_tapped_to_pair():
    rig = Rig()
    rig.command("sim", put="red", cell=rig.page.pairing.begin("a phone")["cells"][0]).wait(0.6)
    state = rig.page.snapshot()
    assert (state["phase"], state["hardware"]) == ("offline", {"status": "ready"})


def test_settings_are_in_force_and_answered_before_the_hardware_is_tried_again(tmp_path):
    source = NewBoard(Setup(), linear=True, data=tmp_path, port=0)
    daemon = Daemon(source, pytest.fail, pytest.fail, stay=True)
    source.open_board = pytest.fail
    with closing(daemon.store):
        answer = daemon.manager.set_up("settings", {"game.platform": "4x4"})
        for scan in range(1, 100):
            if not answer.done():
                daemon.manager.scan(scan / 100)
                for work in daemon.background.values():
                    work.step(scan / 100)
    assert answer.result(0)["board"]["choices"]["game.platform"] == "4x4"
    assert daemon.table.snapshot()["setup"]["platform"] == "4x4"
