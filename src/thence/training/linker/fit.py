"""The linker's losses and its optimisation, one article a step."""

import logging
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

import torch
from torch import Tensor
from torch.nn import functional

from thence.training.encoder import MASKED
from thence.training.linker.lessons import Lesson
from thence.training.linker.network import LinkerNetwork

log = logging.getLogger("thence")
RATE, DECAY = 8e-4, 0.05
USUAL_LOSS = 60
WEIGHTS = {"timeline": 0.5, "position": 0.15, "traits": 0.5, "events": 1.0, "mentions": 1.5}
INPUT_NOISE = 0.1
REPORT_EVERY = 4000


def _outputs(network: LinkerNetwork, lesson: Lesson) -> dict[str, Tensor]:
    states = functional.dropout(lesson.states.float(), INPUT_NOISE, network.training)
    vectors, traits, happenings, referents = network.reading(states, **lesson.inputs)
    outputs = {"traits": traits[:-1]}
    if lesson.order:
        outputs["order"] = network.order.over(vectors, lesson.order.blocks)
    for name, links in lesson.links.items():
        items = happenings if name == "events" else referents
        outputs[name] = network.antecedents(items, *(tensor.long() for tensor in links.inputs))
    return outputs


def _losses(lesson: Lesson, outputs: dict[str, Tensor]) -> dict[str, Tensor]:
    losses = lesson.order.losses(outputs["order"]) if lesson.order else {}
    if lesson.traits is not None and lesson.steps is not None:
        traits, placed = outputs["traits"], lesson.steps >= 0
        known = torch.ones_like(lesson.traits)
        known[~placed, 2:] = 0  # nobody said when an unplaced event is
        losses["traits"] = functional.binary_cross_entropy_with_logits(
            traits[:, :-1], lesson.traits, known, reduction="sum"
        )
        positions, steps = traits[placed, -1], lesson.steps[placed]
        gaps = (positions - positions[:, None])[steps > steps[:, None]]
        losses["position"] = -functional.logsigmoid(gaps).sum()
    for name, links in lesson.links.items():
        logs = outputs[name].log_softmax(-1) + ~links.right * MASKED
        losses[name] = -links.weight * logs.logsumexp(-1).sum()
    return losses


def fit(
    network: LinkerNetwork,
    sets: Sequence[tuple[list[Lesson], float]],
    seed: int,
    report: Callable[[], None],
) -> int:
    """Go through each set its number of times. Returns the count of steps."""
    chance = random.Random(seed)
    torch.manual_seed(seed)
    # Each pass over a set is spread across the whole run.
    plan = [
        ((done + chance.random()) / passes, lesson)
        for lessons, passes in sets
        for done in range(int(passes) + 1)
        for lesson in lessons
    ]
    plan = sorted((item for item in plan if item[0] < 1), key=lambda item: item[0])
    optimizer = torch.optim.AdamW(
        network.parameters(), betas=(0.9, 0.99), weight_decay=DECAY, fused=True
    )
    for step, (_, lesson) in enumerate(plan, 1):
        network.train()
        optimizer.param_groups[0]["lr"] = RATE * min(step / 200, 1 - (step - 1) / len(plan))
        losses = _losses(lesson, _outputs(network, lesson))
        total = torch.stack([WEIGHTS.get(name, 1.0) * loss for name, loss in losses.items()]).sum()
        (total / USUAL_LOSS).backward()
        torch.nn.utils.clip_grad_norm_(network.parameters(), 8.0)
        optimizer.step()
        optimizer.zero_grad()
        if step % REPORT_EVERY == 0 or step == len(plan):
            log.info("step %d/%d", step, len(plan))
            report()
    return len(plan)


@torch.no_grad()
def progress(network: LinkerNetwork, lessons: Sequence[Lesson]) -> dict[str, float]:
    """Rough scores while training: the share of right pairs, and F1 of best antecedents."""
    network.eval()
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    for lesson in lessons:
        outputs = _outputs(network, lesson)
        for scheme, known in lesson.order.labels.items() if lesson.order else ():
            assert lesson.order
            logits = lesson.order.logits(outputs["order"][0], scheme)[lesson.order.rows[scheme]]
            hits = known.values.gather(1, logits.argmax(-1, keepdim=True))
            counts[scheme].update(right=2 * int(hits.sum()), all=2 * len(hits))
        for name, links in lesson.links.items():
            best = outputs[name].argmax(-1)
            hits = links.right.gather(1, best[:, None])[:, 0] & (best > 0)
            wanted = int((~links.right[:, 0]).sum() + (best > 0).sum())
            counts[name].update(right=2 * int(hits.sum()), all=wanted)
    return {name: round(100 * c["right"] / max(1, c["all"]), 1) for name, c in counts.items()}
