"""The loss of one batch. Each head sees only the units that its set has labelled."""

import random
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from thence.reading.windows import Ints, stack
from thence.training.encoder import MASKED
from thence.training.examples import UNKNOWN, Choices, Example, Trigger
from thence.training.network import Network

# Words and names label every unit; triggers are rare and would be drowned.
WEIGHTS = {"word": 0.2, "entity": 0.4, "time": 0.6, "event": 0.8, "type": 1.5, "extent": 0.4}


class Loss:
    def __init__(self, network: Network, choices: dict[str, Choices]) -> None:
        self._network, self._labels = network, network.labels
        self._allowed, self._both = {}, {}
        for head, known in choices.items():
            rows = [[label in known.parts(t) for label in known.labels] for t in known.targets]
            self._allowed[head] = torch.tensor(rows, dtype=torch.float32)
            self._both[head] = torch.tensor(["&" in target for target in known.targets])

    def __call__(self, batch: Sequence[Example], chance: random.Random) -> dict[str, Tensor]:
        inputs = {k: torch.from_numpy(v) for k, v in stack([e.window for e in batch]).items()}
        states = self._network.encoder(**inputs)
        logits = (
            self._network.tags(states).float().split([*map(len, self._labels.heads.values())], -1)
        )
        # Each memory is left out half the time, so the network works with any choice of them.
        remember = [chance.random() < 0.5 for _ in range(3)]
        losses = {}
        for head, scores in zip(self._labels.heads, logits, strict=True):
            if rows := [n for n, example in enumerate(batch) if head in example.tags]:
                targets = _pad([batch[n].tags[head] for n in rows], states.shape[1])
                scores = scores[rows]
                if head.startswith("type:") and remember[0]:
                    scores = scores + self._trigger_memory(head, targets)
                losses[head] = self._choose(head, scores, targets)
        triggers = [(n, t) for n, example in enumerate(batch) for t in example.triggers.values()]
        if triggers:
            losses |= self._arguments(states, inputs["unit_counts"], triggers, remember[1:])
        return {k: WEIGHTS.get(k.split(":")[0], 1.0) * loss for k, loss in losses.items()}

    def _choose(self, head: str, logits: Tensor, targets: Tensor) -> Tensor:
        known = targets != UNKNOWN
        targets, logs = targets[known], logits[known].float().log_softmax(-1)
        allowed = self._allowed[head][targets]
        either = (logs + (1 - allowed) * MASKED).logsumexp(-1)
        both = (logs * allowed).sum(-1) / allowed.sum(-1)
        return -torch.where(self._both[head][targets], both, either).sum()

    def _trigger_memory(self, head: str, targets: Tensor) -> Tensor:
        allowed = self._allowed[head][targets.clamp(min=0)]
        certain = (allowed.sum(-1) == 1) | self._both[head][targets.clamp(min=0)]
        types = self._labels.type_ids(head.removeprefix("type:"))
        marks = (allowed * certain[..., None])[..., 1:]
        seen = (marks.cumsum(1) - marks).clamp(max=1)
        return seen @ self._network.memories.trigger[types][:, [0, *types]]

    def _arguments(
        self, states: Tensor, counts: Tensor, found: list[tuple[int, Trigger]], remember: list[bool]
    ) -> dict[str, Tensor]:
        heads, length = self._network.pairs, states.shape[1]
        triggers = torch.tensor([(n, trigger.first, trigger.last) for n, trigger in found])
        pairs = heads(states, counts, triggers)
        slots = heads.slots(pairs)
        targets = _pad([trigger.slots for _, trigger in found], length)
        losses = {"slot": self._choose("slot", slots, targets)}

        typed = [(row, *role) for row, (_, t) in enumerate(found) for role in t.roles]
        if typed:
            rows = torch.tensor([row for row, _, _ in typed])
            types = torch.tensor([type_id for _, type_id, _ in typed])
            targets = _pad([roles for _, _, roles in typed], length)
            logits = heads.roles(pairs[rows], slots[rows], types).float()
            logits = logits + self._argument_memory(triggers[rows, 0], types, targets, remember)
            losses["role"] = functional.cross_entropy(
                logits.flatten(0, 1), targets.flatten(), ignore_index=UNKNOWN, reduction="sum"
            )

        pointed = [(row, *extent) for row, (_, t) in enumerate(found) for extent in t.extents]
        if pointed:
            table = torch.tensor(pointed)
            anchors, which = table[:, :2].unique(dim=0, return_inverse=True)
            logits = heads.extents(pairs, counts[triggers[:, 0]], anchors[:, 0], anchors[:, 1])
            losses["extent"] = functional.cross_entropy(
                logits[which, :, table[:, 2]].float(), table[:, 3], reduction="sum"
            )
        return losses

    def _argument_memory(
        self, windows: Tensor, types: Tensor, targets: Tensor, remember: list[bool]
    ) -> Tensor:
        """What earlier gold events of the same window and schema say about each unit."""
        memories, ids = self._network.memories, self._network.pairs.type_roles[types]
        order = torch.arange(len(types))
        same = (windows[:, None] == windows) & (ids[:, :1] == ids[:, 0])  # "no role" is per schema
        later, earlier = (same & (order[:, None] > order)).nonzero().unbind(1)
        added = torch.zeros(len(later), targets.shape[1], ids.shape[1])
        if remember[0]:
            had = ids.gather(1, targets.clamp(min=0))
            added = added + memories.argument[had[earlier, :, None], ids[later, None]]
        if remember[1]:
            added = added + memories.argument_trigger[types[earlier, None], ids[later]][:, None]
        added = added * (targets[earlier, :, None] > 0)
        return torch.zeros(len(types), *added.shape[1:]).index_add(0, later, added)


def _pad(rows: Sequence[Ints | None], length: int) -> Tensor:
    padded = np.full((len(rows), length), UNKNOWN, np.int64)
    for n, row in enumerate(rows):
        if row is not None:
            padded[n, : len(row)] = row
    return torch.from_numpy(padded)
