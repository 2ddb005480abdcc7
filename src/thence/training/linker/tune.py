"""Choose how likely an antecedent must be, on dev articles, through the shipped decoder."""

import logging
from collections.abc import Sequence
from copy import deepcopy
from dataclasses import asdict, replace
from pathlib import Path

from thence.document import Document
from thence.evaluation.coreference import score_chains
from thence.evaluation.order import score_timeline
from thence.evaluation.scores import Scores
from thence.models.folder import ModelFolder, write_manifest
from thence.reading.passage import split
from thence.stages import Analyst

log = logging.getLogger("thence")
FLOORS = (0.2, 0.3, 0.4, 0.5, 0.6)


def tune(folder: Path, dev: Sequence[Document]) -> None:
    """The floor for happenings is left: F1 does not count a hidden fact as the worse error."""
    if not dev:
        return
    model = ModelFolder(folder)
    analyst = Analyst(model)
    linker, documents = analyst.linker, [split(gold) for gold in dev]
    notes = [analyst.notes(d, analyst.reader.fill(d, "news")) for d in documents]

    def scores() -> Scores:
        results = deepcopy(documents)
        for result, known in zip(results, notes, strict=True):
            analyst.link(result, known)
        pairs = list(zip(dev, results, strict=True))
        return score_chains(pairs) | score_timeline(pairs)

    for name in ("name", "description", "pronoun"):
        totals = {}
        for floor in FLOORS:
            linker.settings = replace(linker.settings, **{name: floor})
            totals[linker.settings] = scores()["CoNLL"].f1
        linker.settings = max(totals, key=totals.__getitem__)
    summaries = {name: score.summary() for name, score in scores().items()}
    figures = {name: summary["f1"] or summary["recall"] for name, summary in summaries.items()}
    log.info("%s: %s", linker.settings, figures)
    model.manifest["linker"] |= {"settings": asdict(linker.settings), "dev_scores": figures}
    write_manifest(folder, model.manifest)
