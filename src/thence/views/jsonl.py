"""JSON Lines, in UTF-8 whatever the locale."""

import json
from collections.abc import Mapping
from typing import Any


def json_line(data: Mapping[str, Any]) -> bytes:
    line = json.dumps(data, ensure_ascii=False, default=str)
    for mark in "\x85\u2028\u2029":  # legal in JSON, but line ends to many readers
        line = line.replace(mark, f"\\u{ord(mark):04x}")
    return line.encode("utf-8", "backslashreplace") + b"\n"
