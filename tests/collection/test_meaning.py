"""Search by meaning, tone, and the collection's own event graph."""

from dataclasses import astuple

import pytest

import thence
from thence import Collection, Document

REPORT = (
    "Inspectors raided the Brindle Dairy in Oakhaven on Monday after a complaint from a former "
    "worker. A judge fined the dairy on Friday, and the dairy closed its main plant on Saturday."
)


def test_search_by_meaning_crosses_words_and_languages(news):
    hits = news.search(like="officers detain a suspect")
    assert {"blast-1", "fire-1"} <= {hit.id for hit in hits}
    assert "cup-1" not in {hit.id for hit in hits}
    assert [hit.likeness for hit in hits] == sorted((hit.likeness for hit in hits), reverse=True)
    assert hits[0].events[0].type == "justice.arrest"
    narrowed = news.search("临川", like=("officers", "detain", "suspect"))
    assert {hit.id for hit in narrowed} <= {"fire-1", "fire-2"} and narrowed
    assert news.search(like=("chef", "bake", "cake")) == []


def test_tone_follows_a_story_or_a_participant(news):
    days = news.tone(story=news.story_of("blast-1").id)
    assert [day.period for day in days] == [f"2024-01-0{n}" for n in range(2, 6)]
    assert all(day.sentiment < 0 for day in days)
    [month] = news.tone(participant="Marlow", by="month")
    assert (month.period, month.source.document, month.sentiment > 0) == ("2024-03", "cup-1", True)
    assert [week.period for week in news.tone(by="week", until="2024-01")] == ["2024-01-01"]
    with pytest.raises(thence.InputError, match="week"):
        news.tone(by="fortnight")


def test_the_graph_grows_and_counts_wire_copies_once(tmp_path):
    def count():
        return sum(edge.count for edge in collection.around("fine:object")[0])

    with Collection(tmp_path / "a.db") as collection:
        assert list(collection.graph().edges()) == []
        collection.add(
            Document(f"{REPORT} Edition {n}.", f"w{n}", date="2024-03-10") for n in range(20)
        )
        assert count() == 1
        assert [day.articles for day in collection.tone()] == [1]
        other = (
            "Police raided Vantor Mining in Peru on Monday. A court fined Vantor Mining on Friday."
        )
        collection.add([Document(other, "other", date="2021-06-05")])
        assert count() == 2
        assert ("raid:object", "fine:object", 2) in [
            astuple(e)[:3] for e in collection.graph().edges()
        ]
        [edge] = collection.around("fine:object")[0]
        assert (edge.source, edge.sources[0].then) == ("raid:object", other.split(". ")[1])
        collection.remove("other")
        assert count() == 1


def test_a_collection_teaches_its_own_sequels(tmp_path):
    names = "Abel Boyd Cole Dunn Egan Ford Gale Hart Innes Joyce Kerr Lowe".split()
    texts = (
        f"Police arrested Tom {name} in {2000 + n}. The king knighted {name} in {2001 + n}."
        for n, name in enumerate(names)
    )
    with Collection(tmp_path / "a.db") as collection:
        collection.add(texts)
        best = collection.predict([("arrest", "object")])[0]
    assert best.predicate == "knight"
    assert "knighted" in best.evidence[0].sources[0].then


def test_a_story_and_a_stored_article_can_be_asked(news):
    story = news.narrative(news.story_of("blast-1").id)
    found = news.predict(story, protagonist="Okoro")
    assert {one.protagonist for one in found} == {"Dana Okoro"}
    assert not {"arrest", "charge"} & {one.predicate for one in found}
    assert found[0].evidence[0].event.startswith("blast-")
    assert news.predict("blast-1") == news.predict(news["blast-1"])
