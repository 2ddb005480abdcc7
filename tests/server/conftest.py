import json
import re
import subprocess
import sys
from contextlib import contextmanager

import httpx
import pytest

import thence

MARKUP = '<script>window.hacked = 1</script><img src=x onerror="window.hacked = 1">'


@contextmanager
def serving(*options):
    command = [sys.executable, "-m", "thence", "serve", "--port", "0", "--workers", "1", *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            address = re.search(r"http://[^/]+", server.stderr.readline())[0]
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                yield client
        finally:
            server.terminate()
            errors = server.communicate(timeout=30)[1]
    assert "Traceback" not in errors, errors


@pytest.fixture(scope="session")
def serve():
    return serving


@pytest.fixture(scope="session")
def markup():
    return MARKUP


@pytest.fixture(scope="session")
def client(examples, tmp_path_factory):
    """A real server on the example stories, and on two articles full of markup."""
    db = tmp_path_factory.mktemp("server") / "news.db"
    text = f"Police arrested {MARKUP} Bo Vance in Ulm. {MARKUP} Prosecutors charged Bo Vance."
    marked = [
        thence.Document(f"{text} {ending}", f'../a"{MARKUP}{n}', title=MARKUP, publisher=MARKUP)
        for n, ending in enumerate(["He denied the fraud.", "A judge jailed him for two years."])
    ]
    with thence.Collection(db) as collection:
        collection.add([*thence.read(examples / "stories.jsonl"), *marked])
        collection.update()
    with serving("--db", str(db)) as found:
        assert json.loads(found.get("/api/openapi.json").text)["paths"]
        yield found
