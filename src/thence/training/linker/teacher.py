"""The order teacher: CE-TRE on a large encoder, all of it trained on MATRES and TB-Dense."""

import logging
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

from thence.document import MAX_CHARACTERS, Document
from thence.evaluation.gold import read_gold
from thence.models.schema import Labels, news_schema
from thence.reading.passage import Passage, passages, split
from thence.reading.windows import Ints, by_length, stack
from thence.training import pretrained
from thence.training.linker.order import OrderHead
from thence.training.linker.targets import Labelled, OrderTargets, labelled_pairs

log = logging.getLogger("thence")
ENCODER = "FacebookAI/roberta-base"
SCHEMES = ("matres", "tbdense")
EPOCHS, FROZEN_LAYERS, PACK = 4, 4, 150
PRETRAINED_RATE, NEW_RATE = 4e-5, 7e-4
USUAL_PAIRS = 60


@dataclass
class Lesson:
    passage: Passage
    events: Ints
    targets: OrderTargets


class Teacher(nn.Module):
    def __init__(self, encoder: str = ENCODER) -> None:
        super().__init__()
        network, vocabulary = pretrained.start(encoder, 12, 0, [], Labels([news_schema()]))
        self.encoder, self.cutter = network.encoder, vocabulary.cutter()
        self.order = OrderHead(network.sizes.width)

    def lesson(self, document: Document, labels: Mapping[str, Labelled]) -> Lesson:
        [passage] = passages(split(document), self.cutter, PACK, MAX_CHARACTERS)
        events = passage.units(sorted(document.events, key=lambda event: event.start))
        return Lesson(passage, events, OrderTargets(passage, events, labels))

    def forward(self, lesson: Lesson) -> Tensor:
        rows: dict[int, Tensor] = {}
        for batch in by_length(lesson.passage.windows, 1200):
            states = self.encoder(**{k: torch.from_numpy(v) for k, v in stack(batch).items()})
            rows |= {id(w): row[w.owned] for w, row in zip(batch, states, strict=True)}
        states = torch.cat([rows[id(window)] for window in lesson.passage.windows])
        return self.order.over(states[lesson.events[:, 0]], lesson.targets.blocks)


def gold_lessons(teacher: Teacher, data: Path, part: str) -> list[Lesson]:
    """TB-Dense's articles are MATRES's too, and are read once for both."""
    documents = {}
    labels: dict[str | None, dict[str, Labelled]] = {}
    for scheme in SCHEMES:
        for document in read_gold(data / "temporal" / scheme / f"{part}.jsonl.xz"):
            if document.relations and document.meta.get("tbdense_split") != "test":
                documents[document.id] = document
                labels.setdefault(document.id, {})[scheme] = labelled_pairs(document, scheme)
    return [teacher.lesson(documents[name], labels[name]) for name in documents]


def train_teacher(data: Path, file: Path, seed: int) -> Teacher:
    """The teacher in `file`, trained further if it has not had all its epochs."""
    torch.manual_seed(seed)
    teacher, done = Teacher(), 0
    if file.exists():
        state = torch.load(file, weights_only=True)
        teacher.load_state_dict(state["weights"])
        done = state["epochs"]
    if done == EPOCHS:
        return teacher.eval()
    encoder = teacher.encoder
    for part in (encoder.pieces, encoder.positions, encoder.norm, encoder.layers[:FROZEN_LAYERS]):
        part.requires_grad_(False)
    named = [(name, p) for name, p in teacher.named_parameters() if p.requires_grad]
    groups = [
        {"params": [p for name, p in named if name.startswith("encoder.layers") == old]}
        for old in (True, False)
    ]
    optimizer = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    lessons, dev = gold_lessons(teacher, data, "train"), gold_lessons(teacher, data, "dev")
    lessons += [lesson for lesson in lessons if "tbdense" in lesson.targets.labels]  # there are few
    steps = EPOCHS * len(lessons)
    for epoch in range(done, EPOCHS):
        teacher.train()
        order = random.Random(seed + epoch).sample(lessons, len(lessons))
        for step, lesson in enumerate(order, epoch * len(lessons) + 1):
            scale = min(step / 60, (steps - step + 1) / (steps - 60))
            for group, rate in zip(
                optimizer.param_groups, (PRETRAINED_RATE, NEW_RATE), strict=True
            ):
                group["lr"] = rate * scale
            with torch.autocast("cpu", torch.bfloat16, torch.cpu._is_avx512_bf16_supported()):
                losses = lesson.targets.losses(teacher(lesson))
            (torch.stack(list(losses.values())).sum() / USUAL_PAIRS).backward()
            nn.utils.clip_grad_norm_([p for _, p in named], 5.0)
            optimizer.step()
            optimizer.zero_grad()
            if step % 50 == 0:
                log.info("teacher: step %d/%d", step, steps)
        log.info("teacher: dev accuracy %s", _accuracy(teacher.eval(), dev))
        torch.save({"weights": teacher.state_dict(), "epochs": epoch + 1}, file)
    return teacher


@torch.no_grad()
def _accuracy(teacher: Teacher, lessons: list[Lesson]) -> dict[str, float]:
    right: dict[str, list[float]] = {scheme: [] for scheme in SCHEMES}
    for lesson in lessons:
        outputs, targets = teacher(lesson)[0], lesson.targets
        for scheme, known in targets.labels.items():
            best = targets.logits(outputs, scheme)[targets.rows[scheme]].argmax(-1, keepdim=True)
            right[scheme] += known.values.gather(1, best).flatten().tolist()
    return {scheme: round(float(np.mean(hits)), 3) for scheme, hits in right.items()}


def teacher_labels(
    documents: Sequence[Document], data: Path, out: Path, seed: int
) -> list[dict[str, Tensor]]:
    """For each document, its pairs in the same or adjacent sentences and each scheme's chances.

    The teacher and its labels are kept in `out`, and a rerun goes on where the last one stopped.
    It labels in fp32: int8 costs it six points of TB-Dense's dev accuracy.
    """
    out.mkdir(parents=True, exist_ok=True)
    file, partial = out / "taught.pt", out / "taught.part"
    labels = torch.load(file, weights_only=True) if file.exists() else []
    if len(labels) < len(documents):
        teacher = train_teacher(data, out / "teacher.pt", seed).eval()
    while len(labels) < len(documents):
        labels += [_label(teacher, d) for d in documents[len(labels) : len(labels) + 100]]
        torch.save(labels, partial)
        partial.replace(file)
        log.info("teacher: labelled %d/%d articles", len(labels), len(documents))
    return labels[: len(documents)]


@torch.no_grad()
def _label(teacher: Teacher, document: Document) -> dict[str, Tensor]:
    lesson = teacher.lesson(document, {})
    targets = lesson.targets
    adjacent = np.diff(lesson.passage.sentences[lesson.events[targets.pairs, 0]])[:, 0] <= 1
    outputs = teacher(lesson)[:, adjacent]
    chances = {s: targets.logits(outputs, s).softmax(-1).mean(0).half() for s in SCHEMES}
    return {"pairs": torch.from_numpy(targets.pairs[adjacent]), **chances}
