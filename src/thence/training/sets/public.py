"""The public sets behind the shipped reader. docs/training.md gives the folder layout."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from thence.document import Document, Entity
from thence.evaluation.conllu import Token
from thence.evaluation.gold import read_gold, records
from thence.evaluation.iflytek import read_iflytek
from thence.evaluation.propbank import read_ewt
from thence.evaluation.tasks import TASKS
from thence.models.folder import OPEN
from thence.models.schema import news_file
from thence.training.sets.base import LabelledSet, Word
from thence.training.sets.semdep import read_semdep
from thence.training.tune import DevSet


def _invert(table: dict[str, str]) -> dict[str, str]:
    return {theirs: ours for ours, labels in table.items() for theirs in labels.split()}


# Universal, Chinese Treebank and Peking University tags. The rest are function words.
_WORD_CLASSES = _invert(
    {
        "NOUN": "NOUN NN NT n vn an Ng t Tg s j",
        "VERB": "VERB VV VE v Vg vd",
        "NAME": "PROPN NR nr ns nt nz nx",
        "PRON": "PRON PN r",
        "NUM": "NUM CD OD m",
        "ADJ": "ADJ JJ VA a Ag b z",
        "ADV": "ADV AD d ad Dg",
        "PUNCT": "PUNCT SYM PU w",
        "VERB|NOUN|ADJ": "i l",
    }
)
_ENTITY_TYPES = _invert(
    {
        "PER": "PER Person name",
        "ORG": "ORG Organization company government organization",
        "LOC": "LOC Location Facility address scene",
    }
)


def public_sets(data: Path) -> Iterator[LabelledSet]:
    maps = news_file()["maps"]
    events, words = data / "extraction", data / "linguistic"

    def gold(folder: Path, *splits: str) -> list[Document]:
        return [d for split in splits or ["train"] for d in read_gold(folder / f"{split}.jsonl.xz")]

    yield LabelledSet("duee", gold(events / "duee"), 6, schema="duee", news_map=maps["duee"])
    maven = gold(events / "maven", "train", "train_unplaced")
    yield LabelledSet("maven", maven, 3, schema="maven", news_map=maps["maven"])
    m2e2 = [document for document in gold(events / "m2e2") if document.events]
    yield LabelledSet("m2e2", m2e2, 2, news_map=maps["m2e2"])
    yield LabelledSet("framenet", _frames(events, maps["framenet"]), 1, news_map=maps["framenet"])

    ewt, tags = _treebank(read_ewt(words / "en_ewt/train.jsonl.xz"))
    yield LabelledSet("en_ewt", ewt, 5, words=tags, events="all", missing=("other",))
    graphs, tags = _treebank(
        pair
        for part in ("news.test", "text.dev", "text.test")
        for pair in read_semdep(words / f"zh_semdep/{part}.conllu.xz")
    )
    unmarked = ("subject", "time", "place", "other")
    yield LabelledSet(
        "zh_semdep", graphs, 2, words=tags, events="verbs", extents=False, missing=unmarked
    )
    unmarked = ("indirect", "time", "place", "other")
    for split, passes in (("train", 2), ("train_preliminary", 1.2)):
        marked = read_iflytek(events / f"iflytek/{split}.jsonl.xz")
        yield LabelledSet(
            f"iflytek/{split}", marked, passes, events="some", extents=False, missing=unmarked
        )

    daily = gold(words / "zh_peoples_daily")
    tags = [_daily_words(document) for document in daily]
    yield LabelledSet("zh_peoples_daily", _named(daily), 0.5, words=tags, entities=True)
    for name, passes in (("en_worldwide_ner", 0.8), ("zh_msra_ner", 0.7), ("zh_cluener", 0.7)):
        yield LabelledSet(name, _named(gold(words / name)), passes, entities=True)
    for name, passes in (("tempeval3_silver", 0.2), ("tempeval2_zh", 2)):
        yield LabelledSet(name, _timed(gold(data / "temporal" / name)), passes, times=True)


def public_dev_sets(data: Path) -> Iterator[DevSet]:
    for name, folder, task, schema, measures in (
        ("duee", "extraction", "events", "duee", {"duee": ("triggers", "arguments")}),
        ("maven", "extraction", "events", "maven", {"maven": ("triggers",)}),
        ("en_ewt", "linguistic", "ewt", "news", {OPEN: ("slots",)}),
        ("iflytek", "extraction", "iflytek", "news", {OPEN: ("slots",)}),
    ):
        documents = TASKS[task].read(data / folder / name / "dev.jsonl.xz", data)
        yield DevSet(name, documents, schema, TASKS[task].score, measures)


def _treebank(
    sentences: Iterable[tuple[Document, list[Token]]],
) -> tuple[list[Document], list[list[Word]]]:
    documents, words = [], []
    for document, tokens in sentences:
        documents.append(document)
        tags = [token.xpos if token.upos == "_" else token.upos for token in tokens]
        words.append(
            [
                (t.start, t.end, _WORD_CLASSES.get(tag, "FUNC"))
                for t, tag in zip(tokens, tags, strict=True)
            ]
        )
    return documents, words


def _frames(folder: Path, frames: dict[str, dict[str, str]]) -> list[Document]:
    """Exemplars of the mapped frames. Only verbs: their nouns include "killer" and "hangman"."""
    documents = []
    for row in records(folder / "framenet/exemplars.jsonl.xz"):
        row["events"] = [e for e in row["events"] if e["type"] in frames and e["lu"][-2:] == ".v"]
        if row["events"]:
            documents.append(Document.from_dict(row))
    return documents


def _daily_words(document: Document) -> list[Word]:
    """Join surnames to given names, and leave open whether a short form such as 美 is a name."""
    people = {entity.start: entity.end for entity in document.entities if entity.type == "PER"}
    named = {at for entity in document.entities for at in range(entity.start, entity.end)}
    words: list[Word] = []
    for start, end, tag in document.meta["words"]:
        if not words or start >= words[-1][1]:
            words.append((start, people.get(start, end), _WORD_CLASSES.get(tag, "FUNC")))
        if tag == "j" and start not in named:
            document.entities.append(Entity(start, end, document.text[start:end], "LOC|ORG|"))
    return words


def _named(documents: list[Document]) -> list[Document]:
    for document in documents:
        for entity in document.entities:
            if entity.type and "|" not in entity.type:
                entity.type = _ENTITY_TYPES.get(entity.type)
        document.entities = [entity for entity in document.entities if entity.type]
    return documents


def _timed(documents: list[Document]) -> list[Document]:
    """These sets part dates from times of day less strictly than the labelling guide."""
    for document in documents:
        for time in document.times:
            if time.type not in ("DURATION", "SET"):
                time.type = "DATE|TIME" if time.type else "DATE|TIME|DURATION|SET"
    return documents
