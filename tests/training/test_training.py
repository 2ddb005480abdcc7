"""The trainer end to end, on a tiny encoder made here."""

import json
from dataclasses import replace

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

import thence
from thence.models.folder import ModelFolder
from thence.reading.reader import Reader
from thence.reading.windows import stack
from thence.training.checkpoint import Checkpoint
from thence.training.examples import UNKNOWN, ExampleMaker
from thence.training.reader import Plan, train
from thence.training.restore import restore
from thence.training.sets.base import LabelledSet
from thence.training.sets.held_out import HeldOut

NAMES = ["ann", "bo", "cy", "dora", "ed", "fay"]


def sentence(cook, verb):
    start = len(cook) + 1
    arguments = [{"start": 0, "end": len(cook), "role": "cook"}]
    event = {"start": start, "end": start + len(verb), "type": "baking", "arguments": arguments}
    return {"text": f"{cook} {verb} bread.", "events": [event] if verb == "baked" else []}


@pytest.fixture(scope="module")
def plan(tmp_path_factory):
    folder = tmp_path_factory.mktemp("training")
    pieces = ["<s>", "</s>", "<unk>", "▁", ".", "▁baked", "▁ate", *"abcdefghijklmnopqrstuvwxyz"]
    tokenizer = Tokenizer(models.Unigram([(piece, -1.0) for piece in pieces], 2))
    wrapped = PreTrainedTokenizerFast(tokenizer_object=tokenizer, cls_token="<s>", sep_token="</s>")
    wrapped.save_pretrained(folder / "encoder")
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "num_attention_heads": 2, "intermediate_size": 64}
    BertModel(BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **sizes)).save_pretrained(
        folder / "encoder"
    )
    for name, cooks in (("train", NAMES), ("dev", NAMES[-1:])):
        rows = [sentence(cook, verb) for cook in cooks for verb in ("baked", "ate")]
        (folder / f"{name}.jsonl").write_text("\n".join(map(json.dumps, rows)))
    files, dev = [folder / "train.jsonl"], [folder / "dev.jsonl"]
    plan = Plan(folder / "run", 150, str(folder / "encoder"), 1, 7, files, dev, schema="kitchen")
    train(plan)
    return plan


@pytest.fixture(scope="module")
def shipped():
    return restore(ModelFolder())


def test_a_new_schema_is_learnt_and_exported(plan):
    document = thence.analyze(
        "fay baked bread.", schema="kitchen", lang="en", model=plan.out / "model"
    )
    [event] = [event for event in document.events if event.type]
    assert (event.text, event.type) == ("baked", "baking")
    assert [(a.text, a.role) for a in event.arguments] == [("fay", "cook")]


def test_dev_sentences_are_left_out_and_scored(plan):
    manifest = ModelFolder(plan.out / "model").manifest
    assert manifest["training"]["sets"] == {"train.jsonl": 2 * (len(NAMES) - 1)}
    assert manifest["dev_scores"]["dev.jsonl"]["triggers"] == 100


def test_rerunning_resumes(plan):
    train(replace(plan, steps=152, encoder="not needed again"))
    assert Checkpoint.load(plan.out).step == 152


def test_a_model_without_a_linker_borrows_the_shipped_one(plan):
    document = thence.analyze(
        "fay baked bread.", schema="kitchen", lang="en", model=plan.out / "model"
    )
    assert all(event.salience is not None for event in document.events)


def test_the_shipped_files_restore_to_the_same_network(shipped, articles):
    text = articles["en"]
    inputs = stack(list(shipped.vocabulary.cutter().windows(text, [(0, 51), (53, 183)], "en")))
    states, tags = Reader(ModelFolder()).encoder.run(None, inputs)
    triggers, types, counts = (
        np.array([[0, 1, 1], [1, 8, 8]]),
        np.array([8, 27]),
        inputs["unit_counts"],
    )
    asked = {"states": states, "unit_counts": counts, "triggers": triggers, "types": types}
    found, slots, _, _ = Reader(ModelFolder()).pairs.run(None, {**asked, "own": types < 0})
    network = shipped.network.eval()
    with torch.no_grad():
        ours = network.tags(network.encoder(*map(torch.from_numpy, inputs.values()))).numpy()
        pairs = network.pairs(*map(torch.from_numpy, (states, counts, triggers)))
        our_slots = network.pairs.slots(pairs).numpy()[tuple(found.T)]
    assert np.corrcoef(ours[1].ravel(), tags[1].ravel())[0, 1] > 0.99
    assert np.corrcoef(our_slots.ravel(), slots.ravel())[0, 1] > 0.99


@pytest.mark.parametrize(("marked", "rest"), [("all", 0), ("some", UNKNOWN)])
def test_unmarked_words_are_negatives_only_in_complete_sets(shipped, marked, rest):
    maker = ExampleMaker(shipped.vocabulary.cutter(), shipped.network.labels, HeldOut([]))
    document = thence.Document.from_dict(sentence("ann", "baked"))
    [example] = maker.examples(LabelledSet("set", [document], events=marked))
    assert example.tags["event"].tolist() == [rest, 1, rest, rest]
    assert "entity" not in example.tags


def test_held_out_text_matches_across_tokenisation():
    held_out = HeldOut(["Rain fell. Lee didn’t go, she said."])
    assert "lee did n't go , she said ." in held_out
    assert "Lee did go." not in held_out
