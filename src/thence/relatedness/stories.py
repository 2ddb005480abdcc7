"""Articles grouped into stories, by average linkage within blocks of neighbours."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from thence.reading.arrays import Floats
from thence.relatedness.company import in_company
from thence.relatedness.description import DENSE
from thence.relatedness.profile import SKETCH, Profile, Profiles
from thence.relatedness.scorer import Scorer

BLOCK, NEIGHBOURS = 2000, 10
"""All pairs are scored within a block. A larger collection is cut where its links are weak."""
KEY_TERMS = 40
COPY = 0.6
"""The share of their sketches that two copies of one report have in common."""


@dataclass(slots=True)
class Group:
    members: list[int]
    centre: int
    copies: dict[int, int]
    """For each wire copy, the first member with its text."""


def key_terms(profile: Profile, count: int = KEY_TERMS) -> list[tuple[int, float]]:
    """The terms under which an article is indexed."""
    (ids, weights), (_, more) = profile.bags[:2]
    weights = (weights + more) / 2
    best = np.argsort(-weights, kind="stable")[:count]
    return list(zip(ids[best].tolist(), weights[best].tolist(), strict=True))


def link(scores: Floats, together: float) -> list[int]:
    """A label for each row of a square matrix."""
    from scipy.cluster.hierarchy import fcluster, linkage

    if len(scores) < 2:
        return [1] * len(scores)
    distances = (1 - scores[np.triu_indices(len(scores), 1)]).clip(0).astype(np.float64)
    return fcluster(linkage(distances, "average"), 1 - together, "distance").tolist()


def find_stories(profiles: Sequence[Profile], scorer: Scorer) -> Iterator[Group]:
    for block in _blocks(profiles):
        many = Profiles([profiles[n] for n in block])
        sketches = many.sparse(SKETCH)
        same = (sketches @ sketches.T).toarray() >= COPY
        scores = scorer.among(many)
        members = defaultdict(list)
        chances = in_company(many, scores, scorer.weights)
        for n, label in enumerate(link(chances, float(scorer.weights["together"]))):
            members[label].append(n)
        for rows in members.values():
            grid = np.ix_(rows, rows)
            firsts = [block[rows[n]] for n in same[grid].argmax(1)]
            numbers = [block[n] for n in rows]
            copies: dict[int, int] = {}
            for number, first in zip(numbers, firsts, strict=True):
                if first < number:
                    copies[number] = copies.get(first, first)
            yield Group(numbers, numbers[int(scores[grid].sum(1).argmax())], copies)


def _blocks(profiles: Sequence[Profile]) -> Iterator[list[int]]:
    """Join the strongest links first, as long as no block outgrows its limit."""
    from scipy.cluster.hierarchy import DisjointSet

    if len(profiles) <= BLOCK:
        yield from [list(range(len(profiles)))] * bool(profiles)
        return
    links = np.vstack(list(_links(profiles)))
    sets = DisjointSet(range(len(profiles)))
    for a, b in links[np.argsort(-links[:, 0], kind="stable"), 1:].astype(np.int32):
        if sets.subset_size(a) + sets.subset_size(b) <= BLOCK:
            sets.merge(a, b)
    block: list[int] = []
    for subset in sorted(map(sorted, sets.subsets()), key=len):
        if len(block) + len(subset) > BLOCK // 4 and block:
            yield sorted(block)
            block = []
        block += map(int, subset)
    yield sorted(block)


def _links(profiles: Sequence[Profile]) -> Iterator[np.ndarray]:
    """Rows of strength and two articles: by key terms, and across languages by gist."""
    from scipy.sparse import csr_array

    sizes = [min(KEY_TERMS, len(profile.bags[0][0])) for profile in profiles]
    table = np.fromiter(
        (t for p in profiles for t in key_terms(p)), [("id", "i4"), ("weight", "f4")]
    )
    columns = np.unique(table["id"], return_inverse=True)[1]
    matrix = csr_array((table["weight"], columns, np.cumsum([0, *sizes])))
    by_term = matrix.T.tocsr()
    for start in range(0, len(profiles), 500):
        products = matrix[start : start + 500] @ by_term
        for row, (first, stop) in enumerate(pairwise(products.indptr), start):
            best = first + best_of(products.data[first:stop], NEIGHBOURS + 1)
            yield np.stack(
                [products.data[best], np.full(len(best), row), products.indices[best]], 1
            )
    many = Profiles(profiles)
    fewer, more = sorted((np.flatnonzero(many.chinese), np.flatnonzero(~many.chinese)), key=len)
    if len(fewer):
        gists = many.dense(DENSE.index("gist"))
        others = gists[more]
        for start in range(0, len(fewer), 200):
            rows = fewer[start : start + 200]
            for row, cosines in zip(rows, gists[rows] @ others.T, strict=True):
                best = best_of(cosines, 3)
                yield np.stack([cosines[best] - 0.4, np.full(len(best), row), more[best]], 1)


def best_of(values: Floats, count: int) -> np.ndarray:
    return (
        np.argpartition(-values, count)[:count] if len(values) > count else np.arange(len(values))
    )
