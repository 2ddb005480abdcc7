"""Every figure of docs/relatedness.md.

python benchmarks/relatedness.py DATA [COLLECTION]

Each test set is also grouped in piles of 50, and hidden among the articles of COLLECTION.
"""

import json
import random
import sqlite3
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import thence
from thence.evaluation import relatedness
from thence.evaluation.gold import records
from thence.meaning.words import shipped_words
from thence.relatedness.profile import Profile, Profiles
from thence.relatedness.scorer import shipped_scorer
from thence.training.words import encode

LABELS = Path(__file__).parents[1] / "labels" / "stories"


def in_piles(articles, threshold, size=50, count=30):
    """Mean B-cubed F1 over piles of whole topics, or whole stories where there are none."""
    topics, chance, found = defaultdict(list), random.Random(0), defaultdict(list)
    for article in articles:
        meta = article.document.meta
        topics[meta.get("topic") or meta["story"]].append(article)
    for _ in range(count):
        shuffled = chance.sample(list(topics.values()), len(topics))
        pile = [article for topic in shuffled for article in topic][:size]
        for row in relatedness.score_stories(pile, threshold):
            found[row["method"]].append(row["B-cubed"])
    return {f"{method}, piles of {size}": round(np.mean(v), 1) for method, v in found.items()}


def in_crowd(sets, crowd):
    """B-cubed F1 of each set's articles, all grouped at once with the crowd."""
    own = [shipped_scorer().profile(a) for articles in sets.values() for a in articles]
    labels = iter(relatedness.story_labels(own + crowd))
    for name, articles in sets.items():
        found = [next(labels) for _ in articles]
        figure = relatedness.b_cubed(found, relatedness.same_story(articles))
        print(f"{name} among {len(own) + len(crowd):,}: {figure:.1f}")


def stories(articles, dev):
    threshold = relatedness.tuned_threshold(dev)
    yield from relatedness.score_relatedness(articles, encode)
    yield from relatedness.score_stories(articles, threshold)
    yield in_piles(articles, threshold)
    scorer, pairs = shipped_scorer(), np.triu_indices(len(articles), 1)
    scores = scorer.among(Profiles(list(map(scorer.profile, articles))))[pairs]
    same, bands = relatedness.same_story(articles)[pairs], np.digitize(scores, [0.1, 0.5, 0.9])
    yield {"one story, by band of score": [round(100 * same[bands == n].mean()) for n in range(4)]}


def main(data, collection=None):
    sets = data / "relevance"
    words = shipped_words()
    for name in ("simverb3500", "cos960"):
        rows = [r for r in records(sets / name / "test.jsonl.xz") if r.get("pos", "verb") == "verb"]
        for verbs in (False, True):
            cosines = [words.cosine(r["a"], r["b"], verbs) for r in rows]
            rho = spearmanr(cosines, [row["score"] for row in rows]).statistic
            print(name, "specialised" if verbs else "plain", f"{rho:.3f}", flush=True)
    files = [f"{sets / name}/{{}}.jsonl.xz" for name in ("ecbplus", "dtels_zh", "allsides_neus")]
    tested = {}
    for file in files + [f"{LABELS / lang}-{{}}.jsonl.xz" for lang in ("en", "zh")]:
        print(file)
        test, dev = (
            relatedness.read_stories(Path(file.format(s)), data, False) for s in ("test", "dev")
        )
        tested[file] = relatedness.described(test, None, None)
        for row in stories(tested[file], dev):
            print(" ", json.dumps(row), flush=True)
    if collection:
        stored = sqlite3.connect(collection).execute("SELECT data FROM profiles")
        in_crowd(tested, [Profile.from_bytes(row) for (row,) in stored])
    rows = list(records(sets / "semeval2022_task8_sample" / "translated_zh_en.jsonl.xz"))
    rows = [r for r in rows if r["a"].strip() and r["b"].strip()]
    sides = [[thence.Document(r["a"], lang="zh"), thence.Document(r["b"], lang="en")] for r in rows]
    scores = [thence.relatedness(*pair).score for pair in sides]
    print("SemEval, across languages", spearmanr(scores, [r["score"] for r in rows]).statistic)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
