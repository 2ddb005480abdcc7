"""The arguments and options of every command that reads articles."""

from collections.abc import Callable, Iterable, Iterator
from typing import Annotated

import typer

from thence.cli.shared import taking
from thence.document import Document
from thence.sources.files import read

_INPUTS = typer.Argument(
    metavar="INPUT...",
    help="Text, web pages, feeds, tables, JSON, PDF or Word files; folders; or - for stdin.",
)
InputsArgument = Annotated[list[str], _INPUTS]
OptionalInputs = Annotated[list[str] | None, _INPUTS]
Reader = Callable[[Iterable[str]], Iterator[Document]]


def _column(part: str) -> object:
    return typer.Option(
        f"--{part}-column",
        metavar="NAME",
        help=f"The column or JSON key of the {part}.  [default: found by its name]",
    )


TextColumnOption = Annotated[str | None, _column("text")]
TitleColumnOption = Annotated[str | None, _column("title")]
DateColumnOption = Annotated[str | None, _column("date")]
IdColumnOption = Annotated[str | None, _column("id")]
DateOrderOption = Annotated[
    str | None,
    typer.Option(
        "--date-order",
        metavar="dmy|mdy",
        help="How to read 01/02/2024.  [default: as the column's other dates show]",
    ),
]


def _reader(
    text_column: TextColumnOption = None,
    title_column: TitleColumnOption = None,
    date_column: DateColumnOption = None,
    id_column: IdColumnOption = None,
    date_order: DateOrderOption = None,
) -> Reader:
    names = {"text": text_column, "title": title_column, "date": date_column, "id": id_column}
    columns = {part: name for part, name in names.items() if name is not None}
    return lambda paths: read(*paths, columns=columns, date_order=date_order)


with_reader = taking("read", _reader)
