"""`thence evaluate`."""

from pathlib import Path
from typing import Annotated

import typer

from thence.cli import output
from thence.errors import InputError
from thence.views.jsonl import json_line


def evaluate(
    task: Annotated[
        str, typer.Argument(help="events, slots, spans, dates, coverage, ewt or iflytek.")
    ],
    file: Annotated[Path, typer.Argument(help="Labelled documents, as JSON Lines.")],
    schema: output.SchemaOption = "news",
    predictions: Annotated[
        Path | None, typer.Option(metavar="OUT", help="Write the analysed documents here.")
    ] = None,
    data: output.DataOption = None,
    workers: output.WorkersOption = None,
    model: output.ModelOption = None,
    shape: output.FormatOption = None,
) -> None:
    """Score the reader on labelled documents, from their text and date alone."""
    from thence.evaluation import tasks

    if predictions and predictions.exists() and file.exists() and predictions.samefile(file):
        raise InputError(f"{file}: --predictions would overwrite the labels; name another file")
    scores, predicted = tasks.evaluate(task, file, schema, model, data, workers)
    if predictions:
        with predictions.open("wb") as stream:
            stream.writelines(json_line(document.to_dict()) for document in predicted)
    output.write_rows([{"measure": name, **s.summary()} for name, s in scores.items()], shape)
