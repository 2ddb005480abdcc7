"""The names, descriptions and pronouns that coreference may link."""

from dataclasses import dataclass

from thence.document import Document, Span
from thence.reading import chinese, english
from thence.reading.passage import Passage

NAME, DESCRIPTION, PRONOUN = range(3)
_PRONOUNS = {"en": english.PRONOUN, "zh": chinese.PRONOUN}


@dataclass(slots=True)
class Mention(Span):
    head: Span
    form: int
    type: str | None = None


def find_mentions(document: Document, passage: Passage) -> list[Mention]:
    """The mentions of a passage, in the order of their heads. No two heads overlap."""
    text, start, end = document.text, int(passage.starts[0]), int(passage.ends[-1])
    events = passage.holds(document.events)
    found: list[Mention] = []
    taken: set[int] = set()

    def add(span: Span, head: Span, form: int, kind: str | None = None) -> None:
        places = range(head.start, head.end)
        if start <= head.start < end and taken.isdisjoint(places):
            taken.update(places)
            found.append(Mention(span.start, span.end, span.text, head, form, kind))

    for entity in passage.holds(document.entities):
        add(entity, Span.of(text, entity.start, entity.end), NAME, entity.type)
    for match in _PRONOUNS[document.lang or "en"].finditer(passage.folded, start, end):
        word = Span.of(text, *match.span())
        add(word, word, PRONOUN)
    # A phrase headed by a trigger is a happening, and is linked as one.
    for span in (*events, *passage.holds(document.times)):
        taken.update(range(span.start, span.end))
    arguments = [a for event in events for a in event.arguments if a.slot != "time"]
    for argument in sorted(arguments, key=lambda argument: len(argument.text)):
        add(argument, argument.head or argument, DESCRIPTION)
    return sorted(found, key=lambda mention: mention.head.start)
