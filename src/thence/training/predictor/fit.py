"""Fitting one network, one rule or one blend, each chosen on dev."""

import math
import random
from collections.abc import Callable, Sequence
from itertools import product

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from thence.prediction import baselines, networks
from thence.prediction.baselines import Rule
from thence.prediction.networks import Design
from thence.prediction.questions import NODE, PREDICATE, THEME, Batch
from thence.reading.arrays import Floats
from thence.training.predictor.course import Course, Lesson

START = 0.08
"""The size of the first node vectors, which are DeepWalk's."""
RATE, DECAY, LEAST_STEPS = 0.014, 0.1, 150
FORGETTING, BARE = 0.3, 0.25
"""How often a node goes without its learnt vector, and a question without its arguments."""
DECAYS = (1.0, 0.9, 0.8, 0.65)
STRENGTHS = {"pmi": (0.3, 1, 2, 5, 12), "bigram": (0, 0.5, 0.75, 1), "vectors": (1, 2, 3)}
Scorer = Callable[[Batch], Floats]


def scores_on(
    course: Course, lessons: Sequence[Lesson], model: Scorer, meanings: Floats | None = None
) -> list[Floats]:
    return [model(course.batch(lesson, meanings)).sum(1) for lesson in lessons]


def accuracy(scores: Sequence[Floats], lessons: Sequence[Lesson]) -> float:
    right = [s.argmax(1) == lesson.answers for s, lesson in zip(scores, lessons, strict=True)]
    return round(100 * float(np.concatenate(right).mean()), 2)


def fit_rule(course: Course, method: str, vectors: Floats | None) -> Rule:
    def quality(rule: Rule) -> float:
        scores = [baselines.contributions(b, rule, course.graph, vectors).sum(1) for b in batches]
        return accuracy(scores, course.cloze)

    batches = [course.batch(lesson) for lesson in course.cloze]
    return max((Rule(method, *pair) for pair in product(DECAYS, STRENGTHS[method])), key=quality)


def _start(design: Design, course: Course, walks: Floats, meanings: int) -> dict[str, Tensor]:
    shapes = networks.shapes(design, len(walks), course.words.shape[1], meanings)
    scales = {"predicate": 0.2, "argument": 0.15, "meanings": 0.05, "slots": 0.05, "told": 0.0}
    w = {k: torch.randn(s) * scales.get(k, 0.5 / math.sqrt(s[0])) for k, s in shapes.items()}
    axes = np.linalg.eigh(walks.T @ walks)[1][:, ::-1][:, : design.widths[0]]
    w["nodes"][:, : axes.shape[1]] = torch.from_numpy(START * walks @ axes / walks.std().clip(1e-6))
    w["scale"] = torch.tensor([1.0, 0.5, 0.5])
    return {name: weight.requires_grad_() for name, weight in w.items()}


def _noisy(batch: Batch) -> Batch:
    steps, *rest = (None if array is None else torch.from_numpy(array) for array in batch)
    assert steps is not None
    steps[..., [NODE, THEME]] *= torch.rand(*steps.shape[:2], 2) >= FORGETTING
    steps[..., PREDICATE + 1 :] *= torch.rand(len(steps), 1, 1) >= BARE
    return Batch(steps, *rest)


def fit_network(
    course: Course, design: Design, walks: Floats, meanings: Floats | None, passes: float, seed: int
) -> dict[str, Floats]:
    """Every network gets the same questions, start, loss and schedule."""
    torch.manual_seed(seed)
    w = _start(design, course, walks, 0 if meanings is None else meanings.shape[1])
    optimizer = torch.optim.AdamW(w.values(), weight_decay=DECAY, fused=True)
    chance, steps = random.Random(seed), max(LEAST_STEPS, round(passes * len(course.train)))
    lessons: list[Lesson] = []
    for step in range(steps):
        lessons = lessons or chance.sample(course.train, len(course.train))
        lesson = lessons.pop()
        optimizer.param_groups[0]["lr"] = RATE * min((step + 1) / 30, 1 - step / steps)
        batch = _noisy(course.batch(lesson, meanings))
        scores = networks.contributions(batch, design, w, torch).sum(1)
        functional.cross_entropy(scores, torch.from_numpy(lesson.answers)).backward()
        torch.nn.utils.clip_grad_norm_(w.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
    return {name: weight.detach().numpy() for name, weight in w.items()}


def fit_softmax(features: Sequence[Floats], answers: Sequence[np.ndarray]) -> list[float]:
    """The weights of features [question, candidate, feature] that make the answers likeliest."""
    weights = torch.zeros(features[0].shape[-1], requires_grad=True)
    pairs = [
        (torch.from_numpy(x), torch.from_numpy(y)) for x, y in zip(features, answers, strict=True)
    ]
    optimizer = torch.optim.LBFGS([weights], max_iter=60, line_search_fn="strong_wolfe")

    def loss() -> Tensor:
        optimizer.zero_grad()
        losses = [functional.cross_entropy(x @ weights, y, reduction="none") for x, y in pairs]
        total = (torch.cat(losses).sum() + weights.square().sum()) / sum(map(len, losses))
        total.backward()
        return total

    optimizer.step(loss)
    return [round(weight, 4) for weight in weights.tolist()]
