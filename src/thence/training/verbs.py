"""Verb vectors specialised by Attract-Repel: verbs of one VerbNet class draw together."""

import json
import lzma
import random
from collections import defaultdict
from pathlib import Path

import torch
from torch.nn import functional

from thence.evaluation.gold import records
from thence.reading.arrays import Floats
from thence.reading.units import HAN, fold

STEPS, BATCH, MARGIN, KEEP, RATE = 1500, 256, 0.6, 0.5, 0.004


def _translations(data: Path) -> dict[str, list[str]]:
    found: dict[str, list[str]] = defaultdict(list)
    for row in records(data / "relevance" / "cedict_verbs" / "verbs.jsonl.xz"):
        if all(map(HAN.match, row["zh"])):
            found[fold(row["zh"])] += row["en"]
    return found


def verb_classes(data: Path) -> dict[str, list[str]]:
    """English verbs with their classes, and Chinese ones with those of their translations."""
    verbnet = json.loads(lzma.decompress((data / "relevance/verbnet/verbnet.json.xz").read_bytes()))
    classes = defaultdict(list)
    for name, members in verbnet["members"].items():
        for verb in members:
            classes[verb.lower()].append(name)
    for word, verbs in _translations(data).items():
        if names := [name for verb in verbs for name in classes.get(verb, ())]:
            classes[word] = sorted(set(names), key=lambda name: (-names.count(name), name))
    return dict(classes)


def specialise(vectors: Floats, classes: dict[str, list[str]], data: Path) -> Floats:
    """Pairs are two English verbs of a class, or a Chinese verb and its translation.

    Chinese verbs so meet through a shared translation, or through two of one class.
    """
    rows = {verb: n for n, verb in enumerate(classes)}
    members = defaultdict(list)
    for verb, names in classes.items():
        for name in names if verb.isascii() else ():
            members[name].append(rows[verb])
    groups = [(row, group) for group in members.values() if len(group) > 1 for row in group]
    translated = [
        (rows[word], rows[verb])
        for word, verbs in _translations(data).items()
        for verb in verbs
        if word in rows and verb in rows
    ]
    numbers = {name: n for n, name in enumerate(members)}
    belongs = torch.zeros(len(rows), len(numbers))
    for verb, names in classes.items():
        belongs[rows[verb], [numbers[name] for name in names if name in numbers]] = 1
    chance, original = random.Random(13), torch.from_numpy(vectors)
    table = torch.nn.Embedding.from_pretrained(original.clone(), freeze=False, sparse=True)
    optimizer = torch.optim.SparseAdam(table.parameters(), RATE)
    for _ in range(STEPS):
        pairs = [(row, chance.choice(group)) for row, group in chance.sample(groups, BATCH // 2)]
        ids = torch.tensor(pairs + chance.sample(translated, BATCH // 2)).flatten()
        now = functional.normalize(table(ids), dim=-1)
        cosines = now @ now.T
        together = cosines[torch.arange(len(ids)), torch.arange(len(ids)) ^ 1]
        nearest_other = cosines.masked_fill(belongs[ids] @ belongs[ids].T > 0, -1).amax(1)
        drift = (now - original[ids]).square().sum(1)
        ((MARGIN + nearest_other - together).relu() + KEEP * drift).sum().backward()
        optimizer.step()
        optimizer.zero_grad()
    return functional.normalize(table.weight.detach(), dim=-1).numpy()
