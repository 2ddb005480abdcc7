"""The linker: a BiLSTM over the encoder's unit vectors, then the order and coreference heads."""

import torch
from torch import Tensor, nn
from torch.nn import functional

from thence.models.schema import TRAITS
from thence.reading.antecedents import FEATURES
from thence.training.encoder import MASKED, BiLSTM
from thence.training.linker.order import OrderHead

UNIT, CONTEXT, SPAN, PAIR = 160, 100, 192, 64
WORDS, WORD = 1 << 14, 32
DROPOUT = 0.2


def _whole(lstm: BiLSTM, rows: Tensor) -> Tensor:
    return lstm(rows, torch.ones_like(rows[:, :, 0], dtype=torch.int64).sum(1))


class Spans(nn.Module):
    """A vector for each span, from three of its units and from the other spans of its kind."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.own = nn.Linear(2 * width + 6 * CONTEXT, SPAN)
        self.context = BiLSTM(SPAN, SPAN // 2)
        self.norm = nn.LayerNorm(SPAN)
        self.pair = nn.Linear(SPAN, 4 * PAIR)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, states: Tensor, context: Tensor, units: Tensor) -> tuple[Tensor, Tensor]:
        """The vectors, and their form for `Antecedents`."""
        parts = [states[units[:, :2]].flatten(1), context[units].flatten(1)]
        own = functional.gelu(self.own(self.dropout(torch.cat(parts, -1))[None]))
        vectors = self.dropout(self.norm(own + _whole(self.context, own)))
        return vectors[0], self.pair(vectors)[0]


class Reading(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.unit = nn.Linear(width, UNIT)
        self.words = nn.Embedding(WORDS, WORD)
        self.opens = nn.Embedding(3, UNIT)
        nn.init.normal_(self.words.weight, std=0.05)
        nn.init.normal_(self.opens.weight, std=0.5)
        self.context = BiLSTM(UNIT + WORD, CONTEXT)
        self.events, self.mentions = Spans(width), Spans(width)
        self.traits = nn.Linear(SPAN, len(TRAITS) + 1)

    def forward(
        self, states: Tensor, marks: Tensor, events: Tensor, mentions: Tensor
    ) -> tuple[Tensor, ...]:
        """Events' vectors, their traits and position, and events and mentions as antecedents."""
        words = self.words(marks[:, :2] % WORDS).sum(1)
        units = torch.cat([self.unit(states[None]) + self.opens(marks[:, 2]), words[None]], -1)
        context = _whole(self.context, units)[0]
        vectors, happenings = self.events(states, context, events)
        return (
            vectors,
            self.traits(vectors),
            happenings,
            self.mentions(states, context, mentions)[1],
        )


class Antecedents(nn.Module):
    """Scores "none" and each candidate, for mentions and for events alike."""

    def __init__(self) -> None:
        super().__init__()
        self.features = nn.Embedding(FEATURES, PAIR)
        nn.init.normal_(self.features.weight, std=0.2)
        self.deeper = nn.Linear(PAIR, PAIR // 2)
        self.score = nn.Linear(PAIR // 2, 1)
        nn.init.constant_(self.score.bias, -3.0)

    def forward(self, vectors: Tensor, rows: Tensor, earlier: Tensor, features: Tensor) -> Tensor:
        add, gate, more, gated = vectors.chunk(4, -1)
        others = earlier.clamp(min=0)
        pairs = add[rows, None] + gate[rows, None] * functional.embedding(others, gated)
        pairs = pairs + functional.embedding(others, more)
        for n in range(4):
            pairs = pairs + self.features(features[n])
        scores = self.score(self.deeper(pairs.relu()).relu())[..., 0]
        return functional.pad(torch.where(earlier < 0, MASKED, scores), (1, 0))


class LinkerNetwork(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.reading, self.order, self.antecedents = Reading(width), OrderHead(SPAN), Antecedents()
