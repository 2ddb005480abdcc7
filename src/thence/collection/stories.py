"""A collection's stories: worked out when it has changed, under ids that carry over."""

import json
import re
import sqlite3
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from thence.collection.store import Store
from thence.errors import NotFoundError
from thence.relatedness.profile import Profile
from thence.relatedness.scorer import shipped_scorer
from thence.relatedness.stories import Group, find_stories


@dataclass(slots=True)
class Story:
    id: str
    title: str
    documents: list[str]
    """Ids, by date."""
    copies: dict[str, str]
    """For each wire copy, the article that was added first with its text."""
    first: str | None
    last: str | None


def regroup(store: Store) -> None:
    """The long part reads a snapshot, so a writer is held up only while the result is saved."""
    with store.reading() as db:
        changes, grouped_at = db.execute("SELECT changes, grouped_at FROM counters").fetchone()
        if changes == grouped_at:
            return
        numbers, profiles = [], []
        for number, data in db.execute("SELECT number, data FROM profiles"):
            numbers.append(number)
            profiles.append(Profile.from_bytes(data))
    groups = sorted(find_stories(profiles, shipped_scorer()), key=lambda group: group.members[0])
    with store.writing() as db:
        old = dict(db.execute("SELECT number, story FROM members"))
        count = store.value("SELECT stories FROM counters")
        inherited = _inherited(groups, [old.get(number) for number in numbers])
        db.execute("DELETE FROM members")
        for n, group in enumerate(groups):
            count += n not in inherited
            originals = {copy: numbers[first] for copy, first in group.copies.items()}
            rows = [
                (numbers[m], inherited.get(n, count), m == group.centre, originals.get(m))
                for m in group.members
            ]
            db.executemany("INSERT INTO members VALUES (?, ?, ?, ?)", rows)
        db.execute("UPDATE counters SET grouped_at = ?, stories = ?", (changes, count))


def _inherited(groups: list[Group], old: list[int | None]) -> dict[int, int]:
    """Each old id goes to the group with most of its articles; the older id wins a tie."""
    overlaps = Counter(
        (story, n) for n, group in enumerate(groups) for m in group.members if (story := old[m])
    )
    found: dict[int, int] = {}
    taken = set()
    for story, n in sorted(overlaps, key=lambda pair: (-overlaps[pair], pair)):
        if n not in found and story not in taken:
            found[n] = story
            taken.add(story)
    return found


def number(store: Store, story: str | None) -> int | None:
    if story is None:
        return None
    digits = re.fullmatch(r"s([0-9]{1,15})", str(story))
    if digits and store.value("SELECT 1 FROM members WHERE story = ?", int(digits[1])):
        return int(digits[1])
    raise NotFoundError(f"{store.path}: no story is {story!r}; `thence stories` lists them")


def is_current(store: Store) -> bool:
    return bool(store.value("SELECT changes = grouped_at FROM counters"))


def largest(db: sqlite3.Connection, top: int | None, skip: int) -> list[int]:
    query = (
        "SELECT story FROM members GROUP BY story ORDER BY count(*) DESC, story LIMIT ? OFFSET ?"
    )
    return [story for (story,) in db.execute(query, (top or -1, skip))]


def load(db: sqlite3.Connection, numbers: Sequence[int]) -> list[Story]:
    query = """SELECT story, a.id, a.title, a.date, centre, original.id
        FROM json_each(?) wanted JOIN members ON story = wanted.value JOIN articles a USING (number)
        LEFT JOIN articles original ON original.number = copy_of
        ORDER BY wanted.key, a.date IS NULL, a.date, a.number"""
    found = []
    for story, group in groupby(db.execute(query, (json.dumps(numbers),)), lambda row: row[0]):
        _, ids, titles, dates, centres, originals = zip(*group, strict=True)
        days = [date[:10] for date in dates if date] or [None]
        copies = {name: first for name, first in zip(ids, originals, strict=True) if first}
        title = titles[centres.index(max(centres))]
        found.append(Story(f"s{story}", title, list(ids), copies, days[0], days[-1]))
    return found
