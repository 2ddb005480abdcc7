import datetime
import itertools
import subprocess
import sys

import pytest

import thence
from thence import Document, InputError
from thence.document import MAX_CHARACTERS


def test_one_bad_item_does_not_end_a_batch(articles, caplog):
    items = ["", " ", None, "警察は月曜日に男二人を逮捕した。", articles["en"]]
    results = list(thence.analyze_many(items))
    assert [bool(result.events) for result in results] == [False, False, False, False, True]
    assert [bool(result.error) for result in results] == [False, False, True, True, False]
    assert "item 4" in caplog.text


def test_results_depend_on_neither_batch_nor_workers(articles):
    texts = [f"{articles[lang]}\n{n}" for n in range(30) for lang in ("en", "zh")]
    alone = [thence.analyze(text) for text in texts]
    assert list(thence.analyze_many(texts, workers=2)) == alone


@pytest.mark.parametrize("workers", [1, 2])
def test_analyze_many_is_lazy(articles, workers):
    endless = itertools.repeat(articles["en"])
    assert next(thence.analyze_many(endless, workers=workers)).events


def test_workers_need_no_main_guard_and_no_torch(tmp_path, examples):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, thence\n"
        "docs = list(thence.read(sys.argv[1])) * 4\n"
        "print(len(list(thence.analyze_many(docs, workers=2))), 'torch' in sys.modules)\n"
    )
    done = subprocess.run([sys.executable, script, examples], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("60 False\n", "")


def test_a_document_is_copied_and_keeps_its_fields():
    given = Document("Police arrested Lee.", id="a", url="u", meta={"desk": "crime"})
    result = thence.analyze(given, title="T", date=datetime.date(2024, 1, 2))
    assert (result.id, result.url, result.meta) == ("a", "u", {"desk": "crime"})
    assert (result.title, result.date, result.lang) == ("T", "2024-01-02", "en")
    assert result.events
    assert not given.events


def test_a_batch_date_serves_only_undated_documents():
    results = thence.analyze_many([Document("a", date="2020-05-06"), "b"], date="2024-01-02")
    assert [result.date for result in results] == ["2020-05-06", "2024-01-02"]


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda: thence.analyze("x" * (MAX_CHARACTERS + 1)), "longer than"),
        (lambda: thence.analyze("x", schema="ace"), "news"),
        (lambda: thence.analyze("x", lang="fr"), "en, zh"),
        (lambda: thence.analyze(b"x"), "bytes"),
        (lambda: thence.analyze_many("one text"), "analyze for one"),
        (lambda: thence.analyze_many([], workers=0), "1 or more"),
        (lambda: thence.analyze_many([], schema="ace"), "news"),
    ],
)
def test_bad_calls_say_what_to_do(call, cause):
    with pytest.raises(InputError, match=cause):
        call()


def test_workers_end_when_their_parent_is_killed():
    script = (
        "import itertools, os, thence\n"
        "results = thence.analyze_many(itertools.repeat('Lee fled.'), workers=2)\n"
        "next(results)\n"
        "os.kill(os.getpid(), 9)\n"
    )
    # The workers hold the pipes, so this returns only once they are gone.
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=60)
    assert done.returncode != 0
