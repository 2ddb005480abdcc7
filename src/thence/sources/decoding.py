"""Bytes to text."""

import io
import re
from contextlib import suppress
from typing import BinaryIO

from thence.errors import InputError

SAMPLE_BYTES = 1 << 23
"""More than the longest text, so only files of many articles are ever judged by a part."""
_CHINESE = ["gb18030", "cp950"]
# What English and Chinese are saved in. Given every encoding, the detector misreads short files.
_ENCODINGS = ["utf_16", "utf_32", *_CHINESE, "cp1252"]
_RUN = re.compile("[\u4e00-\u9fff]{2}")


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


class Text(io.TextIOWrapper):
    head: str
    """How the text starts, to tell its format without consuming it. Empty if that is blank."""

    def whole(self, most: int, cure: str) -> str:
        text = self.read(most + 1)
        if len(text) > most:
            raise InputError(f"is longer than {most:,} characters; {cure}")
        return checked(text)


def as_text(stream: BinaryIO) -> Text:
    """The stream as text with "\\n" line ends. Pass what is read from it through `checked`."""
    head = sample = stream.read(SAMPLE_BYTES)
    if len(head) == SAMPLE_BYTES:  # end the sample on a line or a comma, not inside a character
        width = "utf_16_be" if head[:1] == b"\xfe" else "ascii"
        ends = (head.rfind(mark.encode(width)) for mark in "\n,")
        sample = head[: next((end for end in ends if end > 0), None)]
    raw = io.BufferedReader(_Rejoined(head, stream))
    text = Text(raw, _encoding(sample), errors="surrogateescape")
    start = io.TextIOWrapper(io.BytesIO(head), text.encoding, errors="replace").read()
    text.head = start.lstrip("\ufeff") if start.strip("\ufeff \t\n") else ""
    return text


def _encoding(sample: bytes) -> str:
    # The detector takes UTF-8 that is rich in emoji and mixed scripts for noise.
    with suppress(UnicodeDecodeError):
        sample.decode()
        return "utf_8"
    from charset_normalizer import from_bytes

    for match in from_bytes(sample, cp_isolation=_ENCODINGS, preemptive_behaviour=False):
        # Western "’s" is also one valid Chinese character, but Chinese comes in runs.
        if match.encoding not in _CHINESE or _RUN.search(str(match)):
            return match.encoding
    raise InputError("is not text in a known encoding; if it is an article, save it as UTF-8")


def checked(text: str) -> str:
    if "\0" in text:
        raise InputError("holds binary data, not text; check its format and its ending")
    try:
        text.encode()
    except UnicodeEncodeError:
        raise InputError("holds bytes that are not text; save the file as UTF-8") from None
    return text.removeprefix("\ufeff")
