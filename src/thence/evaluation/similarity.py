"""Event vectors on the similarity sets, and on Event2Mind's intents and sentiment."""

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from thence.errors import InputError
from thence.evaluation.gold import records
from thence.meaning.events import EventVectors, shipped_vectors
from thence.meaning.triples import Triple, triple_of
from thence.meaning.words import shipped_words, unit
from thence.models.folder import MANIFEST
from thence.reading.arrays import Floats

Embed = Callable[[Sequence[Triple]], Floats]


def word_average(triples: Sequence[Triple]) -> Floats:
    words = shipped_words()
    rows = [words.vectors(" ".join(triple[:3]).split()).sum(0) for triple in triples]
    return unit(np.array(rows).reshape(-1, words.size))


def embedders(folder: Path | None) -> Iterator[tuple[str, Embed]]:
    """Averaged words, every model under `folder`, and the shipped one."""
    yield "averaged word vectors", word_average
    manifests = sorted(folder.rglob(MANIFEST)) if folder else []
    if folder and not manifests:
        raise InputError(f"{folder}: holds no vectors; give the folder of `thence train vectors`")
    for manifest in manifests:
        yield manifest.parent.name, EventVectors(manifest.parent).embed
    yield "thence", shipped_vectors().embed


def case_triples(case: dict[str, Any]) -> list[Triple]:
    """The similar pair and the dissimilar one, or a rated pair."""
    events = case["similar"] + case["dissimilar"] if "similar" in case else [case["a"], case["b"]]
    return [triple_of((e["subject"], e["predicate"], e["object"])) for e in events]


def score_cases(cases: Sequence[dict[str, Any]], embed: Embed) -> float:
    """Accuracy in percent, or Spearman's correlation with the ratings."""
    from scipy.stats import spearmanr

    vectors = embed([triple for case in cases for triple in case_triples(case)])
    cosines = (vectors[::2] * vectors[1::2]).sum(1)
    if "similar" in cases[0]:
        return round(100 * float(np.mean(cosines[::2] > cosines[1::2])), 1)
    return round(float(spearmanr(cosines, [case["score"] for case in cases]).statistic), 3)


def score_similarity(path: Path, vectors: Path | None) -> list[dict[str, Any]]:
    """`path` is a file or a folder of them. Even cases of `hard_extended` are its dev set."""
    sets: dict[str, Any] = {}
    for file in sorted(path.glob("*.jsonl*")) if path.is_dir() else [path]:
        name, cases = file.name.partition(".")[0], list(records(file))
        try:
            if not [case_triples(case) and ("similar" in case or case["score"]) for case in cases]:
                raise KeyError
        except (KeyError, TypeError) as error:
            raise InputError(
                f'{file}: every line needs "similar" and "dissimilar", or "a", "b" and "score"'
            ) from error
        halves = {f"{name}, even": cases[::2], f"{name}, odd": cases[1::2]}
        sets |= halves if name == "hard_extended" and len(cases) > 1 else {name: cases}
    if not sets:
        raise InputError(f"{path}: holds no JSON Lines; give a set of event pairs")
    return [
        {"method": method, **{name: score_cases(cases, embed) for name, cases in sets.items()}}
        for method, embed in embedders(vectors)
    ]
