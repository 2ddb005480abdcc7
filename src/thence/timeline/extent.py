"""The stretch of time that an ISO 8601 value covers, so that dates of any precision compare."""

import calendar
import datetime as dt
import math
from functools import lru_cache

Extent = tuple[float, float]
"""The first and last minute, counted from the year 1."""
ALWAYS: Extent = (-math.inf, math.inf)
DAY = 24 * 60


@lru_cache(maxsize=4096)
def extent(value: str | None) -> Extent:
    if not value:
        return ALWAYS
    if "/" in value:
        opening, closing = value.split("/")
        return extent(opening)[0], extent(closing)[1]
    year, _, rest = value.partition("-")
    if rest.startswith("W"):
        first, days = dt.date.fromisoformat(value), 7
    elif len(rest) > 2:
        moment = dt.datetime.fromisoformat(value)
        first, days = moment.date(), 1
        if "T" in rest:
            minute = first.toordinal() * DAY + 60 * moment.hour + moment.minute
            return minute, minute
    else:
        last = 3 * int(rest[1]) if rest.startswith("Q") else int(rest or 12)
        months = range(last - (2 if rest.startswith("Q") else 0 if rest else 11), last + 1)
        first = dt.date(int(year), months[0], 1)
        days = sum(calendar.monthrange(first.year, month)[1] for month in months)
    return first.toordinal() * DAY, (first.toordinal() + days) * DAY - 1


def meet(one: Extent, other: Extent) -> Extent | None:
    first, last = max(one[0], other[0]), min(one[1], other[1])
    return (first, last) if first <= last else None


def length(stretch: Extent) -> float:
    return stretch[1] - stretch[0]


def day_of(minute: float) -> dt.date:
    return dt.date.fromordinal(int(minute // DAY))


def month_of(minute: float) -> int:
    """Months since the year 0, or 0 for no date."""
    return 12 * (day := day_of(minute)).year + day.month - 1 if math.isfinite(minute) else 0
