"""The second look at a pair, learnt on piles of many sizes drawn from the story sets."""

import random
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import torch
from torch.nn import functional

from thence.evaluation.relatedness import b_cubed
from thence.relatedness.company import FEATURES, in_company, logits, pair_features
from thence.relatedness.description import Description
from thence.relatedness.profile import Profile, Profiles
from thence.relatedness.scorer import Scorer
from thence.relatedness.stories import link

SIZES, THINNINGS, PILES = (3, 8, 20, 50, 100, 200, 400, 700), (0, 0, 0, 8, 25), 48
PAIRS, HIDDEN, STEPS, RATE, DECAY = 25_000, 24, 2000, 0.04, 1e-4
EMPHASIS = {"dtels_zh": 2.0, "ecbplus": 2.0, "twins": 2.0, "en": 0.0}
"""Long stories and twin happenings are scarce. The first English runs are labelled broadly."""
THRESHOLDS = (0.15, 0.2, 0.25, 0.3, 0.4)
SMALL_PILES = [(150, 8), (50, 0), (50, 0), (12, 0)] * 3
Sets = Mapping[str, Sequence[Description]]
Pile = list[tuple[Profile, str]]


def _piles(
    articles: Sequence[Description], scorer: Scorer, shapes: Sequence[tuple[int, int]]
) -> Iterator[Pile]:
    """Whole topics of one run, up to each size. A thinning keeps at most so many of a topic."""
    runs: dict[object, dict[str, Pile]] = defaultdict(lambda: defaultdict(list))
    for article in articles:
        meta = article.document.meta
        pair = scorer.profile(article), str(meta["story"])
        runs[meta.get("run")][meta.get("topic") or meta["story"]].append(pair)
    chance = random.Random(0)
    for n, (size, most) in enumerate(shapes):
        topics, pile = list(list(runs.values())[n % len(runs)].values()), Pile()
        for topic in chance.sample(topics, len(topics)):
            count = 1 + int(min(most or size, size) * chance.random() ** 2)
            pile += chance.sample(topic, min(len(topic), count)) if most or size < 20 else topic
            if len(pile) >= size:
                break
        yield pile


def _scored(pile: Pile, scorer: Scorer) -> tuple[Profiles, np.ndarray, np.ndarray]:
    many, stories = Profiles([profile for profile, _ in pile]), np.array([s for _, s in pile])
    return many, scorer.among(many), stories[:, None] == stories


def fit_company(sets: Sets, scorer: Scorer, seed: int) -> dict[str, np.ndarray]:
    chance, drawn = np.random.default_rng(seed), []
    for name, articles in sets.items():
        shapes = [(SIZES[n % len(SIZES)], THINNINGS[n % len(THINNINGS)]) for n in range(PILES)]
        parts = []
        for pile in _piles(articles, scorer, shapes):
            many, scores, same = _scored(pile, scorer)
            first, second, features = pair_features(many, scores)
            # As in B-cubed, every article counts alike, however large its story.
            share = 1 / same.sum(1) / max(20, len(pile))
            parts.append((features, same[first, second], share[first] + share[second]))
        features, same, shares = map(np.concatenate, zip(*parts, strict=True))
        rows = chance.choice(len(same), PAIRS, p=shares / shares.sum())
        weight = EMPHASIS.get(name, 1) * shares.sum() ** 0.5
        drawn.append((features[rows], same[rows], np.full(PAIRS, weight)))
    x, y, weights = (
        torch.tensor(np.concatenate(part)).float() for part in zip(*drawn, strict=True)
    )
    torch.manual_seed(seed)
    sizes = {"in": (FEATURES, HIDDEN), "bias": (HIDDEN,), "out": (HIDDEN,), "linear": (FEATURES,)}
    w = {f"company_{k}": (0.12 * torch.randn(size)).requires_grad_() for k, size in sizes.items()}
    optimizer = torch.optim.Adam(w.values())
    for step in range(STEPS):
        optimizer.param_groups[0]["lr"] = RATE * (1 - step / STEPS)
        batch = torch.randint(len(y), (2000,))
        loss = functional.binary_cross_entropy_with_logits(
            logits(x[batch], w, torch), y[batch], weights[batch] / weights.mean()
        )
        (loss + DECAY * sum(weight.square().sum() for weight in w.values())).backward()
        optimizer.step()
        optimizer.zero_grad()
    return {name: weight.detach().numpy() for name, weight in w.items()}


def choose_threshold(dev: Sets, scorer: Scorer) -> tuple[float, dict[str, float]]:
    """One for every language and size, with each whole dev set's B-cubed F1."""
    figures = defaultdict(list)
    for articles in dev.values():
        own = [article for article in articles if "set" not in article.document.meta]
        for pile in _piles(own, scorer, [(len(own), 0), *SMALL_PILES]):
            many, scores, same = _scored(pile, scorer)
            chances = in_company(many, scores, scorer.weights)
            for threshold in THRESHOLDS:
                figures[threshold].append(round(b_cubed(link(chances, threshold), same), 1))
    step = 1 + len(SMALL_PILES)
    best = max(figures, key=lambda t: np.mean(figures[t]) + np.mean(figures[t][::step]))
    return best, dict(zip(dev, figures[best][::step], strict=True))
