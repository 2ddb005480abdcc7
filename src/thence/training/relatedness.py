"""`thence train relatedness`: the term weights and the pair score, learnt together from stories."""

import io
import logging
import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from thence.document import LANGUAGES, Document
from thence.evaluation.gold import read_gold
from thence.evaluation.relatedness import described, same_story
from thence.models.folder import write_folder
from thence.relatedness.description import TERM_FEATURES, Description
from thence.relatedness.profile import LIKENESSES, Profile, Profiles
from thence.relatedness.scorer import DAYS, KEPT_TERMS, Scorer, logits, term_weights
from thence.training.company import choose_threshold, fit_company

log = logging.getLogger("thence")
SETS = {"ecbplus": 600, "dtels_zh": 1600, "allsides_neus": 1800}
"""How many of each set's training articles are read."""
STEPS, GROUP, GROUPS, RATE, DECAY = 420, 210, 12, 0.035, 2e-4
OWN = ("en", "across", "zh", "across")
"""Our own sets take turns, since their stories are drawn less evenly than the public ones."""
PILES = ("en-runs", "zh-runs", "twins")
"""These teach only the grouping: they made the pair score worse on dev."""
TERM_HIDDEN, PAIR_HIDDEN = 12, 6
Sets = dict[str, list[Description]]


def gather(data: Path, split: str, labels: Path) -> Sets:
    """The public sets, with reports of their stories in the other language, and our own sets."""
    reports, sets = read_gold(labels / "written.jsonl.xz"), {}
    for name, limit in SETS.items():
        sets[name] = read_gold(data / "relevance" / name / f"{split}.jsonl.xz")[:limit]
        sets[name] += (report for report in reports if report.meta["set"] == f"{name}/{split}")
    for name in (*LANGUAGES, *PILES):
        sets[name] = read_gold(labels / f"{name}-{split}.jsonl.xz", data)
    return {name: described(list(map(_undated, part)), None, None) for name, part in sets.items()}


def _undated(document: Document) -> Document:
    meta = document.meta | {"date": document.date}
    return replace(document.without_analysis(), date=None, meta=meta)


class _Group:
    """Whole topics of one set, with every pair of their articles."""

    def __init__(self, articles: list[Description], start: Scorer) -> None:
        profiles = Profiles([start.profile(article) for article in articles])
        self.fixed = torch.from_numpy(profiles.among()[..., 2:])
        self.side = torch.from_numpy(profiles.chinese), torch.from_numpy(profiles.terms).log1p()
        self.same = torch.from_numpy(same_story(articles)).float()
        self.counted = torch.ones_like(self.same, dtype=torch.bool)
        kept = [
            np.argsort(-a.term_features[:, 0] * (1 + a.term_features[:, 1]))[: 2 * KEPT_TERMS]
            for a in articles
        ]
        articles = [
            replace(a, term_ids=a.term_ids[k], term_features=a.term_features[k])
            for a, k in zip(articles, kept, strict=True)
        ]
        self.features = torch.from_numpy(np.vstack([a.term_features for a in articles]))
        self.rows = torch.repeat_interleave(torch.tensor(list(map(len, kept))))
        _, columns, counts = np.unique(
            np.concatenate([a.term_ids for a in articles]), False, True, True
        )
        self.shared = torch.from_numpy(counts[columns] > 1)
        self.columns = torch.from_numpy(columns)[self.shared].unique(return_inverse=True)[1]

    def loss(self, weights: dict[str, Tensor]) -> Tensor:
        values, size = term_weights(self.features, weights, torch), len(self.same)
        lengths = torch.zeros(size, 2).index_add(0, self.rows, values.square()).sqrt()
        matrix = torch.zeros(size, int(self.columns.max()) + 1, 2)
        matrix[self.rows[self.shared], self.columns] = (values / lengths[self.rows])[self.shared]
        matrix = matrix.permute(2, 0, 1).contiguous()
        first, second = self.counted.triu(1).nonzero().T
        cosines = (matrix @ matrix.transpose(1, 2))[:, first, second].T
        sides = [(self.side[0][rows], self.side[1][rows]) for rows in (first, second)]
        odds = logits(
            torch.cat([cosines, self.fixed[first, second]], -1), sides[0], sides[1], weights, torch
        )
        same = self.same[first, second]
        return functional.binary_cross_entropy_with_logits(
            odds, same, reduction="sum"
        ) / same.sum().clamp(len(self.same) / 2)


def _groups(articles: list[Description], start: Scorer, chance: random.Random) -> list[_Group]:
    topics = defaultdict(list)
    topic_of = {
        a.document.meta["story"]: a.document.meta["topic"]
        for a in articles
        if "topic" in a.document.meta
    }
    for article in articles:
        story = article.document.meta["story"]
        topics[topic_of.get(story, story)].append(article)
    groups: list[list[Description]] = [[]]
    while len(groups) <= GROUPS:
        for topic in chance.sample(list(topics.values()), len(topics)):
            if len(groups[-1]) >= GROUP:
                groups.append([])
            groups[-1] += topic[:60]
        # A group cut short is dropped, unless the whole set is that small.
        groups[-1:] = [[]] if len(groups) > 1 and len(articles) > GROUP else [groups[-1], []]
    return [_Group(group, start) for group in groups[:GROUPS]]


def fit(sets: Sets, seed: int) -> dict[str, np.ndarray]:
    torch.manual_seed(seed)
    shapes = {
        "term_in": (TERM_FEATURES, TERM_HIDDEN),
        "term_bias": (TERM_HIDDEN,),
        "term_out": (TERM_HIDDEN, 2),
        "pair_in": (len(LIKENESSES), PAIR_HIDDEN),
        "side_in": (4, PAIR_HIDDEN),
        "pair_bias": (PAIR_HIDDEN,),
        "pair_out": (PAIR_HIDDEN,),
        "linear": (len(LIKENESSES), 3),
        "linear_bias": (3,),
    }
    weights = {name: 0.15 * torch.randn(shape) for name, shape in shapes.items()}
    weights["linear"][:2, 0], weights["linear_bias"][0] = 10, -8

    def arrays() -> dict[str, np.ndarray]:
        found = {name: weight.detach().numpy().copy() for name, weight in weights.items()}
        return found | {"days": np.array(0, np.float32)}

    chance = random.Random(seed)
    groups = {
        name: _groups(part, Scorer(arrays()), chance)
        for name, part in sets.items()
        if name not in PILES
    }
    # The written reports are short; this adds unrelated full articles in two languages.
    groups["across"] = _groups(sets["en"] + sets["zh"], Scorer(arrays()), chance)
    for group in groups["across"]:
        group.counted = group.side[0][:, None] != group.side[0]
    optimizer = torch.optim.Adam([weight.requires_grad_() for weight in weights.values()])
    for step in range(STEPS):
        optimizer.param_groups[0]["lr"] = RATE * (1 - step / STEPS)
        names = [*SETS, OWN[step % len(OWN)]]
        loss = torch.stack([chance.choice(groups[name]).loss(weights) for name in names]).mean()
        size = sum(w.square().sum() for name, w in weights.items() if not name.startswith("linear"))
        (loss + DECAY * size).backward()
        optimizer.step()
        optimizer.zero_grad()
    return arrays()


def _scores(articles: list[Description], weights: dict[str, np.ndarray]) -> np.ndarray:
    scorer = Scorer(weights)
    return scorer.among(Profiles([scorer.profile(article) for article in articles]))


def _date_slope(articles: list[Description], weights: dict[str, np.ndarray]) -> float:
    """How fast the odds fall with the gap. The fit's large gain for a shared day is dropped:
    it would join everything in a collection from one week."""
    dated = [article for article in articles if article.document.meta["date"]][:1000]
    days = np.array([Profile.of(None, a.document.meta["date"], 0, [], a.dense).day for a in dated])
    pairs = np.triu_indices(len(dated), 1)
    odds = torch.from_numpy(_scores(dated, weights)[pairs]).logit(1e-6)
    gaps = torch.from_numpy(np.log1p(np.abs(days[:, None] - days)[pairs] / DAYS))
    same, line = (
        torch.from_numpy(same_story(dated)[pairs]).double(),
        torch.zeros(2, requires_grad=True),
    )
    optimizer = torch.optim.Adam([line], 0.05)
    for _ in range(300):
        functional.binary_cross_entropy_with_logits(
            odds + line[0] - line[1] * gaps, same
        ).backward()
        optimizer.step()
        optimizer.zero_grad()
    return line[1].item()


def finish(weights: dict[str, np.ndarray], sets: Sets, dev: Sets, out: Path, seed: int) -> None:
    """Learn how stories are grouped and what dates say, and write the folder."""
    weights = weights | fit_company(sets, Scorer(weights), seed)
    together, figures = choose_threshold(dev, Scorer(weights))
    days = _date_slope(sets["dtels_zh"], weights)
    log.info("threshold %s, days %.2f, dev B-cubed %s", together, days, figures)
    stream = io.BytesIO()
    arrays: dict[str, Any] = weights | {
        "together": np.array(together),
        "days": np.array(days, np.float32),
    }
    np.savez(stream, **arrays)
    about = {
        "sets": {name: len(articles) for name, articles in sets.items()},
        "dev_scores": figures,
    }
    write_folder(out / "relatedness", {"weights.npz": stream.getvalue()}, about)


def train(data: Path, labels: Path, out: Path, seed: int) -> None:
    sets = gather(data, "train", labels)
    finish(fit(sets, seed), sets, gather(data, "dev", labels), out, seed)
