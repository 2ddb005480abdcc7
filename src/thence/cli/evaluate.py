"""`thence evaluate`."""

import logging
from pathlib import Path
from typing import Annotated, Any

import typer

from thence.cli import output
from thence.errors import InputError
from thence.views.jsonl import json_line


def evaluate(
    task: Annotated[
        str,
        typer.Argument(
            help="events, slots, spans, dates, order, timeline, coreference, coverage, "
            "relatedness, stories, or a set's own: ewt, iflytek, gap, gum."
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
    data: output.DataOption = None,
    workers: output.WorkersOption = None,
    model: output.ModelOption = None,
    shape: output.FormatOption = None,
) -> None:
    """Score the models on labelled documents, from their text and date alone.

    `order` also takes their events, and labels the pairs in their relations.
    """
    from thence.evaluation import tasks

    if predictions and predictions.exists() and file.exists() and predictions.samefile(file):
        raise InputError(f"{file}: --predictions would overwrite the labels; name another file")
    if task in ("relatedness", "stories"):
        if predictions:
            raise InputError(f"{task} writes no documents; leave out --predictions")
        output.write_rows(_stories(task, file, dev, dates, data, workers, model), shape)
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


def _stories(
    task: str,
    file: Path,
    dev: Path | None,
    dates: bool,
    data: Path | None,
    workers: int | None,
    model: Path | None,
) -> list[dict[str, Any]]:
    from thence.evaluation import relatedness

    tuning = relatedness.read_stories(dev, data, dates) if dev else []
    articles = relatedness.described(relatedness.read_stories(file, data, dates), model, workers)
    if task == "stories":
        return relatedness.score_stories(articles, tuning)
    try:
        from thence.training.words import encode
    except ModuleNotFoundError:
        logging.getLogger("thence").info("the MiniLM row needs the `train` extra")
        return relatedness.score_relatedness(articles, None)
    return relatedness.score_relatedness(articles, encode)
