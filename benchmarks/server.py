"""The explorer on a large collection, and analysis over HTTP. Linux, on an idle machine.

python benchmarks/server.py DATA COLLECTION

COLLECTION is the `big.db` that benchmarks/collection.py leaves. Needs the `dev` extra.
"""

import random
import re
import statistics
import subprocess
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice
from pathlib import Path

import httpx
from speed import LANGUAGES, timed

import thence
from thence.server.rendering import url

ARTICLES, CLIENTS, SECONDS = 60, 32, 120


@contextmanager
def serving(db):
    command = [sys.executable, "-m", "thence", "serve", "--port", "0", "--db", db]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        address = re.search(r"http://[^/]+", server.stderr.readline())[0]
        try:
            with httpx.Client(base_url=address, timeout=120, trust_env=False) as client:
                yield client, server.pid
        finally:
            server.terminate()


def megabytes(pid):
    """Resident, with its children."""
    children = (
        n for f in Path(f"/proc/{pid}/task").glob("*/children") for n in f.read_text().split()
    )
    own = int(re.search(r"VmRSS:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1])
    return own / 1024 + sum(map(megabytes, children))


def addresses(client):
    stories = client.get("/api/stories", params={"size": 100}).json()["items"]
    stories = stories[:1] + random.Random(0).sample(stories, 9)
    pairs = [story["documents"][:2] for story in stories]
    events = ["arrest", "rise", "win:subject", "地震", "kill"]
    edges = [e for n in events for e in client.get(url("/api/graph", event=n)).json()["after"][:1]]
    searches = [{}, {"words": "oil prices"}, {"words": "地震"}, {"participant": "Trump"}]
    searches += [{"type": "justice.arrest", "since": "2020-04", "until": "2020-04"}]
    return {
        "Stories": [url("/stories", page=n) for n in (1, 2, 50)],
        "A story": [f"/stories/{story['id']}" for story in stories],
        "An article": [url("/article", id=a) for a, _ in pairs],
        "Side by side": [url("/compare", a=a, b=b) for a, b in pairs],
        "Search": [url("/search", **query) for query in searches],
        "Search by meaning": [
            url("/search", like=e) for e in ("police arrest protester", "公司破产")
        ],
        "Event graph": [url("/graph", event=event) for event in events],
        "An edge": [url("/edge", source=e["source"], target=e["target"]) for e in edges],
    }


def pages(client, paths):
    print("| Page | Median (ms) | Slowest (ms) |\n|---|---|---|")
    for name, own in paths.items():
        client.get(own[-1])  # the first of its kind also loads tables
        times = [1000 * client.get(path).raise_for_status().elapsed.total_seconds() for path in own]
        print(f"| {name} | {statistics.median(times):.0f} | {max(times):.0f} |", flush=True)


def throughput(client, texts):
    def post(text):
        return client.post("/api/analyze", json={"text": text}).raise_for_status()

    results = thence.analyze_many(texts[:12] + texts)
    timed(islice(results, 12))  # the server's workers have started too
    library = timed(results)
    with ThreadPoolExecutor(4) as pool:
        served = timed(pool.map(post, texts))
    print(f"Analysis over HTTP: {100 * library / served:.0f}% of the library's throughput")


def load(client, pid, texts, paths):
    statuses, end = Counter(), time.monotonic() + SECONDS

    def ask(seed):
        chance = random.Random(seed)
        while time.monotonic() < end:
            if chance.random() < 0.5:
                answer = client.post("/api/analyze", json={"text": chance.choice(texts)})
            else:
                answer = client.get(chance.choice(paths))
            statuses[answer.status_code] += 1

    with ThreadPoolExecutor(CLIENTS) as pool:
        running, memory = pool.map(ask, range(CLIENTS)), []
        for _ in range(6):
            time.sleep(SECONDS / 6)
            memory.append(round(megabytes(pid)))
        list(running)
    print(f"{CLIENTS} clients: statuses {dict(statuses)}; memory (MB) {memory}")


def main(data, db):
    files = (data / "corpora" / name / "test.jsonl.xz" for name, *_ in LANGUAGES.values())
    texts = [document.text for file in files for document in islice(thence.read(file), ARTICLES)]
    with thence.Collection(db, create=False) as collection:
        collection.update()
    with serving(db) as (client, pid):
        paths = addresses(client)
        pages(client, paths)
        throughput(client, texts)
        load(client, pid, texts, [path for own in paths.values() for path in own])


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
