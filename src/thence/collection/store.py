"""The SQLite file: its format, and its failures as thence's own errors."""

import os
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from thence.errors import CollectionError, NotFoundError

Loaded = TypeVar("Loaded")
APPLICATION = 0x74686E63
"""`thnc`, in the file's header."""
_SCHEMA = """
CREATE TABLE articles (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id TEXT NOT NULL UNIQUE,
    given_id TEXT NOT NULL,  -- differs from id where another article had it first
    digest TEXT NOT NULL,
    file TEXT,
    model TEXT NOT NULL,
    schema TEXT NOT NULL,
    scorer TEXT NOT NULL,  -- the version of all that is worked out from the document
    title TEXT NOT NULL,
    date TEXT,
    corrected_date TEXT
);
CREATE INDEX by_given_id ON articles (given_id);
CREATE INDEX by_digest ON articles (digest);
CREATE INDEX by_date ON articles (date);
CREATE INDEX by_scorer ON articles (scorer);
CREATE TABLE documents (number INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE superseded (id TEXT NOT NULL, data BLOB NOT NULL);
-- The rest can be worked out again from the documents.
CREATE TABLE facts (number INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE profiles (number INTEGER PRIMARY KEY, data BLOB NOT NULL, postings TEXT NOT NULL);
CREATE TABLE gists (number INTEGER PRIMARY KEY, chinese INTEGER NOT NULL, data BLOB NOT NULL);
CREATE TABLE postings (
    term INTEGER, weight INTEGER, number INTEGER, PRIMARY KEY (term, weight DESC, number)
) WITHOUT ROWID;
CREATE VIRTUAL TABLE words USING fts5(title, text, marks, tokenize = 'porter unicode61');
CREATE TABLE members (
    number INTEGER PRIMARY KEY, story INTEGER NOT NULL, centre INTEGER NOT NULL, copy_of INTEGER
);
CREATE INDEX by_story ON members (story);
CREATE TABLE counters (
    changes INTEGER NOT NULL, grouped_at INTEGER NOT NULL, stories INTEGER NOT NULL
);
INSERT INTO counters VALUES (0, 0, 0);
"""
_MIGRATIONS = (
    _SCHEMA,
    """
CREATE TABLE meanings (number INTEGER PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE edges (
    source TEXT, target TEXT, number INTEGER, first TEXT NOT NULL, second TEXT NOT NULL,
    PRIMARY KEY (source, target, number)
) WITHOUT ROWID;
CREATE INDEX by_target ON edges (target);
CREATE INDEX by_number ON edges (number);
""",
)
"""What leads from each format to the next. New tables are filled when the index is renewed."""
FORMAT = len(_MIGRATIONS)
_CURES = {
    "FULL": "the disk is full; free some space and run this again",
    "IOERR": "the disk failed or is full; check it and run this again",
    "BUSY": "another program is writing to it; try again",
    "READONLY": "it cannot be written; check the permissions of the file and its folder",
    "CANTOPEN": "it cannot be opened; check the path and its permissions",
    "CORRUPT": "it is damaged; restore a copy, or add the articles to a new file",
    "NOTADB": "it is not a thence collection; name another file",
}


class Store:
    def __init__(self, path: str | os.PathLike[str], create: bool) -> None:
        self.path = Path(path).expanduser()
        self._cached: dict[object, tuple[int, Any]] = {}
        if self.path.exists():
            self._check_header()
        elif not create:
            raise CollectionError(f"{self.path}: no such collection; make it with `thence add`")
        with self.errors():
            self.db = sqlite3.connect(self.path.resolve(), timeout=60, isolation_level=None)
            try:
                self._prepare()
            except BaseException:
                self.db.close()
                raise

    def _check_header(self) -> None:
        """Before SQLite opens the file, since that alone can change it."""
        try:
            with self.path.open("rb") as file:
                header = file.read(100)
        except OSError as error:
            raise CollectionError(
                f"{self.path}: {error.strerror}; name a collection's file"
            ) from error
        if header:
            if (
                not header.startswith(b"SQLite format 3\0")
                or int.from_bytes(header[68:72]) != APPLICATION
            ):
                raise CollectionError(f"{self.path}: {_CURES['NOTADB']}")
            self._check_format(int.from_bytes(header[60:64]))

    def _check_format(self, found: int) -> None:
        if found > FORMAT:
            raise CollectionError(
                f"{self.path}: format {found} is newer than {FORMAT}; upgrade thence"
            )

    def _prepare(self) -> None:
        if self.value("PRAGMA user_version") < FORMAT:
            with self.writing():
                # Another process may have been first.
                if steps := _MIGRATIONS[self.value("PRAGMA user_version") :]:
                    for statement in "".join(steps).split(";\n"):
                        self.db.execute(statement)
                    self.db.execute(f"PRAGMA application_id = {APPLICATION}")
                    self.db.execute(f"PRAGMA user_version = {FORMAT}")
        self._check_format(self.value("PRAGMA user_version"))
        self.db.execute("PRAGMA journal_mode = WAL")
        self.db.execute("PRAGMA synchronous = NORMAL")

    def value(self, query: str, *values: object) -> int:
        row = self.db.execute(query, values).fetchone()
        return row[0] if row else 0

    def cached(self, load: Callable[[sqlite3.Connection], Loaded]) -> Loaded:
        """What `load` reads, kept until the articles change."""
        changes = self.value("SELECT changes FROM counters")
        if load not in self._cached or self._cached[load][0] != changes:
            self._cached[load] = changes, load(self.db)
        return self._cached[load][1]

    @contextmanager
    def errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorname", "_").split("_")[1]
            if code not in _CURES:
                raise
            raise CollectionError(f"{self.path}: {_CURES[code]}") from error

    @contextmanager
    def _transaction(self, kind: str) -> Iterator[sqlite3.Connection]:
        if self.db.in_transaction:
            yield self.db
            return
        with self.errors(), self.db:
            self.db.execute(f"BEGIN {kind}")
            yield self.db

    def reading(self) -> AbstractContextManager[sqlite3.Connection]:
        """One snapshot, whatever a writer does meanwhile."""
        return self._transaction("DEFERRED")

    def writing(self) -> AbstractContextManager[sqlite3.Connection]:
        return self._transaction("IMMEDIATE")

    def number(self, name: str) -> int:
        if number := self.value("SELECT number FROM articles WHERE id = ?", storable(name)):
            return number
        raise NotFoundError(
            f"{self.path}: no article has the id {name!r}; `thence search` lists ids"
        )


def storable(text: str) -> str:
    """SQLite takes only valid Unicode, and file names need not be."""
    return text.encode("utf-8", "backslashreplace").decode()
