"""The ranking of intents: it starts from the BiLSTM's vectors, and learns over all labels."""

from typing import Any

import numpy as np
import torch
from torch.nn import functional

from thence.training.lemmas import verb_forms
from thence.training.vectors.fit import INTENT_SHARPNESS, Network

BATCH, RATE, DECAY, DROPOUT = 256, 4e-3, 0.05, 0.3


def fit_intents(network: Network) -> tuple[dict[str, list[str]], dict[str, Any]]:
    """Each language's labels, and the arrays that rank them from an event and its three parts."""
    data = network.lessons
    numbers = {intent: n for n, intent in enumerate(data.intents)}
    texts = {
        lang: [intent for intent, count in counts.items() if count > 1 and intent in numbers]
        for lang, counts in data.labels.items()
    }
    listed = [numbers[intent] for own in texts.values() for intent in own]
    places = torch.full((len(numbers),), -1).index_put(
        (torch.tensor(listed),), torch.arange(len(listed))
    )
    targets, split = places[data.intent_of], len(texts["en"])
    network.eval()
    with torch.no_grad():
        rows = torch.nonzero(targets >= 0)[:, 0]
        parts = (torch.cat(network.with_parts(data.intended[some]), 1) for some in rows.split(4096))
        inputs, targets = torch.cat(list(parts)), targets[rows]
        view = functional.pad(network.view.weight, (0, inputs.shape[1] - network.recipe.size)).T
        labels = network.intent_vectors(listed)
        view = view * INTENT_SHARPNESS / 2 / (inputs @ view).norm(dim=1).mean()
        biases = torch.bincount(targets, minlength=len(listed)).clamp(1).log()
    weights = [tensor.clone().requires_grad_() for tensor in (view, labels, biases)]
    view, labels, biases = weights
    optimizer, steps = torch.optim.AdamW(weights, weight_decay=DECAY), network.recipe.steps // 2
    for step in range(steps):
        optimizer.param_groups[0]["lr"] = RATE * (1 - step / steps)
        batch = torch.randint(len(targets), (BATCH,))
        logits = functional.dropout(inputs[batch], DROPOUT) @ view @ labels.T + biases
        foreign = (targets[batch, None] >= split) != (torch.arange(len(listed)) >= split)
        functional.cross_entropy(logits.masked_fill(foreign, -1e4), targets[batch]).backward()
        optimizer.step()
        optimizer.zero_grad()
    arrays = {"view": view.detach().numpy()}
    for suffix, array in (("", labels), ("+", biases)):
        halves = np.split(array.detach().numpy(), [split])
        arrays |= {lang + suffix: half for lang, half in zip(texts, halves, strict=True)}
    return {lang: list(map(_shown, own)) for lang, own in texts.items()}, arrays


def _shown(intent: str) -> str:
    return f"to {intent}" if verb_forms(intent.split()[:1]) else intent
