"""One timeline from many articles, with each happening once and its sources."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from thence.collection import marks
from thence.collection.facts import Fact
from thence.collection.search import Found, Match
from thence.happenings import SALIENT
from thence.meaning.words import shipped_words
from thence.reading.reporting import REPORTING
from thence.timeline.extent import ALWAYS, DAY, Extent, extent, length, meet
from thence.timeline.solver import solve

COMPARED = 40
"""A happening is compared with this many of its story and kind, the latest first."""
ALIKE = 0.5
_FOLLOWS = [0.9, 0.1, 0.0]
_EMPTY = {"the", "a", "an", "of", "in", "and", "s", "at", "least", "的", "名", "个", "了"}


@dataclass(slots=True)
class Citation:
    document: str
    event: str
    sentence: str


@dataclass(slots=True)
class Entry:
    text: str
    type: str | None
    status: str
    date: str | None
    reported: str | None
    """The day of the first article that tells it."""
    arguments: list[dict[str, str | None]]
    story: str
    sources: list[Citation]
    sentiment: float


def merged_timeline(
    articles: Iterable[Found], story_of: Callable[[int], int], asked: bool
) -> list[Entry]:
    """All matching events if some were `asked` for, and otherwise each article's main ones."""
    entries: list[Entry] = []
    alike: dict[tuple[object, ...], list[int]] = defaultdict(list)
    follows: list[tuple[int, int]] = []
    for found in articles:
        story, day, own = story_of(found.number), found.date and found.date[:10], []
        for fact in found.matching:
            if not (asked or _is_main(fact)):
                continue
            new, earlier = (
                Match.of(fact, found.facts),
                alike[story, fact.type or fact.lemma, fact.status],
            )
            fitting = (
                n
                for n in earlier[: -COMPARED - 1 : -1]
                if n not in own and _same(entries[n], new, day)
            )
            n = next(fitting, len(entries))
            if n == len(entries):
                entries.append(
                    Entry(
                        new.text,
                        new.type,
                        new.status,
                        None,
                        day,
                        [],
                        f"s{story}",
                        [],
                        new.sentiment,
                    )
                )
                earlier.append(n)
            _absorb(entries[n], new, day)
            entries[n].sources.append(Citation(found.id, new.id, new.sentence))
            own.append(n)
        follows += pairwise(own)
    bounds = [_bounds(entry.status, entry.date, entry.reported) for entry in entries]
    days = np.array([first if first > 0 else last for first, last in bounds]) / DAY
    known = days[np.isfinite(days)]
    days = np.where(np.isfinite(days), days, known.max(initial=0)) - known.max(initial=0)
    pairs = np.array(follows, np.int64).reshape(-1, 2)
    chances = np.tile(np.array(_FOLLOWS, np.float32), (len(pairs), 1))
    return [entries[n] for step in solve(10 * days, pairs, chances, bounds) for n in step]


def _is_main(fact: Fact) -> bool:
    salient = fact.salience >= (SALIENT if fact.type else 1.5 * SALIENT)
    return fact.step is not None and salient and fact.lemma not in REPORTING


def _bounds(status: str, date: str | None, reported: str | None) -> Extent:
    """An undated fact had happened by the day that it was reported."""
    if date or not reported or status != "actual":
        return extent(date)
    return ALWAYS[0], extent(reported)[1]


def _same(entry: Entry, new: Match, day: str | None) -> bool:
    """Dates must allow it, and no role may be filled by plainly different participants."""
    if not meet(
        _bounds(entry.status, entry.date, entry.reported), _bounds(new.status, new.date, day)
    ):
        return False
    old = _by_role(entry.arguments)
    verdicts = [
        _agree(name, old[role]) for role, name in _by_role(new.arguments).items() if role in old
    ]
    if entry.type and entry.date and new.date:  # one kind, one story and one date say a lot
        return any(verdicts) or not verdicts
    return 2 * sum(verdicts) > len(verdicts) if verdicts else bool(entry.type)


def _agree(one: str, other: str) -> bool:
    """By a word, or by meaning where that cannot confuse two names of one script."""
    if set(marks.words(one)) & set(marks.words(other)) - _EMPTY:
        return True
    comparable = one.isascii() != other.isascii() or one.islower() or other.islower()
    return comparable and shipped_words().cosine(one, other) >= ALIKE


def _by_role(arguments: list[dict[str, str | None]]) -> dict[str | None, str]:
    found: dict[str | None, list[str]] = defaultdict(list)
    for argument in arguments:
        if argument["slot"] != "time":
            found[argument["role"] or argument["slot"]].append(
                argument["name"] or argument["text"] or ""
            )
    return {role: " ".join(wordings) for role, wordings in found.items()}


def _absorb(entry: Entry, new: Match, day: str | None) -> None:
    if length(extent(new.date)) < length(extent(entry.date)):
        entry.date = new.date
    entry.reported = min(filter(None, (entry.reported, day)), default=None)
    filled = {argument["role"] or argument["slot"] for argument in entry.arguments}
    entry.arguments += (
        a for a in new.arguments if (a["role"] or a["slot"]) not in filled and a["slot"] != "time"
    )
