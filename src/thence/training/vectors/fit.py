"""The losses of the event vectors, and the loop over them."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.nn.utils.rnn import pack_sequence

from thence.meaning import compositions
from thence.meaning.words import shipped_words
from thence.reading.units import HAN
from thence.training.vectors.lessons import Lessons

DECOYS, OF_NEIGHBOURS, MARGIN = 2, 0.3, 0.3
"""Changed copies of an event; the share whose new word is from a group written beside its own;
and how much further than a rewording they must be."""
BATCH, INTENT_SIZE, INTENT_SHARPNESS = 192, 96, 14.0


@dataclass(frozen=True)
class Recipe:
    """The weight of each loss. The first three are the paper's, and without `contrast` they see
    none of the written events."""

    corrupted: float = 0.3
    intent: float = 0.5
    sentiment: float = 3.0
    contrast: float = 1.0
    teacher: float = 1.0
    word_share: float = 0.25
    """No loss, but what the words' own vectors count for in the result."""
    composition: str = "ntn"
    steps: int = 2400
    width: int = 160
    size: int = 128
    correction: int = 48
    rate: float = 3e-3
    sharpness: float = 22.0
    forgetting: float = 0.3
    """How often a word goes without its correction, as unknown words must."""


def _draw(rows: Tensor, count: int = BATCH) -> Tensor:
    return torch.randint(len(rows), (count,))


def _swapped(events: Tensor, donors: Tensor, chances: list[float]) -> Tensor:
    """Each event with one part, chosen by `chances`, from its donor."""
    part = torch.multinomial(torch.tensor(chances), len(events), True)
    return torch.where(functional.one_hot(part, 4).bool(), donors, events)


class Network(nn.Module):
    def __init__(self, lessons: Lessons, recipe: Recipe, teacher: tuple[Tensor, Tensor]) -> None:
        super().__init__()
        self.lessons, self.recipe, self.teacher = lessons, recipe, teacher
        words, size = lessons.bases.shape[1], recipe.size
        shapes = compositions.shapes(recipe.composition, recipe.width, size)
        shapes |= dict.fromkeys(("noun", "verb"), (words, recipe.width))
        shapes |= dict.fromkeys(("noun_up", "verb_up"), (recipe.correction, words))
        shapes |= {
            "negation": (recipe.width,),
            "corrections": (len(lessons.keys), recipe.correction),
        }
        shapes |= {"tone_in": (size, 64), "tone_bias": (64,), "tone_out": (64,)}
        scales = {"noun": 0.5, "verb": 0.5, "corrections": 0.0, "tone_in": 0.5}
        self.w = nn.ParameterDict(
            {
                name: torch.randn(shape) * scales.get(name, 0.7 / math.sqrt(shape[0]))
                for name, shape in shapes.items()
            }
        )
        self.plausible, self.view = nn.Linear(size, 1), nn.Linear(size, INTENT_SIZE, bias=False)
        self.reader = nn.LSTM(words, INTENT_SIZE // 2, bidirectional=True)
        self._intent_words = [
            torch.from_numpy(8 * shipped_words().vectors(_intent_words(intent)))
            for intent in lessons.intents
        ]

    def forward(self, events: Tensor) -> Tensor:
        return self.with_parts(events)[0]

    def with_parts(self, events: Tensor) -> tuple[Tensor, ...]:
        data, w = self.lessons, self.w
        phrases, places = events[:, :3].unique(return_inverse=True)
        kept = torch.rand(len(phrases), 1) >= self.recipe.forgetting * self.training
        corrections = functional.embedding_bag(
            data.key_ids[phrases],
            w["corrections"],
            mode="sum",
            per_sample_weights=data.key_weights[phrases] * kept,
        )
        verbs = torch.zeros(len(phrases), 1).index_fill(0, places[:, 1], 1)
        parts = compositions.part_vectors(data.bases[phrases], corrections, verbs, w)  # type: ignore[arg-type]
        s, p, o = (functional.embedding(column, parts) for column in places.T)
        vectors = compositions.encode(s, p, o, events[:, 3:], self.recipe.composition, w, torch)  # type: ignore[arg-type]
        return functional.normalize(vectors), s, p, o

    def intent_vectors(self, numbers: list[int]) -> Tensor:
        packed = pack_sequence([self._intent_words[n] for n in numbers], enforce_sorted=False)
        return functional.normalize(torch.cat(list(self.reader(packed)[1][0]), -1))

    def corrupted(self) -> Tensor:
        """A real event scores above one with an argument replaced."""
        news = self.lessons.news
        real = news[_draw(news, BATCH // 2)]
        false = _swapped(real, news[_draw(news, len(real))], [0.5, 0, 0.5])
        good, bad = (4 * self.plausible(self(torch.cat([real, false])))).chunk(2)
        return (1 - good + bad).relu().mean()

    def intent(self) -> Tensor:
        """An event is nearer its intent than another. With `contrast`, than all of the batch."""
        data = self.lessons
        rows = data.written_intents + _draw(data.intended[data.written_intents :])
        if self.recipe.contrast:
            rows = torch.cat([rows, _draw(data.intended[: data.written_intents], BATCH // 2)])
        events, own = self(data.intended[rows]), data.intent_of[rows]
        intents = self.intent_vectors(own.tolist())
        cosines = functional.normalize(self.view(events)) @ intents.T
        hinge = (1 - cosines.diag() + cosines.roll(1, 1).diag()).relu().mean()
        if not self.recipe.contrast:
            return hinge
        twins = (own[:, None] == own).fill_diagonal_(False)
        logits = (INTENT_SHARPNESS * cosines).masked_fill(twins, -1e4)
        return 0.2 * hinge + functional.cross_entropy(logits, torch.arange(len(own)))

    def sentiment(self) -> Tensor:
        data = self.lessons
        rows = _draw(data.everyday)
        events, tones = data.everyday[rows], data.everyday_tones[rows]
        if self.recipe.contrast:
            rows = _draw(data.written, 2 * BATCH)
            events = torch.cat([events, self._as_read(data.written[rows], 0.16)])
            tones = torch.cat([tones, data.written_tones[rows]])
        known = ~tones.isnan() & (events[:, 3] == 0)
        logits = compositions.tone_logits(self(events[known]), self.w, torch)  # type: ignore[arg-type]
        return functional.binary_cross_entropy_with_logits(logits, (1 + tones[known]) / 2)

    def _as_read(self, events: Tensor, naming: float) -> Tensor:
        """In articles an argument is often missing or a name, and a lone one is in either slot."""
        chance, data = torch.rand(len(events), 3), self.lessons
        events = events.clone()
        lone = ((events[:, 0] == 0) | (events[:, 2] == 0)) & (chance[:, 1] < 0.3)
        events[lone] = events[lone][:, [2, 1, 0, 3]]
        # A subject without an object may be what matters, as in "profits fall".
        shares = torch.where(events[:, 2] > 0, 0.2, naming / 2), naming * (events[:, 2] > 0)
        for slot, share in zip((0, 2), shares, strict=True):
            names = data.names[_draw(data.names, len(events))]
            events[:, slot] = torch.where(chance[:, slot] < share, names, events[:, slot])
            events[:, slot] *= chance[:, slot] < 1 - share / 2
        return events

    def contrast(self) -> Tensor:
        """A rewording is nearer than an event that keeps two of the three words."""
        data, half = self.lessons, BATCH // 2
        # Neighbouring groups were written for one word, so they are each other's hard cases.
        groups = ((_draw(data.group_sizes, half)[:, None] + torch.arange(2)).flatten()).unique()
        groups = groups[groups < len(data.group_sizes)]
        sizes, starts = data.group_sizes[groups], data.group_starts[groups]
        first = (torch.rand(len(groups)) * sizes).long()
        second = (first + 1 + (torch.rand(len(groups)) * (sizes - 1)).long()) % sizes
        one, other = (
            data.written[starts + first],
            self._as_read(data.written[starts + second], 0.02),
        )
        denied = torch.rand(len(groups)) < 0.06
        one[denied, 3] = other[denied, 3] = 1
        count = len(one)
        vectors = self(torch.cat([one, other, self._decoys(one, starts + first)]))
        cosines = vectors[:count] @ vectors[count:].T + MARGIN * (
            torch.arange(count, len(vectors)) >= 2 * count
        )
        return functional.cross_entropy(self.recipe.sharpness * cosines, torch.arange(count))

    def _decoys(self, events: Tensor, rows: Tensor) -> Tensor:
        """Written events with one part replaced, or denied."""
        data, events, rows = self.lessons, events.repeat(DECOYS, 1), rows.repeat(DECOYS)
        nearby = (rows + torch.randint(-20, 21, rows.shape)) % len(data.written)
        usable = (torch.rand(len(rows)) < OF_NEIGHBOURS) & (
            data.group_of[nearby] != data.group_of[rows]
        )
        usable &= data.written_chinese[nearby] == data.written_chinese[rows]
        donors = data.written[torch.where(usable, nearby, _draw(data.written, len(rows)))]
        donors[:, 3] = 1 - events[:, 3]
        changed = _swapped(events, donors, [0.02, 0.1, 0.84, 0.04])
        return changed[(changed != events).any(1)]

    def taught(self) -> Tensor:
        """Keeps the space smooth: the cosines of events follow a sentence encoder's."""
        events, vectors = self.teacher
        rows = _draw(events)
        return 1 - (self(events[rows]) * vectors[rows]).sum(1).mean()

    def loss(self) -> Tensor:
        r = self.recipe
        losses = [
            (r.corrupted, self.corrupted),
            (r.intent, self.intent),
            (r.sentiment, self.sentiment),
            (r.contrast, self.contrast),
            (r.teacher, self.taught),
        ]
        return torch.stack([weight * loss() for weight, loss in losses if weight]).sum()


def _intent_words(intent: str) -> list[str]:
    if HAN.search(intent):
        return [intent, *(intent[n : n + 2] for n in range(0, len(intent), 2))]
    return intent.split()


def fit(lessons: Lessons, recipe: Recipe, teacher: tuple[Tensor, Tensor], seed: int) -> Network:
    torch.manual_seed(seed)
    network = Network(lessons, recipe, teacher)
    optimizer = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    for step in range(recipe.steps):
        pace = min((step + 1) / 50, 1 - step / recipe.steps)
        optimizer.param_groups[0]["lr"] = recipe.rate * pace
        network.loss().backward()
        optimizer.step()
        optimizer.zero_grad()
    return network
