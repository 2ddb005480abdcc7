"""How good or bad the news of a story, a participant or a search is, over time."""

import datetime as dt
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from thence.collection.facts import Fact
from thence.collection.merging import Citation
from thence.collection.search import Found
from thence.errors import check_choice
from thence.reading.reporting import REPORTING

PERIODS = ("day", "week", "month", "year")
LEAST_WEIGHT = 0.05
_LONGEST = {"day": 45, "week": 180, "month": 1500}
"""Days that may be shown by each period."""


@dataclass(slots=True)
class Tone:
    period: str | None
    """A day, a week's Monday, a month or a year. None holds the undated articles."""
    sentiment: float
    events: int
    articles: int
    source: Citation
    """The event that does most to give the period its tone."""


class _Article(NamedTuple):
    day: dt.date | None
    pull: float
    """The sum of its events' sentiments, each times its weight."""
    weight: float
    events: int
    extremes: list[tuple[float, Citation]]


def _article(found: Found, facts: list[Fact]) -> _Article:
    weights = [max(LEAST_WEIGHT, fact.salience) for fact in facts]
    pulls = [weight * fact.sentiment for weight, fact in zip(weights, facts, strict=True)]
    extremes = [
        (pulls[n], Citation(found.id, facts[n].id, found.facts.sentence(facts[n])))
        for n in (pulls.index(min(pulls)), pulls.index(max(pulls)))
    ]
    day = dt.date.fromisoformat(found.date[:10]) if found.date else None
    return _Article(day, sum(pulls), sum(weights), len(facts), extremes)


def tone_over_time(founds: Iterable[Found], by: str | None) -> list[Tone]:
    """Events count by their salience, on the day that they were reported."""
    if by is not None:
        check_choice("period", by, PERIODS)
    articles = []
    for found in founds:
        facts = [fact for fact in found.matching if fact.lemma not in REPORTING]
        if facts:
            articles.append(_article(found, facts))
    days = [article.day for article in articles if article.day] or [dt.date.min]
    span = (max(days) - min(days)).days
    by = by or next((name for name, most in _LONGEST.items() if span <= most), "year")
    periods = defaultdict(list)
    for article in articles:
        periods[_period(article.day, by) if article.day else None].append(article)
    return [_tone(period, periods[period]) for period in sorted(periods, key=lambda p: p or "~")]


def _tone(period: str | None, articles: list[_Article]) -> Tone:
    mean = sum(one.pull for one in articles) / sum(one.weight for one in articles)
    extremes = (extreme for one in articles for extreme in one.extremes)
    _, source = max(extremes, key=lambda extreme: extreme[0] * mean)
    events = sum(one.events for one in articles)
    return Tone(period, round(mean, 2) + 0.0, events, len(articles), source)


def _period(day: dt.date, by: str) -> str:
    start = day - dt.timedelta(day.weekday() * (by == "week"))
    return start.isoformat()[: {"month": 7, "year": 4}.get(by)]
