"""JSON files: one object, an array of them, or an object that holds such an array."""

from collections.abc import Iterator
from typing import Any

from thence.errors import InputError
from thence.sources import jsonl
from thence.sources.columns import Columns
from thence.sources.decoding import Text
from thence.sources.records import Record

MAX_JSON = 256_000_000


def records(text: Text, columns: Columns, named_lines: bool) -> Iterator[Record]:
    """People name JSON Lines `.json` and the reverse, so the first line decides."""
    first, _, rest = text.head.lstrip().partition("\n")
    first, alone = first.strip(), not rest.strip()
    if named_lines:
        is_lines = first not in ("{", "[") and not (alone and first.startswith("["))
    else:
        is_lines = first.startswith("{") and not (alone or first.endswith(("{", "[", ",", ":")))
    if is_lines:
        yield from jsonl.records(text)
        return
    data = jsonl.loads(text.whole(MAX_JSON, "save it as JSON Lines"), "mend it there")
    items = data if isinstance(data, list) else _held(data, columns)
    for row, item in enumerate(items, 1):
        yield jsonl.record(item, row)


def _held(data: object, columns: Columns) -> list[Any]:
    if not isinstance(data, dict) or _is_article(data, columns):
        return [data]
    arrays = {key: value for key, value in data.items() if isinstance(value, list)}
    articles = [key for key in arrays if any(_is_article(item, columns) for item in arrays[key])]
    if len(articles) > 1:
        raise InputError(f"holds several arrays of articles ({', '.join(articles)}); keep one")
    # Records without a text are still the ones whose keys the message should list.
    keys = articles or [key for key in arrays if arrays[key] and isinstance(arrays[key][0], dict)]
    return arrays[keys[0]] if len(keys) == 1 else [data]


def _is_article(item: object, columns: Columns) -> bool:
    if not isinstance(item, dict):
        return False
    return any(isinstance(item[key], str) for key in columns.matches("text", item))
