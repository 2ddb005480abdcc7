from pathlib import Path

import pytest
from hypothesis import settings

import thence

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parents[1] / "examples"


@pytest.fixture(scope="session")
def articles(examples):
    return {lang: (examples / f"{lang}.txt").read_text("utf-8") for lang in ("en", "zh")}


@pytest.fixture(scope="session")
def news(examples, tmp_path_factory):
    """The example stories as a collection. Tests must not change it."""
    with thence.Collection(tmp_path_factory.mktemp("模型 目录") / "news.db") as collection:
        collection.add(thence.read(examples / "stories.jsonl"))
        yield collection
