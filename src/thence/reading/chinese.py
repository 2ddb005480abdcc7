"""Rules of written Chinese."""

from functools import cache
from typing import Any

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
"""A character class of the Han blocks."""


@cache
def _converter() -> Any:
    import opencc

    return opencc.OpenCC("t2s")


def simplify(character: str) -> str:
    return _converter().convert(character)


def is_wrapped(lines: list[str]) -> bool:
    """Whether lines were broken at a margin: several are as long as the longest."""
    width = max(map(len, lines))
    full = [line for line in lines if len(line) >= width - 1]
    return width >= 20 and len(full) >= 3 and sum("。" in line[:-1] for line in full) >= 1
