"""Choose each schema's thresholds and memories on dev sets, through the shipped decoder."""

import logging
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import combinations
from pathlib import Path
from typing import Any

from thence.document import Document
from thence.evaluation.scores import Pairs, Scores
from thence.models.folder import MEMORIES, ModelFolder, Settings, write_manifest
from thence.reading.reader import Reader

log = logging.getLogger("thence")
THRESHOLDS = (0.2, 0.3, 0.4, 0.5, 0.6)
MEMORY_CHOICES = [list(kept) for size in range(4) for kept in combinations(MEMORIES, size)]


@dataclass
class DevSet:
    name: str
    documents: list[Document]
    schema: str
    score: Callable[[Pairs], Scores]
    measures: Mapping[str, Sequence[str]]
    """For each key of the settings, the measures that it should raise."""


class _Remembered:
    """A graph that computes each distinct input once, since settings change few of them."""

    def __init__(self, graph: Any) -> None:
        self._graph = graph
        self._results: dict[int, Any] = {}

    def run(self, names: None, inputs: dict[str, Any]) -> Any:
        key = hash(tuple((array.shape, array.tobytes()) for array in inputs.values()))
        if key not in self._results:
            self._results[key] = self._graph.run(names, inputs)
        return self._results[key]


class Trials:
    """Scores one model folder under changing settings."""

    def __init__(self, folder: Path | None) -> None:
        self.model = ModelFolder(folder)
        self.reader = Reader(self.model)
        self.reader.encoder = _Remembered(self.reader.encoder)
        self.reader.pairs = _Remembered(self.reader.pairs)

    def pairs(self, documents: Sequence[Document], schema: str) -> list[tuple[Document, Document]]:
        return [(d, self.reader.read(Document(d.text, lang=d.lang), schema)) for d in documents]

    def scores(self, dev: DevSet) -> Scores:
        return dev.score(self.pairs(dev.documents, dev.schema))


def tune(folder: Path, sets: Sequence[DevSet]) -> None:
    """One setting at a time; the manifest gets the winners and their dev scores."""
    trials = Trials(folder)
    settings = trials.model.settings
    grid: dict[str, Sequence[Any]] = {
        "trigger": THRESHOLDS,
        "argument": THRESHOLDS,
        "memories": MEMORY_CHOICES,
    }
    for key in settings:
        judges = [dev for dev in sets if key in dev.measures]
        for name, values in grid.items() if judges else ():
            totals: dict[float, Settings] = {}
            # The present value goes first, and so wins a tie.
            for value in (getattr(settings[key], name), *values):
                settings[key] = replace(settings[key], **{name: value})
                scored = [(dev.measures[key], trials.scores(dev)) for dev in judges]
                total = sum(s[m].f1 for measures, s in scored for m in measures if m in s)
                totals.setdefault(total, settings[key])
            settings[key] = totals[max(totals)]
        log.info("%s: %s", key, settings[key])
    manifest = trials.model.manifest
    manifest["settings"] = {key: asdict(value) for key, value in settings.items()}
    manifest["dev_scores"] = {
        dev.name: {measure: round(score.f1, 1) for measure, score in trials.scores(dev).items()}
        for dev in sets
    }
    for name, scores in manifest["dev_scores"].items():
        log.info("%s: %s", name, ", ".join(f"{k} {v}" for k, v in scores.items()))
    write_manifest(folder, manifest)
