"""Units, the smallest things that a span can cover: a word, a number, a Han character or a mark.

The same rules cut "didn't," and "did n't ,", so tokenised training sets match users' text.
"""

import re
import unicodedata

from thence.reading import chinese, english

IGNORED = "\xad"
"""Stands for characters that take no room, such as joiners and combining accents."""
_LETTER = rf"(?:[^\W\d_{chinese.HAN}]{IGNORED}*)"
UNIT = re.compile(
    rf"[{chinese.HAN}]|(?:[A-Za-z]\.){{2,8}}|(?i:[a-z]{{1,8}}(?=n't\b)|{english.CLITIC})"
    rf"|{_LETTER}{{1,40}}|\d{{1,20}}(?:,\d{{3}}(?!\d)){{0,6}}(?:\.\d{{1,20}})?"
    rf"|``|''|[^\s{IGNORED}]"
)
HAN = re.compile(f"[{chinese.HAN}]")
_COLOUR_CODE = re.compile(r"\x1b\[[0-9;]{0,20}m")  # in text copied from a terminal


class _Folding(dict[int, str]):
    """A `str.translate` table that fills itself. Every character maps to exactly one."""

    def __missing__(self, code: int) -> str:
        character = chr(code)
        category = unicodedata.category(character)
        if character in "\n\r\x0b\x0c\x85\u2028\u2029":
            folded = "\n"
        elif character.isspace() or character == "\u200b" or category in ("Cc", "Cs"):
            folded = " "
        elif category in ("Cf", "Mn", "Me"):
            folded = IGNORED
        else:
            folded = unicodedata.normalize("NFKC", character)
            if HAN.match(folded):
                folded = chinese.simplify(folded)
        self[code] = folded if len(folded) == 1 else character
        return self[code]


_FOLDING = _Folding(
    {ord(mark): '"' for mark in "“”„「」『』"}
    | {ord(mark): "'" for mark in "‘’´"}
    | {ord(mark): "-" for mark in "‐‑"}
)


def fold(text: str) -> str:
    """The text as the network sees it, at the same offsets: simplified, half-width, plain marks."""
    return _COLOUR_CODE.sub(lambda code: IGNORED * len(code[0]), text).translate(_FOLDING)
