import json

import pytest

from thence import Document
from thence.document import Source
from thence.sources import decoding

ROWS = [{"Body": "a", "publishedAt": 1704238200, "source": {"name": "Wire"}}, {"body": "b"}]


@pytest.mark.parametrize("name", ["a.json", "a.jsonl", "a"])
@pytest.mark.parametrize(
    "text",
    [
        json.dumps(ROWS),
        json.dumps(ROWS, indent=1),
        json.dumps({"status": "ok", "tags": ["x"], "content": ROWS}, indent=1),
        "\n".join(map(json.dumps, ROWS)),
    ],
    ids=["array", "indented", "held", "lines"],
)
def test_every_shape_gives_the_same_articles(saved, name, text):
    assert [(d.text, d.date, d.meta) for d in saved(name, text)] == [
        ("a", "2024-01-02T23:30:00+00:00", {"source": {"name": "Wire"}}),
        ("b", None, {}),
    ]


def test_an_articles_own_comments_are_not_the_articles(saved):
    [document] = saved("a.json", json.dumps({"text": "a", "comments": [{"text": "b"}]}))
    assert (document.text, document.meta) == ("a", {"comments": [{"text": "b"}]})


def test_two_arrays_of_articles_are_refused(saved):
    [document] = saved("a.json", json.dumps({"train": ROWS, "test": ROWS}))
    assert "train, test" in document.error


def test_what_thence_wrote_is_read_back_unchanged(saved):
    document = Document("a", "1", date="2024-01-02", date_from="page", source=Source("a.html"))
    document.meta = {"body": "kept", "source": "Wire"}
    assert saved("a.jsonl", json.dumps(document.to_dict())) == [document]


def test_a_named_key_that_no_record_has_is_reported(saved, caplog):
    documents = saved("a.json", json.dumps(ROWS), columns={"date": "day"})
    assert [d.error for d in documents] == [None, None]
    assert "no record has the key 'day'" in caplog.text


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
@pytest.mark.parametrize("size", [1000, 1001, 1002])
def test_one_line_longer_than_the_sample(saved, monkeypatch, encoding, size):
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", size)
    text = "警方周一逮捕了两名嫌犯，案件仍在调查中。" * 5
    data = json.dumps([{"text": text}] * 20, ensure_ascii=False).encode(encoding)
    assert [d.text for d in saved("a.json", data)] == [text] * 20
