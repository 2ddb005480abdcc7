"""`thence evaluate`."""

import logging
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from thence.cli import output
from thence.errors import InputError, check_choice
from thence.views.jsonl import json_line

Rows = Iterable[dict[str, Any]]


@dataclass(frozen=True)
class Asked:
    file: Path
    dev: Path | None
    dates: bool
    data: Path | None
    workers: int | None
    model: Path | None
    vectors: Path | None
    predictor: Path | None


def evaluate(
    task: Annotated[
        str,
        typer.Argument(
            help="events, slots, spans, dates, order, timeline, coreference, coverage, "
            "relatedness, stories, similarity, intents, stocks, next-event, or a set's own: ewt, "
            "iflytek, gap, gum."
        ),
    ],
    file: Annotated[Path, typer.Argument(help="Labelled documents, as JSON Lines.")],
    schema: output.SchemaOption = "news",
    labels: Annotated[str, typer.Option(help="For order: matres or tbdense.")] = "matres",
    dates: Annotated[
        bool, typer.Option(help="For relatedness and stories: use articles' dates.")
    ] = False,
    dev: Annotated[Path | None, typer.Option(help="For stories: tunes the TF-IDF rival.")] = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write the analysed documents here.")
    ] = None,
    vectors: output.VectorsOption = None,
    predictor: output.PredictorOption = None,
    data: output.DataOption = None,
    workers: output.WorkersOption = None,
    model: output.ModelOption = None,
    shape: output.FormatOption = None,
) -> None:
    """Score the models on labelled documents, from their text and date alone.

    `order` also takes their events, and labels the pairs in their relations.
    """
    from thence.evaluation import tasks

    check_choice("task", task, [*tasks.TASKS, "order", *_TABLES])
    if predictions and predictions.exists() and file.exists() and predictions.samefile(file):
        raise InputError(f"{file}: --predictions would overwrite the labels; name another file")
    if task in _TABLES:
        if predictions:
            raise InputError(f"{task} writes no documents; leave out --predictions")
        asked = Asked(file, dev, dates, data, workers, model, vectors, predictor)
        output.write_rows(list(_TABLES[task](asked)), shape)
        return
    if task == "order":
        rows, predicted = tasks.evaluate_order([file], labels.lower(), model, data)
    else:
        scores, predicted = tasks.evaluate(task, file, schema, model, data, workers)
        rows = [{"measure": name, **score.summary()} for name, score in scores.items()]
    if predictions:
        with predictions.open("wb") as stream:
            stream.writelines(json_line(document.to_dict()) for document in predicted)
    output.write_rows(rows, shape)


def _stories(asked: Asked) -> Rows:
    from thence.evaluation.relatedness import read_stories, score_stories, tuned_threshold

    dev = asked.dev and read_stories(asked.dev, asked.data, asked.dates)
    return score_stories(_described(asked), tuned_threshold(dev) if dev else None)


def _described(asked: Asked) -> list[Any]:
    from thence.evaluation.relatedness import described, read_stories

    return described(read_stories(asked.file, asked.data, asked.dates), asked.model, asked.workers)


def _relatedness(asked: Asked) -> Rows:
    from thence.evaluation.relatedness import score_relatedness

    try:
        from thence.training.words import encode
    except ModuleNotFoundError:
        logging.getLogger("thence").info("the MiniLM row needs the `train` extra")
        return score_relatedness(_described(asked), None)
    return score_relatedness(_described(asked), encode)


def _similarity(asked: Asked) -> Rows:
    from thence.evaluation.similarity import score_similarity

    return score_similarity(asked.file, asked.vectors)


def _intents(asked: Asked) -> Rows:
    from thence.evaluation.intents import score_intents

    return score_intents(asked.file, asked.vectors and asked.vectors / "vectors")


def _stocks(asked: Asked) -> Rows:
    from thence.evaluation.stocks import add_events, read_days, score_stocks

    days = read_days(asked.file)
    add_events(days, asked.model, asked.workers)
    return score_stocks(days, asked.vectors)


def _next_event(asked: Asked) -> Rows:
    from thence.evaluation.chains import read_sources
    from thence.evaluation.next_event import score_next_event

    return score_next_event(read_sources(asked.file, asked.model, asked.workers), asked.predictor)


_TABLES: dict[str, Callable[[Asked], Rows]] = {
    "relatedness": _relatedness,
    "stories": _stories,
    "similarity": _similarity,
    "intents": _intents,
    "stocks": _stocks,
    "next-event": _next_event,
}
"""The tasks that compare several methods, and write no documents."""
