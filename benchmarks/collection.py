"""Time and memory of a collection as it grows to 100,000 articles. Linux.

python benchmarks/collection.py DATA FOLDER

5,000 corpus articles are added for real, and kept in FOLDER/real.db for the next run. The rest are
those again, each round with its own rare words, vectors and figures, so that the rounds are
unrelated. Their text is unchanged, so a search finds twenty times as much.
"""

import argparse
import json
import random
import shutil
import statistics
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path

import numpy as np
from speed import command, timed

import thence
from thence.collection import records
from thence.meaning.words import shipped_words
from thence.relatedness.profile import Profile

CORPORA = {"en_reuters21578/test": 2600, "en_allsides/test": 400, "zh_chinanews/train": 2000}
SIZES, QUERIES, COMMON = (10_000, 100_000), 20, 3.5
EDGES = "SELECT source, target, first, second FROM edges WHERE number = ?"
LIKE = [("police", "arrest", "protester"), ("firm", "cut", "jobs"), ("公司", "破产", "")]
SEARCHES = [
    {"words": "police"},
    {"words": "oil prices"},
    {"words": "地震"},
    {"type": "justice.arrest", "since": "2020-04", "until": "2020-04"},
    {"participant": "Trump", "role": "subject"},
    {"type": "business", "status": "planned", "where": {"lang": "en"}},
]


def articles(data):
    for name, count in CORPORA.items():
        yield from islice(thence.read(data / "corpora" / f"{name}.jsonl.xz"), count)


def varied(data, round_):
    profile, chance = Profile.from_bytes(data), np.random.default_rng(round_)
    key, signs = int(chance.integers(1 << 31)), chance.choice([1, 1, -1], profile.dense.shape[1])
    for n, (ids, weights) in enumerate(profile.bags):
        kept = shipped_words().rarity(ids) < COMMON if n < 2 else n == 3
        ids = np.where(kept, ids, ids ^ key).astype("<i4")
        profile.bags[n] = np.sort(ids), weights[np.argsort(ids)]
    profile.dense = (profile.dense * signs).astype(np.int8)
    return profile.to_bytes()


def grow(collection, real, size):
    query = """SELECT a.number, a.id, model, a.title, date, d.data, f.data, p.data, m.data,
        w.title, text, marks
        FROM articles a JOIN documents d USING (number) JOIN facts f USING (number)
        JOIN profiles p USING (number) JOIN meanings m USING (number)
        JOIN words w ON w.rowid = a.number"""
    while (count := len(collection)) < size:
        round_ = count // len(real) + 1
        with collection._store.writing() as db:
            rows = islice(real._store.db.execute(query), size - count)
            for old, name, model, title, date, document, facts, profile, meanings, *words in rows:
                insert = (
                    "INSERT INTO articles VALUES (NULL, ?, '', '', '', '', '', '', '', 0, NULL)"
                )
                number = db.execute(insert, (f"{name}/{count}",)).lastrowid
                job = records.Job(thence.Document("", date=date), "news", read_by=model)
                edges = real._store.db.execute(EDGES, (old,)).fetchall()
                parts = title, document, facts, varied(profile, round_), words, meanings, edges
                record = records.Record(job, *parts)
                records.write(db, number, record)


def milliseconds(calls):
    return [1000 * timed(call() for _ in range(1)) for call in calls]


def measure(collection, path, names):
    collection.related(names[0])
    quick = milliseconds(lambda name=name: collection.related(name) for name in names)
    start, exact = time.perf_counter(), [collection.related(name, exact=True) for name in names]
    whole = 1000 * (time.perf_counter() - start) / len(names)
    found = [{one.id for one in collection.related(name)} for name in names]
    pairs = [(one, ids) for best, ids in zip(exact, found, strict=True) for one in best]
    searches = milliseconds(lambda query=query: collection.search(**query) for query in SEARCHES)
    alike = milliseconds(lambda event=event: collection.search(like=event) for event in LIKE)
    asking = command("related", names[0], "--db", path)
    grouping = command("stories", "--db", path)
    return {
        "File (MB)": path.stat().st_size / 1e6,
        "`related`, median (ms)": statistics.median(quick),
        "`related`, slowest (ms)": max(quick),
        "Scoring every article (ms)": whole,
        "Speed over scoring every article": whole / statistics.mean(quick),
        "Its top ten found (%)": 100 * statistics.mean(one.id in ids for one, ids in pairs),
        "`search`, median (ms)": statistics.median(searches),
        "`search`, slowest (ms)": max(searches),
        "`search --like`, median (ms)": statistics.median(alike),
        "`thence related` from a cold start (s)": asking[0],
        "Its peak memory (MB)": asking[1],
        "`thence stories` after a change (s)": grouping[0],
        "Its peak memory (MB) ": grouping[1],
    }


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("folder", type=Path)
    options = parser.parse_args()
    folder, big = options.folder, options.folder / "big.db"
    folder.mkdir(exist_ok=True)
    lines = [json.dumps(document.to_dict()) for document in articles(options.data)]
    sample = (
        json.dumps({**json.loads(line), "id": f"new{n}"}) for n, line in enumerate(lines[::25])
    )
    for name, part in (("all", lines), ("sample", sample)):
        (folder / f"{name}.jsonl").write_text("\n".join(part))
    add = [sys.executable, "-m", "thence", "add", folder / "all.jsonl", "--db", folder / "real.db"]
    subprocess.run(add, check=False)
    shutil.copy(folder / "real.db", big)
    with thence.Collection(folder / "real.db") as real, thence.Collection(big) as collection:
        names = random.Random(13).sample([hit.id for hit in real.search(top=None)], QUERIES)
        columns = []
        for size in SIZES:
            grow(collection, real, size)
            columns.append(measure(collection, big, names))
            print(size, columns[-1], file=sys.stderr, flush=True)
    sample = folder / "sample.jsonl"
    analysing = command("analyze", sample, "--workers", 1)
    adding = command("add", sample, "--db", big, "--workers", 1)
    print(f"| Articles | {' | '.join(f'{size:,}' for size in SIZES)} |\n|---|---|---|")
    for name in columns[0]:
        print(f"| {name} | {' | '.join(f'{column[name]:,.1f}' for column in columns)} |")
    print(f"\nAdding over analysing: {adding[0] / analysing[0]:.2f}; peak {adding[1]:.0f} MB")


if __name__ == "__main__":
    main()
