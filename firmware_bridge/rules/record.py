"""The game record: a header, and numbered moves."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import count, groupby

from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.rules.errors import MalformedError
from firmware_bridge.rules.game import Game
from firmware_bridge.rules.platform import Platform
from firmware_bridge.rules.record_lines import content, header_in, is_title, moves_in, position_in
from firmware_bridge.rules.set_position import Entry, SetPosition
from firmware_bridge.rules.setup import SIDES, Setup, other, parse_colours, parse_steps, parse_touch
from firmware_bridge.typed_text import plain

MAX_RECORD_BYTES = 1024 * 1024
MAX_LINE_LENGTH = 100_000
MAX_TURNS = 10_000

_MOST_TITLES = 50
_AGREED = "draw agreed"


def read_record(text: str) -> Game:
    """Plays a record through the rules. An error names its line."""
    header: dict[str, tuple[int, str]] = {}
    moves: list[tuple[int, Entry]] = []
    titles: list[tuple[int, str]] = []
    for number, typed in enumerate(text.splitlines(), start=1):
        if not typed or typed.isspace():
            continue
        with _on_line(number):
            if len(typed) > MAX_LINE_LENGTH:
                raise MalformedError(f"the line is longer than the limit of {MAX_LINE_LENGTH:,} characters")
            if not (line := content(typed)):
                continue
            if position := position_in(line):
                moves.append((number, position))
            elif given := header_in(line, _HEADERS):
                _check_header(*given, header, after_moves=bool(moves))
                header[given[0]] = number, given[1]
            elif not moves and len(titles) < _MOST_TITLES and is_title(line, _HEADERS, _stones(header)):
                titles.append((number, line))
            else:
                _refuse_unknown_header(line)
                moves += ((number, move) for move in moves_in(line))
            if len(moves) > MAX_TURNS:
                raise MalformedError(f"the record is longer than the limit of {MAX_TURNS:,} turns")
    # With no move or header below it, text is no title: this is some other file, and not an empty game.
    last = max((number for number, _ in (*header.values(), *moves[-1:])), default=0)
    for number, line in (title for title in titles if title[0] > last):
        with _on_line(number):
            _refuse_unknown_header(line)
            list(moves_in(line))
    result = header.pop("result", None)
    with _on_line(max((header[side][0] for side in SIDES if side in header), default=1)):
        game = Game.new(Setup.parse(**{key: value for key, (_, value) in header.items()}))
    game = _play(game, moves)
    if result:
        with _on_line(result[0]):
            game = declare(game, result[1])
    return game


def write_record(game: Game, comments: Iterable[str] = ()) -> str:
    """The record. Each comment stays one comment line, whatever is in it."""
    lines = ["# " + "".join(char if char.isprintable() else " " for char in comment) for comment in comments]
    lines += [f"{key}: {value}" for key, value in game.setup.header().items()]
    if declared := declaration(game):
        lines.append(f"result: {declared}")
    lines.append("")
    numbers = count(1)
    for is_set, run in groupby(game.moves, lambda move: isinstance(move, SetPosition)):
        written = [str(move) for move in run]
        pairs = (" ".join(written[index : index + 2]) for index in range(0, len(written), 2))
        lines += written if is_set else [f"{next(numbers)}. {pair}" for pair in pairs]
    return "\n".join(lines) + "\n"


def declaration(game: Game) -> str | None:
    """How the players ended the game, if they did: `east resigned`, `west resigned` or `draw agreed`."""
    if not (game.result and game.result.declared):
        return None
    return f"{other(game.result.winner)} resigned" if game.result.winner else _AGREED


def declare(game: Game, text: str) -> Game:
    """Ends the game as a `declaration` says."""
    words = " ".join(plain(text).split())
    if words == _AGREED:
        return game.agree_draw()
    for side in SIDES:
        if words == f"{side} resigned":
            return game.resign(side)
    raise MalformedError(f"a result is 'east resigned', 'west resigned' or '{_AGREED}', not {quoted(words)}")


_HEADERS: dict[str, Callable[[str], object]] = {
    "platform": Platform.parse,
    "east": parse_colours,
    "west": parse_colours,
    "steps": parse_steps,
    "touch": parse_touch,
    "result": lambda text: declare(Game.new(), text),
}


def _check_header(key: str, value: str, header: dict[str, tuple[int, str]], *, after_moves: bool) -> None:
    if key in header:
        raise MalformedError(f"{key} was already given on line {header[key][0]}")
    if after_moves and key != "result":
        raise MalformedError(f"{key} must come before the first move")
    _HEADERS[key](value.strip())


def _refuse_unknown_header(line: str) -> None:
    name, colon, _ = line.partition(":")
    if colon and name[:1].isalpha():
        raise MalformedError(
            f"{quoted(name.strip())} is no header: they are {', '.join(_HEADERS)}, and # starts a comment"
        )


def _stones(header: dict[str, tuple[int, str]]) -> list[str]:
    return [
        *Setup().kinds,
        *(colour for side in SIDES if side in header for colour in header[side][1].split()),
    ]


def _play(game: Game, moves: list[tuple[int, Entry]]) -> Game:
    line = 1

    def tracked() -> Iterator[Entry]:
        nonlocal line
        for line, move in moves:  # noqa: B007
            yield move

    try:
        return game.play_all(tracked())
    except BridgeError as error:
        error.line = line
        raise


@contextmanager
def _on_line(number: int) -> Iterator[None]:
    try:
        yield
    except BridgeError as error:
        error.line = number
        raise
