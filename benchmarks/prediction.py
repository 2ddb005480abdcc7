"""Prediction from the raw openings of unseen news articles.

python benchmarks/prediction.py DATA

Each test article is cut before a sentence in which its main participant so far comes back. Only
the text before the cut is given. The answer is that participant's next fact in the rest.
"""

import argparse
import random
import statistics
import time
from dataclasses import dataclass
from pathlib import Path

import numpy as np

import thence
from thence.evaluation.linear import interval
from thence.prediction.chains import Step, narrative
from thence.prediction.predictor import predictor_for
from thence.training.articles import corpus_articles

LONGEST_OPENING, QUESTIONS = 2500, 700


@dataclass
class Case:
    opening: thence.Document
    answer: tuple[str, str]


def cut(document, chance):
    """The place of a cut, the protagonist's earlier triggers, and the answer."""
    starts = {event.id: event.start for event in document.events}
    chains, found = narrative(document).participants[:5], []
    for at in (s.start for s in document.sentences[1:] if s.start <= LONGEST_OPENING):
        before = [chain.only(x for x in chain.links if x.sentence < at) for chain in chains]
        sizes = [len(chain.facts()) for chain in before]
        if max(sizes, default=0):
            main = sizes.index(max(sizes))
            links = [x for x in chains[main].links if x.sentence == at and x.order is not None]
            if links:
                triggers = {(starts[x.event], x.step.slot) for x in before[main].links}
                found.append((at, triggers, links[0].step[:2]))
    return chance.choice(found) if found else None


def cases(documents):
    chance = random.Random(0)
    for document in documents:
        if found := cut(document, chance):
            at, triggers, answer = found
            opening = thence.analyze(document.text[:at], date=document.date, lang=document.lang)
            starts = {event.id: event.start for event in opening.events}
            # The default protagonist must be the one that the answer is about.
            links = next(narrative(opening).chains()).links
            if triggers & {(starts[x.event], x.step.slot) for x in links}:
                yield Case(opening, answer)


def five_way(cases, fresh):
    """With `fresh`, no candidate has a predicate of the opening."""
    chance, right = random.Random(0), []
    for case in cases:
        told = {link.step.predicate for link in narrative(case.opening).story.links}
        told = told | {event.lemma for event in case.opening.events} if fresh else set()
        if case.answer[0] not in told:
            drawn = {case.answer: None}
            while len(drawn) < 5:
                if (other := chance.choice(cases).answer)[0] not in told:
                    drawn[other] = None
            best = thence.predict(case.opening, candidates=chance.sample(list(drawn), 5))[0]
            right.append((best.predicate, best.slot) == case.answer)
    return right


def report(lang, cases):
    predictor = predictor_for(lang)
    nodes = np.argsort(-predictor.counts * ~predictor.of_story)[:10]
    commonest = {Step.of_node(predictor.graph.nodes[n])[:2] for n in nodes}
    listed, chances, times = [], [], []
    for case in cases:
        found = thence.predict(
            case.opening, protagonist=narrative(case.opening).participants[0].number
        )
        listed.append(case.answer in {(one.predicate, one.slot) for one in found})
        chances.append(sum(one.score for one in found))
        start = time.perf_counter()
        thence.predict(case.opening)
        times.append(1000 * (time.perf_counter() - start))
    for name, right in {
        "Five candidates": five_way(cases, False),
        "Five that repeat nothing": five_way(cases, True),
        "Recall at 10": listed,
        "Recall of the ten commonest": [case.answer in commonest for case in cases],
    }.items():
        bounds = interval(np.array(right, float), range(len(right)))
        print(f"{lang} {name}: {100 * np.mean(right):.1f} ({bounds}) of {len(right)}")
    print(f"{lang} Sum of the ten scores: {100 * np.mean(chances):.1f}")
    slow = np.percentile(times, 99)
    print(f"{lang} One prediction (ms): median {statistics.median(times):.0f}, 99th {slow:.0f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    options = parser.parse_args()
    tests = [d for d in corpus_articles(options.data) if d.meta["split"] == "test"]
    for lang in ("en", "zh"):
        news = [d for d in tests if d.lang == lang and not d.id.startswith(("enwiki", "zhwiki"))]
        random.Random(0).shuffle(news)
        found = cases(thence.analyze_many(news, workers=1))
        report(lang, [case for _, case in zip(range(QUESTIONS), found, strict=False)])


if __name__ == "__main__":
    main()
