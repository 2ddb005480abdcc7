"""The file stays sound, with real kills and a real limit on its size."""

import json
import lzma
import resource
import sqlite3
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path

import pytest

from thence import Collection, CollectionError

COUNT = 900


@pytest.fixture
def command(tmp_path):
    rows = (
        {"id": f"n{n}", "text": f"Police arrested {n} people in Leeds after the match."}
        for n in range(COUNT)
    )
    (tmp_path / "in.jsonl").write_text("\n".join(map(json.dumps, rows)))
    options = ["--db", tmp_path / "a.db", "--workers", "1"]
    return [sys.executable, "-m", "thence", "add", tmp_path / "in.jsonl", *options]


def sound_count(path):
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        tables = ("articles", "documents", "facts", "profiles", "gists", "words", "meanings")
        [count] = {db.execute(f"SELECT count(*) FROM {table}").fetchone()[0] for table in tables}
    return count


def finishes(command, path):
    assert subprocess.run(command, capture_output=True).returncode == 0
    with Collection(path) as collection:
        assert sorted(d.id for d in collection) == sorted(f"n{n}" for n in range(COUNT))
    assert sound_count(path) == COUNT


def test_readers_work_beside_a_writer_and_a_kill_loses_nothing(command, tmp_path):
    stored = 0
    with Collection(tmp_path / "a.db") as reader:
        for delay in (0, 0.05):
            with subprocess.Popen(command, stderr=subprocess.DEVNULL) as writer:
                while len(reader) == stored and writer.poll() is None:
                    time.sleep(0.01)
                assert reader.search("Leeds")
                time.sleep(delay)
                writer.kill()
            before, stored = stored, sound_count(tmp_path / "a.db")
            assert before < stored < COUNT
    finishes(command, tmp_path / "a.db")


@pytest.mark.parametrize("limit", [10_000, 2_500_000])
def test_a_full_disk_is_one_line_and_a_rerun_finishes(command, tmp_path, limit):
    def fill():
        resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))

    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=fill)
    assert (done.returncode, "Traceback" in done.stderr) == (1, False)
    assert "full" in done.stderr.splitlines()[-1]
    finishes(command, tmp_path / "a.db")


def other_database(path):
    with closing(sqlite3.connect(path)) as db:
        db.execute("CREATE TABLE articles (id)")


def newer(path):
    Collection(path).close()
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA user_version = 99")


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda path: path.write_text("id,text\n"), "not a thence collection"),
        (other_database, "not a thence collection"),
        (newer, "upgrade thence"),
    ],
)
def test_another_file_is_refused_untouched(tmp_path, make, cause):
    make(path := tmp_path / "a.db")
    before = path.read_bytes()
    with pytest.raises(CollectionError, match=cause):
        Collection(path)
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_asking_never_creates_a_file(tmp_path):
    with pytest.raises(CollectionError, match="thence add"):
        Collection(tmp_path / "typo.db", create=False)
    assert not list(tmp_path.iterdir())


def test_a_file_of_format_one_opens_whole(tmp_path, news):
    old = Path(__file__).with_name("format-1.db.xz")
    (path := tmp_path / "old.db").write_bytes(lzma.decompress(old.read_bytes()))
    with Collection(path) as collection:
        texts = {document.id: document.text for document in collection}
        assert texts == {name: news[name].text for name in ("blast-1", "blast-6", "fire-1")}
        assert collection.search(like=("officers", "detain", "manager"))
        assert (collection["fire-1"].date, collection["fire-1"].date_from) == ("2024-03-07", "user")
        assert all(event.sentiment is not None for event in collection["blast-1"].events)
        assert collection.story("s1").documents == ["blast-1", "blast-6"]
        assert collection.around("arrest")[0]
    assert sound_count(path) == 3
