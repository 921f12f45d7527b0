"""Text as people type it: undoing what word processors and phone keyboards do to it, and bounding it."""

import re
import unicodedata

_PUNCTUATION = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e\u201f\u00ab\u00bb", '"')
    | dict.fromkeys("\u2018\u2019\u201a\u201b", "'")
    | dict.fromkeys("\u00a0\u2007\u2009\u202f\u3000", " ")
    | dict.fromkeys("\u2010\u2011\u2012\u2013\u2014\u2015\u2212", "-")
    | dict.fromkeys("\u00d7\u2715\u2716", "x")
    # The last is what Word makes of -->.
    | dict.fromkeys("\u2192\u21d2\u2794\u279c\u279d\u279e\u27a1\u27f6\u2b62\uf0e0", ">")
    | dict.fromkeys("\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufe0f\ufeff", "")
)
_BRACKET = re.compile(r""""(?:[^"\\\n]++|\\.)*+"?|'[^'\n]*+'|#.*|([][{}])""")
"""Strings and comments of JSON and TOML are matched too, so that their brackets are passed over."""


def ordinary(text: str) -> str:
    """With ordinary quotes, dashes, crosses, arrows and spaces."""
    return text.translate(_PUNCTUATION)


def plain(text: str) -> str:
    """Ordinary, in lower case and with no space around it."""
    return ordinary(unicodedata.normalize("NFKC", text)).lower().strip()


def line_nested_deeper(text: str, limit: int) -> int | None:
    """The line on which the brackets of JSON or TOML pass the limit. Parsers recurse, so ask first."""
    depth = 0
    for found in _BRACKET.finditer(text) if text.count("{") + text.count("[") > limit else ():
        depth += {"[": 1, "{": 1, "]": -1, "}": -1}.get(found[1], 0)
        if depth > limit:
            return text.count("\n", 0, found.start()) + 1
    return None
