"""`thence predict`, `thence graph` and `thence interpret`."""

import logging
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer

import thence
from thence.cli import inputs, output
from thence.cli.filters import StoryOption
from thence.errors import InputError

Db = Annotated[Path | None, typer.Option(metavar="FILE", help="Also learn from this collection.")]


@inputs.with_reader
def predict(
    read: inputs.Reader,
    paths: inputs.OptionalInputs = None,
    chain: Annotated[
        list[str] | None,
        typer.Option(
            "--after", metavar="EVENT", help="Instead of INPUT: arrest:object. Repeat it."
        ),
    ] = None,
    story: StoryOption = None,
    protagonist: Annotated[
        str | None, typer.Option(metavar="NAME", help="[default: the main participants]")
    ] = None,
    candidates: Annotated[
        list[str] | None,
        typer.Option("--candidate", metavar="EVENT", help="Rank just these: charge:object."),
    ] = None,
    top: output.TopOption = 10,
    db: Db = None,
    predictor: output.PredictorOption = None,
    date: output.DateOption = None,
    lang: output.LangOption = None,
    workers: output.WorkersOption = None,
    model: output.ModelOption = None,
    shape: output.FormatOption = None,
) -> None:
    """List what may happen next in an article, a stored article or story, or after some events."""
    if sum(map(bool, (paths, chain, story))) != 1 or (story and not db):
        raise InputError("give one of INPUT, --after EVENT, or --story ID with --db")
    failed = False
    with thence.Collection(db, model, create=False) if db else nullcontext() as news:

        def contexts() -> Iterator[tuple[str | None, Any]]:
            stored = [path for path in paths or () if news is not None and path in news]
            yield from ((name, name) for name in stored)
            if chain:
                yield None, chain
            elif story and news is not None:
                yield story, news.narrative(story)
            files = [path for path in paths or () if path not in stored]
            for document in thence.analyze_many(read(files), workers, date, lang, model=model):
                yield document.id, document

        ask = thence.predict if news is None else news.predict
        for name, context in contexts():
            if getattr(context, "error", None):
                failed = True
                continue
            try:
                found = ask(context, top, protagonist, candidates or None, predictor)
            except InputError as error:
                logging.getLogger("thence").error("%s", f"{name}: {error}" if name else error)
                failed = True
                continue
            rows = ({"document": name, **asdict(one)} for one in found)
            output.show(rows, shape, "predictions_table", name, found)
    raise typer.Exit(int(failed))


def graph(
    event: Annotated[str, typer.Argument(help="A lemma, or one with its slot: arrest:object.")],
    db: Annotated[
        Path | None, typer.Option(metavar="FILE", help="This collection's graph, with sentences.")
    ] = None,
    top: output.TopOption = 10,
    predictor: output.PredictorOption = None,
    shape: output.FormatOption = None,
) -> None:
    """Show what comes before and after an event, with counts."""
    if db:
        with thence.Collection(db, create=False) as collection:
            before, after = collection.around(event, top)
    else:
        before, after = thence.around(event, top, predictor)
    sides = {"before": before, "after": after}
    rows = ({"side": side, **asdict(edge)} for side in sides for edge in sides[side])
    output.show(rows, shape, "edges_table", before, after)


def interpret(
    events: Annotated[list[str], typer.Argument(metavar="EVENT...", help="Each a few words.")],
    shape: output.FormatOption = None,
) -> None:
    """Show the likely intents and the tone of events."""
    output.write_rows([{"event": e, **asdict(thence.interpret(e))} for e in events], shape)
