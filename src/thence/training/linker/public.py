"""The public sets that the linker learns from."""

from collections.abc import Iterable
from pathlib import Path

import torch

from thence.document import Document
from thence.evaluation.gold import read_gold
from thence.reading.reader import Reader
from thence.training.linker.lessons import Lesson, Read, pronoun_lesson
from thence.training.linker.targets import Labelled, labelled_pairs
from thence.training.linker.teacher import SCHEMES, teacher_labels
from thence.training.sets.held_out import HeldOut

CHINESE = ("tempeval2_zh/", "tdt_zh/ctb_", "tdt_zh/wikinews_")
TAUGHT = ("tempeval3", "tempeval3_silver")
"""News with marked events, whose pairs the teacher labels."""
MOST_TAUGHT = 1800
RARE = 3.0
"""The weight of BEFORE and AFTER in the Chinese sets, where four labels in five are OVERLAP."""


def _temporal(data: Path, prefixes: Iterable[str], split: str) -> list[Document]:
    return [d for p in prefixes for d in read_gold(data / "temporal" / f"{p}{split}.jsonl.xz")]


def _ordered(reader: Reader, documents: Iterable[Document], *schemes: str) -> list[Lesson]:
    lessons = []
    for gold in documents:
        labels = {scheme: labelled_pairs(gold, scheme) for scheme in schemes}
        for known in labels.values() if gold.lang == "zh" else ():
            rare = known.values[:, :2].sum(1) == known.values.sum(1)
            known.weight = (1 + (RARE - 1) * rare) / len(schemes)
        if read := Read.of(reader, gold, given_events=True):
            lessons.append(read.with_order(labels))
    return [lesson for lesson in lessons if lesson.order]


def _pronouns(reader: Reader, data: Path, split: str) -> list[Lesson]:
    documents = read_gold(data / "linguistic" / "en_gap" / f"{split}.jsonl.xz")
    reads = ((Read.of(reader, gold), gold) for gold in documents)
    return [lesson for read, gold in reads if read and (lesson := pronoun_lesson(read, gold))]


def _taught(reader: Reader, data: Path, held: HeldOut, out: Path, seed: int) -> list[Lesson]:
    documents = _temporal(data, [f"{name}/" for name in TAUGHT], "train")
    documents = [document for document in documents if len(document.events) > 1][:MOST_TAUGHT]
    lessons = []
    for gold, labels in zip(documents, teacher_labels(documents, data, out, seed), strict=True):
        if not held.shares(gold.text) and (read := Read.of(reader, gold, given_events=True)):
            pairs = labels.pop("pairs").numpy()
            soft = {k: Labelled(pairs, v.to(torch.float32), True, 0.7) for k, v in labels.items()}
            lessons.append(read.with_order(soft))
    return [lesson for lesson in lessons if lesson.order]


def training_sets(
    reader: Reader, data: Path, held: HeldOut, out: Path, seed: int
) -> dict[str, tuple[list[Lesson], float]]:
    return {
        "matres": (_ordered(reader, _temporal(data, ["matres/"], "train"), "matres"), 1.5),
        "tbdense": (_ordered(reader, _temporal(data, ["tbdense/"], "train"), "tbdense"), 2.0),
        "Chinese order": (_ordered(reader, _temporal(data, CHINESE, "train"), *SCHEMES), 1.5),
        "en_gap": (_pronouns(reader, data, "train"), 1.0),
        "teacher": (_taught(reader, data, held, out, seed), 1.0),
    }


def dev_sets(reader: Reader, data: Path) -> dict[str, list[Lesson]]:
    # MATRES's dev part holds TB-Dense's test articles.
    matres = [
        d for d in _temporal(data, ["matres/"], "dev") if d.meta.get("tbdense_split") != "test"
    ]
    return {
        "matres": _ordered(reader, matres, "matres"),
        "tbdense": _ordered(reader, _temporal(data, ["tbdense/"], "dev"), "tbdense"),
        "Chinese order": _ordered(reader, _temporal(data, CHINESE, "dev"), "tbdense"),
        "en_gap": _pronouns(reader, data, "dev"),
    }
