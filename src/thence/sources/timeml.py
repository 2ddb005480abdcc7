"""TimeML files: the text, with its events, times and the links between events."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from thence.document import MAX_CHARACTERS, STATUSES, Document, Event, Relation, Time
from thence.errors import InputError
from thence.sources.decoding import checked
from thence.sources.fields import iso_date

_MOST_ELEMENTS = 2_000_000


@dataclass(slots=True)
class _Element:
    name: str
    attributes: dict[str, str]
    start: int
    end: int = 0

    def upper(self, name: str) -> str:
        return self.attributes.get(name, "").upper()


@dataclass
class _Collector:
    """Flattens each TimeML element to its characters and the spans of the elements in it."""

    characters: list[str] = field(default_factory=list)
    length: int = 0
    elements: list[_Element] = field(default_factory=list)
    opened: list[_Element] = field(default_factory=list)
    done: list[tuple[str, list[_Element]]] = field(default_factory=list)

    def start(self, name: str, attributes: dict[str, str]) -> None:
        if name.upper() == "TIMEML":
            self.characters, self.length, self.elements = [], 0, []
        lowered = {key.lower(): value for key, value in attributes.items()}
        self.opened.append(_Element(name.upper(), lowered, self.length))
        self.elements.append(self.opened[-1])
        if len(self.elements) > _MOST_ELEMENTS:
            raise InputError(f"has over {_MOST_ELEMENTS:,} elements in one article; split it")

    def end(self, _name: str) -> None:
        element = self.opened.pop()
        element.end = self.length
        if element.name == "TIMEML":
            self.done.append(("".join(self.characters), self.elements))

    def add(self, characters: str) -> None:
        self.characters.append(characters)
        self.length += len(characters)
        if self.length > 4 * MAX_CHARACTERS:
            raise InputError(f"has an article of over {MAX_CHARACTERS:,} characters; split it")


def documents(chunks: Iterable[str]) -> Iterator[Document]:
    """One for each TimeML element. Entities that the file defines are refused, not expanded."""

    def refuse(*_: object) -> None:
        raise InputError("defines XML entities, which TimeML does not need; remove them")

    parser, collector, found = expat.ParserCreate(), _Collector(), False
    parser.StartElementHandler, parser.EndElementHandler = collector.start, collector.end
    parser.CharacterDataHandler, parser.EntityDeclHandler = collector.add, refuse
    try:
        for chunk in chunks:
            parser.Parse(checked(chunk))
            while collector.done:
                found = True
                yield _document(*collector.done.pop(0))
        parser.Parse("", True)
    except expat.ExpatError as error:
        raise InputError(f"is not well-formed XML ({error}); mend it there") from error
    yield from (_document(*article) for article in collector.done)
    if not (found or collector.done):
        raise InputError("is XML but neither TimeML nor a feed; save the article as .txt or .jsonl")


def _document(whole: str, elements: list[_Element]) -> Document:
    first = {element.name: element for element in reversed(elements)}

    def content(name: str) -> str | None:
        return whole[first[name].start : first[name].end].strip() if name in first else None

    body = first.get("TEXT", first["TIMEML"])
    text = whole[body.start : body.end]
    document = Document(text, content("DOCID") or content("DOCNO"), title=content("TITLE"))
    triggers = {}
    for element in elements:
        start, end, values = (
            element.start - body.start,
            element.end - body.start,
            element.attributes,
        )
        span, inside = (start, end, text[start:end]), 0 <= start < end <= len(text)
        if element.upper("functionindocument") in ("CREATION_TIME", "PUBLICATION_TIME"):
            document.date = document.date or iso_date(values.get("value"))
        elif element.name == "TIMEX3" and inside:
            document.times.append(
                Time(*span, values.get("tid"), element.upper("type"), values.get("value"))
            )
        elif element.name == "EVENT" and inside:
            triggers[values.get("eid")] = Event(*span, values.get("eid"))
    document.date_from = "timeml" if document.date else None
    document.events = list(triggers.values())
    _add_links(document, elements, triggers)
    return document.within_limit()


def _add_links(
    document: Document, elements: list[_Element], events: dict[str | None, Event]
) -> None:
    instances = {}
    for element in elements:
        if element.name == "MAKEINSTANCE" and (
            event := events.get(element.attributes.get("eventid"))
        ):
            instances[element.attributes.get("eiid", "")] = event.id or ""
            modality = element.upper("modality").lower()
            if element.upper("polarity") == "NEG":
                event.status = "negated"
            elif modality in STATUSES:
                event.status = modality
    for element in elements:
        keys = "eventinstanceid", "relatedtoeventinstance"
        source, target = (instances.get(element.attributes.get(key, "-")) for key in keys)
        if element.name == "TLINK" and source and target:
            document.relations.append(Relation(source, target, element.upper("reltype")))
