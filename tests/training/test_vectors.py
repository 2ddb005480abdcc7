import datetime as dt
import json
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from thence.evaluation.commonsense import Labelled
from thence.evaluation.similarity import score_similarity
from thence.evaluation.stocks import add_events, read_days, score_stocks
from thence.meaning.compositions import COMPOSITIONS
from thence.meaning.events import EventVectors
from thence.training.vectors.fit import Recipe, fit
from thence.training.vectors.lessons import Lessons, read_groups
from thence.training.vectors.run import write

LABELS = Path(__file__).parents[2] / "labels" / "events"


@pytest.fixture(scope="module")
def groups():
    return read_groups(LABELS / "written.jsonl.xz")[:60]


@pytest.mark.parametrize("composition", COMPOSITIONS)
def test_a_trained_folder_gives_the_networks_vectors(groups, composition, tmp_path):
    triples = [event for group in groups for event in group.events]
    everyday = [Labelled(group.events[0], ["have fun"], group.tone) for group in groups]
    lessons = Lessons(groups, everyday, triples)
    teacher = lessons.written, torch.nn.functional.normalize(torch.randn(len(triples), 64))
    recipe = replace(Recipe(), composition=composition, steps=6, size=64, width=32)
    network = fit(lessons, recipe, teacher, 0)
    write(network, tmp_path, {})
    exported = EventVectors(tmp_path).composed(triples)
    assert (exported * network(lessons.written).detach().numpy()).sum(1).min() > 0.99
    assert len(EventVectors(tmp_path).intents(triples[:1], 3)[0]) == 3


def test_the_shipped_vectors_beat_averaged_words_on_rated_pairs():
    rows = score_similarity(LABELS / "rated-dev.jsonl", None)
    assert rows[-1]["rated-dev"] > rows[0]["rated-dev"] > 0.5


def test_the_stock_study_finds_a_planted_signal_and_splits_by_time(tmp_path, examples):
    ups = np.random.default_rng(0).integers(2, size=80).tolist()
    texts = ["Factories closed and workers lost jobs.", "Companies hired workers and won orders."]
    dates = [dt.date(2020, 1, 1) + dt.timedelta(n) for n in range(81)]
    closes = np.cumsum([500, *(2 * up - 1 for up in ups)])
    news, prices, file = (tmp_path / name for name in ("a.csv", "b.csv", "days.jsonl"))
    news.write_text("date,text" + "".join(f"\n{dates[n]},{texts[up]}" for n, up in enumerate(ups)))
    prices.write_text("date,close" + "".join(f"\n{d},{closes[n]}" for n, d in enumerate(dates)))
    rows = runpy.run_path(str(examples.parent / "docs" / "stocks.py"))["days"](news, prices)
    file.write_text("\n".join(list(map(json.dumps, rows))[::-1]))
    add_events(days := read_days(file), None, 1)
    majority, *_, ours = score_stocks(days, None)
    assert (ours["days"], ours["accuracy"]) == (8, 100)
    assert majority["accuracy"] == 100 * np.mean(np.equal(ups[-8:], np.mean(ups[:64]) >= 0.5))
