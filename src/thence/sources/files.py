"""Paths in, documents out. What cannot be read comes out as a document with an `error`."""

import logging
import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TextIO

from thence.document import Document, Source
from thence.errors import InputError, check_choice
from thence.sources.columns import Columns
from thence.sources.decoding import as_text
from thence.sources.fields import DATE_ORDERS
from thence.sources.formats import contents, format_of
from thence.sources.packed import STDIN, open_bytes
from thence.sources.records import EMPTY, Builder

log = logging.getLogger("thence")
_PAGE_FOLDERS = ("_files", ".files")


def read(
    *inputs: str | os.PathLike[str],
    columns: Mapping[str, str] | None = None,
    date_order: str | None = None,
) -> Iterator[Document]:
    """The documents in files, folders of them, or "-" for standard input.

    `columns` names the column or JSON key of "text", "title", "date", "id", "url", "publisher"
    or "lang" where it has no usual name. `date_order` is "dmy" or "mdy", for 01/02/2024.
    """
    if date_order is not None:
        check_choice("date order", date_order, DATE_ORDERS)
    paths = [Path(item).expanduser() for item in inputs]
    for path in paths:
        if str(path) != STDIN and not os.path.exists(path):  # noqa: PTH110 - never raises
            raise InputError(f"{str(path)[:200]}: no such file or folder; check the path")
    return _documents(paths, Columns(columns), date_order)


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    with open_bytes(path) as stream:
        yield as_text(stream)


def _documents(paths: list[Path], columns: Columns, date_order: str | None) -> Iterator[Document]:
    owners: dict[str, Path] = {}
    for given in paths:
        is_folder = str(given) != STDIN and given.is_dir()
        for path in _folder(given) if is_folder else [given]:
            if isinstance(path, Document):
                yield path
                continue
            name = path.relative_to(given).as_posix() if is_folder else path.name
            # A name that another file has taken gives way to the path.
            for candidate in (name, path.as_posix(), path.absolute().as_posix()):
                if owners.setdefault(candidate, path) == path:
                    break
            yield from _file(path, candidate, columns, date_order)


def _folder(folder: Path) -> Iterator[Path | Document]:
    """The files to read, and a failed document for what cannot be listed."""
    found, skipped = 0, []
    locked: list[OSError] = []
    for parent, folders, names in os.walk(folder, onerror=locked.append):
        paths = [Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$"))]
        pages = [path.stem for path in paths if format_of(path) == "page"]
        assets = {page + ending for page in pages for ending in _PAGE_FOLDERS}
        folders[:] = sorted(name for name in set(folders) - assets if not name.startswith("."))
        for path in paths:
            if format_of(path) and path.is_file():
                found += 1
                yield path
            else:
                skipped.append(path.name)
    for error in locked:
        yield _failed(Source(error.filename), f"cannot be listed ({error.strerror})")
    shown = ", ".join(skipped[:3]) + (", ..." if len(skipped) > 3 else "")
    if not found:
        only = f" (only {shown})" if skipped else ""
        yield _failed(Source(str(folder)), f"holds no file that thence reads{only}; check the path")
    elif skipped:
        log.warning("%s: skipped %d of a kind that is not read: %s", folder, len(skipped), shown)


def _file(path: Path, name: str, columns: Columns, date_order: str | None) -> Iterator[Document]:
    def again() -> Iterator[object]:
        if str(path) != STDIN and path.is_file():  # a pipe can be read only once
            with suppress(InputError):  # the first reading reports it
                yield from contents(path, columns)

    builder, count = Builder(str(path), name, columns, date_order, again), 0
    try:
        for count, item in enumerate(contents(path, columns), 1):
            if isinstance(item, Document):
                item.id = item.id or (f"{name}:{count}" if count > 1 else name)
                item.source = Source(str(path))
                item.error = None if item.text.strip() else EMPTY
                yield item
            elif item.is_aside:
                log.warning("%s: skipped, as it %s", Source(str(path), item.sheet), item.error)
            else:
                yield builder.document(item)
        if not count:
            raise InputError("holds no articles; there is nothing to analyse")
        builder.warn_of_unseen_keys()
    except InputError as error:
        yield _failed(Source(str(path)), str(error))


def _failed(source: Source, error: str) -> Document:
    return Document("", source=source, error=error)
