"""Compressed files, and how far they may expand."""

import gzip
import io
import lzma
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

from thence.errors import InputError

STDIN = "-"
OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".xz": lzma.open}
MAX_BYTES = 256_000_000
"""Of a file that is held whole. A compressed one that is streamed may reach this in any case."""
MAX_RATIO = 200
"""News shrinks about four times."""


class _Capped(io.RawIOBase):
    def __init__(self, stream: BinaryIO, most: int) -> None:
        self._stream, self._left = stream, most

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._stream.read(len(buffer))
        self._left -= len(data)
        if self._left < 0:
            raise InputError(f"unpacks to over {MAX_RATIO} times its size; unpack it first")
        buffer[: len(data)] = data
        return len(data)


@contextmanager
def open_bytes(path: Path) -> Iterator[BinaryIO]:
    try:
        if str(path) == STDIN:
            yield sys.stdin.buffer
        elif opener := OPENERS.get(path.suffix.lower()):
            most = max(MAX_BYTES, MAX_RATIO * path.stat().st_size)
            with opener(path, "rb") as stream:
                yield io.BufferedReader(_Capped(stream, most))
        else:
            with path.open("rb") as stream:
                yield stream
    except (OSError, EOFError, lzma.LZMAError, zlib.error, UnicodeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"cannot be read ({cause}); check the file") from error


def whole(path: Path) -> bytes:
    with open_bytes(path) as stream:
        data = stream.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise InputError(f"is larger than {MAX_BYTES // 10**6} MB; split it")
    if not data:
        raise InputError("is empty; there is nothing to analyse")
    return data


def zip_starts(data: bytes, most: int) -> list[bytes]:
    """How each part of a zip-based file starts, provided that they unpack to `most` bytes."""
    if not data.startswith(b"PK"):
        return []
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = archive.infolist()
            if sum(part.file_size for part in parts) <= most:
                return [archive.open(part).read(2000) for part in parts]
    except (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError) as error:
        raise InputError(f"is damaged ({error}); save it again") from error
    raise InputError(f"unpacks to over {most // 10**6:,} MB; split it")
