"""Intents and sentiment on Event2Mind, beside a classifier of averaged word vectors."""

from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from thence.errors import InputError
from thence.evaluation.commonsense import Labelled, plain_intent, read_commonsense
from thence.evaluation.linear import fit_linear
from thence.evaluation.similarity import word_average
from thence.meaning.events import EventVectors, vectors_in

TOP = 10
USUAL = 4
"""An intent is a label if so many training events have it."""


def sentiment_accuracy(rows: Sequence[Labelled], tones: Any) -> float | None:
    """Of the sign, over the events whose rating is not neutral."""
    return _share([(t > 0) == (r.tone > 0) for r, t in zip(rows, tones, strict=True) if r.tone])


def intent_recall(rows: Sequence[Labelled], intents: Sequence[Sequence[str]]) -> float | None:
    """The share of events with one of their intents, word for word, among those given."""
    return _share(
        [
            not set(row.intents).isdisjoint(map(plain_intent, best))
            for row, best in zip(rows, intents, strict=True)
            if row.intents and not row.triple.chinese  # the translations keep English intents
        ]
    )


def _share(right: Sequence[bool]) -> float | None:
    return round(100 * float(np.mean(right)), 1) if right else None


def _row(rows: Sequence[Labelled], tones: Any, intents: Any) -> dict[str, float | None]:
    return {
        "sentiment accuracy": sentiment_accuracy(rows, tones),
        f"intent recall at {TOP}": intent_recall(rows, intents),
    }


def score_vectors(rows: Sequence[Labelled], model: EventVectors) -> dict[str, float | None]:
    triples = [row.triple for row in rows]
    return _row(rows, model.tones(triples), model.intents(triples, TOP))


def usual_intents(rows: Sequence[Labelled]) -> Counter[str]:
    counts = Counter(
        i for row in rows if not row.triple.chinese for i in dict.fromkeys(row.intents)
    )
    return Counter({intent: n for intent, n in counts.most_common() if n >= USUAL})


def score_intents(folder: Path, vectors: Path | None) -> Iterator[dict[str, Any]]:
    files = [next(folder.glob(f"{split}.jsonl*"), None) for split in ("train", "dev", "test")]
    if None in files:
        raise InputError(f"{folder}: give a folder with train, dev and test as JSON Lines")
    train, dev, test = (read_commonsense(file) for file in files if file)
    x, on_dev, on_test = (word_average([row.triple for row in rows]) for rows in (train, dev, test))
    labels = {intent: n for n, intent in enumerate(usual_intents(train))}
    names, good = np.array(list(labels)), np.array([(1 + (r.tone or 0)) / 2 for r in train])
    yield {
        "method": "commonest",
        **_row(test, [good.mean() - 0.5] * len(test), [names[:TOP]] * len(test)),
    }

    rated = np.array([row.tone is not None for row in train])
    tone = fit_linear(
        x[rated],
        np.stack([1 - good, good], 1)[rated].astype(np.float32),
        lambda model: sentiment_accuracy(dev, model(on_dev).argmax(1)) or 0,
    )
    best: Any = [()] * len(test)
    if labels:
        targets = np.zeros((len(train), len(labels)), np.float32)
        for target, row in zip(targets, train, strict=True):
            target[[labels[intent] for intent in row.intents if intent in labels]] = 1
        known = targets.any(1)
        intent = fit_linear(
            x[known],
            targets[known] / targets[known].sum(1, keepdims=True),
            lambda model: intent_recall(dev, names[np.argsort(-model(on_dev))[:, :TOP]]) or 0,  # type: ignore[arg-type]
        )
        best = names[np.argsort(-intent(on_test))[:, :TOP]]
    yield {"method": "averaged word vectors", **_row(test, tone(on_test).argmax(1), best)}
    yield {"method": "thence", **score_vectors(test, vectors_in(vectors))}
