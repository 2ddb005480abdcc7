"""Bytes to text."""

import io
from typing import BinaryIO, TextIO

from thence.errors import InputError

SAMPLE_BYTES = 1 << 20
# What English and Chinese are saved in. Left to choose among all, the detector misreads short files.
_ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "gb18030", "cp950", "cp1252"]


class _Rejoined(io.RawIOBase):
    """A stream with its sample put back in front, since pipes cannot seek."""

    def __init__(self, sample: bytes, rest: BinaryIO) -> None:
        self._sample, self._rest = io.BytesIO(sample), rest

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: memoryview) -> int:  # type: ignore[override]
        data = self._sample.read(len(buffer)) or self._rest.read(len(buffer))
        buffer[: len(data)] = data
        return len(data)


def as_text(stream: BinaryIO) -> TextIO:
    """The stream as text with "\\n" line ends. Pass what is read from it through `checked`."""
    from charset_normalizer import from_bytes

    head = sample = stream.read(SAMPLE_BYTES)
    if len(head) == SAMPLE_BYTES:  # end the sample on a line, not inside a character
        sample = head[: head.rfind(b"\n") + 1 or None].removesuffix(b"\n").removesuffix(b"\0")
        sample += b"\0" * (len(sample) % 2) * (b"\0" in sample)
    match = from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise InputError("is not text in a known encoding; if it is an article, save it as UTF-8")
    raw = io.BufferedReader(_Rejoined(head, stream))
    return io.TextIOWrapper(raw, match.encoding, errors="surrogateescape")


def checked(text: str) -> str:
    if "\0" in text:
        raise InputError("holds binary data, not text; give plain text or JSON Lines")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError("holds bytes that are not text; save the file as UTF-8") from None
    return text.removeprefix("\ufeff")
