"""The analysed articles that event vectors and predictors learn from."""

import random
from collections.abc import Iterator
from pathlib import Path

from thence.collection.adding import Progress
from thence.collection.collection import Collection
from thence.document import Document
from thence.evaluation.chains import source_of
from thence.evaluation.gold import records
from thence.prediction.cloze import SPLITS, Source

CORPORA = {
    "corpora/en_allsides": (2500, 500, 1000),
    "corpora/en_bbc": (1500, 250, 250),
    "corpora/en_reuters21578": (1500, 0, 0),
    "corpora/en_reuters_c50": (500, 0, 0),
    "corpora/en_wikipedia": (1250, 250, 500),
    "temporal/tempeval3_silver": (1750, 0, 0),
    "extraction/maven": (7250, 0, 0),
    "relevance/ecbplus": (500, 0, 0),
    "corpora/zh_thucnews": (9000, 1000, 1500),
    "corpora/zh_chinanews": (3250, 250, 500),
    "corpora/zh_wikipedia": (500, 0, 0),
    "extraction/cec": (500, 0, 0),
}
"""The most articles that are read of each one's train, dev and test parts."""
FIRST_TOPIC = "society"
"""Crime and accidents, which the Chinese corpora otherwise have too little of."""


def corpus_articles(data: Path) -> Iterator[Document]:
    for corpus, limits in CORPORA.items():
        for split, limit in zip(SPLITS, limits, strict=True):
            patterns = (f"{split}.jsonl.xz", f"{split}-*.jsonl.xz")
            files = sorted(file for pattern in patterns for file in (data / corpus).glob(pattern))
            rows = [row for file in files if limit for row in records(file)]
            random.Random(0).shuffle(rows)
            if split == "train":
                rows.sort(key=lambda row: row.get("topic") != FIRST_TOPIC)
            for row in rows[:limit]:
                kept = {key: row.get(key) for key in ("id", "lang", "title", "date", "text")}
                yield Document.from_dict(kept | {"split": split})


def add_corpora(db: Path, data: Path, progress: Progress) -> None:
    """Takes hours, and goes on where it stopped."""
    with Collection(db) as collection:
        collection.add(corpus_articles(data), progress=progress)


def training_articles(db: Path) -> Iterator[Document]:
    with Collection(db, create=False) as collection:
        yield from (d for d in collection if d.meta.get("split") not in SPLITS[1:])


def collection_sources(db: Path) -> Iterator[Source]:
    """Without wire copies."""
    with Collection(db, create=False) as collection:
        for story in collection.stories():
            names = (name for name in story.documents if name not in story.copies)
            yield from (source_of(collection[name], story.id) for name in names)
