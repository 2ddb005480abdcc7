"""What a time span says by itself, in either language, before any context is applied."""

from dataclasses import dataclass

PAST, FUTURE = -1, 1


@dataclass(slots=True)
class Expression:
    year: int | None = None
    half: int | None = None
    quarter: int | None = None
    month: int | None = None
    day: int | None = None
    weekday: int | None = None
    """Monday is 0."""
    hour: int | None = None
    minute: int = 0
    shift: tuple[int, str] | None = None
    """So many of a unit (day, week, month, quarter, year) from the anchor."""
    from_earlier: bool = False
    """The anchor is an earlier date in the text, as in "that day", not the article's date."""
    side: int = 0
    """PAST or FUTURE where the words say so, as in "last Friday"."""
    decade: int | None = None
    part_of_day: bool = False


_DURATIONS = {
    "second": (1, "PT{}S"),
    "minute": (1, "PT{}M"),
    "hour": (1, "PT{}H"),
    "day": (1, "P{}D"),
    "week": (1, "P{}W"),
    "month": (1, "P{}M"),
    "quarter": (3, "P{}M"),
    "year": (1, "P{}Y"),
    "decade": (10, "P{}Y"),
    "century": (100, "P{}Y"),
}


def duration(parts: list[tuple[float, str]]) -> str | None:
    """The ISO 8601 duration of (count, unit) parts, such as four years and six months."""
    values = []
    for count, unit in parts:
        if count == 0.5 and unit in ("year", "hour"):
            count, unit = (6, "month") if unit == "year" else (30, "minute")
        size, pattern = _DURATIONS[unit]
        values.append(pattern.format(f"{count * size:.10g}"))
    sizes = [list(_DURATIONS).index(unit) for _, unit in parts]
    if not values or sizes != sorted(set(sizes), reverse=True):  # none, or a range of lengths
        return None
    days = "".join(value[1:] for value in values if "T" not in value)
    clock = "".join(value[2:] for value in values if "T" in value)
    return f"P{days}{'T' if clock else ''}{clock}"
