"""What the board sounds, through the whole daemon on the simulated board."""

import pytest

from firmware_bridge.errors import BridgeError
from firmware_bridge.sound import TUNES
from firmware_bridge.store.store import Store
from hw.errors import HardwareError
from hw.speech import Trouble
from hw.tones import Note, check_tune
from tests.daemon.rig import Rig

NAMES = {tune: name for name, tune in TUNES.items()}


class Ear:
    """A buzzer and a speaker."""

    trouble = failure = None

    def __init__(self):
        self.tunes, self.said = [], []

    def play(self, tune):
        if self.failure:
            raise self.failure
        self.tunes.append(NAMES[tuple(tune)])

    def say(self, sentences):
        self.said += sentences

    def hush(self):
        self.said.append(None)

    def close(self):
        pass


def listening(**options):
    ear = Ear()
    return Rig(buzzer=ear, speaker=ear, **options), ear


def hold(rig, *buttons, seconds=2.5):
    for button in buttons:
        rig.command("sim", button=button, hold=seconds)
    return rig.wait(seconds + 0.5)


def test_the_tunes_differ_and_are_short_enough_to_play():
    assert len(NAMES) == len(TUNES)
    for tune in TUNES.values():
        check_tune([Note(*note) for note in tune])
        assert sum(milliseconds for _, milliseconds in tune) < 1500


def test_each_turn_the_code_and_the_end_sound_once():
    rig, ear = listening()
    for stone, cell in (("red", "a1"), ("gold", "b1"), ("white", "c1")):
        rig.put(stone, cell)
    assert ear.tunes == ["move", "move", "code"]
    rig.command("resign", side="west").wait(15)
    assert ear.tunes[3:] == ["game_over"]
    assert ear.said == [event["text"] for event in rig.state["events"]]


def test_a_fault_sounds_once_and_its_sentence_stops_when_it_is_mended():
    rig, ear = listening()
    rig.put("blue", "a1").until(lambda: rig.state["phase"] == "fixing").wait(5)
    assert ear.tunes == ["fault"]
    assert None not in ear.said
    rig.command("sim", lift="a1").wait(2)
    assert ear.tunes == ["fault"]
    assert None in ear.said


def test_a_question_sounds():
    rig, ear = listening(kind="presence")
    rig.put("red", "a1").until(lambda: rig.state["question"])
    assert ear.tunes == ["question"]
    assert ear.said == [rig.state["question"]["text"]]


def test_what_happens_while_muted_is_never_sounded():
    rig, ear = listening()
    assert rig.page.submit("sound", {"on": False})["sound"] is False
    rig.put("red", "a1")
    assert rig.page.submit("sound", {"on": True})["sound"] is True
    assert (ear.tunes, ear.said) == (["muted", "unmuted"], [None])
    rig.wait(1).put("blue", "e5")
    assert ear.tunes[2:] == ["move"]


@pytest.mark.parametrize("body", [{}, {"on": "no"}, {"on": 0}])
def test_the_switch_takes_only_true_or_false(body):
    with pytest.raises(BridgeError, match="on"):
        Rig().command("sound", **body)


@pytest.mark.parametrize("kind", ["linear", "presence"])
def test_holding_both_gold_buttons_switches_the_sound_and_does_nothing_else(kind):
    rig, ear = listening(kind=kind)
    before = rig.state
    hold(rig, "east-gold", "west-gold")
    changed = {key for key in before if rig.state[key] != before[key]}
    assert changed == {"sound", "events"}
    hold(rig, "west-gold", "east-gold")
    assert rig.state["sound"]
    assert ear.tunes == ["muted", "unmuted"]


def test_no_other_way_of_holding_buttons_mutes():
    rig, _ = listening()
    hold(rig, "east-gold", "west-gold", seconds=1.5)
    hold(rig, "east-left", "east-right")
    hold(rig, "east-gold", "west-right")
    hold(rig, "undo")
    assert rig.state["sound"]


def test_muting_in_an_exercise_outlasts_it_and_a_restart(tmp_path):
    rig, _ = listening(store=Store(tmp_path))
    rig.command("exercise", id="lesson")
    hold(rig, "east-gold", "west-gold")
    rig.command("exercise", id=None).wait(1)
    rig.store.close()
    rig, ear = listening(store=Store(tmp_path))
    rig.put("red", "a1")
    rig.store.close()
    assert (rig.state["moves"], rig.page.snapshot()["sound"], ear.tunes, ear.said) == (
        ["red@a1"],
        False,
        [],
        [],
    )


def test_a_board_with_nothing_to_sound_with_says_so():
    state = Rig(buzzer=None).page.submit("sound", {"on": True})
    assert (state["sound"], state["can_sound"]) == (False, False)


def test_failures_are_warnings_for_as_long_as_they_last():
    rig, ear = listening()
    ear.failure = HardwareError("bad handle")
    rig.put("red", "a1").wait(20)
    ear.trouble = Trouble("no_speaker", "no such device")  # While the board idles.
    buzzer, speech = rig.wait(1).page.snapshot()["warnings"]
    assert ("bad handle" in buzzer, "no such device" in speech) == (True, True)
    ear.failure = ear.trouble = None
    state = rig.put("blue", "e5").page.snapshot()
    assert (len(state["moves"]), state["warnings"]) == (2, [])


def test_the_demo_hands_its_tune_to_the_page():
    tune = Rig().put("red", "a1").page.snapshot()["tune"]
    assert tune["notes"] == [list(note) for note in TUNES["move"]]
