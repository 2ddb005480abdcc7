import json
import shutil
from dataclasses import astuple

import pytest

import thence
from thence import Collection, CollectionError, Document
from thence.models.folder import SHIPPED

ARREST = "Police arrested Omar Diallo in Leeds on Monday, and charged him with fraud."
FLOOD = "A flood destroyed forty homes near the river."


@pytest.fixture
def empty(tmp_path):
    with Collection(tmp_path / "a.db") as collection:
        yield collection


def write(path, *rows):
    path.parent.mkdir(exist_ok=True)
    path.write_text("\n".join(map(json.dumps, rows)))
    return thence.read(path)


def texts(documents):
    return sorted(document.text for document in documents)


def test_a_stored_article_is_its_analysis_and_adding_again_changes_nothing(empty):
    given = Document(
        ARREST + "\ud800", "a", title="T\0", date="2024-01-02", meta={"desk": [1, "罪"]}
    )
    assert astuple(empty.add([given, FLOOD, FLOOD])) == (2, 0, 1, 0)
    assert astuple(empty.add([given, FLOOD])) == (0, 0, 2, 0)
    assert empty["a"] == thence.analyze(given)


def test_a_changed_article_replaces_itself_in_every_index(empty, tmp_path):
    empty.add(write(tmp_path / "a.jsonl", {"id": "a", "text": ARREST}))
    edited = ARREST.replace("Leeds", "York")
    assert empty.add(write(tmp_path / "b.jsonl", {"id": "a", "text": edited})).replaced == 1
    assert (texts(empty), texts(empty.superseded())) == ([edited], [ARREST])
    assert (empty.search("Leeds"), len(empty.search("York"))) == ([], 1)


def test_a_rewritten_article_is_announced_and_its_old_text_kept(empty, tmp_path, caplog):
    for text in (ARREST, FLOOD):
        empty.add(write(tmp_path / "a.jsonl", {"id": "x1", "text": text}))
    assert (texts(empty), texts(empty.superseded())) == ([FLOOD], [ARREST])
    assert "x1: replaced" in caplog.text


def test_two_articles_with_one_id_are_both_kept(empty, tmp_path, caplog):
    rows = [{"id": "1", "text": text} for text in (ARREST, FLOOD, "Lee died.")]
    for _ in range(2):
        empty.add(write(tmp_path / "a.jsonl", *rows[:2]))
        empty.add(write(tmp_path / "b.jsonl", rows[2]))
        assert texts(empty) == sorted(row["text"] for row in rows)
    assert caplog.text.count("another article has this id") == 2


def test_rows_that_move_or_files_that_share_a_name_lose_nothing(empty, tmp_path):
    empty.add(write(tmp_path / "a.jsonl", {"text": ARREST}))
    assert astuple(empty.add(write(tmp_path / "a.jsonl", {"text": FLOOD}, {"text": ARREST}))) == (
        1,
        0,
        1,
        0,
    )
    empty.add(write(tmp_path / "more" / "a.jsonl", {"text": ARREST + " He fled."}))
    assert len(empty) == 3


def test_a_bad_article_is_counted_and_the_rest_are_stored(empty):
    assert astuple(empty.add(["", None, "警察は月曜日に男二人を逮捕した。", FLOOD])) == (1, 0, 0, 3)


def test_removing(empty):
    empty.add([Document(ARREST, "a"), Document(FLOOD, "b")])
    empty.stories()
    with pytest.raises(CollectionError, match="'c'"):
        empty.remove("a", "c")
    empty.remove("a")
    assert [story.documents for story in empty.stories()] == [["b"]]
    assert (empty.search("Diallo"), empty.related("b"), "a" in empty) == ([], [], False)


def test_a_corrected_date_survives_a_refresh_and_a_change(tmp_path):
    newer = shutil.copytree(SHIPPED, tmp_path / "model")
    manifest = json.loads((newer / "manifest.json").read_bytes())
    (newer / "manifest.json").write_text(json.dumps(manifest | {"note": "newer"}))
    with Collection(tmp_path / "a.db") as collection:
        collection.add([Document(ARREST, "a", date="2020-05-06")])
        collection.correct_date("a", "2 Jan 2024")
        assert collection.refresh().replaced == 0
    with Collection(tmp_path / "a.db", model=newer) as collection:
        assert [collection.refresh().replaced for _ in range(2)] == [1, 0]
        assert collection["a"].events[0].date == "2024-01-01"
        collection.add([Document(ARREST + " He fled.", "a", date="2020-05-06")])
        assert (collection["a"].date, collection["a"].date_from) == ("2024-01-02", "user")


def test_profiles_of_another_release_are_worked_out_again(empty):
    empty.add([Document(ARREST, "a"), Document(ARREST + " He fled.", "b")])
    before = empty.related("a")
    empty._store.db.execute("UPDATE articles SET scorer = 'old'")
    empty._store.db.execute("UPDATE profiles SET data = x'00'")
    assert empty.related("a") == before
