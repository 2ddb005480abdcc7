"""What event vectors learn from, with every phrase numbered."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from thence.document import Document
from thence.errors import InputError
from thence.evaluation.commonsense import Labelled, plain_intent
from thence.evaluation.gold import records
from thence.evaluation.intents import usual_intents
from thence.meaning.triples import NAME, Triple, features, triple_of
from thence.reading.reporting import is_reporting

UNINTENDED = "unintended", "并非有意"
KEYS_A_PHRASE, MOST_KEYS = 6, 36_000


@dataclass(slots=True)
class Group:
    """Events that mean the same."""

    events: list[Triple]
    tone: float
    intents: list[str]
    """In English and Chinese, or none."""


def read_groups(path: Path) -> list[Group]:
    try:
        return [
            Group(list(map(triple_of, row["events"])), row["tone"], row.get("intents", []))
            for row in records(path)
        ]
    except (KeyError, TypeError) as error:
        raise InputError(f'{path}: every line needs "events" and their "tone"') from error


def news_triples(documents: Iterable[Document]) -> list[Triple]:
    events = (e for document in documents for e in document.events if not is_reporting(e))
    return [t for t in dict.fromkeys(map(triple_of, events)) if t.subject or t.object]


class Lessons:
    """An event is a row: the numbers of its three phrases, and whether it is negated."""

    def __init__(
        self, groups: Sequence[Group], everyday: Sequence[Labelled], news: Sequence[Triple]
    ) -> None:
        self._phrases: dict[tuple[str, bool], int] = {("", False): 0}
        self.written = self._rows(event for group in groups for event in group.events)
        self.written_chinese = torch.tensor([e.chinese for group in groups for e in group.events])
        self.group_sizes = torch.tensor([len(group.events) for group in groups])
        self.group_starts = self.group_sizes.cumsum(0) - self.group_sizes
        self.group_of = torch.repeat_interleave(self.group_sizes)
        self.written_tones = torch.tensor([float(group.tone) for group in groups])[self.group_of]
        self.everyday = self._rows(row.triple for row in everyday)
        self.everyday_tones = torch.tensor([np.nan if r.tone is None else r.tone for r in everyday])
        self._number_intents(groups, everyday)
        taught = len(self._phrases)
        self.news = self._rows(news)
        self._number_keys(taught)

    def _rows(self, triples: Iterable[Triple]) -> Tensor:
        def number(text: str, verb: bool) -> int:
            return self._phrases.setdefault((text, verb), len(self._phrases))

        rows = [[number(s, False), number(p, True), number(o, False), n] for s, p, o, n in triples]
        return torch.tensor(rows, dtype=torch.long).reshape(-1, 4)

    def _number_intents(self, groups: Sequence[Group], everyday: Sequence[Labelled]) -> None:
        """Pairs of an event and an intent, and the intents that `interpret` chooses among."""
        pairs: list[tuple[Triple, str]] = []
        self.labels: dict[str, Counter[str]] = {"en": Counter(), "zh": Counter()}
        for group in groups:
            english, chinese = group.intents or UNINTENDED
            own = plain_intent(english), chinese
            pairs += ((event, own[event.chinese]) for event in group.events)
            for counts, intent in zip(self.labels.values(), own, strict=True):
                counts[intent] += 1
        self.written_intents = len(pairs)
        self.labels["en"].update(usual_intents(everyday))
        pairs += ((r.triple, i) for r in everyday if not r.triple.chinese for i in r.intents)
        self.intents = list(dict.fromkeys(intent for _, intent in pairs if intent))
        numbers = {intent: n for n, intent in enumerate(self.intents)}
        self.intended = self._rows(event for event, intent in pairs if intent)
        self.intent_of = torch.tensor([numbers[intent] for _, intent in pairs if intent])

    def _number_keys(self, taught: int) -> None:
        """Only the words of labelled events get corrections. Key 0 is padding."""
        bases, keys = zip(*(features(*phrase) for phrase in self._phrases), strict=True)
        labelled = torch.cat([self.written, self.everyday])[:, :3].flatten()
        uses, counts = torch.bincount(labelled, minlength=taught).tolist(), Counter[str]()
        for own, count in zip(keys, uses, strict=False):
            counts.update(dict.fromkeys(own, count))
        self.keys = [
            "",
            NAME,
            *(key for key, n in counts.most_common(MOST_KEYS) if n > 1 and key != NAME),
        ]
        self.names = torch.tensor([0, *(n for n, own in enumerate(keys) if NAME in own)])
        numbers = {key: n for n, key in enumerate(self.keys)}
        table = np.zeros((len(keys), KEYS_A_PHRASE, 2), np.float32)
        for row, own in zip(table, keys, strict=True):
            known = sorted(((numbers[k], w) for k, w in own.items() if k in numbers), reverse=True)
            row[: len(known)] = np.reshape(known[:KEYS_A_PHRASE], (-1, 2))
        self.bases = torch.from_numpy(np.array(bases))
        self.key_ids = torch.from_numpy(table[..., 0]).long()
        self.key_weights = torch.from_numpy(table[..., 1].copy())
