"""The next day's direction of a price, from the events of a day's headlines."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from thence.errors import InputError
from thence.evaluation.gold import records
from thence.evaluation.linear import fit_linear, interval
from thence.evaluation.similarity import embedders
from thence.meaning.triples import Triple, triple_of
from thence.meaning.words import mean
from thence.pipeline import Model, analyze_many
from thence.reading.arrays import Floats
from thence.sources.fields import iso_date

LEAST_DAYS = 50


@dataclass(slots=True)
class Day:
    date: str
    headlines: list[str]
    up: bool
    """Whether the next trading day closed higher."""
    usable: bool
    events: list[Triple] = field(default_factory=list)


def read_days(path: Path) -> list[Day]:
    days = []
    for file in sorted(path.glob("*.jsonl*")) if path.is_dir() else [path]:
        for row in records(file):
            texts, date = row.get("headlines"), iso_date(row.get("date"))
            if not (date and isinstance(texts, list) and row.get("label") in (0, 1)):
                raise InputError(
                    f'{file}: every line needs "date", "headlines" and a "label" 0 or 1'
                )
            days.append(Day(date, texts, row["label"] == 1, row.get("next_is_next_weekday", True)))
    if sum(day.usable for day in days) < LEAST_DAYS:
        raise InputError(f"{path}: has fewer than {LEAST_DAYS} days; give a longer series")
    return sorted(days, key=lambda day: day.date)


def add_events(days: Sequence[Day], model: Model, workers: int | None) -> None:
    owners = [day for day in days if day.usable for _ in day.headlines]
    texts = (text for day in days if day.usable for text in day.headlines)
    for day, document in zip(owners, analyze_many(texts, workers, model=model), strict=True):
        day.events += map(triple_of, document.events)


def score_stocks(days: Sequence[Day], vectors: Path | None) -> Iterator[dict[str, Any]]:
    """The first four fifths of the days train, the next tenth chooses, and the last is scored."""
    dates = np.array([day.date for day in days])
    parts = sum(dates >= dates[len(days) * n // 10] for n in (8, 9))
    usable, up = (np.array([getattr(day, name) for day in days]) for name in ("usable", "up"))
    train, dev, test = (usable & (parts == n) for n in range(3))
    if not (train.any() and dev.any() and test.any()):
        raise InputError("the days cannot be split by time; give more distinct dates")

    def row(method: str, guesses: Any) -> dict[str, Any]:
        right = (guesses == up)[test].astype(np.float32)
        figures = {"days": len(right), "accuracy": round(100 * float(right.mean()), 1)}
        return {"method": method, **figures, "interval": interval(right, dates[test].tolist())}

    yield row("majority", up[train].mean() >= 0.5)
    for method, embed in embedders(vectors):
        x: Floats = np.array([mean(embed(day.events)) for day in days])
        targets = np.eye(2, dtype=np.float32)[up[train] * 1]
        model = fit_linear(x[train], targets, lambda m, x=x: (m(x).argmax(1) == up)[dev].mean())  # type: ignore[misc]
        yield row(method, model(x).argmax(1))
