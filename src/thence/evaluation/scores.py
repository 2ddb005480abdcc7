"""Precision, recall and F1 of predicted documents against gold ones."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Hashable, Iterable, Sequence, Set
from dataclasses import dataclass

from thence.document import STATUSES, Argument, Document, Event
from thence.timeline.timex import timex_value

Pairs = Iterable[tuple[Document, Document]]
"""(gold, predicted)"""


@dataclass
class Score:
    right: int = 0
    predicted: int = 0
    gold: int = 0

    def add(self, right: int, predicted: int, gold: int) -> None:
        self.right += right
        self.predicted += predicted
        self.gold += gold

    def compare(self, gold: Set[Hashable], predicted: Set[Hashable]) -> None:
        self.add(len(gold & predicted), len(predicted), len(gold))

    @property
    def f1(self) -> float:
        return 200 * self.right / max(1, self.predicted + self.gold)

    def summary(self) -> dict[str, float | None]:
        """Percentages. A measure that counts only what was found has no precision and no F1."""
        judged = self.predicted >= self.right
        return {
            "precision": round(100 * self.right / max(1, self.predicted), 1) if judged else None,
            "recall": round(100 * self.right / max(1, self.gold), 1),
            "f1": round(self.f1, 1) if judged else None,
            "gold": self.gold,
        }


Scores = dict[str, Score]
_DAY = re.compile(r"\d{4}-\d\d-\d\d")
_EXACT: dict[str, Callable[[list[Event]], set[Hashable]]] = {
    "trigger identification": lambda events: {(e.start, e.end) for e in events},
    "triggers": lambda events: {(e.start, e.end, e.type) for e in events},
    "argument identification": lambda events: {
        (e.type, a.text) for e in events for a in e.arguments if a.role
    },
    "arguments": lambda events: {
        (e.type, a.role, a.text) for e in events for a in e.arguments if a.role
    },
}


def score_events(pairs: Pairs) -> Scores:
    """Typed events by exact span; and, where the gold marks them, heads, status and times."""
    scores: Scores = defaultdict(Score)
    for gold, predicted in pairs:
        typed = [[event for event in d.events if event.type] for d in (gold, predicted)]
        for name, keys in _EXACT.items():
            scores[name].compare(*map(keys, typed))
        scores["roles by head word"].add(*_roles(*typed))
        spans = [{(e.start, e.end) for e in d.events} for d in (gold, predicted)]
        scores["event mentions"].compare(*spans)
        statuses = {(e.start, e.end): e.status for e in predicted.events}
        for event in gold.events:  # status is judged on the mentions that were found
            if event.status and (status := statuses.get((event.start, event.end))):
                for name in STATUSES:
                    hits = status == name, event.status == name
                    scores[f"status {name}"].add(all(hits), *hits)
    if not scores["status actual"].gold:  # a set without status does not mark every mention
        del scores["event mentions"]
    return {name: score for name, score in scores.items() if score.gold}


def _same_head(gold: Argument, predicted: Argument) -> bool:
    """Where the gold marks no head, any word of its phrase will do."""
    return (predicted.head or predicted).overlaps(gold.head or gold)


def _roles(gold: list[Event], predicted: list[Event]) -> tuple[int, int, int]:
    wanted, given = (
        [((e.start, e.end, e.type, a.role), a) for e in events for a in e.arguments if a.role]
        for events in (gold, predicted)
    )
    left = list(wanted)
    for key, argument in given:
        if match := next((w for w in left if w[0] == key and _same_head(w[1], argument)), None):
            left.remove(match)
    return len(wanted) - len(left), len(given), len(wanted)


def score_slots(pairs: Pairs, slots: Collection[str], every_event: bool) -> Scores:
    """Slots by head word. A missed event loses all its arguments.

    With `every_event`, the gold marks all events, so a false event's arguments count as wrong.
    """
    scores: Scores = {name: Score() for name in ("slots", *slots)}
    for gold, predicted in pairs:
        matches = _match(gold.events, predicted.events)
        if every_event:
            known = [event for _, event in matches]
            matches += [(None, event) for event in predicted.events if event not in known]
        for wanted, given in matches:
            for slot, counts in _slots(wanted, given):
                if slot in slots:
                    scores[slot].add(*counts)
                    scores["slots"].add(*counts)
    return scores


def _match(
    gold: Sequence[Event], predicted: Sequence[Event]
) -> list[tuple[Event | None, Event | None]]:
    return [(event, next((e for e in predicted if e.overlaps(event)), None)) for event in gold]


def _slots(wanted: Event | None, given: Event | None) -> Iterable[tuple[str, tuple[int, int, int]]]:
    left = list(wanted.arguments) if wanted else []
    for argument in given.arguments if given else ():
        slot = argument.slot or ""
        fits = (a for a in left if slot in (a.slot or "").split("|") and _same_head(a, argument))
        if match := next(fits, None):
            left.remove(match)
            if "" not in (match.slot or "").split("|"):  # an optional argument earns nothing
                yield slot, (1, 1, 1)
        else:
            yield slot, (0, 1, 0)
    for argument in left:
        if "" not in (choices := (argument.slot or "").split("|")):
            yield choices[0], (0, 0, 1)


def score_coverage(pairs: Pairs) -> Scores:
    """How much of another scheme's annotation is found, by overlap and whatever its labels."""
    counts: Counter[str] = Counter()
    for gold, predicted in pairs:
        for event in gold.events:
            found = [other for other in predicted.events if other.overlaps(event)]
            given = [argument for other in found for argument in other.arguments]
            counts.update(
                triggers=1,
                triggers_found=bool(found),
                arguments=len(event.arguments),
                reachable=len(event.arguments) if found else 0,
                arguments_found=sum(any(map(a.overlaps, given)) for a in event.arguments),
            )
    return {
        "triggers found": Score(counts["triggers_found"], 0, counts["triggers"]),
        "arguments found": Score(counts["arguments_found"], 0, counts["arguments"]),
        "arguments of found triggers": Score(counts["arguments_found"], 0, counts["reachable"]),
    }


def score_spans(pairs: Pairs) -> Scores:
    """Entities and times by exact span and type."""
    scores: Scores = defaultdict(Score)
    for pair in pairs:
        for name in ("entities", "times"):
            scores[name].compare(
                *({(s.start, s.end, s.type) for s in getattr(d, name) if s.type} for d in pair)
            )
    return {name: score for name, score in scores.items() if score.gold}


def score_dates(pairs: Pairs) -> Scores:
    """TempEval-3's measures: a time is found by overlap, and right if its value is equal too."""
    scores: Scores = defaultdict(Score)
    for gold, predicted in pairs:
        values = [
            (time.value or "", next((t for t in predicted.times if t.overlaps(time)), None))
            for time in gold.times
        ]
        sizes = len(predicted.times), len(gold.times)
        scores["times"].add(len({found.start for _, found in values if found}), *sizes)
        scores["values"].add(sum(bool(t and t.value == value) for value, t in values), *sizes)
        right = sum(bool(t and timex_value(t, predicted) == value) for value, t in values)
        scores["values as TimeML"].add(right, *sizes)
        days = [(value[:10], t) for value, t in values if _DAY.match(value)]
        right = sum(bool(t and (t.value or "")[:10] == day) for day, t in days)
        scores["right day"].add(right, 0, len(days))
    return dict(scores)
