"""The reader: the encoder, the heads that tag units, and the heads over (trigger, unit) pairs."""

import torch
from torch import Tensor, nn

from thence.models.schema import SLOT_LABELS, Labels
from thence.training.encoder import MASKED, BiLSTM, Encoder, Sizes, within

WIDTH = 128
REACH = 40
"""Distances beyond this many units look alike."""
POINTERS, POINTER_WIDTH = 5, 24
"""From an argument's anchor: start, end and head of the open phrase, start and end of the typed."""


def _distances(origins: Tensor, like: Tensor) -> Tensor:
    return torch.arange(like.shape[1])[None] - origins[:, None]


class PairHeads(nn.Module):
    """Rereads the window once for each trigger and scores every unit as an argument's anchor."""

    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        self.unit = nn.Linear(width, 2 * WIDTH)
        self.trigger = nn.Linear(2 * width, 2 * WIDTH)
        self.distance = nn.Embedding(2 * REACH + 1, WIDTH)
        self.context = BiLSTM(WIDTH, WIDTH // 2)
        self.merge = nn.Linear(2 * WIDTH, WIDTH)
        self.slot = nn.Linear(WIDTH, len(SLOT_LABELS))
        self.typed = nn.Linear(2 * WIDTH, WIDTH)
        self.kind = nn.Embedding(len(labels.types), WIDTH)
        self.role = nn.Embedding(len(labels.roles), WIDTH)
        self.role_bias = nn.Embedding(len(labels.types), len(labels.type_roles[0]))
        self.hint_weight = nn.Parameter(torch.tensor(2.0))
        self.query = nn.Linear(2 * WIDTH, POINTERS * POINTER_WIDTH)
        self.key = nn.Linear(2 * WIDTH, POINTERS * POINTER_WIDTH)
        self.reach = nn.Embedding(2 * REACH + 1, POINTERS)
        for table, spread in ((self.distance, 0.3), (self.kind, 0.3), (self.role, 0.05)):
            nn.init.normal_(table.weight, std=spread)
        with torch.no_grad():  # start from what is usual: no argument, and short phrases
            self.slot.bias[0] = 4.0
            self.role_bias.weight.zero_()
            away = torch.arange(-REACH, REACH + 1).abs()
            self.reach.weight.copy_(-away.log1p()[:, None].expand(-1, POINTERS))
        self.type_roles: Tensor
        self.hints: Tensor
        self.register_buffer("type_roles", torch.tensor(labels.type_roles), persistent=False)
        self.register_buffer("hints", _slot_hints(labels), persistent=False)

    def forward(self, states: Tensor, counts: Tensor, triggers: Tensor) -> Tensor:
        """Pair vectors. A row of `triggers` is (window, first unit, last unit)."""
        rows, first, last = triggers.unbind(-1)
        flat, base = states.flatten(0, 1), rows * states.shape[1]
        ends = torch.cat([flat[base + first], flat[base + last]], -1)
        add, gate = self.trigger(ends[:, None]).chunk(2, -1)
        unit, gated = self.unit(states).index_select(0, rows).chunk(2, -1)
        away = _distances(first, states).clamp(max=0) + _distances(last, states).clamp(min=0)
        pairs = unit + add + gate * gated + self.distance(away.clamp(-REACH, REACH) + REACH)
        return torch.cat([pairs, self.context(pairs, counts[rows])], -1)

    def slots(self, pairs: Tensor) -> Tensor:
        return self.slot(self.merge(pairs).relu())

    def roles(self, pairs: Tensor, slots: Tensor, types: Tensor) -> Tensor:
        """Logits over "no role" and the roles of each row's type."""
        ids = self.type_roles[types]
        hidden = (self.typed(pairs) + self.kind(types)[:, None]).relu()
        logits = hidden @ self.role(ids).transpose(1, 2) + self.role_bias(types)[:, None]
        hint = slots.detach()[..., 1:].softmax(-1) @ self.hints[types]
        return logits + self.hint_weight * hint + torch.where(ids > 0, 0.0, MASKED)[:, None]

    def extents(self, pairs: Tensor, counts: Tensor, rows: Tensor, anchors: Tensor) -> Tensor:
        """For each (row, anchor), logits over the window's units for every pointer."""
        query = self.query(pairs.flatten(0, 1)[rows * pairs.shape[1] + anchors][:, None])
        keys = self.key(pairs).index_select(0, rows)
        products = (keys * query).view(-1, keys.shape[1], POINTERS, POINTER_WIDTH)
        away = _distances(anchors, pairs).clamp(-REACH, REACH) + REACH
        padding = torch.where(within(counts[rows], pairs), 0.0, MASKED)[..., None]
        return products.sum(-1) * POINTER_WIDTH**-0.5 + self.reach(away) + padding


def _slot_hints(labels: Labels) -> Tensor:
    """The schemas' (type, slot) to role map, as a 0/1 table."""
    hints = torch.zeros(len(labels.types), len(SLOT_LABELS) - 1, len(labels.type_roles[0]))
    for schema in labels.schemas.values():
        for name, spec in schema.types.items():
            for slot, role in enumerate([*spec.slots, "time", "place"] if spec.slots else []):
                if role:
                    hints[labels.types[schema.name, name], slot, 1 + spec.roles.index(role)] = 1
    return hints


class Memories(nn.Module):
    """JRNN's three memories. Each adds linearly to logits, so the decoder can step in numpy."""

    def __init__(self, labels: Labels) -> None:
        super().__init__()
        types, roles = len(labels.types), len(labels.roles)
        self.trigger = nn.Parameter(torch.zeros(types, types))
        self.argument = nn.Parameter(torch.zeros(roles, roles))
        self.argument_trigger = nn.Parameter(torch.zeros(types, roles))


class Network(nn.Module):
    def __init__(self, sizes: Sizes, labels: Labels) -> None:
        super().__init__()
        self.sizes, self.labels = sizes, labels
        self.encoder = Encoder(sizes)
        self.tags = nn.Linear(sizes.width, sum(map(len, labels.heads.values())))
        self.pairs = PairHeads(sizes.width, labels)
        self.memories = Memories(labels)
        with torch.no_grad():  # most units start no event
            for head, columns in labels.columns.items():
                if head.startswith("type:"):
                    self.tags.bias[columns.start] = 7.0
