import json
import os
import subprocess
import sys

import thence


def run(*arguments, stdin=b"", **environment):
    done = subprocess.run(
        [sys.executable, "-m", "thence", *map(str, arguments)],
        input=stdin,
        capture_output=True,
        env={**os.environ, **environment},
    )
    return done.returncode, done.stdout.decode(), done.stderr.decode().splitlines()


def rows(output):
    return [json.loads(line) for line in output.splitlines()]


def test_piped_output_is_what_the_library_gives_in_any_locale(examples):
    code, output, errors = run("analyze", examples, PYTHONIOENCODING="cp1252")
    assert (code, errors) == (0, [])
    assert rows(output) == [d.to_dict() for d in thence.analyze_many(thence.read(examples))]


def test_the_table(examples):
    _, output, _ = run("analyze", examples, "--format", "table", PYTHONIOENCODING="cp1252")
    assert "justice.arrest" in output
    assert "逮捕" in output


def test_standard_input_is_text_or_json_lines():
    _, output, _ = run("analyze", "-", "--date", "2 Jan 2024", stdin=b"Police arrested Lee.")
    assert [(row["text"], row["date"]) for row in rows(output)] == [
        ("Police arrested Lee.", "2024-01-02")
    ]
    code, output, errors = run("analyze", "-", stdin=b'{"text": ""}\n{"text": "Lee died."}\n')
    assert [len(row["events"]) for row in rows(output)] == [0, 1]
    assert (code, len(errors)) == (1, 1)


def test_each_bad_file_gets_one_line_and_the_rest_is_analysed(tmp_path):
    files = {"a.txt": b"", "b.txt": b"\0\1\2", "c.txt": b"Lee died.", "d.txt": b"a" * 2_000_000}
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    code, output, errors = run("analyze", tmp_path)
    assert (code, [row["id"] for row in rows(output)]) == (1, ["c.txt"])
    assert [line.split(": ")[1][-5:] for line in errors] == ["a.txt", "b.txt", "d.txt"]


def test_a_failure_is_one_line(examples):
    for arguments in (["gone.txt"], [examples, "--schema", "x"], [examples, "--model", examples]):
        code, output, errors = run("analyze", *arguments)
        assert (code, output, len(errors)) == (1, "", 1)


def test_schemas():
    assert {row["name"] for row in rows(run("schemas")[1])} == {"news", "maven", "duee"}
    types = {row["type"]: row["roles"] for row in rows(run("schemas", "news")[1])}
    assert "suspect" in types["justice.arrest"]


def test_evaluate_scores_from_text_alone(tmp_path):
    gold, out = tmp_path / "gold.jsonl", tmp_path / "out.jsonl"
    events = [
        {"start": 7, "end": 15, "type": "justice.arrest"},
        {"start": 16, "end": 19, "type": "life.die"},
    ]
    gold.write_text(json.dumps({"text": "Police arrested Lee.", "events": events}))
    _, output, _ = run("evaluate", "events", gold, "--predictions", out)
    [triggers] = [row for row in rows(output) if row["measure"] == "triggers"]
    assert (triggers["precision"], triggers["recall"]) == (100, 50)
    assert len(rows(out.read_text())[0]["events"]) == 1
    assert run("evaluate", "events", gold, "--predictions", gold)[0] == 1


def test_a_page_and_timeml_are_whole_files(examples, tmp_path):
    _, page, _ = run("analyze", examples, "--format", "html", PYTHONIOENCODING="cp1252")
    assert (page.count("<!doctype html>"), page.count("<article"), "逮捕" in page) == (1, 15, True)
    (tmp_path / "a.tml").write_text(run("analyze", examples, "--format", "timeml")[1], "utf-8")
    again = rows(run("analyze", tmp_path)[1])
    assert [row["text"] for row in again] == [d.text for d in thence.read(examples)]


def test_evaluate_order_labels_the_given_pairs(tmp_path):
    gold, out = tmp_path / "gold.jsonl", tmp_path / "out.jsonl"
    events = [{"id": "x", "start": 4, "end": 8}, {"id": "y", "start": 22, "end": 28}]
    pair = {"source": "y", "target": "x", "label": "BEFORE"}
    record = {"text": "Lee fled after police raided his flat.", "events": events}
    gold.write_text(json.dumps({**record, "relations": [pair]}))
    _, output, _ = run("evaluate", "order", gold, "--labels", "tbdense", "--predictions", out)
    assert (rows(output)[0]["f1"], rows(output)[-1]["measure"]) == (100, "McNemar")
    assert pair.items() < rows(out.read_text())[0]["relations"][0].items()
    gold.write_text(json.dumps({**record, "relations": [{**pair, "source": "z"}]}))
    code, _, [error] = run("evaluate", "order", gold)
    assert (code, "'z'" in error) == (1, True)


def test_a_collection_from_the_command_line(examples, tmp_path):
    db = ("--db", tmp_path / "a.db")
    assert run("add", examples / "stories.jsonl", *db)[2][-1].startswith("thence: 13 added")
    assert "13 unchanged" in run("add", examples / "stories.jsonl", "--refresh", *db)[2][-1]
    story = rows(run("stories", *db)[1])[0]
    assert (len(story["documents"]), bool(story["title"])) == (6, True)
    assert rows(run("related", "nepal-1", *db)[1])[0]["id"] == "nepal-2"
    assert rows(run("related", examples / "zh.txt", *db)[1])[0]["id"].startswith("fire")
    assert [row["id"] for row in rows(run("search", "--where", "desk=sport", *db)[1])] == ["cup-1"]
    for asked in (
        ["timeline", "--story", story["id"]],
        ["search", "Okoro"],
        ["related", "blast-1"],
    ):
        assert "Okoro" in run(*asked, *db, "--format", "table")[1]
    run("correct", "cup-1", "--date", "2020-01-05", *db)
    run("remove", "fire-1", *db)
    stored = {row["id"]: row["date"] for row in rows(run("export", *db)[1])}
    assert (len(stored), stored["cup-1"]) == (12, "2020-01-05")
    for wrong in (
        ["related", "nobody"],
        ["timeline", "--story", "s99"],
        ["search", "--since", "x"],
    ):
        code, output, errors = run(*wrong, *db)
        assert (code, output, len(errors)) == (1, "", 1)


def test_articles_piped_one_by_one_are_all_kept(tmp_path):
    for text in (b"Police arrested Lee.", b"A flood destroyed the bridge."):
        _, _, [summary] = run("add", "-", "--db", tmp_path / "a.db", stdin=text)
    assert summary.endswith("holds 2")


def test_predict_graph_and_interpret(examples):
    status, output, _ = run("predict", examples / "en.txt", examples / "zh.txt", "--top", "3")
    assert (status, [row["document"] for row in rows(output)]) == (
        0,
        ["en.txt"] * 3 + ["zh.txt"] * 3,
    )
    assert "is charged" in run("predict", "--after", "arrest:object", "--format", "table")[1]
    assert {row["side"] for row in rows(run("graph", "arrest")[1])} == {"before", "after"}
    assert rows(run("interpret", "the firm went bankrupt")[1])[0]["sentiment"] < 0
    status, _, [error] = run("predict")
    assert (status, "give one of" in error) == (1, True)
