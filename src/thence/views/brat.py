"""Documents in brat's standoff format: a text and its annotations each, and one configuration."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import count
from pathlib import Path

from thence.document import STATUSES, Document, Span
from thence.views.jsonl import json_line

PHRASE, UNTYPED = "Phrase", "Event"
"""The types of what has none."""
NAME_CHARACTERS = 60
_BREAKS = r"\x00-\x1f\x85\u2028\u2029"
_FRAGMENT = re.compile(rf"[^\s{_BREAKS}](?:[^{_BREAKS}]*[^\s{_BREAKS}])?")
_SURROGATE = re.compile("[\ud800-\udfff]")
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)", re.IGNORECASE)


class _Types:
    """Those in use, which annotation.conf must declare."""

    def __init__(self) -> None:
        self.entities = {PHRASE}
        self.events: dict[str, set[str]] = defaultdict(set)
        self.orders: set[str] = set()

    def lines(self) -> list[str]:
        equivalence = "<REL-TYPE>:symmetric-transitive"
        return [
            "[entities]",
            *sorted(self.entities),
            "[relations]",
            "<OVERLAP>\tArg1:<ANY>, Arg2:<ANY>, <OVL-TYPE>:<ANY>",
            f"Coreference\tArg1:<ENTITY>, Arg2:<ENTITY>, {equivalence}",
            *(f"{label}\tArg1:<EVENT>, Arg2:<EVENT>" for label in sorted(self.orders)),
            "[events]",
            *(
                f"{kind}\t{', '.join(f'{role}*:<ENTITY>' for role in sorted(roles))}".rstrip()
                for kind, roles in sorted(self.events.items())
            ),
            "[attributes]",
            f"Status\tArg:<EVENT>, Value:{'|'.join(STATUSES)}",
        ]


class _Annotations:
    def __init__(self, document: Document, types: _Types) -> None:
        self.lines: list[str] = []
        self._types = types
        self._counts: Counter[str] = Counter()
        self._marks: dict[tuple[int, int, str], str] = {}
        self._phrases: dict[tuple[int, int], str] = {}
        self._add_phrases(document)
        self._add_events(document)

    def _add(self, letter: str, rest: str) -> str:
        self._counts[letter] += 1
        name = f"{letter}{self._counts[letter]}"
        self.lines.append(f"{name}\t{rest}")
        return name

    def _mark(self, span: Span, kind: str) -> str:
        """An annotation is one line, so a span that has several is given in fragments."""
        key = span.start, span.end, kind
        if key not in self._marks:
            parts = list(_FRAGMENT.finditer(span.text))
            places = ";".join(f"{span.start + p.start()} {span.start + p.end()}" for p in parts)
            places = places or f"{span.start} {span.start}"
            self._marks[key] = self._add("T", f"{kind} {places}\t{' '.join(p[0] for p in parts)}")
        return self._marks[key]

    def _phrase(self, span: Span, kind: str | None = None) -> str:
        """Without a type, whatever marks the same words will do."""
        place = span.start, span.end
        if kind or place not in self._phrases:
            self._types.entities.add(kind := _label(kind or PHRASE))
            self._phrases[place] = self._mark(span, kind)
        return self._phrases[place]

    def _note(self, target: str, note: str | None) -> None:
        if note:
            self._add("#", f"AnnotatorNotes {target}\t{' '.join(note.split())}")

    def _add_phrases(self, document: Document) -> None:
        chains = defaultdict(list)
        for entity in document.entities:
            chains[entity.chain].append(self._phrase(entity, entity.type))
        for time in document.times:
            self._note(self._phrase(time, time.type or "DATE"), time.value)
        for chain, mentions in chains.items():
            if chain is not None and len(mentions) > 1:
                self.lines.append(f"*\tCoreference {' '.join(mentions)}")

    def _add_events(self, document: Document) -> None:
        ids = {}
        for event in document.events:
            kind = _label(event.type or UNTYPED)
            parts, roles = [f"{kind}:{self._mark(event, kind)}"], Counter[str]()
            for argument in event.arguments:
                # brat reads a final digit as the count of a repeated role.
                role = re.sub(r"(?<=\d)$", "_", _label(argument.role or argument.slot or "other"))
                roles[role] += 1
                parts.append(f"{role}{roles[role] if roles[role] > 1 else ''}")
                parts[-1] += f":{self._phrase(argument)}"
            self._types.events[kind] |= set(roles)
            ids[event.id] = name = self._add("E", " ".join(parts))
            if event.status in STATUSES:
                self._add("A", f"Status {name} {event.status}")
            self._note(name, event.date)
        links = [(r.label or "VAGUE", r.source, r.target) for r in document.relations]
        links += [("SAME", e.id or "", e.same_as) for e in document.events if e.same_as]
        for label, source, target in links:
            if source in ids and target in ids:
                self._types.orders.add(label := _label(label))
                self._add("R", f"{label} Arg1:{ids[source]} Arg2:{ids[target]}")


def write_brat(documents: Iterable[Document], folder: Path) -> None:
    """`index.jsonl` gives the id of the article behind each file name."""
    folder.mkdir(exist_ok=True)
    types, taken = _Types(), set[str]()
    with (folder / "index.jsonl").open("wb") as index:
        for document in documents:
            name = _file_name(document, taken)
            _write(folder / f"{name}.txt", document.text)
            _write_lines(folder / f"{name}.ann", _Annotations(document, types).lines)
            index.write(json_line({"name": name, "id": document.id, "title": document.title}))
    _write_lines(folder / "annotation.conf", types.lines())


def _label(text: str) -> str:
    return re.sub(r"[^\w-]", "_", text).lstrip("-") or "_"


def _file_name(document: Document, taken: set[str]) -> str:
    """One that any system allows, and that differs from the others in more than case."""
    stem = _label(str(document.id or "article"))[:NAME_CHARACTERS]
    stem += "_" * bool(_DEVICE.fullmatch(stem))
    tries = (f"{stem}-{len(taken) + n}" if n else stem for n in count())
    name = next(name for name in tries if name.casefold() not in taken)
    taken.add(name.casefold())
    return name


def _write_lines(file: Path, lines: list[str]) -> None:
    _write(file, "".join(f"{line}\n" for line in lines))


def _write(file: Path, text: str) -> None:
    """As bytes and one character for one, so that offsets stay."""
    file.write_bytes(_SURROGATE.sub("\ufffd", text).encode())
