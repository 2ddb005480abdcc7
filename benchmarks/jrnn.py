"""JRNN on DuEE: with and without each memory, and beside a pipeline. Needs the `train` extra.

python benchmarks/jrnn.py DATA [--model DIR] [--steps N]
"""

import argparse
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from thence.evaluation.gold import read_gold
from thence.evaluation.scores import score_events
from thence.models.folder import MEMORIES, ModelFolder
from thence.training.examples import ExampleMaker
from thence.training.export import export
from thence.training.loop import fit
from thence.training.restore import restore
from thence.training.sets.base import LabelledSet
from thence.training.sets.held_out import HeldOut
from thence.training.tune import Trials

MEASURES = ("trigger identification", "triggers", "argument identification", "arguments")
KEEP = {
    "joint": lambda example: example,
    "triggers": lambda example: replace(example, triggers={}),
    "arguments": lambda example: replace(example, tags={}),
}


class TwoEncoders:
    """The pipeline's first network finds the triggers; its second reads their arguments."""

    def __init__(self, first, second):
        self.first, self.second = first, second

    def run(self, names, inputs):
        return self.second.run(names, inputs)[0], self.first.run(names, inputs)[1]


def report(name, trials, settings, test):
    trials.model.settings["duee"] = settings
    pairs = trials.pairs(test, "duee")
    groups = (
        pairs,
        [pair for pair in pairs if len(pair[0].events) == 1],
        [pair for pair in pairs if len(pair[0].events) > 1],
    )
    cells = [" / ".join(f"{s[m].f1:.1f}" for m in MEASURES) for s in map(score_events, groups)]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def train_further(model, splits, keep, steps, folder):
    run = restore(model)
    held_out = HeldOut(document.text for document in splits["dev"] + splits["test"])
    maker = ExampleMaker(run.vocabulary.cutter(), model.labels, held_out)
    examples = map(keep, maker.examples(LabelledSet("duee", splits["train"], schema="duee")))
    fit(run, [([e for e in examples if e.tags or e.triggers], 1)], maker.choices, steps, folder)
    export(run, folder)
    return Trials(folder)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--model", type=Path)
    parser.add_argument("--steps", type=int, default=120)
    options = parser.parse_args()
    splits = {
        split: read_gold(options.data / "extraction" / "duee" / f"{split}.jsonl.xz")
        for split in ("train", "dev", "test")
    }
    model, trials = ModelFolder(options.model), Trials(options.model)
    chosen = model.settings["duee"]
    print(f"Each cell: {' / '.join(MEASURES)}. Chosen on dev: {chosen}\n")
    print("| Decoder | All | One event | Several |\n|---|---|---|---|")
    alone = [[name] for name in MEMORIES]
    without = [[other for other in MEMORIES if other != name] for name in MEMORIES]
    for memories in ([], *alone, *without, list(MEMORIES)):
        name = " + ".join(memories) or "no memory"
        report(name, trials, replace(chosen, memories=memories), splits["test"])

    # The pipeline's stages need training apart, so a joint network gets the same extra steps.
    with TemporaryDirectory() as scratch:
        joint, first, second = (
            train_further(model, splits, keep, options.steps, Path(scratch, name))
            for name, keep in KEEP.items()
        )
        report("joint, trained further", joint, chosen, splits["test"])
        second.reader.encoder = TwoEncoders(first.reader.encoder, second.reader.encoder)
        report("pipeline, trained further", second, replace(chosen, memories=[]), splits["test"])


if __name__ == "__main__":
    main()
