"""Parquet, a batch of rows at a time."""

import base64
import datetime as dt
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from thence.errors import InputError
from thence.sources.columns import Columns
from thence.sources.records import Record

BATCH_ROWS = 10_000


def records(path: Path, columns: Columns) -> Iterator[Record]:
    import polars as pl

    try:
        # An absolute path cannot be taken for an address.
        table = pl.scan_parquet(path.resolve(), glob=False, hive_partitioning=False)
        columns.check_header(table.collect_schema().names())
        # Slices, because polars marks its own iterator over batches as unstable.
        for start in range(0, table.select(pl.len()).collect().item(), BATCH_ROWS):
            batch = table.slice(start, BATCH_ROWS).collect()
            for row, values in enumerate(batch.iter_rows(named=True), start + 1):
                if any(value is not None for value in values.values()):
                    yield Record(_json_safe(values), row)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException, OSError) as error:
        cause = str(error).partition("\n")[0]
        raise InputError(f"cannot be read as Parquet ({cause}); write it again") from error


def _json_safe(value: Any) -> Any:
    match value:
        case dict():
            return {str(key): _json_safe(item) for key, item in value.items()}
        case list():
            return [_json_safe(item) for item in value]
        case float():
            return value if math.isfinite(value) else None
        case dt.date() | dt.time():
            return value.isoformat()
        case bytes():
            try:
                return value.decode()  # older writers do not mark strings as such
            except UnicodeDecodeError:
                return {"base64": base64.b64encode(value).decode()}
    return value if isinstance(value, str | int | None) else str(value)
