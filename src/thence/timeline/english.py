"""English time expressions. The text arrives folded and in lower case."""

import re

from thence.timeline.expression import FUTURE, PAST, Expression

_MONTHS = "jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|"
_MONTHS += "sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?"
_MONTH_KEYS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_WEEKDAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)(?:day|s|sday|nesday|rs?|rsday|urday)?\b")
_SMALL = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen "
_SMALL += "fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS: dict[str, float] = {
    **{word: n for n, word in enumerate(_SMALL.split(), 1)},
    **{word: 10 * n for n, word in enumerate(_TENS.split(), 2)},
    **{"a": 1, "an": 1, "half a": 0.5, "half an": 0.5, "a couple of": 2, "a dozen": 12},
}
_NUMBER_WORD = "|".join(sorted(_NUMBERS, key=len, reverse=True))
_UNIT = "second|minute|hour|day|week|month|quarter|year|decade|centur(?=y|ies)"
_AMOUNT = re.compile(
    rf"\b(?:(\d{{1,6}}(?:\.\d+)?)|({_NUMBER_WORD})(?:[- ]({_NUMBER_WORD}))?)"
    rf"(?:[- ](?:more|straight|consecutive|trading|business|full))?[- ]({_UNIT})"
)
_DAY = r"(\d\d?)(?:st|nd|rd|th)?\b(?![:.]\d| ?[ap]\.?m\b)"
_ORDINALS = {"first": 1, "second": 2, "third": 3, "fourth": 4, "final": 4}
_NAMED_DAYS = {
    "day before yesterday": -2,
    "day after tomorrow": 2,
    "yesterday": -1,
    "last night": -1,
    "tomorrow": 1,
    "today": 0,
    "tonight": 0,
}
_STEPS = {"last": -1, "this": 0, "current": 0, "next": 1, "coming": 1}
_STEPS_FROM_EARLIER = {"previous": -1, "that": 0, "same": 0, "following": 1}
_PART_OF_DAY = "morning|afternoon|evening|night"
RANGE = re.compile(r" (?:to|through|until|and) |(?<=\d) ?[-–] ?(?=\d)")
_FUTURE_BEFORE = re.compile(
    r"\b(?:(?:postponed|delayed|adjourned|extended)\b.{0,30} (?:until|to)|(?:due|payable|effective|"
    r"scheduled|set|slated|planned|(?:is|are) expected)(?: for| on| by| in)?|will\b[^,;\"]*|"
    r"(?:no|not) later(?: than)?|(?:fund\w*|open|runs?|valid|lasts?)\b.{0,30} through|"
    r"ahead of|(?:payment|closing|maturity|expiry) date is) $"
)
_BOUND = re.compile(r"\b(?:until|till|before|after|ahead of|prior to) $")
_CLOCK = (
    r"(?:\d\d?(?:[:.]\d\d)? ?[ap](?:\.m\.|m\b)|\d\d:?\d\d(?= GMT| UTC))"
    r"(?: (?:[ECMP][SD]?T|GMT|UTC|BST|local time|Eastern(?: [Tt]ime)?)\b)?"
)
_DAY_NAME = "(?:Mon|Tues|Wednes|Thurs|Fri|Satur|Sun)day"
_CALENDAR_DAY = (
    rf"(?=[A-Z])(?i:{_MONTHS})\.? [0-3]?\d(?:st|nd|rd|th)?(?:, ?[12]\d{{3}})?\b(?![:.,]\d)"
)
_NAMED_DAY = rf"(?:(?:{_DAY_NAME}, )?{_CALENDAR_DAY}|{_DAY_NAME}|yesterday|today|tomorrow)"
WHOLE = re.compile(rf"\b(?:(?P<clock>{_CLOCK})(?:(?: on)? {_NAMED_DAY})?|{_NAMED_DAY})")
"""Dates and times that are well formed, in their own letter case."""
# TimeML's codes, and the words that they stand for.
VAGUE = {
    "PRESENT_REF": r"\b(?:now|current|currently|present|these days|moment)\b",
    "FUTURE_REF": r"\b(?:future|soon|coming|later)\b",
    "PAST_REF": r"\b(?:recent|recently|past|previously|ago|earlier|once|the time)\b",
}
VAGUE_LENGTHS = {
    "PTXM": "minutes",
    "PTXH": "hours",
    "PXD": "days?",
    "PXW": "weeks?",
    "PXM": "months?",
    "PXY": "years?",
    "PXDE": "decades",
}
SEASONS = {"SP": "spring", "SU": "summer", "FA": "autumn|fall", "WI": "winter"}
PARTS_OF_DAY = {"TMO": "morning", "TAF": "afternoon", "TEV": "evening", "TNI": "night"}
_HOLIDAYS = {
    "christmas eve": (12, 24),
    "christmas": (12, 25),
    "boxing day": (12, 26),
    "new year's eve": (12, 31),
    "new year's day": (1, 1),
}


def only_bounds(before: str, _after: str) -> bool:
    """Whether the words round a time make it a limit, not the time of the event."""
    return bool(_BOUND.search(before))


def is_dateline(_after: str) -> bool:
    """English datelines are left alone: they name no day that the article's date does not."""
    return False


def looks_ahead(before: str) -> bool:
    """Whether the words before a time put it in the future."""
    return bool(_FUTURE_BEFORE.search(before))


def amounts(text: str) -> list[tuple[float, str]]:
    found = []
    for digits, word, more, unit in _AMOUNT.findall(text):
        count = float(digits) if digits else _NUMBERS[word] + _NUMBERS.get(more, 0)
        found.append((count, "century" if unit == "centur" else unit))
    if not found and (one := re.search(rf"\b(?:past|last|next|every|each) ({_UNIT})y?\b", text)):
        found.append((1, one[1].replace("centur", "century")))
    return found


def parse(text: str) -> Expression:
    said = Expression()
    _calendar(said, text)
    _relative(said, text)
    _clock(said, text)
    return said


def _calendar(said: Expression, text: str) -> None:
    if match := re.search(r"\b(\d{4})[-/.](\d\d?)[-/.](\d\d?)\b", text):
        said.year, said.month, said.day = map(int, match.groups())
        return
    if match := re.search(r"\b([12]\d\d)0'?s\b", text):
        said.decade = int(match[1])
    elif match := re.search(r"\b([12]\d{3})\b(?! ?(?:gmt|utc|hours|[ecmp][sd]t))", text):
        said.year = int(match[1])
    if holiday := next((name for name in _HOLIDAYS if name in text), None):
        said.month, said.day = _HOLIDAYS[holiday]
    elif match := re.search(rf"\b({_MONTHS})\b", text):
        said.month = _MONTH_KEYS.index(match[1][:3]) + 1
        after = re.match(rf"\.? ?(?:the )?{_DAY}", text[match.end() :])
        if day := after or re.search(rf"(?<![\d:]){_DAY} (?:of )?$", text[: match.start()]):
            said.day = int(day[1])
        elif word := re.fullmatch(rf" ({_SMALL.replace(' ', '|')})", text[match.end() :]):
            said.day = int(_NUMBERS[word[1]])
    elif match := re.fullmatch(rf"(?:the )?{_DAY}(?:,? \d{{4}})?", text):
        said.day = int(match[1])
    if match := re.search(rf"\b({'|'.join(_ORDINALS)})[- ]quarter|\bq([1-4])\b", text):
        said.quarter = _ORDINALS.get(match[1]) or int(match[2])
    if match := re.search(r"\b(first|second)[- ]half\b", text):
        said.half = _ORDINALS[match[1]]
    if match := _WEEKDAY.search(text):
        said.weekday = _WEEKDAYS.index(match[1])


def _relative(said: Expression, text: str) -> None:
    steps = _STEPS | _STEPS_FROM_EARLIER
    step = rf"\b({'|'.join(steps)})"
    if name := next((name for name in _NAMED_DAYS if name in text), None):
        said.shift = _NAMED_DAYS[name], "day"
    elif match := re.search(r"\b(ago|earlier|before|later|after|from now)$", text):
        if (found := amounts(text)) and found[-1][0] % 1 == 0:
            sign = -1 if match[1] in ("ago", "earlier", "before") else 1
            said.shift = sign * int(found[-1][0]), found[-1][1]
            said.from_earlier = match[1] not in ("ago", "from now")
    elif match := re.search(
        rf"{step} (?:fiscal )?(day|week|month|quarter|year|{_PART_OF_DAY})\b", text
    ):
        unit = "day" if match[2] in _PART_OF_DAY else match[2]
        said.shift = steps[match[1]], unit
        said.from_earlier = match[1] in _STEPS_FROM_EARLIER or (
            unit == "day" and match[1] == "next"
        )
    elif match := re.search(r"\b(?:of the|^the) (week|month|year)$|^(year)(?:'s |[- ]?)end$", text):
        said.shift = 0, match[1] or match[2]
    elif match := re.search(r"\b(last|past|next|coming)\b", text):
        said.side = PAST if match[1] in ("last", "past") else FUTURE


def _clock(said: Expression, text: str) -> None:
    said.part_of_day = bool(re.search(_PART_OF_DAY, text))
    if match := re.search(r"\b(\d\d?)(?:[:.](\d\d))? ?([ap])\.?m\b", text):
        said.hour, said.minute = int(match[1]) % 12 + 12 * (match[3] == "p"), int(match[2] or 0)
    elif match := re.search(r"\b(\d\d?)(?::(\d\d)\b|(\d\d) ?(?:gmt|utc))", text):
        said.hour, said.minute = int(match[1]), int(match[2] or match[3])
        if said.hour < 12 and re.search("afternoon|evening|night", text):
            said.hour += 12
    elif re.search(r"\b(?:noon|midday)\b", text):
        said.hour = 12
