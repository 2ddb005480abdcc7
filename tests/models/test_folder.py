import json
import shutil

import pytest

import thence
from thence import ModelError
from thence.models.folder import SHIPPED, ModelFolder
from thence.models.schema import news_file, news_schema


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(SHIPPED, tmp_path / "模型 目录")


def test_a_copied_folder_reads_the_same(copy, articles):
    assert thence.analyze(articles["zh"], model=copy) == thence.analyze(articles["zh"])


@pytest.mark.parametrize("name", ["encoder.onnx", "tokenizer.json", "manifest.json"])
def test_a_file_cut_short_is_named(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:500])
    with pytest.raises(ModelError, match=f"{name} is damaged.*again"):
        thence.analyze("x", model=copy)


def test_a_newer_format_asks_for_an_upgrade(copy):
    (copy / "manifest.json").write_text(json.dumps({"format": 99}))
    with pytest.raises(ModelError, match="upgrade thence"):
        ModelFolder(copy)


def test_the_shipped_model_has_the_documented_news_schema():
    assert ModelFolder().labels.schemas["news"] == news_schema()


def test_maps_name_only_news_types_and_their_roles():
    types = news_schema().types
    for mapping in news_file()["maps"].values():
        for entry in (entry for label, entry in mapping.items() if label != "*"):
            kinds = [kind for kind in entry["type"].split("|") if kind]
            assert set(kinds) <= set(types)
            assert all(role in types[kinds[0]].roles for k, role in entry.items() if k != "type")
