"""The tasks of `thence evaluate`: how each file is read, and how it is scored."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from thence.document import SLOTS, Document
from thence.errors import InputError, check_choice
from thence.evaluation import coreference, order, scores
from thence.evaluation.gold import read_gold
from thence.evaluation.gum import read_gum
from thence.evaluation.iflytek import read_iflytek
from thence.evaluation.propbank import read_ewt
from thence.pipeline import Model, analyst, analyze_many


@dataclass(frozen=True)
class Task:
    score: Callable[[scores.Pairs], scores.Scores]
    read: Callable[[Path, Path | None], list[Document]] = read_gold


def _read_gap(path: Path, data: Path | None) -> list[Document]:
    documents = read_gold(path, data)
    if not all({"pronoun", "candidates"} <= document.meta.keys() for document in documents):
        raise InputError(f'{path}: every line needs a "pronoun" and its "candidates", as in GAP')
    return documents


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
    "timeline": Task(order.score_timeline),
    "coreference": Task(coreference.score_chains),
    "gap": Task(coreference.score_pronouns, _read_gap),
    "gum": Task(coreference.score_chains, lambda path, _: read_gum(path)),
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


def evaluate_order(
    files: Sequence[Path], labels: str, model: Model = None, data: Path | None = None
) -> tuple[list[dict[str, Any]], list[Document]]:
    """Rows of scores, and the documents with predicted labels. The linker sees no gold label."""
    check_choice("label set", labels, ("matres", "tbdense"))
    gold, labelled = [], []
    for file in files:
        documents = read_gold(file, data)
        if not any(document.relations for document in documents):
            raise InputError(f'{file}: holds no "relations"; give events and the pairs to label')
        try:
            labelled += [order.label_pairs(analyst(model), gold, labels) for gold in documents]
        except InputError as error:
            raise InputError(f"{file}: {error}") from error
        gold += documents
    return order.score_order(gold, labelled, labels), [pair[0] for pair in labelled]
