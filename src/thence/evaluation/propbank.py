"""The English Web Treebank's PropBank roles, turned into slots with head words.

A slot or status written "a|b" means that either is right; an empty choice means "or nothing".
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from thence.document import Argument, Document, Event, Span
from thence.evaluation.conllu import Token, read_conllu
from thence.evaluation.gold import records

_FIXED = {"ARG0": "subject", "ARGM-TMP": "time", "ARGM-LOC": "place", "ARGM-PRR": "object"}
_LOOSE = {"ARG3", "ARG4", "ARGM-GOL", "ARGM-DIR", "ARGM-COM"}
_SPATIAL = {"in", "into", "on", "onto", "at", "to", "from", "under", "near", "through"}


def read_ewt(path: Path) -> Iterator[tuple[Document, list[Token]]]:
    """A document a sentence, from `SPLIT.jsonl.xz` and the `SPLIT.conllu.xz` beside it."""
    trees = dict(read_conllu(path.with_name(path.name.replace(".jsonl", ".conllu"))))
    for row in records(path):
        facts = {item["start"]: item["value"] for item in row.get("factuality", ())}
        for sentence in row["sentences"]:
            base = sentence["start"]
            text = row["text"][base : sentence["end"]]
            if not sentence["srl"] or text not in trees:
                continue
            tokens = trees[text]
            places = {token.start + base: n for n, token in enumerate(tokens)}
            events = [
                _event(text, tokens, places[item["start"]], item, base, facts.get(item["start"]))
                for item in row["events"]
                if item["start"] in places and _is_event(tokens[places[item["start"]]])
            ]
            yield Document(text, lang="en", events=events), tokens


def _is_event(token: Token) -> bool:
    return token.upos in ("VERB", "NOUN") and token.lemma != "be"


def _event(
    text: str, tokens: list[Token], at: int, item: dict[str, Any], base: int, fact: float | None
) -> Event:
    trigger = tokens[at]
    roles = {argument["role"] for argument in item["arguments"]}
    event = Event(trigger.start, trigger.end, trigger.text, lemma=trigger.lemma)
    if "ARGM-NEG" in roles:
        event.status = "negated"
    elif fact is not None and abs(fact) > 0.7:
        event.status = "actual" if fact > 0 else "negated|planned|possible"
    for argument in sorted(item["arguments"], key=lambda argument: argument["role"]):
        start, end = argument["start"] - base, argument["end"] - base
        inside = [n for n, token in enumerate(tokens) if start <= token.start < end]
        tops = [n for n in inside if tokens[n].parent not in inside and tokens[n].upos != "PUNCT"]
        if not tops or at in inside:
            continue
        head = max(tops, key=lambda n: sum(tokens[m].parent == n for m in inside))
        taken = {known.slot for known in event.arguments}
        if slot := _slot(argument["role"], tokens, at, head, "ARG0" in roles, taken):
            first, last = _phrase(tokens, inside, head)
            word = Span.of(text, tokens[head].start, tokens[head].end)
            start, end = tokens[first].start, tokens[last].end
            event.arguments.append(Argument(start, end, text[start:end], slot, head=word))
    return event


def _slot(
    role: str, tokens: list[Token], at: int, head: int, has_agent: bool, taken: set[str | None]
) -> str | None:
    trigger = tokens[at]
    case = [t.lemma for t in tokens if t.parent == head and t.relation == "case"]
    if role == "ARG1":
        # PropBank numbers the one who dies or rises as a patient; here that is the subject.
        if has_agent:
            return "object"
        if trigger.upos == "NOUN":
            return "object|subject"
        passive = "Voice=Pass" in trigger.features or (
            trigger.xpos == "VBN"
            and not any(t.parent == at and t.lemma == "have" for t in tokens)
            and trigger.relation != "conj"
        )
        gap = trigger.xpos == "VB" and trigger.relation in ("acl", "advcl", "ccomp")
        if tokens[head].parent == at and tokens[head].relation in ("nsubj", "csubj"):
            return "subject"
        return "subject" if head < at and not passive and not gap else "object"
    if role == "ARG2":
        if not case and "object" not in taken and tokens[head].relation != "iobj":
            return "object|subject" if head < at else "object"
        return "indirect|place" if _SPATIAL.intersection(case) else "indirect"
    return "indirect|place|other|" if role in _LOOSE else _FIXED.get(role)


def _phrase(tokens: list[Token], inside: list[int], head: int) -> tuple[int, int]:
    """Drop a leading preposition, and a trailing relative clause or apposition."""
    first, last = inside[0], inside[-1]
    while (
        first < head and tokens[first].parent == head and tokens[first].relation in ("case", "mark")
    ):
        first += 1
    for n in range(head + 1, last + 1):
        branch = n
        while branch in inside and tokens[branch].parent != head:
            branch = tokens[branch].parent
        if branch in inside and tokens[branch].relation in ("acl:relcl", "appos"):
            last = n - 1
            break
    while last > head and tokens[last].text in ",.;:-":
        last -= 1
    return first, last
