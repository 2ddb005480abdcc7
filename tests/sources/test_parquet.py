import datetime as dt
import io
from decimal import Decimal
from zoneinfo import ZoneInfo

import polars as pl

from thence.sources import parquet


def table(**columns):
    data = io.BytesIO()
    pl.DataFrame(columns).write_parquet(data)
    return data.getvalue()


def test_values_become_json_and_a_timestamp_keeps_its_day(saved):
    data = table(
        Content=[b"words"],
        id=[7.0],
        published=[dt.datetime(2024, 1, 2, 0, 30, tzinfo=ZoneInfo("Asia/Shanghai"))],
        price=[Decimal("1.10")],
        score=[float("nan")],
        seen=[[{"on": dt.date(2024, 1, 3)}]],
    )
    [document] = saved("a[1].parquet", data)
    assert (document.text, document.id) == ("words", "7")
    assert document.date == "2024-01-02T00:30:00+08:00"
    assert document.meta == {"price": "1.10", "score": None, "seen": [{"on": "2024-01-03"}]}


def test_rows_go_on_across_batches(saved, monkeypatch):
    monkeypatch.setattr(parquet, "BATCH_ROWS", 2)
    documents = saved("a.parquet", table(text=list("abcde")))
    assert [(d.source.row, d.text) for d in documents] == list(enumerate("abcde", 1))
