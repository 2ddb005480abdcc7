"""Order on given pairs of given events, and whole timelines from raw text."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations
from typing import Any

import numpy as np

from thence.document import Document, Relation
from thence.evaluation.relations import OVERLAPPING, in_text_order, inverse
from thence.evaluation.scores import Pairs, Score, Scores
from thence.models.schema import ORDER_LABELS
from thence.reading.pairs import near_pairs, with_asked
from thence.reading.passage import split
from thence.stages import Analyst

COMMIT = 0.3
"""MATRES's F1 skips VAGUE answers, so a guess pays from about this chance on. Chosen on dev."""
_THREE = ("BEFORE", "AFTER", "OVERLAP")


def label_pairs(analyst: Analyst, gold: Document, scheme: str) -> tuple[Document, Document]:
    """The document with its relations relabelled, with attention and without."""
    order, asked = in_text_order(gold)
    document = split(gold.within_limit())
    if not asked or not document.sentences:
        return gold, gold
    document.events = [replace(gold.events[n], arguments=[]) for n in order]
    notes = analyst.notes(document)
    near = near_pairs(notes.event_sentences)
    pairs, rows = with_asked(near, np.array([pair[:2] for pair in asked]))
    results = []
    for attention in (True, False):
        chances = analyst.linker.order(notes, pairs, len(near), scheme, attention)[rows]
        bids = chances
        if scheme == "matres":
            # The timeline's output also compares starts, and has seen more kinds of news.
            starts = analyst.linker.order(notes, pairs, len(near), "timeline", attention)[rows, :2]
            starts *= chances[:, :2].sum(1, keepdims=True) / starts.sum(1, keepdims=True)
            chances[:, :2] = (chances[:, :2] + starts) / 2
            bids = np.column_stack([chances[:, :-1], np.full(len(rows), COMMIT)])
        relations = []
        for old, pair, row, best in zip(
            gold.relations, asked, chances, bids.argmax(1), strict=True
        ):
            label = ORDER_LABELS[scheme][best]
            label = inverse(label) if pair[2] else label
            relations.append(Relation(old.source, old.target, label, round(float(row[best]), 3)))
        results.append(replace(gold, relations=relations))
    return results[0], results[1]


def score_order(
    gold: Sequence[Document], labelled: Sequence[tuple[Document, Document]], scheme: str
) -> list[dict[str, Any]]:
    """Micro-F1 as the scheme's papers count it, each label's F1, and McNemar's test.

    Where the gold says OVERLAP, there are three labels and the headline figure is macro-F1.
    """
    columns = [gold, *zip(*labelled, strict=True)]
    table = list(zip(*([r.label for d in c for r in d.relations] for c in columns), strict=True))
    table = [row for row in table if row[0]]
    if three := any(row[0] == "OVERLAP" for row in table):
        folded = dict.fromkeys((*OVERLAPPING, "VAGUE"), "OVERLAP")
        table = [
            (wanted, *(folded.get(label or "", label) for label in given))
            for wanted, *given in table
            if wanted in (*_THREE, "INCLUDES")
        ]
        table = [(folded.get(wanted or "", wanted), *given) for wanted, *given in table]
    labels = _THREE if three else ORDER_LABELS[scheme]
    rows: list[dict[str, Any]] = []
    for column, name in ((1, "with attention"), (2, "without attention")):
        micro, each = Score(), {label: Score() for label in labels}
        for row in table:
            for label, score in each.items():
                hits = row[column] == label, row[0] == label
                score.add(all(hits), *hits)
                if (scheme, label) != ("matres", "VAGUE"):
                    micro.add(all(hits), *hits)
        rows.append({"measure": name, **micro.summary(), "p": None})
        if three:
            macro = round(sum(score.f1 for score in each.values()) / len(each), 1)
            blank = {"precision": None, "recall": None}
            rows.append(rows[-1] | blank | {"measure": f"macro, {name}", "f1": macro})
        if column == 1:
            rows += ({"measure": k, **score.summary(), "p": None} for k, score in each.items())
    wins = Counter((row[1] == row[0], row[2] == row[0]) for row in table)
    test = {"measure": "McNemar", "p": round(mcnemar(wins[True, False], wins[False, True]), 4)}
    return [*rows, dict.fromkeys(rows[0]) | test]


def mcnemar(first: int, second: int) -> float:
    """The exact two-sided p, from the counts of cases that only one of two systems gets right."""
    total = first + second
    tail = sum(math.comb(total, n) for n in range(min(first, second) + 1))
    return min(1.0, 2 * tail / 2**total)


def _steps(document: Document) -> dict[str | None, int]:
    steps = {name: n for n, names in enumerate(document.timeline) for name in names}
    return {e.id: steps[main] for e in document.events if (main := e.same_as or e.id) in steps}


def score_timeline(pairs: Pairs) -> Scores:
    """Gold pairs in a clear order: how many the timeline holds, and how it and the text do on them.

    The gold is a `timeline`, or BEFORE and AFTER relations.
    """
    scores: Scores = defaultdict(Score)
    for gold, predicted in pairs:
        wanted, steps = _steps(gold), _steps(predicted)
        ordered = [(a, b) for a in wanted for b in wanted if wanted[a] < wanted[b]] or [
            (r.source, r.target) if r.label == "BEFORE" else (r.target, r.source)
            for r in gold.relations
            if r.label in ("BEFORE", "AFTER")
        ]
        at = {n: event for event in predicted.events for n in range(event.start, event.end)}
        found = {e.id: at.get(e.start) or at.get(e.end - 1) for e in gold.events}
        for names in ordered:
            first, second = (found.get(name) for name in names)
            held = first and second and first.id in steps and second.id in steps
            scores["pairs on the timeline"].add(bool(held), 0, 1)
            if held and first and second:
                scores["in the right order"].add(steps[first.id] < steps[second.id], 0, 1)
                scores["text order is right"].add(first.start < second.start, 0, 1)
        if wanted:
            starts = {name: event.start for name, event in found.items() if event}
            given = {event.id: event.start for event in predicted.events}
            scores["same happening"].compare(_repeats(gold, starts), _repeats(predicted, given))
    return dict(scores)


def _repeats(document: Document, starts: dict[str | None, int]) -> set[tuple[int, int]]:
    groups = defaultdict(list)
    for event in document.events:
        groups[event.same_as or event.id].append(starts.get(event.id, event.start))
    return {pair for group in groups.values() for pair in combinations(sorted(group), 2)}
