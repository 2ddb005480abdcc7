"""Which reader a file goes to: by its ending, else by how it starts."""

import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path

from thence.document import MAX_CHARACTERS, Document
from thence.errors import InputError
from thence.sources import delimited, excel, feeds, json_file, pages, parquet, pdf, timeml, word
from thence.sources.columns import Columns
from thence.sources.decoding import Text, as_text, checked
from thence.sources.packed import OPENERS, open_bytes, whole
from thence.sources.records import Record

_ENDINGS = {
    "text": ".txt .text .md",
    "lines": ".jsonl .ndjson",
    "json": ".json",
    "table": ".csv .tsv",
    "workbook": ".xlsx .xlsm .xls .ods",
    "parquet": ".parquet",
    "page": ".html .htm .xhtml .shtml",
    "feed": ".rss .atom .rdf",
    "timeml": ".tml .timeml",
    "xml": ".xml",
    "pdf": ".pdf",
    "word": ".docx",
}
_FORMATS = {ending: name for name, endings in _ENDINGS.items() for ending in endings.split()}
# Read as plain text, these would give nonsense instead of an error.
_CURES = {
    **dict.fromkeys((".doc", ".rtf", ".odt", ".wps"), "save it as .docx or .txt"),
    **dict.fromkeys((".mht", ".mhtml", ".webarchive"), "save the page as .html"),
    **dict.fromkeys((".zip", ".tar", ".tgz", ".7z", ".rar", ".bz2"), "unpack it first"),
}
_PROLOGUE = r"(?>\s*(?:<\?.*?>|<!--.*?-->|<!doctype (?!html)[^>\[]*(?:\[.*?\]\s*)?>))*+\s*"
_STARTS = {
    "feed": _PROLOGUE + r"<(\w+:)?(rss|feed|rdf)\b",
    "page": _PROLOGUE + r"<(!doctype html|html)\b",
    "timeml": r"<.{0,300}(?<=<)TimeML",
    "json": r"\{|\[\s*\{",
}


def format_of(path: Path) -> str | None:
    return _FORMATS.get(_ending(path))


def _ending(path: Path) -> str:
    return (path.with_suffix("") if path.suffix.lower() in OPENERS else path).suffix.lower()


def contents(path: Path, columns: Columns) -> Iterator[Document | Record]:
    """Documents still lack their source and default id; records, their reading as articles."""
    if cure := _CURES.get(ending := _ending(path)):
        raise InputError(f"thence does not read {ending} files; {cure}")
    match name := format_of(path):
        case "workbook":
            yield from excel.records(whole(path), columns)
        case "parquet":
            yield from parquet.records(path, columns)
        case "pdf":
            yield pdf.document(whole(path), str(path))
        case "word":
            yield word.document(whole(path))
        case _:
            with open_bytes(path) as stream:
                yield from _text_contents(as_text(stream), name, columns)


def _text_contents(text: Text, name: str | None, columns: Columns) -> Iterator[Document | Record]:
    if name in (None, "xml"):
        head = text.head.lstrip()
        shown = (key for key, start in _STARTS.items() if re.match(start, head, re.I | re.S))
        name = next(shown, name)
    if not text.head and not text.whole(MAX_CHARACTERS, "remove the blanks").strip():
        raise InputError("is empty; there is nothing to analyse")
    match name:
        case "json" | "lines":
            yield from json_file.records(text, columns, name == "lines")
        case "table":
            yield from delimited.records(text, columns)
        case "page":
            yield pages.document(text)
        case "feed":
            yield from feeds.records(text)
        case "timeml" | "xml":
            chunks = iter(lambda: text.read(1 << 16), "")
            yield from timeml.documents(chain([next(chunks).lstrip("\ufeff \t\n")], chunks))
        case _:
            yield Document(checked(text.read(MAX_CHARACTERS + 2))).within_limit()
