import gzip
import json
import lzma
import random
import zipfile

import pytest

import thence
from thence import InputError
from thence.document import MAX_CHARACTERS
from thence.sources import decoding, excel, jsonl, packed, word

ENGLISH = "The café’s owner was fined £200.\nShe has appealed.\n"
SIMPLIFIED = "朱镕基周一访问了英国。\n双方随后举行会谈。\n"
TRADITIONAL = "警方於週一逮捕兩名嫌犯。\n案件仍在調查中。\n"


def read(tmp_path, data, name="a.txt"):
    (tmp_path / name).write_bytes(data)
    return list(thence.read(tmp_path / name))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (ENGLISH, "cp1252"),
        (ENGLISH, "utf-8-sig"),
        (SIMPLIFIED, "gbk"),
        (SIMPLIFIED, "utf-16"),
        (TRADITIONAL, "big5"),
    ],
)
def test_text_is_the_same_however_it_was_saved(tmp_path, text, encoding, line_end):
    [document] = read(tmp_path, text.replace("\n", line_end).encode(encoding))
    assert document.text == text


@pytest.mark.parametrize("encoding", ["utf-8-sig", "gbk", "utf-16-le", "utf-16-be"])
def test_json_lines_longer_than_the_sample(tmp_path, monkeypatch, encoding):
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", 1001)
    line = json.dumps({"Text": SIMPLIFIED, "ID": 7, "desk": "x"}, ensure_ascii=False)
    mark = "\ufeff" if "16" in encoding else ""
    documents = read(tmp_path, (mark + f"\r\n{line}\r\n" * 50).encode(encoding), "a.JSONL")
    assert [(d.text, d.id, d.meta) for d in documents] == [(SIMPLIFIED, "7", {"desk": "x"})] * 50
    assert [d.source.row for d in documents[:2]] == [2, 4]


def test_a_bad_line_costs_only_itself(tmp_path, monkeypatch):
    monkeypatch.setattr(jsonl, "MAX_LINE", 6000)
    lines = [
        '{"text": "a"}',
        "{oops",
        "[1]",
        '{"story": "b"}',
        "[" * 5000,
        "x" * 20000,
        '{"text": "c"}',
    ]
    documents = read(tmp_path, "\n".join(lines).encode(), "a.jsonl")
    assert [d.text for d in documents if not d.error] == ["a", "c"]
    assert [d.source.row for d in documents if d.error] == [2, 3, 4, 5, 6]


def test_a_column_under_one_of_our_names_is_kept(tmp_path):
    [document] = read(tmp_path, b'{"text": "a", "entities": ["Lee"]}', "a.jsonl")
    assert (document.error, document.meta) == (None, {"entities": ["Lee"]})


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.txt", b"", "empty"),
        ("a.txt", b"\xef\xbb\xbf \r\n", "empty"),
        ("a.txt", b"\0" * 50, "binary"),
        ("a.txt", random.Random(1).randbytes(400), "not text"),
        ("a.txt", b"a" * (MAX_CHARACTERS + 1), "longer than"),
        ("a.txt.gz", gzip.compress(b"a " * 20_000_000), "longer than"),
        ("a.txt.gz", b"not gzip", "cannot be read"),
        ("a.rtf", b"{\\rtf1 words}", "does not read .rtf"),
        ("a.DOC", b"\xd0\xcf\x11\xe0", "save it as .docx"),
        ("a.pdf", b"%PDF-1.4", "cannot be read as a PDF"),
        ("a.docx", b"words", "cannot be read as a Word file"),
        ("a.docx", b"PK\3\4 cut short", "damaged"),
        ("a.xlsx", b"words", "cannot be read as a workbook"),
        ("a.parquet", b"words", "cannot be read as Parquet"),
        ("a.csv", b"id,text\n", "no articles"),
        ("a.json", b"[]", "no articles"),
        ("a.xml", b"<a/>", "neither TimeML nor a feed"),
        ("a.rss", b"words", "no RSS or Atom entries"),
    ],
    ids=range(18),
)
def test_unusable_files_name_the_cause(tmp_path, name, data, cause):
    [document] = read(tmp_path, data, name)
    assert cause in document.error


def test_folders_are_read_in_order_and_skips_are_reported(tmp_path, caplog):
    for name in ("b.txt", "a.md", "模型 目录/c.TXT", ".hidden/d.txt", "photo.png"):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("words")
    assert [d.id for d in thence.read(tmp_path)] == ["a.md", "b.txt", "模型 目录/c.TXT"]
    assert "photo.png" in caplog.text


def test_a_missing_path_fails_at_once(tmp_path):
    with pytest.raises(InputError, match="no such file"):
        thence.read(tmp_path / "gone")


def test_deep_nesting_is_refused(tmp_path):
    line = '{"text": "a", "x": ' + "[" * 400 + "]" * 400 + "}"
    [document] = read(tmp_path, line.encode(), "a.jsonl")
    assert "nested" in document.error


def test_a_pages_assets_and_lock_files_are_left_out(tmp_path, caplog):
    names = ("a.html", "a_files/ad.html", "~$b.docx", "case_files/c.txt")
    for name in names:
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text("<html><body><p>Police arrested Lee.</p></body></html>")
    assert [d.id for d in thence.read(tmp_path)] == ["a.html", "case_files/c.txt"]
    assert not caplog.text


def test_files_of_one_name_get_distinct_ids(tmp_path):
    for folder in "ab":
        (tmp_path / folder).mkdir()
        (tmp_path / folder / "news.csv").write_text("text\nwords\n")
    first, second = (d.id for d in thence.read(tmp_path / "a", tmp_path / "b" / "news.csv"))
    assert first == "news.csv:1"
    assert second.endswith("/b/news.csv:1")


@pytest.mark.parametrize(("ending", "pack"), [(".gz", gzip.compress), (".xz", lzma.compress)])
def test_a_compressed_table_is_read_up_to_a_limit(tmp_path, monkeypatch, ending, pack):
    assert [d.text for d in read(tmp_path, pack(b"text\na\nb\n"), "a.csv" + ending)] == ["a", "b"]
    monkeypatch.setattr(packed, "MAX_BYTES", 1000)
    [document] = read(tmp_path, pack(b"text\n" + b"a\n" * 10**6), "a.csv" + ending)
    assert "unpacks to over" in document.error


@pytest.mark.parametrize(("name", "reader"), [("a.xlsx", excel), ("a.docx", word)])
def test_a_zip_that_unpacks_too_far_is_refused(tmp_path, monkeypatch, name, reader):
    monkeypatch.setattr(reader, "MAX_UNPACKED", 10**6)
    with zipfile.ZipFile(tmp_path / name, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("part.xml", " " * (10**6 + 1))
    [document] = thence.read(tmp_path / name)
    assert "unpacks to over 1 MB" in document.error


@pytest.mark.parametrize("name", ["a.tml", "a.xml", "a"])
def test_timeml_is_read_under_any_name(tmp_path, name):
    xml = b"""<?xml version="1.0"?>\n<TimeML><TIMEX3 functionInDocument="CREATION_TIME"
        value="2024-01-02"/><TEXT>Lee <EVENT eid="e1">left</EVENT>.</TEXT></TimeML>"""
    [document] = read(tmp_path, xml, name)
    assert (document.id, document.text, document.events[0].text) == (name, "Lee left.", "left")
    assert (document.date, document.date_from) == ("2024-01-02", "timeml")


@pytest.mark.parametrize("options", [{"date_order": "ymd"}, {"columns": {"body": "x"}}])
def test_a_wrong_option_fails_at_once(tmp_path, options):
    with pytest.raises(InputError, match="choose one of"):
        thence.read(tmp_path, **options)
