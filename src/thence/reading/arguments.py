"""Each trigger's arguments: the second half of JRNN's left-to-right pass."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from thence.document import SLOTS
from thence.models.folder import Settings
from thence.models.schema import Labels, Schema
from thence.reading.arrays import Floats, softmax
from thence.reading.triggers import Mention, Phrase
from thence.reading.windows import Ints

_ROWS = 32
"""Triggers a run of the pair graph, which bounds its memory."""
SECOND_OF_A_KIND = 0.8
"""A second subject, time or place is mostly a neighbouring event's, so it must be this likely."""
Filled = dict[tuple[int, int], list[tuple[int, int]]]
"""For (window, anchor): the type and role of each earlier event that it was an argument of."""


class ArgumentDecoder:
    def __init__(
        self,
        graph: Any,
        labels: Labels,
        schema: Schema,
        typed: Settings,
        untyped: Settings,
        memories: Mapping[str, Floats],
    ) -> None:
        self._graph, self._labels, self._schema = graph, labels, schema
        self._typed, self._untyped, self._memories = typed, untyped, memories
        # A schema without roles, such as maven, leaves its events their open arguments.
        self._type_ids = {
            name: labels.types[schema.name, name]
            for name, spec in schema.types.items()
            if spec.roles
        }

    def __call__(self, mentions: list[Mention], states: Floats, counts: Ints, lang: str) -> None:
        """Fill in the `phrases` of mentions, which are in text order within each window."""
        filled: Filled = defaultdict(list)
        for start in range(0, len(mentions), _ROWS):
            self._decode(mentions[start : start + _ROWS], states, counts, lang, filled)

    def _decode(
        self, mentions: list[Mention], states: Floats, counts: Ints, lang: str, filled: Filled
    ) -> None:
        triggers = np.array([(m.row, m.first, m.last) for m in mentions], np.int64)
        types = np.array([self._type_ids.get(m.type or "", 0) for m in mentions], np.int64)
        own = (types > 0) & self._schema.own_spans
        inputs = {"states": states, "unit_counts": counts, "triggers": triggers}
        found, slots, roles, extents = self._graph.run(None, {**inputs, "types": types, "own": own})
        rows, anchors = found.T
        spans = _spans(anchors, triggers[rows], extents, own[rows], lang).tolist()
        chances = (1 - softmax(slots)[:, 0]).tolist()
        slot_ids = slots[:, 1:].argmax(-1).tolist()
        candidates = defaultdict(list)
        for n, (row, anchor) in enumerate(found.tolist()):
            if not mentions[row].first <= anchor <= mentions[row].last:
                candidates[row].append((n, anchor))
        for row, pairs in candidates.items():
            mention, type_id = mentions[row], int(types[row])
            scored = []
            for n, anchor in pairs:
                chance, role = chances[n], 0
                if type_id:
                    logits = self._recall(roles[n], type_id, filled[mention.row, anchor])
                    role = int(logits[1:].argmax()) + 1 if own[row] else int(logits.argmax())
                    if own[row]:
                        chance = float(softmax(logits)[role])
                name = self._schema.types[mention.type or ""].roles[role - 1] if role else None
                first, last, head = spans[n]
                phrase = Phrase(first, last, head, SLOTS[slot_ids[n]], name)
                scored.append((chance, anchor, role, phrase))
            floor = (self._typed if type_id else self._untyped).argument
            for anchor, role, phrase in _apart(
                scored, floor, floor if own[row] else SECOND_OF_A_KIND
            ):
                mention.phrases.append(phrase)
                if role:
                    role_id = self._labels.type_roles[type_id][role]
                    filled[mention.row, anchor].append((type_id, role_id))

    def _recall(self, logits: Floats, type_id: int, earlier: list[tuple[int, int]]) -> Floats:
        ids = self._labels.type_roles[type_id]
        for kind, role in earlier:
            if "argument" in self._typed.memories:
                logits = logits + self._memories["argument"][role, ids]
            if "argument_trigger" in self._typed.memories:
                logits = logits + self._memories["argument_trigger"][kind, ids]
        return logits


def _spans(anchors: Ints, triggers: Ints, extents: Floats, own: Any, lang: str) -> Ints:
    """First, last and head unit of each phrase. A phrase holds its anchor and not its trigger."""
    units, anchor = np.arange(extents.shape[1]), anchors[:, None]
    before, after = units < triggers[:, 1:2], units > triggers[:, 2:3]
    side = np.where(anchor < triggers[:, 1:2], before, after)
    edges = np.where(own[:, None, None], extents[..., 3:5], extents[..., :2])
    first = np.where(side & (units <= anchor), edges[..., 0], -np.inf).argmax(1)
    last = np.where(side & (units >= anchor), edges[..., 1], -np.inf).argmax(1)
    inside = (units >= first[:, None]) & (units <= last[:, None])
    head = anchors if lang == "en" else np.where(inside, extents[..., 2], -np.inf).argmax(1)
    return np.stack([first, last, head], 1)


def _apart(
    scored: list[tuple[float, int, int, Phrase]], floor: float, second_floor: float
) -> list[tuple[int, int, Phrase]]:
    """Phrases that do not overlap, in text order.

    Doubt about which word anchors a phrase is no doubt about the phrase, so a weaker reading of
    the same argument adds its weight to the stronger.
    """
    kept: list[tuple[int, int, Phrase]] = []
    weights: list[float] = []
    for chance, anchor, role, phrase in sorted(scored, key=lambda item: -item[0]):
        for n, (_, _, other) in enumerate(kept):
            if phrase.first <= other.last and other.first <= phrase.last:
                if (phrase.slot, phrase.role) == (other.slot, other.role):
                    weights[n] += chance
                break
        else:
            kept.append((anchor, role, phrase))
            weights.append(chance)
    likely, seen = [], set()
    for item, weight in sorted(zip(kept, weights, strict=True), key=lambda pair: -pair[1]):
        kind = item[2].slot, item[2].role
        if weight >= (second_floor if kind in seen else floor):
            likely.append(item)
            seen.add(kind)
    return sorted(likely, key=lambda item: item[0])
