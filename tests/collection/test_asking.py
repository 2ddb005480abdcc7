from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import thence
from thence.collection import related
from thence.relatedness import stories

BLAST = [f"blast-{n}" for n in range(1, 7)]


def groups(collection):
    return sorted(sorted(story.documents) for story in collection.stories())


@pytest.mark.parametrize(
    ("words", "filters", "expected"),
    [
        ("IQUIQUE", {}, ["chile-1"]),
        ("quakes", {}, ["nepal-2"]),
        ('"western Nepal" tents', {}, ["nepal-2"]),
        ("地震", {}, ["chile-2"]),
        ("倉庫 股價", {}, ["fire-2"]),
        ("震地", {}, []),
        (
            None,
            {"type": "justice.arrest", "since": "2024-03", "until": "2024年3月"},
            ["fire-1", "fire-2"],
        ),
        (None, {"type": "justice", "participant": "okoro", "role": "defendant"}, ["blast-6"]),
        (None, {"participant": "Okoro", "role": "authority"}, []),
        (None, {"type": "close", "status": "planned"}, ["blast-3"]),
        (None, {"where": {"Desk": "Business"}}, ["blast-3", "fire-2"]),
        (None, {"since": "2024-03-08", "where": {"lang": "en"}}, ["cup-1", "nepal-2"]),
    ],
)
def test_search(news, words, filters, expected):
    assert sorted(hit.id for hit in news.search(words, **filters)) == expected


def test_a_participant_is_found_behind_a_pronoun(news):
    [hit] = news.search("detectives", type="justice.arrest", participant="Dana Okoro")
    assert hit.sentence == "She was arrested on Tuesday."


@given(st.text("a \"*^:()-{}'震\0\ud800 ") | st.sampled_from(["NOT", "a OR", "title: x", "NEAR("]))
def test_no_text_is_read_as_a_query_language(news, text):
    with suppress(thence.InputError):
        assert news.search(text, participant=text, type=text, where={text: text}) == []


def test_rewordings_are_one_story_and_two_earthquakes_are_two(news):
    expected = [
        BLAST,
        ["chile-1", "chile-2"],
        ["cup-1"],
        ["fire-1", "fire-2"],
        ["nepal-1", "nepal-2"],
    ]
    assert groups(news) == expected


def test_cutting_a_collection_into_blocks_keeps_its_stories(news, tmp_path, monkeypatch):
    monkeypatch.setattr(stories, "BLOCK", 8)
    with thence.Collection(tmp_path / "a.db") as collection:
        collection.add(news)
        assert groups(collection) == groups(news)


def test_story_ids_stay_and_wire_copies_are_marked(news, tmp_path):
    with thence.Collection(tmp_path / "a.db") as collection:
        collection.add(news[name] for name in ("nepal-1", "blast-2", "blast-1"))
        before = {name: story.id for story in collection.stories() for name in story.documents}
        copy = replace(news["blast-1"], id="copy", text=f"TARNWICK (Wire) - {news['blast-1'].text}")
        collection.add([*news, copy])
        after = {name: story.id for story in collection.stories() for name in story.documents}
        assert before.items() < after.items()
        assert collection.stories()[0].copies == {"copy": "blast-1"}


def test_related_scores_as_two_articles_do_and_says_why(news):
    found = news.related("blast-1", top=5)
    assert sorted(one.id for one in found) == BLAST[1:]
    alone = thence.relatedness(news["blast-1"], news[found[0].id])
    assert (alone.score, alone.evidence) == (
        pytest.approx(found[0].score, abs=1e-3),
        found[0].evidence,
    )
    assert news.related(news["blast-1"], top=5) == found


def test_the_index_finds_what_scoring_everything_finds(news, monkeypatch):
    monkeypatch.setattr(related, "BY_TERMS", 2)
    monkeypatch.setattr(related, "BY_GIST", 0)
    for name in ("nepal-1", "chile-1", "fire-2"):
        assert news.related(name, top=1) == news.related(name, top=1, exact=True)


def test_a_storys_timeline_tells_each_happening_once_with_its_sources(news):
    entries = news.timeline(story=news.stories()[0].id)
    kinds = [entry.type for entry in entries]
    wanted = ["disaster.explosion", "justice.arrest", "justice.charge"]
    assert [kind for kind in kinds if kind in wanted] == wanted
    blast = entries[kinds.index("disaster.explosion")]
    assert blast.date == "2024-01-01"
    assert len(blast.sources) >= 4
    assert all(source.sentence in news[source.document].text for source in blast.sources)


def test_a_timeline_of_a_search(news):
    entries = news.timeline(type="disaster.earthquake", until="2024-03-06")
    found = [(entry.date, [source.document for source in entry.sources]) for entry in entries]
    assert found == [("2024-03-05", ["chile-1", "chile-2"]), ("2024-03-06", ["nepal-1"])]


def test_a_verbs_neighbours_follow_the_collection(tmp_path):
    reports = {
        "sport": ["Duarte kicked the ball and scored.", "She passed, shot and kicked again."],
        "crime": ["He kicked and punched the guard.", "They stabbed, robbed and kicked a man."],
    }
    found = {}
    for name, texts in reports.items():
        with thence.Collection(tmp_path / name) as collection:
            collection.add(texts)
            found[name] = [verb.verb for verb in collection.verbs("kick", top=3)]
    assert "punch" in found["crime"]
    assert set(found["sport"]) == {"kick", "score", "pass", "shoot"}
