"""`thence train vectors`: gather the lessons, fit each recipe and write its folder."""

import json
import logging
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor

from thence.document import Document
from thence.evaluation.commonsense import Labelled, read_commonsense
from thence.evaluation.gold import records
from thence.evaluation.intents import score_vectors
from thence.evaluation.similarity import case_triples, score_cases
from thence.meaning.events import EventVectors
from thence.meaning.triples import Triple, features
from thence.meaning.words import unit
from thence.models.arrays import pack_arrays
from thence.models.folder import write_folder
from thence.training.vectors.fit import Network, Recipe, fit
from thence.training.vectors.intents import fit_intents
from thence.training.vectors.lessons import Group, Lessons, news_triples, read_groups
from thence.training.words import encode

log = logging.getLogger("thence")
NEWS, TAUGHT = 150_000, 25_000
"""Events kept of the articles; and how many of them, and of the written ones, the teacher reads."""
_PAPER = Recipe(corrupted=1, intent=0, sentiment=0, contrast=0, teacher=0, word_share=0, steps=1000)
COMPARISONS = {
    "additive": replace(_PAPER, composition="additive"),
    "additive-with-products": replace(_PAPER, composition="multiplied"),
    "role-factor": replace(_PAPER, composition="role_factor"),
    "predicate-tensor": replace(_PAPER, composition="predicate_tensor"),
    "ntn": _PAPER,
    "ntn-intent": replace(_PAPER, intent=1),
    "ntn-sentiment": replace(_PAPER, sentiment=1),
    "ntn-intent-sentiment": replace(_PAPER, intent=1, sentiment=1),
}
SETS = ("event2mind", "atomic_zh_events")


def _spelling(triple: Triple) -> tuple[str, ...]:
    return tuple(" ".join(features(text.lower(), n == 1)[1]) for n, text in enumerate(triple[:3]))


def gather(
    labels: Path, data: Path, articles: Iterable[Document], seed: int
) -> tuple[list[Group], list[Labelled], list[Triple]]:
    """No event of the similarity sets is trained on, wherever it came from."""
    folder = data / "commonsense"
    cases = (case for file in (folder / "event_similarity").glob("*.xz") for case in records(file))
    tested = {_spelling(triple) for case in cases for triple in case_triples(case)}
    groups = read_groups(labels)
    for group in groups:
        group.events = [event for event in group.events if _spelling(event) not in tested]
    everyday = [row for name in SETS for row in read_commonsense(folder / name / "train.jsonl.xz")]
    news = news_triples(articles)
    news = random.Random(seed).sample(news, min(NEWS, len(news)))
    return (
        [group for group in groups if len(group.events) > 1],
        [row for row in everyday if _spelling(row.triple) not in tested],
        [triple for triple in news if _spelling(triple) not in tested],
    )


def _sentence(triple: Triple) -> str:
    space, denial = ("", "没有") if triple.chinese else (" ", "not")
    parts = triple.subject, denial * triple.negated, triple.predicate, triple.object
    return space.join(filter(None, parts))


def teach(
    lessons: Lessons, groups: Sequence[Group], news: Sequence[Triple], size: int
) -> tuple[Tensor, Tensor]:
    """Events, and the sentence encoder's vectors of them on its main axes."""
    written = [event for group in groups for event in group.events]
    rows = random.Random(0).sample(range(len(written)), min(TAUGHT, len(written)))
    triples = [*(written[n] for n in rows), *news[:TAUGHT]]
    vectors = unit(encode(list(map(_sentence, triples))))
    chinese = np.array([triple.chinese for triple in triples])
    for part in filter(np.any, (chinese, ~chinese)):
        vectors[part] -= vectors[part].mean(0)
    axes = np.linalg.eigh(vectors.T @ vectors)[1][:, -size:]
    events = torch.cat([lessons.written[rows], lessons.news[:TAUGHT]])
    return events, torch.from_numpy(unit(vectors @ axes))


def write(network: Network, folder: Path, dev: Mapping[str, Callable[[EventVectors], Any]]) -> None:
    texts, arrays = fit_intents(network)
    files = {
        "weights.npz": pack_arrays({name: w.detach().numpy() for name, w in network.w.items()}),
        "keys.txt": "\n".join(network.lessons.keys).encode(),
        "intents.json": json.dumps(texts, ensure_ascii=False).encode(),
        "intents.npz": pack_arrays(arrays),
    }
    about = asdict(network.recipe)
    write_folder(folder, files, about)
    scores = {name: score(EventVectors(folder)) for name, score in dev.items()}
    write_folder(folder, files, about | {"dev_scores": scores})
    log.info("%s: %s", folder, scores)


def dev_sets(data: Path) -> dict[str, Callable[[EventVectors], Any]]:
    sets = data / "commonsense"
    even = list(records(sets / "event_similarity" / "hard_extended.jsonl.xz"))[::2]
    return {
        "hard_extended, even": lambda model: score_cases(even, model.embed),
        **{
            name: partial(score_vectors, read_commonsense(sets / name / "dev.jsonl.xz"))
            for name in SETS
        },
    }


def train(
    labels: Path, data: Path, articles: Iterable[Document], out: Path, compare: bool, seed: int
) -> None:
    groups, everyday, news = gather(labels, data, articles, seed)
    lessons, recipe, dev = Lessons(groups, everyday, news), Recipe(), dev_sets(data)
    teacher = teach(lessons, groups, news, recipe.size)
    write(fit(lessons, recipe, teacher, seed), out / "vectors", dev)
    for name, other in COMPARISONS.items() if compare else ():
        write(fit(lessons, other, teacher, seed), out / "comparisons" / name, dev)
