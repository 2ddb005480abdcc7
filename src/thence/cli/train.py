"""`thence train`."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from thence.cli import output
from thence.errors import ThenceError

app = typer.Typer(
    help="Train models on your own data. Needs the `train` extra.", no_args_is_help=True
)


@contextmanager
def _extra() -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        raise ThenceError(
            f"training needs {error.name}; in the checkout, run: pip install '.[train]'"
        ) from error


@app.command()
def reader(
    out: Annotated[
        Path,
        typer.Option(metavar="DIR", help="Gets the checkpoint and the model. Rerunning resumes."),
    ],
    files: Annotated[
        list[Path] | None, typer.Argument(help="Labelled documents, as JSON Lines.")
    ] = None,
    schema: Annotated[
        str, typer.Option(help="The schema of FILES. A new name takes its types from them.")
    ] = "news",
    dev: Annotated[
        list[Path] | None, typer.Option(help="Chooses the thresholds; kept out of training.")
    ] = None,
    test: Annotated[list[Path] | None, typer.Option(help="Kept out of training.")] = None,
    data: output.DataOption = None,
    encoder: Annotated[
        str, typer.Option(help="A BERT or RoBERTa encoder: a Hugging Face name or a folder.")
    ] = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    layers: Annotated[int, typer.Option(min=1, help="How many of its layers to keep.")] = 6,
    start: Annotated[
        str | None,
        typer.Option(
            "--from", help="Start from a model folder, or `shipped`, instead of --encoder."
        ),
    ] = None,
    steps: Annotated[int, typer.Option(min=1, help="Batches of about 900 pieces.")] = 2000,
    seed: int = 13,
) -> None:
    """Train the reader and export it as an int8 model folder."""
    with _extra():
        from thence.training.reader import Plan, train
    train(
        Plan(
            out,
            steps,
            encoder,
            layers,
            seed,
            files or [],
            dev or [],
            test or [],
            data,
            schema,
            start,
        )
    )


@app.command()
def linker(
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="Gets the model and the teacher's work.")
    ],
    files: Annotated[
        list[Path] | None, typer.Argument(help="Documents with timelines and chains.")
    ] = None,
    dev: Annotated[
        list[Path] | None, typer.Option(help="Chooses the thresholds; kept out of training.")
    ] = None,
    test: Annotated[list[Path] | None, typer.Option(help="Kept out of training.")] = None,
    data: output.DataOption = None,
    model: output.ModelOption = None,
    fresh: Annotated[
        bool, typer.Option("--fresh", help="Start anew, not from the model's own linker.")
    ] = False,
    passes: Annotated[float, typer.Option(min=0.1, help="Over the training articles.")] = 4,
    seed: int = 13,
) -> None:
    """Train the order and coreference heads on a model's encoder, which stays as it is."""
    with _extra():
        from thence.training.linker.run import Plan, train
    train(Plan(out, passes, seed, files or [], dev or [], test or [], data, model, fresh))


OutOption = Annotated[Path, typer.Option(metavar="DIR", help="Gets the folder of weights.")]
NeededData = Annotated[Path, typer.Option(metavar="DIR", help="The folder of public sets.")]


@app.command()
def words(data: NeededData, out: OutOption) -> None:
    """Distil the table of word vectors, specialise its verbs, and count terms."""
    with _extra():
        from thence.training.words import train
    train(data, out)


@app.command()
def relatedness(
    labels: Annotated[Path, typer.Argument(help="The folder of our own labelled stories.")],
    data: NeededData,
    out: OutOption,
    seed: int = 13,
) -> None:
    """Learn the default relatedness score from the public sets of stories."""
    with _extra():
        from thence.training.relatedness import train
    train(data, labels, out, seed)


CompareOption = Annotated[bool, typer.Option("--compare", help="Also train the paper's variants.")]


@app.command()
def corpora(data: NeededData, db: output.DbOption) -> None:
    """Add the corpora behind the shipped vectors and predictors to a collection. It resumes."""
    from thence.training.articles import add_corpora

    add_corpora(db, data, output.with_progress)


@app.command()
def vectors(
    labels: Annotated[Path, typer.Argument(help="Groups of events that mean the same.")],
    data: NeededData,
    db: output.DbOption,
    out: OutOption,
    compare: CompareOption = False,
    seed: int = 13,
) -> None:
    """Train event vectors on written events, Event2Mind and a collection's events."""
    with _extra():
        from thence.training.articles import training_articles
        from thence.training.vectors.run import train
    train(labels, data, training_articles(db), out, compare, seed)


@app.command()
def predictor(
    out: OutOption,
    files: Annotated[
        list[Path] | None,
        typer.Argument(help="Chains, fixed questions or articles, as JSON Lines."),
    ] = None,
    db: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Learn from this collection.")
    ] = None,
    compare: CompareOption = False,
    vectors: output.VectorsOption = None,
    seed: int = 13,
    shape: output.FormatOption = None,
) -> None:
    """Train every next-event model on your own chains, and score them on held-out stories."""
    with _extra():
        from thence.evaluation.chains import read_sources
        from thence.training.articles import collection_sources
        from thence.training.predictor.run import train
    sources = [source for file in files or () for source in read_sources(file)]
    sources += collection_sources(db) if db else ()
    output.write_rows(train(sources, out, compare, vectors, seed), shape)
