"""What the order head should answer on one document, and the loss of its answers."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from thence.document import Document
from thence.evaluation.relations import MEANINGS, in_text_order, inverse
from thence.models.schema import ORDER_LABELS
from thence.reading.pairs import Block, blocks, near_pairs, with_asked
from thence.reading.passage import Passage
from thence.reading.windows import Ints
from thence.training.encoder import MASKED
from thence.training.linker.order import SIZES


@dataclass
class Labelled:
    pairs: Ints
    values: Tensor
    """A row a pair: 1 for each label that would be right or, if `soft`, the labels' chances."""
    soft: bool = False
    weight: float | Tensor = 1.0


def labelled_pairs(document: Document, scheme: str) -> Labelled:
    """The document's relations that the scheme has a label for."""
    pairs, rows = [], []
    for (a, b, turned), relation in zip(
        in_text_order(document)[1], document.relations, strict=True
    ):
        label = inverse(relation.label or "") if turned else relation.label or ""
        row = [name in MEANINGS.get(label, (label,)) for name in ORDER_LABELS[scheme]]
        if any(row) and a != b:
            pairs.append((a, b))
            rows.append(row)
    values = torch.tensor(rows, dtype=torch.float32).view(-1, len(ORDER_LABELS[scheme]))
    return Labelled(np.array(pairs, np.int64).reshape(-1, 2), values)


class OrderTargets:
    def __init__(self, passage: Passage, events: Ints, labels: Mapping[str, Labelled]) -> None:
        self.labels = {scheme: known for scheme, known in labels.items() if len(known.pairs)}
        units = events[:, 0]
        sentences = passage.sentences[units]
        self.pairs = near_pairs(sentences)
        members, self.rows = len(self.pairs), {}
        for scheme, known in self.labels.items():
            self.pairs, self.rows[scheme] = with_asked(self.pairs, known.pairs)
        self.blocks: list[Block] = list(blocks(self.pairs, members, units, sentences))

    def logits(self, outputs: Tensor, scheme: str) -> Tensor:
        return outputs.split(SIZES, -1)[list(ORDER_LABELS).index(scheme)]

    def losses(self, outputs: Tensor) -> dict[str, Tensor]:
        """Summed over pairs, so that a document counts in proportion to them."""
        losses = {}
        for scheme, known in self.labels.items():
            logs = self.logits(outputs, scheme)[:, self.rows[scheme]].log_softmax(-1)
            if known.soft:
                right = (logs * known.values).sum(-1)
            else:
                right = (logs + (1 - known.values) * MASKED).logsumexp(-1)
            losses[scheme] = -(known.weight * right).sum(1).mean()
        return losses
