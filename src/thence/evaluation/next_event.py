"""Every predictor on the same five-way questions, with intervals."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from thence.document import LANGUAGES
from thence.errors import InputError
from thence.evaluation.linear import interval
from thence.prediction.cloze import Source, cloze
from thence.prediction.predictor import Predictor, predictor_for
from thence.prediction.questions import CONTEXT, Question
from thence.reading.arrays import Floats


def credit(scores: Sequence[Floats], questions: Sequence[Question]) -> Floats:
    """For each question, 1 if it is right. Tied candidates share it."""
    best = (row >= row.max() - 1e-7 for row in scores)
    return np.array([tied[q.answer] / tied.sum() for tied, q in zip(best, questions, strict=True)])


def score_predictor(sources: Sequence[Source], predictor: Predictor) -> Iterator[dict[str, Any]]:
    questions, stories = cloze(sources)
    if not questions:
        return
    right = {m: credit(predictor.scores(questions, m), questions) for m in predictor.methods}
    for method, own in right.items():
        yield {
            "lang": sources[0].lang,
            "method": method,
            "questions": len(own),
            "accuracy": round(100 * float(own.mean()), 1),
            "interval": interval(own, stories),
            "against SGNN": interval(own - right["SGNN"], stories) if method != "SGNN" else None,
        }


def score_next_event(sources: Sequence[Source], folder: Path | None) -> list[dict[str, Any]]:
    rows: list[dict[str, Any]] = []
    for lang in LANGUAGES:
        if own := [source for source in sources if source.lang == lang]:
            rows += score_predictor(own, predictor_for(lang, folder))
    if not rows:
        raise InputError(
            f"too few chains are longer than {CONTEXT} events to make questions; give more"
        )
    return rows
