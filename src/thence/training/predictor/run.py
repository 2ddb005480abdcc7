"""`thence train predictor`: split by story, fit every model, blend, calibrate and write."""

import json
import logging
import random
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any
from zlib import crc32

import numpy as np

from thence.document import LANGUAGES
from thence.errors import InputError
from thence.evaluation.next_event import score_predictor
from thence.meaning.events import EventVectors, shipped_vectors
from thence.models.arrays import pack_arrays
from thence.models.folder import write_folder
from thence.prediction import baselines, networks
from thence.prediction.chains import Step
from thence.prediction.cloze import SPLITS, Source, timeline_cuts
from thence.prediction.forecast import proposal
from thence.prediction.networks import COMPOSITIONS, SCORES, Design
from thence.prediction.predictor import Predictor
from thence.reading.arrays import Floats
from thence.training.predictor.course import Course
from thence.training.predictor.fit import (
    Scorer,
    accuracy,
    fit_network,
    fit_rule,
    fit_softmax,
    scores_on,
)
from thence.training.predictor.walks import deepwalk, skip_gram

log = logging.getLogger("thence")
SGNN = Design()
NETWORKS = {
    "candidates only": replace(SGNN, network="blind"),
    "EventComp": replace(SGNN, network="eventcomp", attention=False),
    "PairLSTM": replace(SGNN, network="pairlstm"),
    "SGNN without attention": replace(SGNN, attention=False),
    "SGNN": SGNN,
}
SCORE = {"en": "cosine", "zh": SGNN.score}
"""The paper's is Euclidean; the English dev set prefers the cosine."""
ENSEMBLES = (("SGNN", "EventComp"), ("SGNN", "PairLSTM"), ("SGNN", "EventComp", "PairLSTM"))
PASSES, TRIAL_PASSES = 2.0, 0.5
"""Over the questions: for a model that is kept, and for a variant that is only compared."""
CALIBRATED = 1500
"""So many dev questions fit the probabilities."""


def split(sources: Iterable[Source]) -> dict[str, list[Source]]:
    """A story goes whole to the latest split that any of its sources names.

    Sources that name an earlier one are dropped. Without names, a tenth each is dev and test.
    """
    stories = defaultdict(list)
    for source in sources:
        stories[source.story].append(source)
    named = {source.split for members in stories.values() for source in members}
    parts: dict[str, list[Source]] = {name: [] for name in SPLITS}
    for story, members in stories.items():
        tenth = crc32(story.encode(errors="replace")) % 10
        drawn = SPLITS[max(0, tenth - 7)]
        own = [source.split or "train" for source in members]
        name = max(own, key=SPLITS.index)
        if name == "train" and drawn not in named and (drawn == "dev" or named == {None}):
            parts[drawn] += members
        else:
            parts[name] += (s for s in members if s.split in (name, None))
    return parts


class Run:
    """The models of one language, as they are fitted."""

    def __init__(self, course: Course, seed: int) -> None:
        self.course, self.seed = course, seed
        self.walks = deepwalk(course.graph, seed)
        self.files: dict[str, bytes] = {}
        self.models: dict[str, dict[str, Any]] = {}
        self.ensembles: dict[str, dict[str, float]] = {}
        self.figures: dict[str, dict[str, float]] = {}
        self._scores: dict[str, list[Floats]] = {}
        self._dev = [*course.cloze, *course.mixed]

    def _note(self, name: str, scores: list[Floats]) -> None:
        cloze, mixed = self.course.cloze, self.course.mixed
        self._scores[name] = scores
        self.figures[name] = {
            "cloze": accuracy(scores[: len(cloze)], cloze),
            "mixed": accuracy(scores[len(cloze) :], mixed),
        }
        log.info("%s: dev %s", name, self.figures[name])

    def _keep(self, name: str, about: dict[str, Any], arrays: dict[str, Floats]) -> None:
        file = re.sub(r"\W+", "-", name.lower()) + ".npz"
        self.files[file], self.models[name] = pack_arrays(arrays), about | {"file": file}

    def rule(self, name: str, method: str, vectors: Floats | None = None) -> None:
        rule = fit_rule(self.course, method, vectors)
        self._keep(name, {"rule": asdict(rule)}, {} if vectors is None else {"vectors": vectors})
        model = partial(
            baselines.contributions, rule=rule, graph=self.course.graph, vectors=vectors
        )
        self._note(name, scores_on(self.course, self._dev, model))

    def network(
        self, name: str, design: Design, vectors: EventVectors | None = None, keep: bool = True
    ) -> None:
        meanings = self.course.meanings(vectors or shipped_vectors()) if design.meanings else None
        weights = fit_network(
            self.course, design, self.walks, meanings, PASSES if keep else TRIAL_PASSES, self.seed
        )
        if keep:
            self._keep(name, {"design": asdict(design)}, weights)
        model: Scorer = partial(networks.contributions, design=design, w=weights, xp=np)
        self._note(name, scores_on(self.course, self._dev, model, meanings))

    def blend(self, members: Sequence[str]) -> None:
        rows = zip(*(self._scores[name] for name in members), strict=True)
        features = [np.stack(row, -1) for row in rows]
        weights = fit_softmax(features, [lesson.answers for lesson in self._dev])
        name = " + ".join(members)
        self.ensembles[name] = dict(zip(members, weights, strict=True))
        self._note(name, [x @ np.array(weights, np.float32) for x in features])

    def compare(self, vectors: Path | None) -> None:
        """The paper's choices, on dev alone."""
        changes = {f"SGNN, {c}": replace(SGNN, composition=c) for c in COMPOSITIONS}
        changes |= {f"SGNN, {score}": replace(SGNN, score=score) for score in SCORES}
        changes["SGNN, edges only propagate"] = replace(SGNN, edges=False)
        changes["SGNN, shipped event vectors"] = replace(SGNN, meanings=True)
        for name, design in changes.items():
            if design != SGNN or name.endswith(SGNN.composition):
                self.network(name, design, keep=False)
        for folder in sorted(vectors.glob("comparisons/ntn-*")) if vectors else ():
            design = replace(SGNN, meanings=True)
            self.network(f"SGNN, {folder.name}", design, EventVectors(folder), False)

    def write(self, folder: Path, dev: Sequence[Source], about: dict[str, Any]) -> Predictor:
        graph = self.course.graph
        files = self.files | {
            "nodes.txt": "\n".join(graph.nodes).encode(errors="replace"),
            "lexicon.json": json.dumps(self.course.lexicon).encode(),
            "graph.npz": pack_arrays(graph.arrays() | {"counts": self.course.counts}),
        }
        eligible = (
            n for n in (*self.models, *self.ensembles) if n.startswith("SGNN") or n in NETWORKS
        )
        best = max(eligible, key=lambda name: sum(self.figures[name].values()))
        about |= {"models": self.models, "ensembles": self.ensembles, "best": best}
        write_folder(folder, files, about)
        about["calibration"] = calibrate(Predictor(folder), dev, self.seed)
        write_folder(folder, files, about | {"dev_scores": self.figures})
        return Predictor(folder)


def calibrate(predictor: Predictor, dev: Sequence[Source], seed: int) -> list[float]:
    """The weights of the odds, and the share of answers that are proposed at all."""
    cuts = [cut for source in dev if source.narrative for cut in timeline_cuts(source.narrative)]
    cuts = random.Random(seed).sample(cuts, min(CALIBRATED, len(cuts)))
    features, answers = [], []
    for cut in cuts:
        _, steps, _, own = proposal(cut.story, cut.chain, predictor)
        if (answer := Step(*cut.answer[:2])) in steps:
            features.append(own[None])
            answers.append(np.array([steps.index(answer)]))
    if not features:
        return [1.0, 1.0, 0.0, 0.5]
    return [*fit_softmax(features, answers), round(len(features) / len(cuts), 4)]


def train_language(
    parts: dict[str, list[Source]], out: Path, compare: bool, vectors: Path | None, seed: int
) -> list[dict[str, Any]]:
    run = Run(Course(parts["train"], parts["dev"], seed), seed)
    run.rule("PMI", "pmi")
    run.rule("Bigram", "bigram")
    run.rule("Word2vec", "vectors", skip_gram(run.course.chains, len(run.walks), seed))
    run.rule("DeepWalk", "vectors", run.walks)
    for name, design in NETWORKS.items():
        run.network(name, replace(design, score=SCORE[parts["train"][0].lang]))
    for members in ENSEMBLES:
        run.blend(members)
    if compare:
        run.compare(vectors)
    sizes = {"sources": {name: len(part) for name, part in parts.items()}}
    return list(score_predictor(parts["test"], run.write(out, parts["dev"], sizes)))


def train(
    sources: Iterable[Source], out: Path, compare: bool, vectors: Path | None, seed: int
) -> list[dict[str, Any]]:
    """Rows of test scores. A language with too few chains is left to the shipped model."""
    parts, rows, trained = split(sources), [], False
    failure = InputError("there are no chains; give a collection with --db, or files of chains")
    for lang in LANGUAGES:
        own = {name: [s for s in part if s.lang == lang] for name, part in parts.items()}
        if any(own.values()):
            try:
                rows += train_language(own, out / lang, compare, vectors, seed)
                trained = True
            except InputError as error:
                log.warning("%s", failure := error)
    if not trained:
        raise failure
    return rows
