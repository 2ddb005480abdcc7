"""A document as TimeML 1.2."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from xml.etree.ElementTree import Element, SubElement, tostring

from thence.document import Document, Event, Span, Time
from thence.reading.reporting import is_reporting
from thence.timeline.timex import timex_value
from thence.views.text import NOT_IN_XML

_DECLARATION = '<?xml version="1.0" encoding="UTF-8"?>\n'


def timeml_file(documents: Iterable[Document]) -> Iterator[str]:
    """The parts of one XML file. TimeML holds one article, so several go inside `Corpus`."""
    documents = iter(documents)
    first = list(islice(documents, 2))
    if first:
        yield _DECLARATION + "<Corpus>\n" * (len(first) > 1)
        yield from map(to_timeml, chain(first, documents))
        yield "</Corpus>\n" * (len(first) > 1)


def to_timeml(document: Document) -> str:
    """One TimeML element. Characters that XML cannot hold become spaces, so offsets stay."""
    root = Element("TimeML")
    SubElement(root, "DOCID").text = document.id
    if document.date:
        kind = "TIME" if "T" in document.date else "DATE"
        given = {"tid": "t0", "type": kind, "value": document.date}
        stamp = SubElement(SubElement(root, "DCT"), "TIMEX3", given)
        stamp.set("functionInDocument", "CREATION_TIME")
        stamp.text = document.date
    if document.title:
        SubElement(root, "TITLE").text = document.title
    _add_text(root, document)
    _add_links(root, document)
    root.text = "\n"
    for child in root:
        child.tail = "\n"
    # A parser would read a bare carriage return as a line feed.
    return NOT_IN_XML.sub(" ", tostring(root, "unicode")).replace("\r", "&#13;") + "\n"


def _add_text(root: Element, document: Document) -> None:
    """A trigger with several events is one EVENT with an instance for each."""
    body, text = SubElement(root, "TEXT"), document.text
    marks: list[tuple[Span, Element]] = []
    for eid, event in {_eid(event): event for event in document.events}.items():
        kind = "REPORTING" if is_reporting(event) else "OCCURRENCE"
        marks.append((event, Element("EVENT", {"eid": eid, "class": kind})))
    for time in document.times:
        given = {"tid": _tid(time), "type": time.type or "DATE"}
        marks.append((time, Element("TIMEX3", given, value=timex_value(time, document))))
    position = 0
    for span, element in sorted(marks, key=lambda mark: mark[0].start):
        if span.start < position:  # XML elements cannot cross, so this one marks no text
            root.append(element)
            continue
        _put(body, text[position : span.start])
        element.text, position = span.text, span.end
        body.append(element)
    _put(body, text[position:])


def _put(body: Element, text: str) -> None:
    if len(body):
        body[-1].tail = text
    else:
        body.text = text


def _eid(event: Event) -> str:
    return f"e{event.start + 1}"


def _tid(time: Time) -> str:
    return f"t{time.start + 1}"


def _add_links(root: Element, document: Document) -> None:
    instances = {event.id: f"ei{n}" for n, event in enumerate(document.events, 1)}
    times = {time.id: _tid(time) for time in document.times}
    links = [
        (r.source, "relatedToEventInstance", instances[r.target], r.label or "VAGUE")
        for r in document.relations
    ]
    for event in document.events:
        given = {"eiid": instances[event.id], "eventID": _eid(event)}
        given |= {"tense": "NONE", "aspect": "NONE", "pos": "OTHER"}
        given["polarity"] = "NEG" if event.status == "negated" else "POS"
        if event.status in ("planned", "possible"):
            given["modality"] = event.status
        SubElement(root, "MAKEINSTANCE", given)
        if event.same_as:
            links.append(
                (event.id or "", "relatedToEventInstance", instances[event.same_as], "IDENTITY")
            )
        if event.time:
            links.append((event.id or "", "relatedToTime", times[event.time], "IS_INCLUDED"))
    for n, (source, kind, target, label) in enumerate(links, 1):
        given = {"lid": f"l{n}", "eventInstanceID": instances[source], kind: target}
        SubElement(root, "TLINK", given, relType=label)
