import io
import json
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import polars as pl
import pytest

import thence
from thence.server import guard, lanes


def test_analysis_is_the_librarys(client, articles):
    for text in (*articles.values(), "", "Lee \ud800 left."):
        given = {"text": text, "title": "T", "date": "2024-01-02"}
        answer = client.post(
            "/api/analyze", content=json.dumps(given), headers={"content-type": "application/json"}
        )
        assert answer.json() == thence.analyze(**given).to_dict()


def test_the_collection_is_served_in_pages(client):
    pages = [
        client.get("/api/search", params={"size": 10, "page": n, "until": "2024-12"}).json()
        for n in (1, 2)
    ]
    assert [(len(page["items"]), page["more"]) for page in pages] == [(10, True), (3, False)]
    assert len({hit["id"] for page in pages for hit in page["items"]}) == 13
    [story] = client.get("/api/stories", params={"size": 1}).json()["items"]
    assert client.get(f"/api/stories/{story['id']}").json() == story
    assert client.get("/api/timeline", params={"story": story["id"]}).json()["items"][0]["sources"]
    assert client.get("/api/tone", params={"story": story["id"]}).json()[0]["sentiment"] < 0
    assert client.get("/api/related", params={"id": "nepal-1"}).json()[0]["id"] == "nepal-2"
    assert len(client.post("/api/predict", json={"story": story["id"], "top": 4}).json()) == 4
    edge = client.get("/api/graph", params={"event": "arrest"}).json()["before"][0]
    ends = {key: edge[key] for key in ("source", "target")}
    assert client.get("/api/edge", params=ends).json()["items"][0] == edge["sources"][0]
    table = client.get("/api/export", params={"type": "justice.arrest", "format": "parquet"})
    assert set(pl.read_parquet(io.BytesIO(table.content))["type"]) == {"justice.arrest"}


@pytest.mark.parametrize(
    ("path", "body", "status", "cause"),
    [
        ("/api/article?id=nothing", None, 404, "no article has"),
        ("/api/stories/s999999", None, 404, "no story"),
        ("/api/search?since=soon", None, 400, "soon"),
        ("/api/search?size=0", None, 422, "size"),
        ("/api/analyze", {"title": "x"}, 422, "text"),
        ("/api/analyze", {"text": "x", "schema": "none"}, 400, "choose one of"),
        ("/api/analyze", {"text": "x" * 1_000_001}, 413, "split it"),
        ("/api/predict", {}, 400, "give one of"),
    ],
    ids=range(8),
)
def test_an_error_names_its_cause(client, path, body, status, cause):
    answer = client.get(path) if body is None else client.post(path, json=body)
    assert (answer.status_code, cause in answer.json()["detail"]) == (status, True)
    assert "news.db" not in answer.text


def test_foreign_hosts_and_origins_are_refused(client):
    own = str(client.base_url).rstrip("/")
    for headers, status in (
        ({"host": "news.example"}, 403),
        ({"host": "localhost.news.example:80"}, 403),
        ({"origin": "http://news.example"}, 403),
        ({"origin": "null"}, 403),
        ({"origin": own}, 200),
        ({"host": "localhost:1"}, 200),
    ):
        assert client.post("/api/analyze", json={"text": ""}, headers=headers).status_code == status


def test_a_large_body_is_refused_with_or_without_its_length(client):
    body, headers = b" " * (guard.MOST_JSON + 1), {"content-type": "application/json"}
    for content in (body, iter([body])):
        assert client.post("/api/analyze", content=content, headers=headers).status_code == 413


def test_long_articles_queue_apart_and_overflow_cleanly(client, articles):
    text = (articles["en"] * 99)[: lanes.LONG + 1]
    with ThreadPoolExecutor(lanes.LONG_WAITING + 1) as pool:
        long = [
            pool.submit(client.post, "/api/analyze", json={"text": text})
            for _ in range(lanes.LONG_WAITING + 1)
        ]
        while not any(one.done() for one in long):
            time.sleep(0.01)
        assert client.post("/api/analyze", json={"text": "Lee left."}).status_code == 200
        assert not all(one.done() for one in long)
    answers = sorted((one.result() for one in long), key=lambda answer: answer.status_code)
    assert [answer.status_code for answer in answers] == [200] * lanes.LONG_WAITING + [503]
    assert answers[-1].headers["retry-after"]


def test_a_token_guards_everything_and_files_are_added(serve, tmp_path):
    with serve("--token", "s3cret", "--db", str(tmp_path / "new.db")) as client:
        for path in ("/stories", "/api/stories", "/static/style.css", "/?token=wrong"):
            assert client.get(path).status_code == 401
        assert client.get("/api/stories", headers={"authorization": "Bearer s3cret"}).is_success
        assert "no stories here yet" in client.get("/?token=s3cret", follow_redirects=True).text
        for text in ("Lee resigned.", "暴雨冲毁了一座桥。", "Lee resigned."):
            files = [("files", ("../a.txt", text.encode("gbk"))), ("files", ("b.doc", b"x"))]
            job = client.post("/api/files", files=files).json()
            while job["state"] not in ("done", "failed"):
                job = client.get(f"/api/jobs/{job['id']}").json()
            assert job["counts"]["failed"] == 1 and "save it as .docx" in job["problems"][0]
        assert len(client.get("/api/stories").json()["items"]) == 2


def test_only_loopback_goes_without_a_token():
    assert all(map(guard.is_loopback, ("127.0.0.1", "localhost", "::1", "[::1]")))
    assert not any(map(guard.is_loopback, ("0.0.0.0", "::", "", "192.0.2.1", "localhost.example")))


def test_without_a_collection_it_reads_and_says_what_is_missing(serve):
    with serve() as client:
        assert client.get("/", follow_redirects=True).url.path == "/read"
        assert client.post("/api/predict", json={"text": "Police arrested Lee."}).json()
        assert "--db" in client.get("/api/stories").json()["detail"]


def test_schemathesis_finds_no_server_error(client, tmp_path):
    options = "--checks not_a_server_error --max-examples 12 --seed 1 --phases examples,fuzzing"
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{client.base_url}/api/openapi.json",
    ]
    command += [*options.split(), "--exclude-path", "/api/files"]
    done = subprocess.run(command, capture_output=True, text=True, cwd=tmp_path)
    assert done.returncode == 0, done.stdout[-3000:]
