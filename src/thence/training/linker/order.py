"""CE-TRE: a vector for each pair of events, self-attention over the pairs, then their labels."""

import torch
from torch import Tensor, nn

from thence.models.schema import ORDER_LABELS
from thence.reading.pairs import FEATURES, Block

WIDTH, ATTENTION = 128, 48
SIZES = [len(labels) for labels in ORDER_LABELS.values()]


class OrderHead(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.first = nn.Linear(width, 2 * WIDTH)
        self.second = nn.Linear(width, 2 * WIDTH)
        self.features = nn.Embedding(FEATURES, WIDTH)
        nn.init.normal_(self.features.weight, std=0.1)
        self.deeper = nn.Linear(WIDTH, WIDTH)
        self.qkv = nn.Linear(WIDTH, 3 * ATTENTION)
        self.mix = nn.Linear(ATTENTION, WIDTH)
        self.attended = nn.Linear(WIDTH, sum(SIZES))
        self.alone = nn.Linear(WIDTH, sum(SIZES))

    def forward(self, events: Tensor, pairs: Tensor, members: Tensor) -> tuple[Tensor, Tensor]:
        """Logits of every label set, with attention and without."""
        add, gate = self.first(events)[pairs[:, 0]].chunk(2, -1)
        more, gated = self.second(events)[pairs[:, 1]].chunk(2, -1)
        vectors = (add + more + gate * gated + self.features(pairs[:, 2:]).sum(1)).relu()
        query, key, value = self.qkv(vectors).chunk(3, -1)
        weights = (query * ATTENTION**-0.5 @ key[:members].T).softmax(-1)
        own = self.deeper(vectors) + vectors
        context = self.mix(weights @ value[:members])
        return self.attended((own + context).relu()), self.alone(own.relu())

    def over(self, events: Tensor, blocks: list[Block]) -> Tensor:
        """Both outputs for a whole document, as (with or without attention, pair, label)."""
        parts = [
            torch.stack(self(events[b.events], torch.from_numpy(b.pairs), b.members))
            for b in blocks
        ]
        rows = torch.cat([torch.from_numpy(block.rows) for block in blocks])
        return torch.cat(parts, 1)[:, rows.argsort()].float()
