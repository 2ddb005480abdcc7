"""Softmax regression, for baselines and probes, and an interval for their accuracy."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from thence.reading.arrays import Floats

PENALTIES = (100.0, 10.0, 1.0, 0.3)
RESAMPLES = 1000
Logits = Callable[[Floats], Floats]


def fit_linear(x: Floats, targets: Floats, quality: Callable[[Logits], float]) -> Logits:
    """Each row of `targets` sums to 1. The penalty with the best `quality` wins."""
    from scipy.optimize import minimize
    from scipy.special import log_softmax

    inputs = np.column_stack([x, np.ones(len(x))]).astype(np.float32)
    weights, models = np.zeros((inputs.shape[1], targets.shape[1])), []
    weights[-1] = np.log(targets.mean(0) + 1e-9)

    def loss(flat: Any, penalty: float) -> tuple[float, Any]:
        w = flat.reshape(weights.shape).astype(np.float32)
        logs = log_softmax(inputs @ w, 1)
        slope = inputs.T @ (np.exp(logs) - targets)
        slope[:-1] += penalty * w[:-1]
        total = penalty / 2 * (w[:-1] ** 2).sum() - (logs * targets).sum(dtype=float)
        return total, slope.ravel().astype(float)

    for penalty in PENALTIES:
        found = minimize(loss, weights.ravel(), penalty, "L-BFGS-B", True, options={"maxiter": 50})
        weights = found.x.reshape(weights.shape)
        models.append(lambda rows, w=weights: rows @ w[:-1] + w[-1])
    return max(models, key=quality)


def interval(values: Floats, groups: Sequence[object]) -> str:
    """Of the mean in percent, at 95%. Whole groups are resampled, as their members are alike."""
    members = np.unique(list(map(str, groups)), return_inverse=True)[1]
    sums, sizes = np.bincount(members, values), np.bincount(members)
    chance = np.random.default_rng(0)
    draws = (chance.integers(len(sums), size=len(sums)) for _ in range(RESAMPLES))
    low, high = np.percentile([100 * sums[d].sum() / sizes[d].sum() for d in draws], [2.5, 97.5])
    return f"{low:.1f} to {high:.1f}"
