from contextlib import suppress
from random import Random

import pytest

from firmware_bridge.errors import BridgeError
from firmware_bridge.learning.lesson import STEPS
from firmware_bridge.learning.puzzles import all_puzzles
from firmware_bridge.learning.syllabus import syllabus
from firmware_bridge.rules import GOLD, Game, Move, Platform
from firmware_bridge.store.store import Store
from firmware_bridge.table.saved_state import Preferences
from firmware_bridge.table.view import Picture
from firmware_bridge.trace import replay
from tests.tabletop import Tabletop

GAME = "red@b3 gold@c3 white@d3xc3 blue@b2 gold@c3xb2 green@d4"
LESSON = "red@b2 blue@d2 b2-b3 gold@c3 white@d3xd2 green@c2 white@d4xc3 gold@c3xc2xd2"
both_sensors = pytest.mark.parametrize("sensors", ["linear", "presence"])


def stage(top):
    return top.state["exercise"] and top.state["exercise"]["stage"]


def keys(message):
    """Of a message and all that it holds."""
    if isinstance(message, dict):
        return {message.get("key"), *keys(list(message.values()))} - {None}
    return {key for part in message for key in keys(part)} if isinstance(message, list) else set()


def prompted(top):
    return keys(top.state["prompt_message"])


def arrange(top):
    """Does what the lights ask, until they ask for nothing."""
    for _ in range(60):
        if not top.state["fixes"]:
            return top.wait(0.5)
        fix = top.state["fixes"][0]
        assert top.state["lights"][fix["cell"]] in ("wrong", "missing", "hint")
        top.lift(fix["cell"], wait=0.5) if fix["do"] == "lift" else top.put(fix["stone"], fix["cell"])
    raise AssertionError(top.state["prompt"])


def begun(name, sensors="linear", moves="", **header):
    return arrange(Tabletop(sensors, moves, **header).phone("exercise", id=name))


def solve(top):
    """By asking for hints, and moving the computer's stones."""
    while stage(top) == "playing":
        if top.state["turn"] == "east":
            top.phone("hint")
        top.play(top.state["hint"] or top.state["computer"]["move"])
    return top


def solved(top):
    return top.table.view().saved_state.preferences.solved


def a_wrong_try(name):
    """A plain place, and the reply that defeats it."""
    refutations = all_puzzles()[name].solution.refutations
    return next(
        (move, reply)
        for reply, moves in refutations.items()
        for move in moves.split()
        if "@" in move and "x" not in move
    )


@both_sensors
def test_the_lesson_teaches_each_thing_in_turn(sensors):
    top = begun("lesson", sensors)
    for move in LESSON.split():
        arrange(top)
        if top.state["exercise"]["id"] != "lesson-5":
            assert Move.parse(move).target in top.lit("hint")
        top.play(move)
    said = keys([event["message"] for event in top.events])
    topics = ("place", "step", "sink", "sink.remove", "take", "take.remove", "win", "done")
    assert {f"lesson.{topic}" for topic in topics} <= said
    assert ("lesson.name_it" in said) == (sensors == "presence")
    assert (stage(top), solved(top), top.said("fault"), top.said("game_over")) == (
        "solved",
        ("lesson",),
        [],
        [],
    )
    top.lift(*top.stones).wait(1)
    assert (stage(top), top.phase, top.moves) == (None, "playing", "")


def test_the_lesson_works_in_other_colours_with_straight_steps_on_a_small_platform():
    top = begun("lesson", platform="4x4", east="blue black", west="white red", steps="orthogonal")
    while stage(top) != "solved":
        arrange(solve(top))
    assert set(top.stones.values()) == {"blue", "black", GOLD}


@pytest.mark.parametrize(
    ("step", "move", "key"),
    [
        ("lesson-1", "white@a1", "lesson.other_turn"),
        ("lesson-3", "white@d3xc3", "lesson.other_removal"),
        ("lesson-5", "red@a1", "lesson.no_win"),
    ],
)
def test_another_turn_than_the_lesson_asks_for_is_led_back(step, move, key):
    top = begun(step)
    stones = top.stones
    top.play(move)
    assert (stage(top), key in prompted(top)) == ("retry", True)
    assert (stage(arrange(top)), top.stones, top.state["exercise"]["id"]) == ("playing", stones, step)


@pytest.mark.parametrize(
    ("name", "sensors"),
    [("code1-1", "presence"), ("win1-1", "linear"), ("code3-1", "linear"), ("win3-1", "presence")],
)
def test_a_puzzle_is_set_up_by_the_lights_and_answered_by_the_board(name, sensors):
    top, puzzle = begun(name, sensors), all_puzzles()[name]
    assert top.stones == Game.new().play_all(puzzle.moves).position.board()
    assert (stage(solve(top)), solved(top)) == ("solved", (name,))
    assert len(top.state["moves"]) == len(puzzle.moves) + 2 * puzzle.turns - 1
    assert (top.state["result"], top.said("fault"), top.said("game_over")) == (None, [], [])


def test_every_puzzle_can_be_played_to_its_end():
    top = Tabletop()
    for cell in top.cells:
        top.phone("ignore", cell=cell)
    for name in all_puzzles():
        top.phone("exercise", id=name)
        while stage(top) == "playing":
            if top.state["turn"] == "east":
                top.phone("hint")
            top.phone("move", move=top.state["hint"] or top.state["computer"]["move"])
    assert set(solved(top)) == set(all_puzzles())


def test_the_lights_cheer_a_solved_puzzle_and_then_rest():
    top = begun("code1-1").phone("hint")
    top.phone("move", move=top.state["hint"])
    assert top.table.view().picture.finale == "east"
    assert top.wait(15).table.view().picture == Picture()


def test_the_stone_to_set_up_is_shown_in_its_colour():
    top = Tabletop().phone("exercise", id="code1-1")
    fix, lit = top.state["fixes"][0], top.table.view().picture.to_place
    assert (lit.cell, lit.stone) == (fix["cell"], fix["stone"])


def test_a_wrong_try_is_shown_the_reply_that_defeats_it():
    top, (move, reply) = begun("code2-1"), a_wrong_try("code2-1")
    stones = top.stones
    top.play(move)
    assert top.state["exercise"]["refutation"] == reply
    assert Move.parse(reply).target in top.lit("hint")
    assert top.lit("wrong") == {Move.parse(move).target}
    assert {"puzzle.answer", "puzzle.code.too_slow"} <= prompted(top)
    assert (stage(arrange(top)), top.stones, solved(top), top.lit("hint")) == ("playing", stones, (), set())


def test_a_right_stone_that_is_moved_on_at_once_is_judged_where_it_stays():
    top = begun("lesson").put("red", "b2").move("b2", "a1").wait(1)
    assert (stage(top), top.moves, top.lit("wrong")) == ("retry", "", {"a1"})


def test_undo_goes_back_to_the_learners_last_turn_and_no_further():
    top = begun("code3-1")
    stones = top.stones
    top.play(top.phone("hint").state["hint"]).play(top.state["computer"]["move"])
    assert arrange(top.press("undo")).stones == stones
    assert (stage(top), top.state["can_undo"]) == ("playing", False)
    with pytest.raises(BridgeError):
        top.phone("undo")


@pytest.mark.parametrize(
    "go_on", [lambda top: top.press("west-gold"), lambda top: top.lift(*top.stones).wait(1)]
)
def test_the_next_puzzle_needs_no_phone(go_on):
    top = solve(begun("code1-1"))
    assert go_on(top).state["exercise"]["id"] == "code1-2"
    assert top.state["named"] == {"east": None, "west": None}


@both_sensors
def test_the_game_comes_back_untouched_and_goes_on(sensors):
    top = Tabletop(sensors, GAME).phone("players", east="Ana", west="Ben")
    stones, saved_state = top.stones, top.table.view().saved_state
    solve(arrange(top.phone("exercise", id="win1-1")))
    assert top.table.view().saved_state.current == saved_state.current
    arrange(top.press("undo", 2.5))
    assert (stage(top), top.stones, top.table.view().saved_state.current) == (
        None,
        stones,
        saved_state.current,
    )
    assert "exercise.reserve" in keys(top.events[-1]["message"])
    assert top.play("red@a1").moves == f"{GAME} red@a1"


def test_a_finished_game_and_its_points_are_kept():
    top = Tabletop(moves=GAME).phone("resign", side="west")
    players = top.state["players"]
    solve(arrange(top.phone("exercise", id="win1-1")))
    arrange(top.phone("exercise", id=None))
    assert (top.stones, top.phase, top.state["players"], top.moves) == ({}, "over", players, GAME)


@both_sensors
@pytest.mark.parametrize("fixes_done", [0, 3, 99])
@pytest.mark.parametrize("left", [False, True])
def test_a_restart_at_any_moment_loses_neither_the_game_nor_track_of_the_stones(
    sensors, fixes_done, left, tmp_path
):
    top = Tabletop(sensors, GAME)
    stones = top.stones
    top.phone("exercise", id="win2-12")
    if left:
        arrange(top).phone("exercise", id=None)
    for fix in top.state["fixes"][:fixes_done]:
        top.lift(fix["cell"], wait=0.5) if fix["do"] == "lift" else top.put(fix["stone"], fix["cell"])
    store = Store(tmp_path)
    store.stage(top.table.view().saved_state)
    store.flush()
    store.close()
    store = Store(tmp_path)
    top = arrange(Tabletop(sensors, stones=top.stones, saved_state=store.saved_state))
    store.close()
    if not left:
        assert top.stones == Game.new().play_all(all_puzzles()["win2-12"].moves).position.board()
        arrange(top.phone("exercise", id=None))
    assert (stage(top), top.stones, top.moves) == (None, stones, GAME)


def test_progress_outlasts_a_restart_and_new_games():
    top = arrange(solve(begun("code1-1")).phone("exercise", id=None))
    top = top.play("red@a1").phone("resign", side="east").restarted()
    assert [puzzle["id"] for puzzle in syllabus(Platform(), solved(top))["puzzles"] if puzzle["solved"]] == [
        "code1-1"
    ]


@pytest.mark.parametrize(
    ("command", "body"),
    [
        ("resign", {"side": "east"}),
        ("draw", {}),
        ("new-game", {}),
        ("computer", {"side": None}),
        ("redo", {}),
    ],
)
def test_commands_for_a_game_are_refused_during_an_exercise(command, body):
    with pytest.raises(BridgeError) as refusal:
        begun("code1-1").phone(command, **body)
    assert refusal.value.message.key == "exercise.leave_first"


def test_no_button_changes_the_computer_during_an_exercise():
    top = Tabletop().press("west-left", 2.2).phone("exercise", id="lesson").press("west-right")
    top.press("east-left", 2.5).press("west-right", 2.5)
    assert top.state["computer"]["side"] == "west"
    assert top.table.view().saved_state.preferences == Preferences(computer="west")


def test_brightness_chosen_during_an_exercise_stays():
    top = begun("lesson").phone("brightness", level=0.5).phone("exercise", id=None)
    assert top.state["brightness"] == 0.5


@pytest.mark.parametrize(
    ("platform", "name", "key"),
    [
        ("6x6", "code1-1", "puzzle.misfit"),
        ("3x3", "lesson", "lesson.misfit"),
        ("5x5", "x", "exercise.unknown"),
    ],
)
def test_an_exercise_that_cannot_be_played_is_refused_and_changes_nothing(platform, name, key):
    top = Tabletop(moves="red@a1", platform=platform)
    state = top.state
    with pytest.raises(BridgeError) as refusal:
        top.phone("exercise", id=name)
    assert (refusal.value.message.key, top.wait(1).state) == (key, state)


def test_an_exercise_does_not_cut_into_a_turn():
    top = Tabletop(moves="red@b3 gold@c3").put("white", "d3")
    with pytest.raises(BridgeError) as refusal:
        top.phone("exercise", id="lesson")
    assert (refusal.value.message.key, top.phase) == ("exercise.finish_turn", "taking")


def test_a_trace_replays_through_an_exercise_and_through_a_restart_in_one():
    top = begun("code2-1", moves=GAME)
    for recorded in (top.restarted(), top):
        state = replay("".join(solve(recorded).table.recording())).state
        assert state["moves"] == recorded.state["moves"]
        assert state["exercise"]["stage"] == "solved"


@both_sensors
@pytest.mark.parametrize("seed", range(12))
def test_whatever_is_done_during_an_exercise_the_game_comes_back(sensors, seed):
    random, top = Random(seed), Tabletop(sensors, GAME)
    stones, game = top.stones, top.table.view().saved_state.current
    names = [*all_puzzles(), *STEPS * 10]

    def fumble():
        cell = random.choice(top.cells)
        if cell in top.stones:
            top.lift(cell, wait=random.choice((0.05, 0.5, 3)))
        else:
            top.put(random.choice(top.setup.kinds), cell, wait=random.choice((0.15, 0.6, 3)))

    def tidy():
        for fix in top.state["fixes"]:
            if (fix["cell"] in top.stones) == (fix["do"] == "lift"):
                top.lift(fix["cell"], wait=0.5) if fix["do"] == "lift" else top.put(fix["stone"], fix["cell"])

    def play_on():
        advice = top.state["hint"] or (top.state["computer"] or {}).get("move")
        if advice and top.stones == top.state["board"]:
            top.play(advice)

    acts = [
        *(fumble, tidy, tidy, play_on, play_on, top.sink),
        lambda: top.phone("hint"),
        lambda: top.phone("answer", option=0),
        lambda: top.phone("exercise", id=random.choice(names)),
        lambda: top.press("undo"),
        lambda: top.press(random.choice(("east-left", "east-gold", "west-right")), random.choice((0.1, 2.2))),
    ]
    top.phone("exercise", id=random.choice(names))
    for _ in range(80):
        if not (top.state["exercise"] or {}).get("id"):
            break
        with suppress(BridgeError):
            random.choice(acts)()
        assert top.table.view().saved_state.current == game
    # Presence sensors must take on trust which stone was put where, so these hands start from bare wood.
    top.phone("exercise", id=None).lift(*top.stones).wait(3)
    assert (stage(arrange(top)), top.stones, top.moves) == (None, stones, GAME)


def test_undo_takes_no_real_turn_back_while_the_game_is_being_put_back(sensors):
    table = (
        Tabletop(sensors, "red@b3 gold@c3")
        .phone("exercise", id="lesson")
        .obey_all()
        .phone("exercise", id=None)
    )
    assert (table.state["can_undo"], table.press("undo").moves) == (False, "red@b3 gold@c3")


@pytest.mark.parametrize("put_back", range(0, 40, 6))
def test_a_restart_on_the_way_back_from_a_puzzle_asks_only_for_what_is_wrong(sensors, put_back):
    table = Tabletop(sensors, "red@b3 gold@c3 white@d2 blue@e5 red@a1 green@c4")
    table.phone("exercise", id=next(iter(all_puzzles()))).obey_all().phone("exercise", id=None)
    for _ in range(put_back):
        table = table.obey() if table.state["fixes"] else table
    stones, board = table.cut_the_power().wait(3).stones, table.state["board"]
    wrong = {cell for cell in stones if stones[cell] != board.get(cell)}
    assert {fix["cell"] for fix in table.state["fixes"] if fix["do"] == "lift"} == wrong
    assert (table.obey_all().stones, table.phase, table.state["exercise"]) == (board, "playing", None)


def test_leaving_no_exercise_does_not_hurry_a_removal():
    top = Tabletop("linear", "red@b3 gold@c3 red@a1 blue@e5").put("white", "d3").lift("c3")
    assert top.phone("exercise", id=None).wait(0.3).put(GOLD, "c3").phase == "taking"
    assert top.said("undo") == []
