"""The tasks of `thence evaluate`: how each file is read, and how it is scored."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from thence.document import SLOTS, Document
from thence.errors import InputError, check_choice
from thence.evaluation import scores
from thence.evaluation.gold import read_gold
from thence.evaluation.iflytek import read_iflytek
from thence.evaluation.propbank import read_ewt
from thence.pipeline import Model, analyze_many


@dataclass(frozen=True)
class Task:
    score: Callable[[scores.Pairs], scores.Scores]
    read: Callable[[Path, Path | None], list[Document]] = read_gold


_CORE = SLOTS[:-1]
TASKS = {
    "events": Task(scores.score_events),
    "slots": Task(partial(scores.score_slots, slots=_CORE, every_event=True)),
    "ewt": Task(
        partial(scores.score_slots, slots=_CORE, every_event=True),
        lambda path, _: [document for document, _ in read_ewt(path)],
    ),
    "iflytek": Task(
        partial(
            scores.score_slots, slots=("subject", "object", "time", "place"), every_event=False
        ),
        lambda path, _: read_iflytek(path),
    ),
    "coverage": Task(scores.score_coverage),
    "dates": Task(scores.score_dates),
    "spans": Task(scores.score_spans),
}


def evaluate(
    task: str,
    file: Path,
    schema: str = "news",
    model: Model = None,
    data: Path | None = None,
    workers: int | None = None,
) -> tuple[scores.Scores, list[Document]]:
    """The scores and the predictions. The reader sees each document's text and date alone."""
    check_choice("task", task, TASKS)
    gold = TASKS[task].read(file, data)
    if not gold:
        raise InputError(f"{file}: holds no documents; give labelled JSON Lines")
    bare = (Document(document.text, document.id, date=document.date) for document in gold)
    predicted = list(analyze_many(bare, workers, schema=schema, model=model))
    return TASKS[task].score(zip(gold, predicted, strict=True)), predicted
