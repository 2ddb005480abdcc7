"""Files of chains, fixed questions or articles, as what predictors learn from and are scored on."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from thence.document import LANGUAGES, Document
from thence.errors import InputError, check_choice
from thence.evaluation.gold import records
from thence.pipeline import Model, analyze_many
from thence.prediction.chains import (
    PLAYED,
    Step,
    language_of,
    narrative,
    typed_narrative,
    typed_step,
)
from thence.prediction.cloze import SPLITS, Source
from thence.prediction.questions import CONTEXT, Question


def _step(given: Any) -> Step:
    if not isinstance(given, dict):
        return typed_step(given)
    step = typed_step((given.get("predicate"), given.get("slot")))
    return Step(*step[:2], *(str(given.get(slot) or "").lower() for slot in PLAYED))


def _source(row: dict[str, Any], name: str) -> Source:
    lists = [row.get("chain")] if "chain" in row else [row.get("context"), row.get("candidates")]
    if not all(isinstance(part, list) and part for part in lists):
        raise InputError('give a "chain" of events, a "context" with "candidates", or a "text"')
    steps, *candidates = (list(map(_step, part or ())) for part in lists)
    if any(step.slot not in PLAYED for part in (steps, *candidates) for step in part):
        raise InputError(f"every event needs a slot: {', '.join(PLAYED)}")
    lang = row.get("lang") or language_of(steps)
    check_choice("language", lang, LANGUAGES)
    source = Source(lang, str(row.get("story", name)), row.get("split"))
    if source.split is not None:
        check_choice("split", source.split, SPLITS)
    if not candidates:
        source.narrative = typed_narrative(steps, lang)
    elif (answer := str(row.get("answer")).removesuffix(".0")) in map(
        str, range(len(candidates[0]))
    ):
        context = steps[-CONTEXT:]
        source.questions = [
            Question(context, candidates[0], int(answer), {s.node for s in context})
        ]
    else:
        raise InputError('"answer" must be the place of a candidate, counted from 0')
    return source


def source_of(document: Document, story: str) -> Source:
    split = str(document.meta.get("split", "")).strip().lower()
    return Source(
        document.lang or "", story, split if split in SPLITS else None, narrative(document)
    )


def read_sources(path: Path, model: Model = None, workers: int | None = None) -> list[Source]:
    """Articles that have no analysis get one."""
    found: list[Source] = []

    def add(document: Document) -> None:
        found.append(source_of(document, str(document.meta.get("story", f"{path}:{len(found)}"))))

    def unread() -> Iterator[Document]:
        for number, row in enumerate(records(path), 1):
            try:
                if "text" not in row:
                    found.append(_source(row, f"{path}#{number}"))
                elif (document := Document.from_dict(row)).timeline:
                    add(document)
                else:
                    yield document
            except InputError as error:
                raise InputError(f"{path}, record {number}: {error}") from error

    for document in analyze_many(unread(), workers, model=model):
        if not document.error:
            add(document)
    return found
