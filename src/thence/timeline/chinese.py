"""Chinese time expressions. The text arrives folded: simplified and half-width."""

import re

from thence.timeline.expression import Expression

_DIGITS = {
    c: n for n, group in enumerate(["零〇○", "一", "二两", *"三四五六七八九"]) for c in group
}
_POWERS = {"十": 10, "百": 100, "千": 1000}
_NUMERAL = re.compile(f"[{''.join([*_DIGITS, *_POWERS])}]{{1,8}}")
_UNITS = {
    "世纪": "century",
    "年": "year",
    "季度": "quarter",
    "月": "month",
    "星期": "week",
    "周": "week",
    "天": "day",
    "日": "day",
    "小时": "hour",
    "分钟": "minute",
    "秒": "second",
}
_AMOUNT = re.compile(
    rf"(\d{{1,6}}(?:\.\d+)?|半|每)[多余]?个?(半)?多?(?:工作|交易)?({'|'.join(_UNITS)})(半)?"
)
# Longer words come first. Each gives a step, its unit, and whether it counts from an earlier date.
_RELATIVE = [
    (re.compile(pattern), step, unit, from_earlier)
    for pattern, step, unit, from_earlier in [
        ("前[1一][天日晚]", -1, "day", True),
        ("当[天日晚夜]|同[1一]?[天日]|那天", 0, "day", True),
        ("次日|翌日|隔[天日]|第2[天日]", 1, "day", True),
        ("当月|同月", 0, "month", True),
        ("次月", 1, "month", True),
        ("当年|同年|那1?年", 0, "year", True),
        ("次年|翌年|第2年", 1, "year", True),
        ("前[天日晚]", -2, "day", False),
        ("昨", -1, "day", False),
        ("今[天日晚早晨夜]|即日|^今$", 0, "day", False),
        ("明[天日晚早晨]", 1, "day", False),
        ("后天", 2, "day", False),
        ("前年", -2, "year", False),
        ("去年|上1?年", -1, "year", False),
        ("今年|本年|^[上下]半年|^年[初中底末内]", 0, "year", False),
        ("^月[初中底末]", 0, "month", False),
        ("明年", 1, "year", False),
        ("后年", 2, "year", False),
        *[
            (f"{word}个?(?:{name})", step, unit, False)
            for word, step in (("上", -1), ("[本这]", 0), ("下", 1))
            for name, unit in (("周|星期", "week"), ("月", "month"), ("季度", "quarter"))
        ],
    ]
]
RANGE = re.compile("至(?!今)|到|[~—]+|(?<=[\\d日月年])-(?=\\d)")
_FUTURE_BEFORE = re.compile(
    r"(?:将[于在]?|定[于在]|(?:推迟|延期|延长|持续)[到至]|预计|计划|拟)[于在]?$"
)

# TimeML's codes, and the words that they stand for.
VAGUE = {
    "PRESENT_REF": "目前|当前|现在|如今|当今|眼下|现阶段|至今|迄今",
    "FUTURE_REF": "未来|今后|将来|不久$",
    "PAST_REF": "近|日前|过去|此前|当时|那时|以前|以往|不久前",
}
VAGUE_LENGTHS = {"PXD": "[数几多][天日]", "PXM": "[数几多]个?月", "PXY": "^[数几多]年"}
SEASONS = {"SP": "春[天季]", "SU": "夏", "FA": "秋[天季]", "WI": "冬"}
PARTS_OF_DAY = {"TMO": "上午|早|晨", "TAF": "下午", "TEV": "晚", "TNI": "夜"}
_NUMBER = "[\\d零〇○一二三四五六七八九十]"
WHOLE = re.compile(
    rf"(?:(?:{_NUMBER}{{4}}年|[去今明]年)?{_NUMBER}{{1,2}}月)?{_NUMBER}{{1,3}}日(?![元圆本])"
    rf"(?P<clock>(?:[上中下]午|凌晨|晚上?)?\d\d?[时点](?:\d\d?分)?)?"
)
"""Dates and times that are well formed."""


def only_bounds(before: str, after: str) -> bool:
    """Whether the words round a time make it a limit, not the time of the event."""
    return bool(
        re.search("(?:推迟|延期|延长|持续)[到至]$", before) or re.match("[之以][前后]", after)
    )


def is_dateline(after: str) -> bool:
    """Whether the day is the one on which the report was filed, from which 今天 counts."""
    return bool(re.match("[电讯][ (,:]", after))


def looks_ahead(before: str) -> bool:
    """Whether the words before a time put it in the future."""
    return bool(_FUTURE_BEFORE.search(before))


def _value(numeral: re.Match[str]) -> str:
    if not any(c in _POWERS for c in numeral[0]):  # read digit by digit, as years are
        return "".join(str(_DIGITS[c]) for c in numeral[0])
    total = digit = 0
    for c in numeral[0]:
        if c in _POWERS:
            total, digit = total + (digit or 1) * _POWERS[c], 0
        else:
            digit = _DIGITS[c]
    return str(total + digit)


def _in_digits(text: str) -> str:
    return _NUMERAL.sub(_value, text.replace(" ", ""))


def amounts(text: str) -> list[tuple[float, str]]:
    if re.search(
        "[数几]|(?<![零〇一-九])[二两三四五六七八][三四五六七八九](?![年]\\d)", text
    ):  # "a few"
        return []
    return [
        ({"半": 0.5, "每": 1.0}.get(count) or float(count) + 0.5 * bool(half or late), _UNITS[unit])
        for count, half, unit, late in _AMOUNT.findall(_in_digits(text))
    ]


def parse(text: str) -> Expression:
    said, spelt = Expression(), text
    if match := re.search("(?:周|星期|礼拜)([一二三四五六日天])", text):
        said.weekday = min(6, "一二三四五六日天".index(match[1]))
        text = text[: match.start(1)] + "," + text[match.end(1) :]
    text = _in_digits(text)
    match = re.fullmatch(r"[约近]?\d{1,3}[多余]?个?多?(?:年|月|周|星期|天)[以之]?([前后])", text)
    if match and not re.match(r"\d+月", text) and (found := amounts(spelt)):
        said.shift = int(found[0][0]) * (-1 if match[1] == "前" else 1), found[0][1]
        said.from_earlier = match[1] == "后"
        return said
    for pattern, step, unit, from_earlier in _RELATIVE:
        if pattern.search(text):
            said.half = (
                "上下".find(half[1]) + 1 if (half := re.search("([上下])半年", text)) else None
            )
            said.shift, said.from_earlier = (step, unit), from_earlier
            text = pattern.sub(lambda word: word[0][-1].strip("日月年"), text, count=1)
            break
    _calendar(said, text)
    _clock(said, text)
    return said


def _calendar(said: Expression, text: str) -> None:
    def number(pattern: str) -> int | None:
        match = re.search(rf"(?<![\d第]){pattern}", text)
        return int(match[1]) if match else None

    if match := re.search(r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)", text):
        said.year, said.month, said.day = map(int, match.groups())
        return
    said.year = number(r"([12]\d{3})(?:年(?!代)|财年|$)")
    said.month, said.day = number(r"(\d\d?)月"), number(r"(\d\d?)[日号]")
    if match := re.search("([1-4])季", text):
        said.quarter = int(match[1])
    if match := re.search(r"(\d\d)世纪(\d)0年代", text):
        said.decade = (int(match[1]) - 1) * 10 + int(match[2])


def _clock(said: Expression, text: str) -> None:
    said.part_of_day = bool(re.search("[上中下]午|[早晚晨夜]", text))
    if match := re.search(r"(\d\d?)(?:[时点:](\d\d?|半)?)", text):
        said.hour, said.minute = int(match[1]), 30 if match[2] == "半" else int(match[2] or 0)
        late = re.search("下午|晚" if said.hour > 4 else "下午|中午", text) or (
            said.hour > 6 and "夜" in text
        )
        said.hour += 12 * bool(late and said.hour < 12)
