"""An expression placed on the calendar. Nothing here reads the clock."""

from __future__ import annotations

import datetime as dt
from collections.abc import Iterable
from dataclasses import dataclass

from dateutil.relativedelta import relativedelta

from thence.timeline.expression import Expression

_STEPS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "quarter": relativedelta(months=3),
    "year": relativedelta(years=1),
    "decade": relativedelta(years=10),
}
_DOUBT = 0.01
"""No tense is taken to be surer than this allows."""


@dataclass(frozen=True, slots=True)
class Period:
    """The day, week, month, quarter or year that holds `day`."""

    day: dt.date
    unit: str

    def __str__(self) -> str:
        if self.unit == "week":
            return "{:04}-W{:02}".format(*self.day.isocalendar())
        if self.unit == "quarter":
            return f"{self.day.year:04}-Q{(self.day.month + 2) // 3}"
        return self.day.isoformat()[: {"day": 10, "month": 7}.get(self.unit, 4)]


@dataclass(frozen=True, slots=True)
class Context:
    article: dt.date | None
    earlier: Period | None
    """The last date that the text gave."""
    close: bool
    """Whether that date is near enough to lend its year or month."""
    ahead: float
    """The chance that the time lies after the article's date."""

    def unlikely(self, days: int, side: int) -> float:
        """How poorly a day fits: news is mostly of near days, on the side that the tense gives."""
        if side:
            return abs(days) if days * side > 0 else float("inf")
        return abs(days) / max(_DOUBT, self.ahead if days > 0 else 1 - self.ahead)


def resolve(said: Expression, context: Context) -> Period | None:
    """None where the context does not settle it, or there is no such date."""
    try:
        return _resolve(said, context)
    except (ValueError, OverflowError):
        return None


def _resolve(said: Expression, context: Context) -> Period | None:
    earlier = context.earlier
    if said.year:
        return _within(Period(dt.date(said.year, 1, 1), "year"), said)
    if said.shift:
        count, unit = said.shift
        if unit not in _STEPS:
            return None
        anchor = context.article
        if said.from_earlier and earlier:
            if list(_STEPS).index(earlier.unit) <= list(_STEPS).index(unit):
                anchor = earlier.day
            elif context.close:  # "that day", when only the year is known
                return None
        return _within(Period(anchor + _STEPS[unit] * count, unit), said) if anchor else None
    if said.month or said.quarter or said.day:
        if earlier and context.close and not said.side and _far(earlier, context.article, said):
            lent = "year" if said.month or said.quarter else "month"
            return (
                _within(Period(earlier.day, lent), said)
                if lent == "year" or earlier.unit != "year"
                else None
            )
        return _nearest_named(said, context)
    if said.weekday is not None and context.article:
        ahead = (said.weekday - context.article.weekday()) % 7
        days = min(ahead, ahead - 7, ahead + 7, key=lambda days: context.unlikely(days, said.side))
        return Period(context.article + dt.timedelta(days), "day")
    if said.hour is not None or said.part_of_day:
        if earlier:
            return earlier if earlier.unit == "day" else None
        return Period(context.article, "day") if context.article else None
    return None


def _far(earlier: Period, article: dt.date | None, said: Expression) -> bool:
    """Whether the text has left the article's own time, so that a bare month or day follows it."""
    if article is None:
        return True
    if said.month or said.quarter:
        return earlier.unit != "year" and abs((earlier.day - article).days) > 366
    return earlier.unit in ("day", "month") and abs((earlier.day - article).days) > 31


def _within(period: Period, said: Expression) -> Period:
    """The part of a year, month or week that the expression names."""
    day = period.day
    if period.unit == "year" and said.month:
        return Period(dt.date(day.year, said.month, said.day or 1), "day" if said.day else "month")
    if period.unit == "year" and said.quarter:
        return Period(dt.date(day.year, 3 * said.quarter, 1), "quarter")
    if period.unit == "month" and said.day:
        return Period(day.replace(day=said.day), "day")
    if period.unit == "week" and said.weekday is not None:
        return Period(day + dt.timedelta(said.weekday - day.weekday()), "day")
    return period


def _nearest_named(said: Expression, context: Context) -> Period | None:
    article = context.article
    if article is None:
        return None
    unit = "year" if said.month or said.quarter else "month"

    def candidates() -> Iterable[Period]:
        for step in (-1, 0, 1):
            try:
                yield _within(Period(article + _STEPS[unit] * step, unit), said)
            except ValueError:  # not every month has a 31st
                continue

    def distance(period: Period) -> float:
        holds_article = str(period) == str(Period(article, period.unit))
        days = 0 if holds_article else (period.day - article).days
        return context.unlikely(days, said.side)

    return min(candidates(), key=distance, default=None)
