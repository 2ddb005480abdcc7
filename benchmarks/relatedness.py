"""Every figure of docs/relatedness.md.

python benchmarks/relatedness.py DATA
"""

import json
import sys
from pathlib import Path

import numpy as np
from scipy.stats import spearmanr

import thence
from thence.evaluation import relatedness
from thence.evaluation.gold import records
from thence.meaning.words import shipped_words
from thence.relatedness.profile import Profiles
from thence.relatedness.scorer import shipped_scorer
from thence.training.words import encode

LABELS = Path(__file__).parents[1] / "labels" / "stories"


def stories(data, test, dev):
    articles = relatedness.described(relatedness.read_stories(test, data, False), None, None)
    tuning = relatedness.read_stories(dev, data, False)
    yield from relatedness.score_relatedness(articles, encode)
    yield from relatedness.score_stories(articles, tuning)
    scorer, pairs = shipped_scorer(), np.triu_indices(len(articles), 1)
    scores = scorer.among(Profiles(list(map(scorer.profile, articles))))[pairs]
    same, bands = relatedness.same_story(articles)[pairs], np.digitize(scores, [0.1, 0.5, 0.9])
    yield {"one story, by band of score": [round(100 * same[bands == n].mean()) for n in range(4)]}


def main(data):
    sets = data / "relevance"
    words = shipped_words()
    for name in ("simverb3500", "cos960"):
        rows = [r for r in records(sets / name / "test.jsonl.xz") if r.get("pos", "verb") == "verb"]
        for verbs in (False, True):
            cosines = [words.cosine(r["a"], r["b"], verbs) for r in rows]
            rho = spearmanr(cosines, [row["score"] for row in rows]).statistic
            print(name, "specialised" if verbs else "plain", f"{rho:.3f}", flush=True)
    files = [f"{sets / name}/{{}}.jsonl.xz" for name in ("ecbplus", "dtels_zh", "allsides_neus")]
    for file in files + [f"{LABELS / lang}-{{}}.jsonl.xz" for lang in ("en", "zh")]:
        print(file)
        for row in stories(data, Path(file.format("test")), Path(file.format("dev"))):
            print(" ", json.dumps(row), flush=True)
    rows = list(records(sets / "semeval2022_task8_sample" / "translated_zh_en.jsonl.xz"))
    rows = [r for r in rows if r["a"].strip() and r["b"].strip()]
    sides = [[thence.Document(r["a"], lang="zh"), thence.Document(r["b"], lang="en")] for r in rows]
    scores = [thence.relatedness(*pair).score for pair in sides]
    print("SemEval, across languages", spearmanr(scores, [r["score"] for r in rows]).statistic)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
