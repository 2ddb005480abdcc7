"""RSS and Atom files: one record an entry."""

import io
import re
from collections.abc import Iterator
from typing import Any

from thence.errors import InputError
from thence.sources.decoding import Text
from thence.sources.records import Record

MAX_FEED = 64_000_000
_END = re.compile(r"</(\w+:)?(rss|feed|rdf)\s*>", re.IGNORECASE)
_BLOCK = re.compile(r"(?=</?(p|div|[bh]r|li|d[dt]|t[rdh]|h\d|blockquote|pre|figcaption)\b)", re.I)


def records(text: Text) -> Iterator[Record]:
    import feedparser

    xml = text.whole(MAX_FEED, "split it").strip()
    # Given a string or bare bytes, feedparser would open what they name. The header overrules
    # the file's own declaration of its encoding.
    parsed = feedparser.parse(
        io.BytesIO(xml.encode()),
        response_headers={"content-type": "application/xml; charset=utf-8"},
        resolve_relative_uris=False,
    )
    if not parsed.entries:
        raise InputError("has no RSS or Atom entries; check that it is a feed")
    publisher = _plain(parsed.feed.get("title_detail"))
    for row, entry in enumerate(parsed.entries, 1):
        bodies = [_plain(part) for part in (*entry.get("content", ()), entry.get("summary_detail"))]
        values = {
            "text": max(bodies, key=len),
            "title": _plain(entry.get("title_detail")),
            # As written, since feedparser's own reading moves it to UTC.
            "date": entry.get("published") or dict.get(entry, "updated"),
            "id": entry.get("id"),
            "url": entry.get("link"),
            "publisher": publisher,
        }
        tags = [tag["term"] for tag in entry.get("tags", ()) if tag.get("term")]
        extra = {"author": entry.get("author"), "tags": tags}
        yield Record(values | {k: v for k, v in extra.items() if v}, row, is_entry=True)
    if parsed.bozo and not _END.search(xml):
        raise InputError("breaks off before its end; save the feed again")


def _plain(part: Any) -> str:
    """The text of a title, summary or content, with a blank line between blocks."""
    from lxml import html

    if not part or "html" not in part["type"]:
        return part["value"].strip() if part and part["type"].startswith("text/") else ""
    lined = _BLOCK.sub("\n", re.sub(r"[ \t\r\n]+", " ", part["value"]))
    tree = html.document_fromstring("<html><body>" + lined)
    return "\n\n".join(filter(None, map(str.strip, tree.text_content().split("\n"))))
