"""An article's date and language, as people spell them."""

import datetime as dt
import re
import unicodedata
import warnings

from thence.document import LANGUAGES
from thence.errors import InputError, check_choice

_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)(?!\d)\s*[日号]?")
_YEAR_LAST = re.compile(r"(?<![\d:/.-])(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_SHORT_YEAR = re.compile(r"^(\d\d?-[A-Za-z]{3}-)(\d\d)\b")
_NUMBER = re.compile(r"(\d+)(?:[.,](\d+))?")
_COMPACT = re.compile(r"(19|20)\d\d(0[1-9]|1[0-2])[0-3]\d(\d\d){0,3}")
_EPOCH_UNITS = {9: 1, 10: 1, 12: 10**3, 13: 10**3, 16: 10**6, 19: 10**9}
"""Ticks a second, by the number of digits."""
_CHINESE_CLOCK = [
    (r"\(?(星期|周|週)[一二三四五六日天]\)?", " "),
    (r"(\d\d?)[时時点點](\d\d?)分?(?:(\d\d?)秒)?", r"\1:\2:0\3"),
    (r":0(\d\d)", r":\1"),
    (r"(\d\d?)[时時点點]", r"\1:00"),
    (r"上午\s*([\d:]+)", r"\1 AM"),
    (r"下午\s*([\d:]+)", r"\1 PM"),
]
DATE_ORDERS = ("dmy", "mdy")
_LANGUAGE_NAMES = {
    **dict.fromkeys(("english", "eng", "英文", "英语"), "en"),
    **dict.fromkeys(("chinese", "zho", "中文", "汉语"), "zh"),
}


def iso_date(value: object) -> str | None:
    """An ISO 8601 day, or a timestamp where a time of day is given. It keeps its local day."""
    text = unicodedata.normalize("NFKC", str(value if value is not None else "")).strip()
    if not text:
        return None
    try:
        moment = dt.datetime.fromisoformat(text)
    except ValueError:
        moment = _parse(text)
    return moment.isoformat() if moment.time() != dt.time() else moment.date().isoformat()


def _parse(text: str) -> dt.datetime:
    from dateutil import parser

    spelt, year_first = _YEAR_FIRST.subn(r"\1-\2-\3 ", text)
    for chinese, western in _CHINESE_CLOCK:
        spelt = re.sub(chinese, western, spelt)
    try:
        # Whatever the text leaves open comes out differently in the two readings.
        with warnings.catch_warnings(action="ignore"):
            one = parser.parse(spelt, default=dt.datetime(2000, 1, 1))
            other = parser.parse(spelt, default=dt.datetime(2004, 3, 3), dayfirst=not year_first)
    except (ValueError, OverflowError):
        raise InputError(f"{text[:40]!r} is not a date; write it as YYYY-MM-DD") from None
    # dateutil would take the century of a two-digit year from the clock.
    if one != other or str(one.year) not in text:
        raise InputError(f"the date {text!r} is ambiguous or incomplete; write it as YYYY-MM-DD")
    return one


def cell_date(text: str, order: str | None = None) -> str | None:
    """`iso_date`, and also what tables hold: serials, epoch times, and day and month in `order`."""
    text = unicodedata.normalize("NFKC", text).strip()
    if number := _NUMBER.fullmatch(text):
        return iso_date(_moment(number[1], number[2] or "0"))
    if not (match := _YEAR_LAST.search(text)):
        return iso_date(_SHORT_YEAR.sub(lambda m: m[1] + _full_year(m[2]), text))
    if not (order := order or own_order(text)) and is_ambiguous(text):
        raise InputError(
            f"the date {text[:40]!r} is ambiguous; give --date-order dmy or mdy "
            "(date_order= in Python), or write it as YYYY-MM-DD"
        )
    day, month = (match[3], match[1]) if order == "mdy" else (match[1], match[3])
    try:
        spelt = dt.date(int(_full_year(match[4])), int(month), int(day))
        return iso_date(f"{text[: match.start()]}{spelt}{text[match.end() :]}")
    except ValueError:
        cure = "check --date-order, or write it as YYYY-MM-DD"
        raise InputError(f"{text[:40]!r} is not a date in {order or 'dmy'} order; {cure}") from None


def own_order(text: str) -> str | None:
    """The order that a date such as 13/02/2024 proves. 13/02/24 proves none: it may be of 2013."""
    match = _YEAR_LAST.search(unicodedata.normalize("NFKC", text))
    if not match or len(match[4]) < 4:
        return None
    first, second = int(match[1]), int(match[3])
    return "dmy" if second <= 12 < first <= 31 else "mdy" if first <= 12 < second <= 31 else None


def is_ambiguous(text: str) -> bool:
    match = _YEAR_LAST.search(unicodedata.normalize("NFKC", text))
    if not match:
        return False
    first, second = int(match[1]), int(match[3])
    return len(match[4]) < 4 or (first != second and max(first, second) <= 12)


def _full_year(year: str) -> str:
    """By POSIX's fixed rule, not the clock's."""
    return year if len(year) == 4 else str(dt.datetime.strptime(year, "%y").year)


def _moment(whole: str, fraction: str) -> dt.datetime | str:
    if _COMPACT.fullmatch(whole):
        return f"{whole[:8]}T{whole[8:] or '00'}"
    if len(whole) == 5 and whole < "73051":  # Excel's days, from 1927 to 2099
        seconds = round(float(f"{whole}.{fraction}") * 86_400)
        return dt.datetime(1899, 12, 30) + dt.timedelta(seconds=seconds)
    if ticks := _EPOCH_UNITS.get(len(whole)):
        return dt.datetime.fromtimestamp(int(whole) // ticks, dt.UTC)
    raise InputError(f"{whole[:40]!r} is not a date; write it as YYYY-MM-DD")


def language_code(value: object) -> str | None:
    """The code "en" or "zh", also from spellings such as "zh-CN" and "English"."""
    code = re.split("[-_]", str(value or "").strip().lower())[0]
    if not code:
        return None
    code = _LANGUAGE_NAMES.get(code, code)
    check_choice("language", code, LANGUAGES)
    return code
