"""The highlighted view that notebooks show."""

from collections import defaultdict
from html import escape
from itertools import pairwise

from thence.document import Document, Event

_STYLE = """<style>
.thence{font:15px/2 system-ui,sans-serif;max-width:60em}
.thence .text{white-space:pre-wrap;overflow-wrap:anywhere}
.thence mark{background:#8883;color:inherit;border-radius:3px;padding:1px 2px}
.thence mark.typed{background:#f5b94a;color:#111;font-weight:600}
.thence mark.negated{text-decoration:line-through}
.thence mark.planned,.thence mark.possible{outline:1px dashed currentColor;font-style:italic}
.thence u{text-decoration:underline 2px #3b82c4;text-underline-offset:4px}
.thence table{border-collapse:collapse;margin-top:1em;font-size:14px;line-height:1.5}
.thence td,.thence th{text-align:left;padding:3px 14px 3px 0;border-top:1px solid #8884}
.thence small{opacity:.7}
</style>"""


def highlight(document: Document) -> str:
    """The text with triggers marked and typed events' arguments underlined, then those events."""
    typed = [event for event in document.events if event.type]
    # Notebooks would otherwise typeset whatever lies between two dollar amounts.
    classes = "thence tex2jax_ignore mathjax_ignore"
    parts = [_STYLE, f'<div class="{classes}" lang="{escape(document.lang or "")}">']
    if document.title:
        parts.append(f"<h3>{escape(document.title)}</h3>")
    if document.error:
        parts.append(f"<p><em>{escape(document.error)}</em></p>")
    parts.append(f'<div class="text">{_marked(document)}</div>')
    if typed:
        parts.append("<table><tr><th>Event</th><th>Type</th><th>Status</th><th>Arguments</th></tr>")
        for event in typed:
            cells = (escape(cell or "") for cell in (event.text, event.type, event.status))
            arguments = " &ensp;".join(
                f"<small>{escape(a.role or a.slot or '')}</small> {escape(a.text)}"
                for a in event.arguments
            )
            parts.append(f"<tr><td>{'</td><td>'.join([*cells, arguments])}</td></tr>")
        parts.append("</table>")
    return "".join([*parts, "</div>"])


def _marked(document: Document) -> str:
    """Spans nest and cross, so the text is cut at every edge and each stretch is marked alone."""
    triggers: dict[int, list[Event]] = defaultdict(list)
    underlines: dict[int, int] = defaultdict(int)
    edges = {0, len(document.text)}
    for event in document.events:
        triggers[event.start].append(event)
        edges.add(event.end)
        for argument in event.arguments if event.type else ():
            underlines[argument.start] += 1
            underlines[argument.end] -= 1
    cuts = sorted({*edges, *triggers, *underlines})
    parts, depth = [], 0
    events: list[Event] = []
    for start, end in pairwise(cuts):
        depth += underlines[start]
        events = [event for event in events if event.end > start] + triggers[start]
        part = escape(document.text[start:end])
        if events:
            kind = f"{'typed' if events[0].type else 'open'} {events[0].status or ''}"
            title = "\n".join(map(_summary, events))
            part = f'<mark class="{escape(kind)}" title="{escape(title)}">{part}</mark>'
        parts.append(f"<u>{part}</u>" if depth else part)
    return "".join(parts)


def _summary(event: Event) -> str:
    lines = [f"{event.type or event.lemma} ({event.status})"]
    return "\n".join(lines + [f"{a.role or a.slot}: {a.text}" for a in event.arguments])
