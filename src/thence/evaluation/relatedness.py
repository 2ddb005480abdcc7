"""Same-story pairs and story groups: our score beside the paper's methods and simple rivals."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from thence.comparing import description
from thence.document import Document
from thence.errors import InputError
from thence.evaluation.gold import read_gold
from thence.meaning.domain import Domain
from thence.meaning.terms import spelt_terms
from thence.meaning.words import WordVectors, mean, shipped_words, unit
from thence.pipeline import Model
from thence.reading.arrays import Floats
from thence.reading.units import fold
from thence.relatedness.description import PARTS, TOP, Description
from thence.relatedness.profile import Profile, Profiles
from thence.relatedness.scorer import shipped_scorer
from thence.relatedness.stories import find_stories, link
from thence.workers import in_workers

RECALLS = (10, 20, 30, 40)
TOP_WORDS, MOST_ARTICLES = 10, 6000
Encoder = Callable[[Sequence[str]], Floats]


def read_stories(file: Path, data: Path | None, dates: bool) -> list[Document]:
    documents = read_gold(file, data)
    if len(documents) < 2 or not all("story" in document.meta for document in documents):
        raise InputError(f'{file}: needs two or more documents, each with a "story" key')
    if len(documents) > MOST_ARTICLES:
        raise InputError(
            f"{file}: every pair is scored, so give at most {MOST_ARTICLES:,} articles"
        )
    return [replace(d.without_analysis(), date=d.date if dates else None) for d in documents]


def described(
    documents: Sequence[Document], model: Model, workers: int | None
) -> list[Description]:
    work = partial(description, model=model)
    return list(in_workers(work, documents, lambda document: len(document.text), workers))


def same_story(articles: Sequence[Description]) -> Any:
    return _same([article.document for article in articles])


def _same(documents: Sequence[Document]) -> Any:
    labels = np.array([str(document.meta["story"]) for document in documents])
    return labels[:, None] == labels


def ranking(scores: Floats, same: Any) -> dict[str, float]:
    """Over all pairs. Tied scores are taken together."""
    pairs = np.triu_indices(len(scores), 1)
    order = np.argsort(-scores[pairs], kind="stable")
    ends = np.append(np.flatnonzero(np.diff(scores[pairs][order])), len(order) - 1)
    found = same[pairs][order].cumsum()[ends]
    precision, recall = 100 * found / (ends + 1), found / max(1, found[-1])
    places = np.searchsorted(recall, np.array(RECALLS) / 100).clip(max=len(ends) - 1)
    figures = {f"P@{r}": precision[n] for r, n in zip(RECALLS, places, strict=True)}
    figures["AP"] = precision @ np.diff(recall, prepend=0)
    return {name: round(float(value), 1) for name, value in figures.items()}


def b_cubed(labels: Sequence[int], same: Any) -> float:
    together = np.equal.outer(labels, labels)
    precision, recall = (
        ((together & same).sum(1) / side.sum(1)).mean() for side in (together, same)
    )
    return float(200 * precision * recall / (precision + recall))


def best_threshold(scores: Floats, same: Any) -> float:
    choices = np.geomspace(0.005, 0.9, 60).tolist()
    return max(choices, key=lambda threshold: b_cubed(link(scores, threshold), same))


def tf_idf(documents: Iterable[Document]) -> tuple[Any, list[str]]:
    """Rows of length 1, with logarithmic counts and the set's own document frequencies."""
    from scipy.sparse import csr_array

    counts = [Counter(spelt_terms(fold(_whole(document)))) for document in documents]
    spread = Counter(term for count in counts for term in count)
    columns = {term: n for n, term in enumerate(spread)}
    values = [
        unit(
            np.array(
                [(1 + np.log(n)) * np.log((1 + len(counts)) / spread[t]) for t, n in count.items()]
            )
        )
        for count in counts
    ]
    indices = [columns[term] for count in counts for term in count]
    return csr_array((np.concatenate(values), indices, np.cumsum([0, *map(len, counts)]))), list(
        columns
    )


def _whole(document: Document) -> str:
    return f"{document.title or ''}\n{document.text}"


def _products(rows: Any) -> Floats:
    return np.array(rows) @ np.array(rows).T


def _six_parts(
    articles: Sequence[Description], words: WordVectors, verbs: bool, domain: Domain | None
) -> Floats:
    def weighted(lemmas: list[str]) -> Floats:
        weights = np.array([domain.weight(lemma) if domain else 1 for lemma in lemmas], np.float32)
        return weights @ words.vectors(lemmas, verbs) / max(weights.sum(), 1e-9)

    rows = []
    for article in articles:
        parts = article.dense[: len(PARTS)].copy()
        for name, lemmas in zip(("triggers", "title triggers"), article.triggers, strict=True):
            parts[PARTS.index(name)] = weighted(lemmas)
        rows.append(parts.ravel())
    return _products(rows)


def _whole_events(article: Description) -> Floats:
    graph = article.graph
    ranks = graph.ranks(salient=False)
    polygons = [[n, *(node for _, node in ring)] for n, ring in enumerate(graph.arguments)]
    best = sorted(polygons, key=lambda nodes: -ranks[nodes].sum())[:TOP]
    vectors = np.array([graph.vectors[nodes].sum(0) for nodes in best], np.float32)
    return mean(unit(vectors.reshape(-1, graph.vectors.shape[1])))


def methods(
    articles: Sequence[Description], encoder: Encoder | None
) -> Iterator[tuple[str, Floats]]:
    words, scorer = shipped_words(), shipped_scorer()
    matrix, terms = tf_idf(article.document for article in articles)
    tops = [
        matrix.indices[first:stop][np.argsort(-matrix.data[first:stop])[:TOP_WORDS]].tolist()
        for first, stop in zip(matrix.indptr, matrix.indptr[1:], strict=False)
    ]
    sets = list(map(set, tops))
    yield "top words shared", np.array([[len(a & b) for b in sets] for a in sets], np.float32)
    yield (
        "top words' cosine",
        _products([mean(words.vectors([terms[n] for n in top])) for top in tops]),
    )
    yield "top events", _products([_whole_events(article) for article in articles])
    domain = Domain([e.lemma or "" for e in article.document.events] for article in articles)
    yield "six parts, plain verbs", _six_parts(articles, words, False, None)
    yield "six parts, specialised verbs", _six_parts(articles, words, True, None)
    yield "six parts, domain weights too", _six_parts(articles, words, True, domain)
    yield "TF-IDF", (matrix @ matrix.T).toarray()
    if encoder:
        yield "MiniLM", _products(unit(encoder([_whole(article.document) for article in articles])))
    yield "thence", scorer.among(Profiles([scorer.profile(article) for article in articles]))


def score_relatedness(
    articles: Sequence[Description], encoder: Encoder | None
) -> list[dict[str, Any]]:
    same = same_story(articles)
    return [
        {"method": name, **ranking(scores, same)} for name, scores in methods(articles, encoder)
    ]


def story_labels(profiles: Sequence[Profile]) -> list[int]:
    labels = [0] * len(profiles)
    for n, group in enumerate(find_stories(profiles, shipped_scorer())):
        for member in group.members:
            labels[member] = n
    return labels


def cosines(documents: Iterable[Document]) -> Floats:
    matrix = tf_idf(documents)[0]
    return (matrix @ matrix.T).toarray()


def tuned_threshold(dev: Sequence[Document]) -> float:
    return best_threshold(cosines(dev), _same(dev))


def score_stories(articles: Sequence[Description], threshold: float | None) -> list[dict[str, Any]]:
    """B-cubed F1 of our groups and, given its threshold, of TF-IDF's."""
    same = same_story(articles)
    groupings = {"thence": story_labels(list(map(shipped_scorer().profile, articles)))}
    if threshold:
        groupings["TF-IDF"] = link(cosines(article.document for article in articles), threshold)
    return [
        {"method": name, "B-cubed": round(b_cubed(found, same), 1), "stories": len(set(found))}
        for name, found in groupings.items()
    ]
