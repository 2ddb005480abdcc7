"""SemEval-2016's Chinese semantic dependency graphs, turned into events with slots."""

from collections.abc import Iterator
from pathlib import Path

from thence.document import Argument, Document, Event, Span
from thence.evaluation.conllu import Token, read_conllu

_SLOTS = {
    "subject": "Agt Exp Aft Poss",
    "object": "Pat Cont Prod Belg Clas",
    "indirect": "Datv Comp",
    "time": "Time TDur Tini Tfin",
    "place": "Loc Lfin Lini",
    "place|indirect|": "Dir Lthru Orig Sco",
}
_SLOT_OF = {label: slot for slot, labels in _SLOTS.items() for label in labels.split()}


def read_semdep(path: Path) -> Iterator[tuple[Document, list[Token]]]:
    for text, tokens in read_conllu(path):
        events = {
            n: Event(token.start, token.end, token.text)
            for n, token in enumerate(tokens)
            if token.xpos in ("VV", "VE") and not token.relation.startswith("m")
        }
        for n, token in enumerate(tokens):
            for arc in token.arcs.split("|"):
                number, label = arc.split(":")
                # "r" reverses an arc: the verb describes its own argument. "d" marks a clause.
                verb, head = (n, int(number) - 1) if label[0] == "r" else (int(number) - 1, n)
                slot = _SLOT_OF.get(label.lstrip("rd"))
                if slot and verb in events and head >= 0:
                    events[verb].arguments.append(_argument(text, tokens, verb, head, slot))
        yield Document(text, lang="zh", events=list(events.values())), tokens


def _argument(text: str, tokens: list[Token], verb: int, head: int, slot: str) -> Argument:
    def below(n: int) -> bool:
        for _ in tokens:  # the arcs may hold a cycle
            if n in (head, verb, -1):
                break
            n = tokens[n].parent
        return n == head

    first = last = head
    while first > 0 and below(first - 1):
        first -= 1
    while last + 1 < len(tokens) and below(last + 1):
        last += 1
    if slot == "indirect" and head > verb and tokens[first].xpos != "P":
        slot = "object|indirect"
    while last > head and tokens[last].xpos in ("PU", "DEG", "DEC", "SP"):
        last -= 1
    start, end = tokens[first].start, tokens[last].end
    word = Span.of(text, tokens[head].start, tokens[head].end)
    return Argument(start, end, text[start:end], slot, head=word)
