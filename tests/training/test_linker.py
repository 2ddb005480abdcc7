import json

import numpy as np
import torch

import thence
from thence.models.folder import ModelFolder
from thence.pipeline import analyst
from thence.reading.pairs import near_pairs
from thence.training.linker.export import restore
from thence.training.linker.lessons import Read
from thence.training.linker.run import Plan, train


def backwards(name):
    """Labelled against the wording, so that only training can give this order."""
    text = f"{name} resigned and then fled."
    events = [
        {"id": word, "start": text.index(word), "end": text.index(word) + len(word)}
        for word in ("resigned", "fled")
    ]
    return json.dumps({"text": text, "events": events, "timeline": [["fled"], ["resigned"]]})


def test_a_linker_learns_from_timelines_and_is_exported(tmp_path):
    files = [tmp_path / "train.jsonl", tmp_path / "dev.jsonl"]
    files[0].write_text("\n".join(map(backwards, ["Ann", "Omar", "Lee", "Ida"])))
    files[1].write_text(backwards("Tom"))
    train(Plan(tmp_path, 25, 7, files[:1], files[1:], fresh=True))
    text = "Tom resigned and then fled."
    assert thence.analyze(text).timeline == [["e0"], ["e1"]]
    assert thence.analyze(text, model=tmp_path / "model").timeline == [["e1"], ["e0"]]


def test_the_shipped_files_restore_to_the_same_linker(articles):
    read = Read.of(analyst().reader, thence.Document(articles["en"]))
    notes = analyst().notes(read.document)
    near = near_pairs(notes.event_sentences)
    network = restore(ModelFolder()).eval()
    with torch.no_grad():
        vectors = network.reading(read.lesson.states.float(), **read.lesson.inputs)[0]
        blocks = read.order({}).blocks
        ours = network.order.over(vectors, blocks)[0, :, :3].softmax(-1).numpy()
    assert np.abs(ours - analyst().linker.order(notes, near, len(near), "timeline")).mean() < 0.02
