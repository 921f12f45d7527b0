import codecs

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

from firmware_bridge.cli.main import main
from firmware_bridge.errors import BridgeError
from firmware_bridge.rules import Game, IllegalMoveError, MalformedError, read_record, write_record
from firmware_bridge.rules.record import MAX_LINE_LENGTH, MAX_RECORD_BYTES, MAX_TURNS
from firmware_bridge.textfile import decode
from tests.table.games import sample_moves

CLEAN = "# Café\nplatform: 5x4\n\n1. red@b3 gold@c3\n2. white@d3xc3 blue@a1\n3. d3-d4\n"
MOVES = "red@b3 gold@c3 white@d3xc3 blue@a1 d3-d4"
SHEET = (
    "Our game,,\n,,\nplatform,5x4,\neast,red,white\nNo.,East,West\n"
    "1,red@b3,gold@c3\n2,white@d3xc3,blue@a1\n3,d3-d4,\n"
)
TITLES = [
    "Maya Code: Ann against Tom",
    "Game 3, 25.12.2026 18:30\n======",
    "Date: 2026-12-25",
    "2026-12-25",
    "25. Dezember",
    "East v West",
    "Red against blue",
    "Tabelle1",
    "sep=;",
]


def check(tmp_path, data):
    (tmp_path / "game.txt").write_bytes(data)
    return CliRunner().invoke(main, ["check", str(tmp_path / "game.txt")])


@pytest.mark.parametrize(
    "data",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.encode("utf-16"),
        CLEAN.encode("utf-16-be"),
        CLEAN.encode("utf-32"),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace("\n", "\n \n\n").encode(),
        CLEAN.upper().encode(),
        CLEAN.replace("-", "\u2013").replace("x", "\u00d7").encode(),
        CLEAN.replace("-", "\u2014").replace("x", "\u00d7").encode("cp1252"),
        CLEAN.replace(" ", "\u00a0").encode(),
        CLEAN.replace("@", " @ ").replace("x", " x ").replace("-", " - ").encode(),
        *(CLEAN.replace("\n", end).encode() for end in "\u2028\u2029\x85\x0b\x0c"),
        *(
            CLEAN.replace("-", arrow).encode()
            for arrow in ("->", " --> ", " \u2192 ", "\u2013>", "\u27a1\ufe0f")
        ),
        *(CLEAN.replace(". ", number).encode() for number in (") ", ")", ".) ", ": ", " - ", ".0,", "\t")),
        *(f"{title}\n\n{CLEAN}".encode() for title in TITLES),
        CLEAN.replace("d4\n", "d4.\n").replace("5x4", "5x4.").encode(),
        *(SHEET.replace(",", mark).encode() for mark in ",;\t|"),
        b'"# A, game",,\n"platform: 5x4",,\n"East","West"\n'
        b'"red@b3","gold@c3"\n"white@d3xc3","blue@a1"\n"d3-d4",""',
        f"```\n{CLEAN}```".encode(),
        f"Platform : 5x4\n{MOVES}".encode(),
        b"platform: 5x4\n1.red@b3, gold@c3 2) white@d3xc3 # a code\n2... blue@a1;3 d3-d4\x1a",
    ],
)
def test_a_record_as_people_save_it(data):
    game = read_record(decode(data))
    assert (" ".join(map(str, game.moves)), str(game.setup.platform)) == (MOVES, "5x4")


@pytest.mark.parametrize(
    ("text", "error", "message"),
    [
        ("red@b3 gold@c3\nwhite@d3", IllegalMoveError, "line 2: white@d3 completes a code: remove one stone"),
        ("red@b3 blue@b3", IllegalMoveError, "line 1: b3 is not empty"),
        ("red@f1", IllegalMoveError, "no cell f1"),
        ("red@a10", IllegalMoveError, "no cell a10"),
        ("pink@a1", IllegalMoveError, "no pink in this game"),
        ("a1-a2", IllegalMoveError, "no stone on a1"),
        ("pass", IllegalMoveError, "East has a move"),
        ("red@a1 blue@c3 red@e5xc3", IllegalMoveError, "completes no code"),
        ("red@b3 gold@c3 white@d3xa1", IllegalMoveError, "no stone on a1 to remove"),
        ("red@b3 gold@c3 white@d3xc3xc3", IllegalMoveError, "removed twice"),
        ("red@b3 gold@c3 red@a1 blue@e5 white@d3xc3xe5", IllegalMoveError, "remove one stone"),
        ("platform: 1x1\nred@a1 blue@a1", IllegalMoveError, "the game is over"),
        ("platform: o.o\nred@b1", IllegalMoveError, "no cell b1"),
        ("\n\nred@b3 c3", MalformedError, "line 3: 'c3' is not a move"),
        *(
            (f"Our game\n{typo}\ngold@c3", MalformedError, "line 2: ")
            for typo in (
                "red b3",
                "redb3",
                "rdeb3",
                "red@",
                "red@bb",
                "red2b3",
                "red",
                "gold bb",
                "1. rot",
                "b3",
                "red:b3",
            )
        ),
        *(
            (f"{typo}\nred@a1", MalformedError, "line 1: ")
            for typo in (
                "platfrom: 4x4",
                "platform 4x4",
                "size: 4x4",
                "step: straight",
                "colours: red blue",
                "west pink grey",
            )
        ),
        ("A letter to a friend\nwith no game in it", MalformedError, "line 1: 'a' is not a move"),
        ("red@a1\nThe end", MalformedError, "line 2: 'the' is not a move"),
        ("red@b3x", MalformedError, "is not a move"),
        ("platform: 10x5", MalformedError, "1 to 9 columns"),
        ("platform: oo/o", MalformedError, "equally long"),
        ("platform: " + "o" * 10, MalformedError, "1 to 9 columns"),
        ("platform: ../..", MalformedError, "at least one cell"),
        ("size: 5x5", MalformedError, "'size' is no header"),
        ("steps: any\nsteps: any", MalformedError, "line 2: steps was already given on line 1"),
        ("red@a1\nplatform: 4x4", MalformedError, "before the first move"),
        ("\neast: red blue", MalformedError, "line 2: the four colours must differ"),
        ("east: gold red", MalformedError, "cannot be called gold"),
        ("result: a win", MalformedError, "a result is"),
        ("#" * (MAX_LINE_LENGTH + 1), MalformedError, "longer than the limit"),
        ("a1-a2\n" * (MAX_TURNS + 1), MalformedError, "limit of 10,000 turns"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_record_is_refused_with_its_line_and_cause(text, error, message):
    with pytest.raises(error) as refusal:
        read_record(text)
    assert message in str(refusal.value)


def test_a_title_above_a_header_alone_is_a_game_that_has_not_begun():
    assert str(read_record("Next week\nplatform: 4x4").setup.platform) == "4x4"


def test_forced_passes_are_optional_and_never_doubled():
    moves, header = sample_moves("forced-pass"), "platform: 4x3\nsteps: orthogonal\n"
    written = header + " ".join(moves)
    assert read_record(written) == read_record(written.replace("pass", ""))
    with pytest.raises(IllegalMoveError):
        read_record(written.replace("pass", "pass pass"))


def test_colours_of_ones_own():
    game = read_record("east: Grün, Xanadu\nwest: rot blau\ngrün@a1 rot@b2 xanadu@c3")
    assert game.state()["board"] == {"a1": "grün", "b2": "rot", "c3": "xanadu"}


@pytest.mark.parametrize("end", [lambda game: game.resign("west"), Game.agree_draw])
def test_a_declared_result_and_any_comment_survive_writing(end):
    game = end(Game.new().play("gold@a1"))
    assert read_record(write_record(game, ["East: a\nred@b2\u2028b\rplatform: 3x3"])) == game


def test_the_command_names_file_line_and_cause_without_a_traceback(tmp_path):
    result = check(tmp_path, b"red@b3 gold@c3\nwhite@d3\n")
    assert result.exit_code == 1
    assert (
        result.stderr == f"Error: {tmp_path}/game.txt, line 2: white@d3 completes a code: remove one stone\n"
    )


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b" " * (MAX_RECORD_BYTES + 1), "1,024 KiB"), (b"\x89PNG\r\n\0\0\rIHDR", "not a text file")],
    ids=["large", "binary"],
)
def test_files_that_are_no_record(tmp_path, data, cause):
    result = check(tmp_path, data)
    assert (result.exit_code, cause in result.stderr) == (1, True)


def test_a_missing_file_is_bad_input_and_a_missing_argument_is_wrong_usage(tmp_path):
    assert CliRunner().invoke(main, ["check", str(tmp_path / "none")]).exit_code == 1
    assert CliRunner().invoke(main, ["check", str(tmp_path)]).exit_code == 1
    assert CliRunner().invoke(main, ["check"]).exit_code == 2


def test_check_shows_the_position(tmp_path):
    lines = check(tmp_path, CLEAN.encode()).output.splitlines()
    assert lines[0].split() == ["4", ".", ".", ".", "white", "."]
    assert lines[-1].startswith("West to play")


@given(st.binary(max_size=40), st.integers(0, len(CLEAN)), st.integers(0, 9))
def test_arbitrary_bytes_give_a_game_or_a_line_and_a_cause(noise, start, dropped):
    data = CLEAN.encode()
    for attempt in (noise, data[:start] + noise + data[start + dropped :]):
        try:
            outcome = read_record(decode(attempt))
        except BridgeError as error:
            outcome = error
        assert isinstance(outcome, Game) or (outcome.line and outcome.cause)


SET = "position: red@b3 gold@c3, east 5 2 6, west 4 3 6, west to play"


def test_a_position_stands_between_turns_and_is_written_back():
    game = read_record(f"1. red@a1\n{SET}\n2. blue@e5 white@d3xe5")
    assert game.state()["moves"] == ["red@a1", SET, "blue@e5", "white@d3xe5"]
    assert (game.position.sunk()["blue"], game.undo().undo().undo().position.board()) == (3, {"a1": "red"})
    assert read_record(write_record(game)) == game


@pytest.mark.parametrize(
    "typed",
    [
        SET.upper(),
        "2. " + SET + ".",
        SET.replace(":", "\t").replace(", ", "\t"),
        SET.replace("@", " @ "),
        f'"{SET}",,',
    ],
)
def test_a_position_may_be_typed_loosely(typed):
    assert read_record(typed) == read_record(SET)


@pytest.mark.parametrize(
    ("old", "new", "why"),
    [
        ("gold@c3", "gold@b3", "two stones on b3"),
        ("gold@c3", "gold@f9", "f9"),
        ("gold@c3", "pink@c3", "no pink stones"),
        ("gold@c3", "c2-c3", "not a position"),
        ("east 5", "east 6", "7 red"),
        (", west to play", "", "not a position"),
    ],
)
def test_a_position_that_cannot_be_names_its_line_and_the_cause(old, new, why):
    with pytest.raises(BridgeError, match=f"line 2: .*{why}"):
        read_record("red@a1\n" + SET.replace(old, new))


def test_a_position_may_end_the_game_or_force_a_pass():
    assert read_record("position: gold@c3, east 6 2 6, west 0 3 6, east to play").result.points == 1
    boxed_in = (
        "position: blue@a1 green@a2 red@b1 red@b2 white@b3 white@a3, east 1 3 1, west 0 0 0, west to play"
    )
    assert read_record(boxed_in).state()["moves"][-1] == "pass"


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16"])
@pytest.mark.parametrize("text", ["red@b3 \u00d7", "east: gr\u00fcn wei\u00df\ngr\u00fcn@a1 a1\u2013a2\n"])
def test_a_short_text_is_not_taken_for_another_encoding(text, encoding):
    assert decode(text.encode(encoding)) == text
