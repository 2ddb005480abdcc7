import json

import pytest

import thence
from thence import Document, InputError


@pytest.mark.parametrize("lang", ["en", "zh"])
def test_round_trip_through_json(articles, lang):
    document = thence.analyze(articles[lang], title="T", date="2024-01-02")
    assert document.events
    assert Document.from_dict(json.loads(json.dumps(document.to_dict()))) == document


def test_the_origin_of_a_date_round_trips():
    document = Document("x", date="2024-01-02", date_from="page")
    assert Document.from_dict(document.to_dict()) == document


def test_unknown_keys_are_kept_in_meta():
    document = Document.from_dict(
        {"text": "x", "topic": "sport", "source": "Wire", "meta": {"a": 1}}
    )
    assert document.meta == {"a": 1, "topic": "sport", "source": "Wire"}


def test_gold_spans_take_their_text_from_the_document():
    document = Document.from_dict({"text": "Lee left", "events": [{"start": 4, "end": 8}]})
    assert document.events[0].text == "left"


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({}, '"text"'),
        ({"text": 3}, '"text"'),
        ({"text": "x", "events": [{"start": 0, "end": 9}]}, "outside"),
        ({"text": "x", "events": ["x"]}, '"events"'),
        ({"text": "x", "timeline": "soon"}, '"timeline"'),
    ],
)
def test_bad_data_names_its_fault(data, cause):
    with pytest.raises(InputError, match=cause):
        Document.from_dict(data)
