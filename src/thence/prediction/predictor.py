"""One language's graph and models, behind one interface."""

import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from thence.meaning.events import shipped_vectors
from thence.models.arrays import unpack_arrays
from thence.models.folder import MANIFEST, SHIPPED, Folder, loaded
from thence.prediction import baselines, networks
from thence.prediction.chains import STORY, Step
from thence.prediction.graph import EventGraph
from thence.prediction.questions import Batch, Question, batch_of, word_vector
from thence.reading.arrays import Floats
from thence.reading.windows import Ints

PREDICTORS = SHIPPED.parent / "predictors"
AT_ONCE = 256
PROPOSED, NEAREST, COMMON = 150, 3, 2000


class Predictor:
    def __init__(self, path: Path) -> None:
        shipped = path.parent == PREDICTORS.resolve()
        self.folder = Folder(path, "reinstall thence" if shipped else "train or copy it again")
        self.settings = self.folder.manifest
        arrays = unpack_arrays(self.folder.read("graph.npz"))
        nodes = self.folder.read("nodes.txt").decode().split("\n")
        self.graph = EventGraph.from_arrays(nodes, arrays)
        self.counts: Floats = arrays["counts"].astype(np.float32)
        """How often each node came next in a chain."""
        self.of_story = np.array([node.endswith(f":{STORY}") for node in nodes])
        self._weights: dict[str, dict[str, Floats]] = {}

    @property
    def methods(self) -> list[str]:
        return [*self.settings["models"], *self.settings["ensembles"]]

    def _members(self, method: str) -> Mapping[str, float]:
        return self.settings["ensembles"].get(method, {method: 1.0})

    def _single(self, batch: Batch, name: str) -> Floats:
        about = self.settings["models"][name]
        if name not in self._weights:
            self._weights[name] = unpack_arrays(self.folder.read(about["file"]))
        if "design" in about:
            design = networks.Design(**about["design"])
            return networks.contributions(batch, design, self._weights[name], np)
        vectors = self._weights[name].get("vectors")
        return baselines.contributions(batch, baselines.Rule(**about["rule"]), self.graph, vectors)

    def contributions(self, questions: Sequence[Question], method: str | None = None) -> Floats:
        """What each context event adds to each candidate's score. The default is dev's best."""
        members = self._members(method or self.settings["best"])
        designs = (self.settings["models"][name].get("design", {}) for name in members)
        meanings = any(design.get("meanings") for design in designs)
        batch = batch_of(questions, self.graph, shipped_vectors() if meanings else None)
        return np.sum([weight * self._single(batch, name) for name, weight in members.items()], 0)

    def scores(self, questions: Sequence[Question], method: str | None = None) -> list[Floats]:
        found: dict[int, Floats] = {}
        for numbers in alike(questions, AT_ONCE):
            rows = self.contributions([questions[n] for n in numbers], method).sum(1)
            found |= dict(zip(numbers, rows, strict=True))
        return [found[n] for n in range(len(questions))]

    @cached_property
    def lexicon(self) -> dict[str, Any]:
        """Verbs' `forms`, the head words of `actors`, and each predicate's `usual` participant."""
        return json.loads(self.folder.read("lexicon.json"))

    @cached_property
    def _actors(self) -> set[str]:
        return set(self.lexicon["actors"])

    def is_actor(self, head: str) -> bool:
        """Whether it is a person or an organisation, where that can be told."""
        return not (head and self._actors) or head in self._actors

    @cached_property
    def _common(self) -> tuple[Ints, Floats]:
        nodes = np.argsort(-self.graph.leaving, kind="stable")[:COMMON]
        names = (Step.of_node(self.graph.nodes[n]).predicate for n in nodes)
        return nodes, np.array([word_vector(name, True) for name in names])

    def _stand_ins(self, step: Step) -> list[int]:
        """Its node or, for an event that the graph hardly knows, the nearest common ones."""
        number = self.graph.numbers.get(step.node, 0)
        if self.graph.leaving[number] > 1:
            return [number]
        nodes, vectors = self._common
        fitting = self.of_story[nodes] == (step.slot == STORY)
        cosines = vectors @ word_vector(step.predicate, True) + 2 * fitting
        return nodes[np.argsort(-cosines, kind="stable")[:NEAREST]].tolist()

    def propose(self, context: Sequence[Step], story: bool) -> list[int]:
        """The nodes that most often come soon after the context, and the commonest."""
        own = [step for step in context if (step.slot == STORY) == story]
        weights = np.zeros(len(self.counts), np.float32)
        for back, step in enumerate(reversed(own)):
            numbers = self._stand_ins(step)
            weights[numbers] += 0.8**back / len(numbers)
        rows = np.flatnonzero(weights)
        reached = weights[rows] / self.graph.near_totals[rows] @ self.graph.near[rows]
        chances = reached + 0.3 * self.counts / self.counts.sum()
        chances *= (self.counts > 0) & (self.of_story == story)
        best = np.argsort(-chances, kind="stable")[:PROPOSED]
        return best[chances[best] > 0].tolist()

    def odds_features(self, scores: Floats, nodes: Sequence[int], repeated: Floats) -> Floats:
        """A score says how well an event fits, and its count how common it is."""
        return np.stack([scores, np.log(self.counts[nodes].clip(1)), repeated], -1)

    def probabilities(self, features: Floats) -> Floats:
        """That each proposed event is the very next. Some chance is left for the rest."""
        *weights, reached = self.settings["calibration"]
        logits = features @ np.array(weights, np.float32)
        return reached * softmax(logits)


def softmax(logits: Floats) -> Floats:
    powers = np.exp(logits - logits.max())
    return powers / powers.sum()


def alike(questions: Sequence[Question], size: int) -> Iterator[list[int]]:
    """Batches with equally many candidates, and contexts of like length."""
    groups = defaultdict(list)
    for n in sorted(range(len(questions)), key=lambda n: len(questions[n].context)):
        groups[len(questions[n].candidates)].append(n)
    for numbers in groups.values():
        yield from (numbers[start : start + size] for start in range(0, len(numbers), size))


def predictor_for(lang: str, folder: str | os.PathLike[str] | None = None) -> Predictor:
    """A folder that was trained on one language leaves the other to the shipped model."""
    path = PREDICTORS / lang
    if folder and (Path(folder, lang).exists() or not any(Path(folder).glob(f"*/{MANIFEST}"))):
        path = Path(folder, lang)
    return loaded(Predictor, path)
