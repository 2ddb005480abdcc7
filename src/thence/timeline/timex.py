"""A time's value in TimeML's dialect, which also has words for what ISO 8601 cannot say."""

import re

from thence.document import Document, Time
from thence.timeline import chinese, english
from thence.timeline.dates import plain


def timex_value(time: Time, document: Document) -> str:
    rules = chinese if document.lang == "zh" else english
    text, value = plain(time.text), time.value

    def code(table: dict[str, str]) -> str:
        return next((code for code, pattern in table.items() if re.search(pattern, text)), "")

    if value is None:
        if season := code(rules.SEASONS):
            return f"XXXX-{season}"
        if time.type in ("DURATION", "SET"):
            return code(rules.VAGUE_LENGTHS) or code(rules.VAGUE) or "PXX"
        return code(rules.VAGUE) or "XXXX-XX-XX"
    if match := re.fullmatch(r"(\d{3})0/(?:\1)9", value):
        return match[1]
    if match := re.fullmatch(r"(\d{4})-(?:(01)/\1-06|07/\1-12)", value):
        return f"{match[1]}-H{1 if match[2] else 2}"
    if re.fullmatch(r"\d{4}-\d\d-\d\d", value):
        return value + code(rules.PARTS_OF_DAY)
    if value.isdigit() and (season := code(rules.SEASONS)):
        return f"{value}-{season}"
    return value
