"""ISO 8601 values for a document's times, and dates for the events that they belong to."""

import datetime as dt
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean
from types import ModuleType

from thence.document import Document, Time
from thence.happenings import sentence_of
from thence.reading.units import IGNORED, fold
from thence.timeline import chinese, english
from thence.timeline.expression import Expression, duration
from thence.timeline.extent import extent, length
from thence.timeline.resolve import Context, Period, resolve

_RULES = {"en": english, "zh": chinese}
_LONGEST = 80
"""Characters in a time span that is worth parsing, and in the words before it."""
_REACH, _DATELINE = 40, 150
_SURE, _PLANNED, _UNLINKED = 0.99, 0.8, 0.15
"""Chances that a time lies ahead: the words say so, its event is planned, it has no event."""


def add_dates(document: Document, futures: Sequence[float]) -> None:
    """`futures` holds, for each event, the chance that it is still to come."""
    rules = _RULES[document.lang or "en"]
    _complete(document, rules)
    links = _links(document)
    _add_values(document, rules, _tenses(document, links, futures))
    published = extent(document.date and document.date[:10])[1]
    for n, time in links:
        event, (first, last) = document.events[n], extent(_point(time))
        if event.status == "actual":
            if first > published and futures[n] >= 0.5:
                event.status = "planned"
            elif first > published or rules.only_bounds(*_around(document, time)):
                continue
        if last - first < length(extent(event.date)):
            event.date, event.time = time.value, time.id


def _point(time: Time) -> str | None:
    return time.value if time.type in ("DATE", "TIME") else None


def _complete(document: Document, rules: ModuleType) -> None:
    """Where the reader marked a part of a well-formed date, or several parts, take it whole."""
    whole: list[Time] = []
    for time in document.times:
        if whole and time.start < whole[-1].end:
            whole[-1].end = max(whole[-1].end, time.end)
            continue
        opening = max(time.start - _REACH, whole[-1].end if whole else 0)
        for match in rules.WHOLE.finditer(fold(document.text[opening : time.end + _REACH])):
            start, end = opening + match.start(), opening + match.end()
            if start < time.end and time.start < end and (start < time.start or time.end < end):
                time.start, time.end = min(start, time.start), max(end, time.end)
                time.type = "TIME" if match["clock"] else "DATE"
        whole.append(time)
    for n, time in enumerate(whole):
        time.id, time.text = f"t{n}", document.text[time.start : time.end]
    document.times = whole


def _links(document: Document) -> list[tuple[int, Time]]:
    """The times in each event's time arguments, unless they belong to an event in there."""
    times, triggers = document.times, [event.start for event in document.events]
    starts, ends = [time.start for time in times], [time.end for time in times]
    return [
        (n, time)
        for n, event in enumerate(document.events)
        for argument in event.arguments
        if argument.slot == "time"
        for time in times[bisect_right(ends, argument.start) : bisect_left(starts, argument.end)]
        if time.overlaps(argument.head or argument)
        or bisect_left(triggers, argument.start) == bisect_left(triggers, argument.end)
    ]


def _tenses(
    document: Document, links: list[tuple[int, Time]], futures: Sequence[float]
) -> list[float]:
    """For each time, the chance that it lies ahead: that of its events, or of the nearest."""
    events, linked = document.events, defaultdict(list)
    chances = [
        max(chance, _PLANNED) if event.status == "planned" else chance
        for event, chance in zip(events, futures, strict=True)
    ]
    for n, time in links:
        linked[time.start].append(chances[n])
    tenses = []
    for time in document.times:
        after = bisect_left(events, time.start, key=lambda event: event.start)
        gaps = {
            abs(events[n].start - time.start): n for n in (after - 1, after) if 0 <= n < len(events)
        }
        nearest = chances[gaps[min(gaps)]] if gaps else 0.0
        tenses.append(fmean(linked.get(time.start) or [nearest, _UNLINKED]))
    return tenses


def _around(document: Document, time: Time) -> tuple[str, str]:
    """The words of its sentence before and after a time."""
    opening = max(sentence_of(document, time).start, time.start - _LONGEST)
    return plain(document.text[opening : time.start]), plain(document.text[time.end : time.end + 3])


def _add_values(document: Document, rules: ModuleType, tenses: list[float]) -> None:
    article = dt.date.fromisoformat(document.date[:10]) if document.date else None
    earlier, earlier_at = None, 0
    for time, ahead in zip(document.times, tenses, strict=True):
        before, after = _around(document, time)
        # Chinese news gives a year or month once a paragraph, English once a sentence.
        if document.lang == "zh":
            close = document.text.find("\n", earlier_at, time.start) < 0
        else:
            close = earlier_at >= sentence_of(document, time).start
        context = Context(article, earlier, close, _SURE if rules.looks_ahead(before) else ahead)
        if len(time.text) <= _LONGEST:
            time.value, period = _value(time, rules, context)
            if period:
                earlier, earlier_at = period, time.start
                if period.unit == "day" and time.start < _DATELINE and rules.is_dateline(after):
                    article = period.day


def plain(text: str) -> str:
    return fold(text).replace(IGNORED, "").replace("\n", " ").lower()


def _value(time: Time, rules: ModuleType, context: Context) -> tuple[str | None, Period | None]:
    text = " ".join(plain(time.text).split())
    parts = rules.RANGE.split(text)
    if len(parts) == 2 and time.type != "SET" and (ends := _range(parts, rules, context)):
        return ends
    if time.type in ("DURATION", "SET"):
        return (duration(rules.amounts(text)) if len(parts) == 1 else None), None
    said = rules.parse(text)
    if said.decade and 100 <= said.decade < 1000:
        return f"{said.decade}0/{said.decade}9", None
    period = resolve(said, context)
    if period and period.unit == "year" and said.half:
        return f"{period}-{6 * said.half - 5:02}/{period}-{6 * said.half:02}", period
    # "A year earlier" is a comparison, after which the text is back where it was.
    aside = said.from_earlier and said.shift and said.shift[0] < 0
    return _iso(period, said), None if aside else period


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
        # "10 pm to 2 am" ends on a day that the text does not give.
        alone = opening.startswith(closing) or extent(closing)[1] < extent(opening)[0]
        return (opening if alone else f"{opening}/{closing}"), end
    return None


def _iso(period: Period | None, said: Expression) -> str | None:
    if period is None:
        return None
    timed = period.unit == "day" and said.hour is not None and said.hour < 24 and said.minute < 60
    return f"{period}T{said.hour:02}:{said.minute:02}" if timed else str(period)
