import csv
import io
import json
import re

import networkx as nx
import openpyxl
import polars as pl
import pytest

import thence
from thence import Argument, Document, Event, Source
from thence.cli import main
from thence.prediction.graph import EventGraph
from thence.views import table, workbook
from thence.views.brat import write_brat
from thence.views.events import write_events
from thence.views.graphs import write_graphml

FORMULAS = ["=1+1", "+A1", "-A1", "@SUM(A1)", " =A1", "\t=A1", "＝A1", "{=A1}", "<r><t>&</r>"]


def arrest(**fields):
    text = "Police arrested Ann\r\n Lee and Bo."
    people = [(0, 6, "subject", "authority"), (16, 25, "object", "x1"), (30, 32, "object", "x1")]
    arguments = [Argument(a, b, text[a:b], slot, role) for a, b, slot, role in people]
    event = Event(7, 15, "arrested", "e0", "arrest", "justice.arrest", arguments=arguments)
    return Document(text, events=[event], **fields)


def written(documents, format):
    stream = io.BytesIO()
    write_events(documents, stream, format)
    return io.BytesIO(stream.getvalue())


def sheets(file):
    return [list(sheet.values) for sheet in openpyxl.load_workbook(file)]


def graphml(source):
    stream = io.BytesIO()
    write_graphml(source, stream)
    return nx.read_graphml(io.BytesIO(stream.getvalue()))


def same_graph(one, other):
    return dict(one.nodes.items()) == dict(other.nodes.items()) and one.adj == other.adj


@pytest.fixture
def db(news):
    return news._store.path


@pytest.fixture
def export(db, capsysbinary):
    def run(*arguments):
        main.app(["export", "--db", str(db), *map(str, arguments)], standalone_mode=False)
        return capsysbinary.readouterr().out

    return run


def test_a_row_has_the_event_its_source_and_the_users_columns():
    source = Source("a.xlsx", "May", 3)
    [row] = thence.to_frame(arrest(id="a", source=source, meta={"type": "mine"})).to_dicts()
    assert (row["document"], row["file"], row["sheet"], row["row"]) == ("a", "a.xlsx", "May", 3)
    assert (row["type"], row["meta.type"]) == ("justice.arrest", "mine")
    assert (row["role.authority"], row["object"]) == ("Police", "Ann\r\n Lee; Bo")
    with pytest.raises(thence.InputError, match="got a str"):
        thence.to_frame("Police arrested Lee.")


def test_tables_open_again_with_the_same_content(news, monkeypatch):
    monkeypatch.setattr(table, "BATCH", 7)
    frame = thence.to_frame(news)
    assert len(frame) == sum(len(document.events) for document in news)
    assert frame["sentiment"].null_count() == 0
    assert pl.read_parquet(written(news, "parquet")).equals(frame)
    text = written(news, "csv").getvalue()
    assert text.startswith(b"\xef\xbb\xbf")
    assert "地震" in text.decode()
    assert pl.read_csv(text, schema=frame.schema).equals(frame)
    assert sheets(written(news, "xlsx")) == [[tuple(frame.columns), *frame.rows()]]


def test_columns_are_found_in_any_batch_and_keep_their_types(monkeypatch):
    monkeypatch.setattr(table, "BATCH", 1)
    metas = [
        {"n": 1, "mixed": 1, "long": 2**70, "odd": "\ud800"},
        {"n": 0.5, "mixed": "a", "late": ["中"], "flag": True, "nan": float("nan")},
    ]
    documents = [arrest(meta=meta) for meta in metas]
    frame = pl.read_parquet(written(documents, "parquet"))
    names = ("n", "mixed", "long", "odd", "late", "flag")
    assert frame.select(f"meta.{name}" for name in names).rows() == [
        (1.0, "1", str(2**70), "\\ud800", None, None),
        (0.5, "a", None, None, '["中"]', True),
    ]
    assert len(sheets(written(documents, "xlsx"))[0]) == 3


def test_no_events_give_the_header():
    assert pl.read_parquet(written([], "parquet")).columns == list(table.COLUMNS)
    assert pl.read_csv(written([], "csv")).columns == list(table.COLUMNS)
    assert sheets(written([], "xlsx")) == [[tuple(table.COLUMNS)]]


def test_formulas_stay_text():
    documents = [arrest(title=title, meta={"n": "-3.5"}) for title in FORMULAS]
    rows = list(csv.DictReader(io.TextIOWrapper(written(documents, "csv"), "utf-8-sig")))
    assert [row["title"] for row in rows] == ["'" + f for f in FORMULAS[:-2]] + FORMULAS[-2:]
    assert rows[0]["meta.n"] == "-3.5"
    cells = openpyxl.load_workbook(written(documents, "xlsx")).active["B"][1:]
    assert [(cell.value, cell.data_type) for cell in cells] == [(f, "s") for f in FORMULAS]


def test_excels_limits_cut_nothing(monkeypatch):
    monkeypatch.setattr(workbook, "ROWS", 3)
    found = sheets(written([arrest(id=name) for name in "abcde"], "xlsx"))
    assert ["".join(row[0] for row in sheet[1:]) for sheet in found] == ["ab", "cd", "e"]
    assert sheets(written([arrest(title="字" * 32_767)], "xlsx"))[0][1][1] == "字" * 32_767
    with pytest.raises(thence.InputError, match=r"long: its title .* CSV"):
        written([arrest(id="long", title="😀" * 16_384)], "xlsx")


def test_graphs_open_again_with_the_same_content(news):
    for document in news:
        graph = thence.to_networkx(document)
        assert {n for n, key in graph.nodes(data="key") if key} == set(document.key_events)
        assert sum(rank for _, rank in graph.nodes(data="rank")) == pytest.approx(1)
        assert same_graph(graphml(document), graph)
    whole = thence.to_networkx(news.graph())
    edges = {(e.source, e.target, e.count) for e in news.graph().edges()}
    assert edges == set(whole.edges(data="weight")) != set()
    assert same_graph(graphml(news.graph()), whole)
    assert len(graphml(thence.analyze("。"))) == 0


def test_graphml_holds_any_text():
    odd = '<&"\r\n]]>\x00\ud800\uffff'
    assert graphml(arrest(title=odd)).graph["title"] == '<&"\r\n]]>\\u0000\\ud800\\uffff'
    assert len(graphml(EventGraph.of_counts([(f"{odd}\x01:", f"{odd}\x02:", 1)]))) == 2


def test_brat_spans_fit_the_text_and_every_type_is_declared(news, tmp_path):
    names = ["../up", "A", "a", "a", "CON", None, "长" * 300]
    documents = [*news, *(arrest(id=name) for name in names)]
    write_brat(documents, tmp_path)
    declared = set(re.findall(r"[\w-]+", (tmp_path / "annotation.conf").read_text("utf-8")))
    index = [json.loads(line) for line in (tmp_path / "index.jsonl").read_bytes().splitlines()]
    assert len({row["name"].lower() for row in index} - {"con"}) == len(documents)
    for row, document in zip(index, documents, strict=True):
        assert (tmp_path / f"{row['name']}.txt").read_bytes().decode() == document.text
        ann = (tmp_path / f"{row['name']}.ann").read_text("utf-8")
        lines = [line.split("\t") for line in ann.splitlines()]
        assert sum(line[0][0] == "E" for line in lines) == len(document.events)
        for name, body, *words in lines:
            if name[0] == "T":
                places = (map(int, p.split()) for p in body.split(" ", 1)[1].split(";"))
                assert [" ".join(document.text[a:b] for a, b in places)] == words
            if name[0] != "#":
                assert re.split("[ :]", body)[0] in declared
            assert set(re.findall(r"\b[TE]\d+\b", body)) <= {line[0] for line in lines}
    assert "Phrase 16 19;22 25\tAnn Lee" in ann
    assert "x1_:T3 x1_2:T4" in ann


def test_the_command_writes_each_format(export, news, tmp_path):
    assert list(map(json.loads, export().splitlines())) == [d.to_dict() for d in news]
    export("--out", tmp_path / "a.PARQUET")
    assert pl.read_parquet(tmp_path / "a.PARQUET").equals(thence.to_frame(news))
    whole = graphml(news.graph())
    assert same_graph(nx.parse_graphml(export("--format", "graphml")), whole)
    assert same_graph(nx.parse_graphml(export("--format", "graphml", "--since", "1900")), whole)
    own = nx.parse_graphml(export("--format", "graphml", "--article", "blast-1"))
    assert same_graph(own, thence.to_networkx(news["blast-1"]))
    export("--format", "brat", "--out", tmp_path / "brat")
    assert (tmp_path / "brat" / "blast-1.ann").exists()
    assert {path.name for path in tmp_path.iterdir()} == {"a.PARQUET", "brat"}


def test_filters_choose_articles_and_events(export, news):
    frame = pl.read_csv(export("--format", "csv", "--type", "justice.arrest"))
    hits = news.search(type="justice.arrest", top=None)
    assert frame["document", "event"].rows() == [(h.id, e.id) for h in hits for e in h.events] != []
    story = news.stories()[0]
    frame = pl.read_csv(export("--format", "csv", "--story", story.id))
    assert set(frame["document"]) == set(story.documents)
    assert export("--story", story.id, "地震") == b""


def test_a_failed_export_changes_no_file(export, db, tmp_path, monkeypatch):
    (old := tmp_path / "old.xlsx").write_text("old")
    (tmp_path / "link.csv").symlink_to(db)
    monkeypatch.setattr(workbook, "CHARACTERS", 30)
    for message, *arguments in [
        ("Excel cell", "--out", old),
        ("no story", "--out", old, "--story", "s999"),
        ("is a collection", "--out", tmp_path / "link.csv"),
        ("is a collection", "--out", f"{db}-wal", "--format", "csv"),
        ("in use", "--out", tmp_path, "--format", "brat"),
        ("no such folder", "--out", tmp_path / "no" / "a.csv"),
        ("tells no format", "--out", tmp_path / "a.txt"),
    ]:
        with pytest.raises(thence.ThenceError, match=message):
            export(*arguments)
    assert old.read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def test_analyze_writes_csv(examples, capsysbinary):
    file = examples / "zh.txt"
    main.app(["analyze", str(file), "--format", "csv"], standalone_mode=False)
    frame = thence.to_frame(thence.read(file))
    assert pl.read_csv(capsysbinary.readouterr().out, schema=frame.schema).equals(frame)
