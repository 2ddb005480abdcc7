"""`thence train reader`: gather the sets, start or resume a run, and train it."""

import logging
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

import torch

from thence.errors import InputError, check_choice
from thence.evaluation.gold import read_gold, records
from thence.evaluation.scores import score_events
from thence.models.folder import OPEN, ModelFolder
from thence.models.schema import Labels, news_schema
from thence.training import checkpoint, pretrained
from thence.training.checkpoint import Checkpoint
from thence.training.examples import ExampleMaker
from thence.training.export import export
from thence.training.loop import fit
from thence.training.restore import restore
from thence.training.sets.base import LabelledSet
from thence.training.sets.held_out import HeldOut, held_out_texts
from thence.training.sets.own import own_set, schema_of
from thence.training.sets.public import public_dev_sets, public_sets
from thence.training.tune import DevSet, tune

log = logging.getLogger("thence")
VOCABULARY = 48_000
MODEL = "model"


@dataclass
class Plan:
    out: Path
    steps: int
    encoder: str
    layers: int
    seed: int
    files: list[Path] = field(default_factory=list)
    dev: list[Path] = field(default_factory=list)
    test: list[Path] = field(default_factory=list)
    data: Path | None = None
    schema: str = "news"
    start: str | None = None


def train(plan: Plan) -> None:
    sets = [own_set(path, plan.data, plan.schema) for path in plan.files]
    if plan.data:
        sets += public_sets(plan.data)
    held = held_out_texts(plan.dev + plan.test, plan.data)
    if not sets:
        raise InputError("nothing to train on; give labelled JSON Lines files, --data, or both")
    run = _open(plan, sets)
    maker = ExampleMaker(run.vocabulary.cutter(), run.network.labels, HeldOut(held))
    mixture = []
    for source in sets:
        try:
            if source.schema:
                check_choice("schema", source.schema, run.network.labels.schemas)
            examples = list(maker.examples(source))
        except InputError as error:
            raise InputError(f"{source.name}: {error}") from error
        pieces = sum(len(example.window.pieces) for example in examples)
        log.info("%s: %d windows, %d pieces", source.name, len(examples), pieces)
        if examples:
            mixture.append((examples, source.passes))
            run.about["sets"][source.name] = len(examples)
    if not mixture:
        raise InputError("no labelled sentence is left once the held-out ones are removed")
    fit(run, mixture, maker.choices, plan.steps, plan.out)
    export(run, plan.out / MODEL)
    tune(plan.out / MODEL, list(dev_sets(plan)))
    log.info("done; use it with --model %s", plan.out / MODEL)


def dev_sets(plan: Plan) -> Iterator[DevSet]:
    for path in plan.dev:
        measures = {plan.schema: ["triggers", "roles by head word"]}
        if plan.schema == "news":
            measures[OPEN] = ["event mentions"]
        yield DevSet(path.name, read_gold(path, plan.data), plan.schema, score_events, measures)
    if plan.data:
        yield from public_dev_sets(plan.data)


def _open(plan: Plan, sets: list[LabelledSet]) -> Checkpoint:
    if (plan.out / checkpoint.NAME).exists():
        run = Checkpoint.load(plan.out)
        log.info("resuming at step %d", run.step)
        return run
    if plan.start:
        run = restore(ModelFolder(None if plan.start == "shipped" else plan.start))
        run.about["seed"] = plan.seed
        return run
    torch.manual_seed(plan.seed)
    names = dict.fromkeys(s.schema for s in sets if s.schema and s.schema != "news")
    schemas = [
        schema_of(name, [d for s in sets if s.schema == name for d in s.documents])
        for name in names
    ]
    texts = chain((d.text for s in sets for d in s.documents), _corpus_sample(plan.data))
    network, vocabulary = pretrained.start(
        plan.encoder, plan.layers, VOCABULARY, texts, Labels([news_schema(), *schemas])
    )
    return Checkpoint(network, vocabulary, {"encoder": plan.encoder, "seed": plan.seed, "sets": {}})


def _corpus_sample(data: Path | None) -> Iterator[str]:
    """Unlabelled news, so that the vocabulary covers more than the labelled sets' words."""
    for path in sorted(data.glob("corpora/*/train*.jsonl.xz")) if data else ():
        yield from (row["text"][:1500] for row in islice(records(path), 600) if "text" in row)
