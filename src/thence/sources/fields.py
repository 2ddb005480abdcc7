"""An article's date and language, as people spell them."""

import datetime as dt
import re
import unicodedata
import warnings

from thence.document import LANGUAGES
from thence.errors import InputError, check_choice

_YEAR_FIRST = re.compile(r"(\d{4})\s*[-/.年]\s*(\d\d?)\s*[-/.月]\s*(\d\d?)(?!\d)\s*[日号]?")
_LANGUAGE_NAMES = {"english": "en", "eng": "en", "chinese": "zh", "zho": "zh", "中文": "zh"}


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


def language_code(value: object) -> str | None:
    """The code "en" or "zh", also from spellings such as "zh-CN" and "English"."""
    code = re.split("[-_]", str(value or "").strip().lower())[0]
    if not code:
        return None
    code = _LANGUAGE_NAMES.get(code, code)
    check_choice("language", code, LANGUAGES)
    return code
