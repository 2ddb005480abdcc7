import json
import lzma

from thence.evaluation.propbank import read_ewt

TEXT = "Ice melted and salt was spread in town"
TREE = [
    ("NOUN", "NN", "_", 2, "nsubj"),
    ("VERB", "VBD", "_", 0, "root"),
    ("CCONJ", "CC", "_", 6, "cc"),
    ("NOUN", "NN", "_", 6, "nsubj:pass"),
    ("AUX", "VBD", "_", 6, "aux:pass"),
    ("VERB", "VBN", "Voice=Pass", 2, "conj"),
    ("ADP", "IN", "_", 8, "case"),
    ("NOUN", "NN", "_", 6, "obl"),
]


def span(words, **more):
    return {"start": TEXT.index(words), "end": TEXT.index(words) + len(words), **more}


def test_patients_become_subjects_or_objects_by_voice(tmp_path):
    rows = [
        "\t".join(map(str, (n, word, word, *rest, "_", "_")))
        for n, (word, rest) in enumerate(zip(TEXT.split(), TREE, strict=True), 1)
    ]
    events = [
        span("melted", arguments=[span("Ice", role="ARG1")]),
        span("was", arguments=[]),
        span("spread", arguments=[span("salt", role="ARG1"), span("in town", role="ARGM-LOC")]),
    ]
    record = {"text": TEXT, "sentences": [span(TEXT, srl=True)], "events": events}
    for name, text in (
        ("conllu", "\n".join([f"# text = {TEXT}", *rows])),
        ("jsonl", json.dumps(record)),
    ):
        (tmp_path / f"dev.{name}.xz").write_bytes(lzma.compress(text.encode()))
    [(document, _)] = read_ewt(tmp_path / "dev.jsonl.xz")
    assert [[(a.slot, a.text) for a in event.arguments] for event in document.events] == [
        [("subject", "Ice")],
        [("object", "salt"), ("place", "town")],
    ]
