"""ISO 8601 values for a document's times, and dates for the events that they belong to."""

import datetime as dt
from bisect import bisect_left, bisect_right
from dataclasses import replace
from types import ModuleType

from thence.document import Document, Time
from thence.reading.units import IGNORED, fold
from thence.timeline import chinese, english
from thence.timeline.expression import FUTURE, PAST, Expression, duration
from thence.timeline.resolve import Context, Period, resolve

_RULES = {"en": english, "zh": chinese}
_LONGEST = 80
"""Characters in a time span that is worth parsing, and in the words before it."""


def add_dates(document: Document) -> None:
    rules = _RULES[document.lang or "en"]
    article = dt.date.fromisoformat(document.date[:10]) if document.date else None
    times, sentences = document.times, [sentence.start for sentence in document.sentences]
    starts, ends = [time.start for time in times], [time.end for time in times]
    links = [
        (event, time)
        for event in document.events
        for argument in event.arguments
        if argument.slot == "time"
        for time in times[bisect_right(ends, argument.start) : bisect_left(starts, argument.end)]
    ]
    to_come = {time.start for event, time in links if event.status == "planned"}
    to_come -= {time.start for event, time in links if event.status == "actual"}
    earlier, earlier_at = None, 0
    for time in times:
        opening = sentences[bisect_right(sentences, time.start) - 1]
        before = _plain(document.text[max(opening, time.start - _LONGEST) : time.start])
        tense = FUTURE if time.start in to_come or rules.looks_ahead(before) else PAST
        # Chinese news gives a year or month once a paragraph, English once a sentence.
        if document.lang == "zh":
            close = document.text.find("\n", earlier_at, time.start) < 0
        else:
            close = earlier_at >= opening
        context = Context(article, earlier, close, tense)
        if len(time.text) <= _LONGEST:
            time.value, period = _value(time, rules, context)
            if period:
                earlier, earlier_at = period, time.start
    for event, time in links:
        if time.type in ("DATE", "TIME") and len(time.value or "") > len(event.date or ""):
            event.date = time.value


def _plain(text: str) -> str:
    return fold(text).replace(IGNORED, "").replace("\n", " ").lower()


def _value(time: Time, rules: ModuleType, context: Context) -> tuple[str | None, Period | None]:
    text = " ".join(_plain(time.text).split())
    parts = rules.RANGE.split(text)
    if len(parts) == 2 and time.type != "SET" and (ends := _range(parts, rules, context)):
        return ends
    if time.type in ("DURATION", "SET"):
        return (duration(rules.amounts(text)) if len(parts) == 1 else None), None
    said = rules.parse(text)
    if said.decade:
        return f"{said.decade}0/{said.decade}9", None
    period = resolve(said, context)
    return _iso(period, said), period


def _range(parts: list[str], rules: ModuleType, context: Context) -> tuple[str, Period] | None:
    first, last = map(rules.parse, parts)
    if first == Expression() and parts[0].isdigit():  # "3 to 5 May" gives the unit once
        first = replace(last, **{"day" if last.day else "month": int(parts[0])})
    for one, other in ((first, last), (last, first)):
        if one.day and not one.month and not one.shift:
            one.month = other.month
        if (one.month or one.quarter) and not one.year and not one.shift:
            one.year, one.shift = other.year, other.shift
    start = resolve(first, context)
    end = start and resolve(last, replace(context, earlier=start, close=True))
    if start and end and start.unit == end.unit and start.day <= end.day:
        opening, closing = str(_iso(start, first)), str(_iso(end, last))
        return (opening if opening.startswith(closing) else f"{opening}/{closing}"), end
    return None


def _iso(period: Period | None, said: Expression) -> str | None:
    if period is None:
        return None
    timed = period.unit == "day" and said.hour is not None and said.hour < 24 and said.minute < 60
    return f"{period}T{said.hour:02}:{said.minute:02}" if timed else str(period)
