"""The game record: a header, and numbered moves."""

import re
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import count, groupby

from firmware_bridge.errors import BridgeError, quoted
from firmware_bridge.rules.errors import MalformedError
from firmware_bridge.rules.game import Game
from firmware_bridge.rules.move import MOVE_PATTERN, Move, not_a_move
from firmware_bridge.rules.platform import Platform
from firmware_bridge.rules.set_position import Entry, SetPosition
from firmware_bridge.rules.setup import SIDES, Setup, Stone, other, parse_colours, parse_steps, parse_touch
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


_QUOTES = re.compile("[\"'`]")
_COLUMN_MARKS = ",;|\t "
_BETWEEN_MOVES = re.compile(r"(?:[\s,;|.:()*\u2022-]|[0-9]{1,5}(?!\w))*")
_HEADER = re.compile(r"([^\W\d]+) *([:=,;|\t])(.*)")
_POSITION = re.compile(r"[\d\W]*(position *[:=,;|\t].*(?:@|to play).*)")
_LIKE_A_MOVE = re.compile(r"@|(?<![^\W\d])[a-i][1-9](?![0-9])|^\W*1 ?[.)] ?[^\W\d]")
_LIKE_A_HEADERS_VALUE = re.compile(
    r"\d+ ?x ?\d+|[o.]+(?:/[o.]+)+|any|orthogonal|free|strict|.* resigned|draw agreed"
)


def content(line: str) -> str:
    """Without its comment, its quotes and its empty columns."""
    return _QUOTES.sub("", plain(line.partition("#")[0])).strip(_COLUMN_MARKS)


def header_in(line: str, names: Collection[str]) -> tuple[str, str] | None:
    """A name and its value, which a spreadsheet has in two columns."""
    found = _HEADER.fullmatch(line)
    if not found or found[1] not in names or (found[2] != ":" and _names_both_sides(line)):
        return None
    value = " ".join(re.split(f"[{_COLUMN_MARKS}]+", found[3])).strip()
    # In a platform's map, a full stop is a missing cell.
    return found[1], value if set(value) <= set("o./ ") else value.removesuffix(".")


def position_in(line: str) -> SetPosition | None:
    """A title that only begins with the word is none."""
    found = _POSITION.fullmatch(line)
    return SetPosition.parse(found[1]) if found else None


def moves_in(line: str) -> Iterator[Move]:
    start = 0
    while (gap := _BETWEEN_MOVES.match(line, start)) and gap.end() < len(line):
        match = MOVE_PATTERN.match(line, gap.end())
        if not match:
            raise not_a_move(re.split(r"[\s,;|]", line[gap.end() :])[0])
        yield Move.from_match(match)
        start = match.end()


def is_title(line: str, header_names: Collection[str], stones: Collection[Stone]) -> bool:
    """A title or a row of headings. What may be a mistyped move or header is neither."""
    words = re.findall(r"[^\W\d]+", line)
    if not words:
        return True
    if _LIKE_A_MOVE.search(line) or words == ["pass"]:
        return False
    name, colon, value = (part.strip() for part in line.partition(":"))
    if colon and name == words[0]:
        like_a_value = _LIKE_A_HEADERS_VALUE.fullmatch(value) or (words[1:] and set(words[1:]) <= set(stones))
        return not (like_a_value or _resembles(name, header_names, 0.7))
    if len(words) <= 3 and _resembles(words[0], header_names, 0.8):
        return _names_both_sides(line)
    # A stone and its cell may have run together, as in "redb3".
    stone = words[0][:-1] if re.match(r"\W*[^\W\d]+[a-i][1-9]", line) else words[0]
    return len(words) > 2 or not _resembles(stone, stones, 0.65)


def _names_both_sides(line: str) -> bool:
    return set(SIDES) <= set(re.findall(r"\w+", line))


def _resembles(word: str, known: Collection[str], closeness: float) -> bool:
    from difflib import get_close_matches  # Only for records that have a title.

    return bool(get_close_matches(word[:40], known, 1, closeness))
