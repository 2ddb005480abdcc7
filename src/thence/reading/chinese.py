"""Rules of written Chinese."""

import re
from functools import cache
from typing import Any

HAN = "\u3007\u3400-\u4dbf\u4e00-\u9fff\uf900-\ufaff\U00020000-\U000323af"
"""A character class of the Han blocks."""
PRONOUN = re.compile(
    "(?<![其吉排])[他她它]们?(?![人乡杀])|(?<![自忘])我们?(?![国省市区县军方校])"
    "|(?<![尤极])其(?![他她它中实次余间后])"
)
REPORTING = {
    "说",
    "称",
    "表示",
    "指出",
    "认为",
    "介绍",
    "告诉",
    "报道",
    "透露",
    "强调",
    "显示",
    "获悉",
    "了解",
    "讲",
    "提到",
    "写道",
    "声称",
}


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
