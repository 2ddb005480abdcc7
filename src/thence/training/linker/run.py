"""`thence train linker`: order and coreference heads for a model folder's encoder."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

import torch

from thence.document import Document
from thence.errors import InputError
from thence.evaluation.gold import read_gold
from thence.models.folder import ModelFolder
from thence.reading.reader import Reader
from thence.training.linker import export, public
from thence.training.linker.fit import fit, progress
from thence.training.linker.lessons import Lesson, Read, timeline_lesson
from thence.training.linker.network import LinkerNetwork
from thence.training.linker.tune import tune
from thence.training.sets.held_out import HeldOut, held_out_texts

log = logging.getLogger("thence")
MODEL = "model"


@dataclass
class Plan:
    out: Path
    passes: float
    seed: int
    files: list[Path] = field(default_factory=list)
    dev: list[Path] = field(default_factory=list)
    test: list[Path] = field(default_factory=list)
    data: Path | None = None
    model: Path | None = None
    fresh: bool = False


def train(plan: Plan) -> None:
    base = ModelFolder(plan.model)
    sets, dev = gather(plan, Reader(base))
    torch.manual_seed(plan.seed)
    resumed = base.links and not plan.fresh
    network = export.restore(base) if resumed else LinkerNetwork(base.manifest["sizes"]["width"])

    def report() -> None:
        for name, lessons in dev.items():
            log.info("%s: %s", name, progress(network, lessons))

    mixture = [(lessons, plan.passes * share) for lessons, share in sets.values()]
    steps = fit(network, mixture, plan.seed, report)
    about = {"seed": plan.seed, "steps": steps, "sets": {k: len(v[0]) for k, v in sets.items()}}
    export.export(network, base, plan.out / MODEL, about)
    tune(plan.out / MODEL, [gold for path in plan.dev for gold in read_gold(path, plan.data)])
    log.info("done; use it with --model %s", plan.out / MODEL)


def gather(
    plan: Plan, reader: Reader
) -> tuple[dict[str, tuple[list[Lesson], float]], dict[str, list[Lesson]]]:
    """The training sets, each with its share of the passes, and the dev sets."""
    held = HeldOut(held_out_texts([*plan.dev, *plan.test], plan.data))

    def timelines(documents: list[Document]) -> Iterator[Lesson]:
        for gold in documents:
            if read := Read.of(reader, gold):
                yield timeline_lesson(read, gold)

    sets, dev = {}, {}
    for path in plan.files:
        documents = [gold for gold in read_gold(path, plan.data) if not held.shares(gold.text)]
        sets[path.name] = list(timelines(documents)), 1.0
    for path in plan.dev:
        dev[path.name] = list(timelines(read_gold(path, plan.data)))
    if plan.data:
        sets |= public.training_sets(reader, plan.data, held, plan.out, plan.seed)
        dev |= public.dev_sets(reader, plan.data)
    for name, (lessons, _) in sets.items():
        log.info("%s: %d articles", name, len(lessons))
    if not any(lessons for lessons, _ in sets.values()):
        raise InputError("nothing to train on; give labelled JSON Lines files, --data, or both")
    return sets, dev
