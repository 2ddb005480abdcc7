"""The shared encoder: pre-trained transformer layers over pieces, then a BiLSTM over units."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from thence.reading.windows import SHAPES

MASKED = -1e4


@dataclass(frozen=True)
class Sizes:
    vocabulary: int
    layers: int
    width: int
    heads: int
    feed_forward: int
    positions: int = 320


def within(counts: Tensor, like: Tensor) -> Tensor:
    """Which places on the second axis of `like` are not padding."""
    return torch.arange(like.shape[1])[None] < counts[:, None]


def take(states: Tensor, places: Tensor) -> Tensor:
    """`states[row, places[row]]` for each row, as one flat lookup, which onnxruntime does fast."""
    rows = torch.arange(states.shape[0])[:, None] * states.shape[1]
    return functional.embedding(places + rows, states.flatten(0, 1))


class BiLSTM(nn.Module):
    """Exact on right-padded rows without packing, which is slow on a CPU."""

    def __init__(self, inputs: int, size: int) -> None:
        super().__init__()
        self.ahead = nn.LSTM(inputs, size, batch_first=True)
        self.back = nn.LSTM(inputs, size, batch_first=True)

    def forward(self, states: Tensor, counts: Tensor) -> Tensor:
        mirror = (counts[:, None] - 1 - torch.arange(states.shape[1])[None]).clamp(min=0)
        back = take(self.back(take(states, mirror))[0], mirror)
        return torch.cat([self.ahead(states)[0], back], -1)


class Layer(nn.Module):
    """A BERT layer."""

    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.heads, self.head_width = sizes.heads, sizes.width // sizes.heads
        self.qkv = nn.Linear(sizes.width, 3 * sizes.width)
        self.mix = nn.Linear(sizes.width, sizes.width)
        self.mix_norm = nn.LayerNorm(sizes.width, eps=1e-12)
        self.up = nn.Linear(sizes.width, sizes.feed_forward)
        self.down = nn.Linear(sizes.feed_forward, sizes.width)
        self.down_norm = nn.LayerNorm(sizes.width, eps=1e-12)

    def forward(self, states: Tensor, padding: Tensor) -> Tensor:
        rows, length = states.shape[:2]
        qkv = self.qkv(states).view(rows, length, 3, self.heads, self.head_width)
        query, key, value = qkv.permute(2, 0, 3, 1, 4).unbind(0)
        weights = (query @ key.transpose(2, 3) * self.head_width**-0.5 + padding).softmax(-1)
        states = self.mix_norm(states + self.mix((weights @ value).transpose(1, 2).flatten(2)))
        return self.down_norm(states + self.down(functional.gelu(self.up(states))))


class Encoder(nn.Module):
    def __init__(self, sizes: Sizes) -> None:
        super().__init__()
        self.pieces = nn.Embedding(sizes.vocabulary, sizes.width, sparse=True)
        self.positions = nn.Embedding(sizes.positions, sizes.width)
        self.norm = nn.LayerNorm(sizes.width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(sizes) for _ in range(sizes.layers))
        self.shapes = nn.Embedding(SHAPES, sizes.width)
        nn.init.normal_(self.shapes.weight, std=0.1)
        self.own_norm = nn.LayerNorm(sizes.width)
        nn.init.constant_(self.own_norm.weight, 0.2)
        self.context = BiLSTM(sizes.width, 128)
        self.merge = nn.Linear(256, sizes.width)
        self.out_norm = nn.LayerNorm(sizes.width)
        self.dropout = nn.Dropout(0.1)

    def forward(
        self, pieces: Tensor, piece_counts: Tensor, units: Tensor, unit_counts: Tensor
    ) -> Tensor:
        padding = torch.where(within(piece_counts, pieces), 0.0, MASKED)[:, None, None]
        states = self.pieces(pieces) + self.positions(torch.arange(pieces.shape[1]))
        states = self.dropout(self.norm(states))
        for layer in self.layers:
            states = layer(states, padding)
        first, last, own, shape = units.unbind(-1)
        states = (take(states, first) + take(states, last)) / 2
        states = self.dropout(states + self.own_norm(self.pieces(own)) + self.shapes(shape))
        return self.dropout(self.out_norm(states + self.merge(self.context(states, unit_counts))))
