"""The soak tells what the electronics cause from what the hands cause."""

from dataclasses import replace

from firmware_bridge.simulation.hands.habits import TIDY
from tests.hands import soak
from tests.hands.bench import Bench
from tests.hands.electrics import TROUBLES
from tests.hands.judge import Judge


def test_the_hands_and_the_magnets_are_the_same_with_sound_electronics():
    troubled, sound = (
        Bench("linear", 12, answering=False, platform="4x3", troubles=TROUBLES, sound=sound).play()
        for sound in (False, True)
    )
    deeds = [deed for deed in troubled.players.diary.deeds if not deed[1].startswith("ELECTRICS")]
    assert deeds == sound.players.diary.deeds != troubled.players.diary.deeds
    assert troubled.board.sensors.fields == sound.board.sensors.fields


def kinds_of_wrong(bench):
    bench.set_table = lambda: None
    counts = Judge(bench).watch().counts
    return [kind for kind in ("nobody played", "misread", "lost") if counts[kind]]


def tidy(sensors):
    return Bench(sensors, 1, answering=False, habits=TIDY, platform="5x5")


def test_a_turn_for_which_no_stone_was_put_down_is_one_that_nobody_played():
    bench = tidy("linear")
    bench.table.command(0, "move", {"move": "gold@c3"})
    assert kinds_of_wrong(bench) == ["nobody played"]


def test_a_stone_of_the_wrong_kind_is_misread():
    bench = tidy("linear")
    signature = bench.profile.signature
    swapped = {"red": "white", "white": "red", "blue": "green", "green": "blue", "gold": "gold"}
    bench.profile = replace(
        bench.profile, signature={swapped[kind]: usual for kind, usual in signature.items()}
    )
    bench.table = None
    bench.set_table()
    assert kinds_of_wrong(bench) == ["misread"]


def test_turns_that_are_never_read_are_lost():
    bench = tidy("linear")
    bench.table.read = lambda *_: None
    assert kinds_of_wrong(bench) == ["lost"]


def test_a_mishap_that_sound_electronics_do_not_have_is_blamed_on_the_electronics(capsys):
    arguments = "--sensors presence --players ignoring --electrics failure --compare --only --seed 0"
    assert soak.main(arguments.split()) == 1
    assert "[the electronics]" in capsys.readouterr().out
