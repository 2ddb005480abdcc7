"""A document's `timeline`, and `relations` that agree with it."""

import numpy as np

from thence.document import Document, Relation
from thence.models.schema import ORDER_LABELS
from thence.reading.linker import Linker, Notes
from thence.reading.pairs import near_pairs
from thence.timeline.extent import extent, meet
from thence.timeline.solver import solve

PLACED = 0.2
"""Below this, an event without a type or date is taken for a general statement, and left out."""


def add_timeline(document: Document, notes: Notes, linker: Linker) -> None:
    events = document.events
    if not events:
        return
    numbers = {event.id: n for n, event in enumerate(events)}
    mains = np.array([numbers[event.same_as or event.id] for event in events])
    placed, salience = np.zeros((2, len(events)))
    own = notes.trait("placed")
    np.maximum.at(placed, mains, own)
    np.maximum.at(salience, mains, notes.trait("key"))
    for event, value in zip(events, salience[mains].round(3).tolist(), strict=True):
        event.salience = value
    listed = [
        n
        for n, event in enumerate(events)
        if event.status == "actual"
        and not event.same_as
        and (event.type or event.date or placed[n] >= PLACED)
    ]
    entry = np.full(len(events), -1)
    entry[listed] = np.arange(len(listed))
    entry = entry[mains]
    kept = entry >= 0
    weights = np.bincount(entry[kept], own[kept])
    guesses = np.bincount(entry[kept], (own * notes.positions)[kept]) / weights.clip(1e-9)

    near = near_pairs(notes.event_sentences)
    chances = linker.order(notes, near, len(near), "timeline")
    useful = kept[near].all(1) & (entry[near[:, 0]] != entry[near[:, 1]])
    near, chances = near[useful], chances[useful]
    dates = [extent(events[n].date) for n in listed]
    steps = solve(guesses.astype(np.float32), entry[near], chances, dates)
    ids = [events[n].id or "" for n in listed]
    document.timeline = [[ids[n] for n in step] for step in steps]

    step_of = {n: number for number, step in enumerate(steps) for n in step}
    adjacent = np.diff(notes.event_sentences[near], axis=1)[:, 0] <= 1
    relations = {}
    for (a, b), row in zip(entry[near[adjacent]].tolist(), chances[adjacent].tolist(), strict=True):
        if a > b:
            a, b, row = b, a, [row[1], row[0], row[2]]
        label = 0 if step_of[a] < step_of[b] else 1 if step_of[a] > step_of[b] else 2
        score = round(row[label], 3) if meet(dates[a], dates[b]) else 1.0
        relations[a, b] = Relation(ids[a], ids[b], ORDER_LABELS["timeline"][label], score)
    document.relations = [relations[pair] for pair in sorted(relations)]
