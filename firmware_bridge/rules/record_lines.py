"""What one line of a record holds, as people type it and spreadsheets save it."""

import re
from collections.abc import Collection, Iterator

from firmware_bridge.rules.move import MOVE_PATTERN, Move, not_a_move
from firmware_bridge.rules.set_position import SetPosition
from firmware_bridge.rules.setup import SIDES, Stone
from firmware_bridge.typed_text import plain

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
