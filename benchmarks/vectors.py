"""The speed of event vectors beside MiniLM, and the sign of news events. On one core.

taskset -c 0 python benchmarks/vectors.py

Needs the `train` extra.
"""

import time
from pathlib import Path

import numpy as np

import thence
from thence.evaluation.gold import records
from thence.training.words import encoder

LABELS = Path(__file__).parents[1] / "labels" / "events"
MINILM, EVENTS = "sentence-transformers/all-MiniLM-L6-v2", 10_000


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def main():
    rows = list(records(LABELS / "tones-test.jsonl"))
    for lang, latin in (("English", True), ("Chinese", False)):
        own = [row for row in rows if "".join(row["event"]).isascii() == latin]
        right = [thence.interpret(row["event"]).sentiment * row["tone"] > 0 for row in own]
        print(f"Right sign, {lang}: {100 * np.mean(right):.1f}% of {len(own)}")
    written = (e for row in records(LABELS / "written.jsonl.xz") for e in row["events"])
    triples = list(dict.fromkeys(tuple(e) for e in written if "".join(e).isascii()))[::4][:EVENTS]
    minilm = encoder(MINILM)
    theirs = seconds(lambda: minilm([" ".join(filter(None, triple)) for triple in triples]))
    for name in ("words seen for the first time", "words seen before"):
        ours = seconds(lambda: thence.embed_events(triples))
        print(
            f"{name}: {len(triples) / ours:,.0f} events a second, {theirs / ours:.1f} times MiniLM"
        )


if __name__ == "__main__":
    main()
