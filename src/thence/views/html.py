"""The marked text beside its timeline: a page that stands alone, or a part for a notebook."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise
from zlib import crc32

from jinja2 import Environment, PackageLoader
from markupsafe import Markup, escape

from thence.document import Document, Span
from thence.happenings import names
from thence.views.outline import HEADINGS, Entry, outline

_TEMPLATES = Environment(loader=PackageLoader("thence.views"), autoescape=True, trim_blocks=True)
_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width,initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Timeline</title>
<style>:root{color-scheme:light dark}body{margin:2em 1.5em}</style>
"""


def page(documents: Iterable[Document], everything: bool = False) -> Iterator[str]:
    """The parts of one page. It has no script and loads nothing."""
    yield f"{_HEAD}<style>\n{style()}\n</style>\n"
    for number, document in enumerate(documents, 1):
        yield article_part(document, f"a{number}", everything)
    yield "\n</html>\n"


def highlight(document: Document) -> str:
    prefix = f"a{crc32(document.text.encode(errors='replace'))}"
    return f"<style>\n{style()}\n</style>\n{article_part(document, prefix, False)}"


def style() -> str:
    return _TEMPLATES.get_template("style.css").render()


def _english(text: str, *values: object) -> str:
    return text.format(*values) if values else text


def article_part(
    document: Document,
    prefix: str,
    everything: bool,
    words: Callable[..., str] = _english,
    header: bool = True,
) -> Markup:
    """`words` translates a label, and fills its braces."""
    sections, hidden = outline(document, everything)
    page = _TEMPLATES.get_template("article.html").render(
        document=document,
        marked=_marked(document, _tags(document, sections, prefix)),
        sections=sections,
        headings=HEADINGS,
        hidden=hidden,
        prefix=prefix,
        header=header,
        _=words,
    )
    return Markup(page)


Tag = tuple[Span, Markup, Markup]
"""A span, and what opens and closes it."""


def _tags(document: Document, sections: dict[str, list[Entry]], prefix: str) -> Iterator[Tag]:
    """Innermost first."""
    shown = [(kind, entry.happening) for kind, entries in sections.items() for entry in entries]
    triggers = {e.start: (e, kind, one.event) for kind, one in shown for e in one.mentions}
    for event, kind, main in triggers.values():
        opening = Markup(
            '<a href="#{0}-entry-{1}" class="{2}"><mark id="{0}-text-{3}" title="{4}">'
        )
        about = main.type or main.lemma
        yield (
            event,
            opening.format(prefix, main.id, kind, event.start, about),
            Markup("</mark></a>"),
        )
    for time in document.times:
        if time.value:
            yield time, Markup('<time title="{}">').format(time.value), Markup("</time>")
    known = names(document)
    for entity in document.entities:
        name = None if entity.chain is None else known.get(entity.chain)
        if entity.head and name and name not in entity.text:
            yield entity.head, Markup('<abbr title="{}">').format(name), Markup("</abbr>")


def _marked(document: Document, tags: Iterable[Tag]) -> Markup:
    """Spans nest and cross, so the text is cut at every edge and each stretch is marked alone."""
    opening: dict[int, list[tuple[int, Tag]]] = defaultdict(list)
    edges = {0, len(document.text)}
    for depth, tag in enumerate(tags):
        opening[tag[0].start].append((depth, tag))
        edges |= {tag[0].start, tag[0].end}
    parts: list[Markup] = []
    active: list[tuple[int, Tag]] = []
    for start, end in pairwise(sorted(edges)):
        active = [item for item in active if item[1][0].end > start] + opening[start]
        part = escape(document.text[start:end])
        for _, (_, before, after) in sorted(active, key=lambda item: item[0]):
            part = before + part + after
        parts.append(part)
    return Markup().join(parts)
