"""The optimisation loop."""

import logging
import random
import time
from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import torch

from thence.training.batches import BATCH_PIECES, batches
from thence.training.checkpoint import Checkpoint
from thence.training.examples import Choices, Example
from thence.training.loss import Loss

log = logging.getLogger("thence")
PRETRAINED_RATE, NEW_RATE = 2e-4, 1.5e-3
SAVE_EVERY = 250
_PRETRAINED = ("encoder.layers", "encoder.positions", "encoder.norm")


def fit(
    run: Checkpoint,
    sets: Sequence[tuple[list[Example], float]],
    choices: dict[str, Choices],
    steps: int,
    folder: Path,
) -> None:
    """Train until `run.step` reaches `steps`, saving to `folder` on the way."""
    network = run.network.train()
    table = network.encoder.pieces.weight
    dense = {name: p for name, p in network.named_parameters() if p is not table}
    groups = [
        {"params": [p for name, p in dense.items() if name.startswith(_PRETRAINED) == old]}
        for old in (True, False)
    ]
    optimizers = [
        torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.02, fused=True),
        torch.optim.SparseAdam([table], betas=(0.9, 0.98)),
    ]
    for optimizer, state in zip(optimizers, run.optimizers, strict=False):
        optimizer.load_state_dict(state)
    seed = run.about["seed"] + run.step
    chance = random.Random(seed)
    torch.manual_seed(seed)
    stream, loss = batches(sets, run.vocabulary.cutter(), chance), Loss(network, choices)
    bf16 = torch.cpu._is_avx512_bf16_supported()  # emulated elsewhere, and slower than fp32
    totals: dict[str, float] = defaultdict(float)
    since, pieces = time.monotonic(), 0
    while run.step < steps:
        run.step += 1
        # Warm up, hold, then fall to nothing over the last 60% of the run.
        scale = min(run.step / min(300, steps / 10), 1.0, (steps - run.step + 1) / (0.6 * steps))
        rates = (PRETRAINED_RATE, NEW_RATE, 2 * PRETRAINED_RATE)
        for group, rate in zip((g for o in optimizers for g in o.param_groups), rates, strict=True):
            group["lr"] = rate * scale
        batch = next(stream)
        with torch.autocast("cpu", torch.bfloat16, enabled=bf16):
            parts = loss(batch, chance)
        (torch.stack(list(parts.values())).sum() / BATCH_PIECES).backward()
        torch.nn.utils.clip_grad_norm_(dense.values(), 1.0)
        for optimizer in optimizers:
            optimizer.step()
            optimizer.zero_grad()
        pieces += sum(len(example.window.pieces) for example in batch)
        for head, part in parts.items():
            totals[head] += part.item()
        if run.step % 50 == 0:
            losses = " ".join(f"{k} {1000 * v / pieces:.1f}" for k, v in sorted(totals.items()))
            speed = pieces / (time.monotonic() - since)
            log.info("step %d/%d, %d pieces/s, loss %s", run.step, steps, speed, losses)
            totals.clear()
            since, pieces = time.monotonic(), 0
        if run.step % SAVE_EVERY == 0 or run.step == steps:
            run.optimizers = [optimizer.state_dict() for optimizer in optimizers]
            run.save(folder)
