import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.parametrize(
    "page",
    [
        "README.md",
        "docs/usage.md",
        "docs/timelines.md",
        "docs/collections.md",
        "docs/relatedness.md",
        "docs/vectors.md",
        "docs/prediction.md",
        "docs/exports.md",
    ],
)
def test_examples_run_and_print_what_their_comments_say(page, monkeypatch, capsys):
    monkeypatch.chdir(ROOT)
    [code] = re.findall(r"```python\n(.*?)```", Path(page).read_text("utf-8"), re.S)
    exec(code, {})
    printed = capsys.readouterr().out.splitlines()
    assert printed
    assert set(re.findall(r"print\(.*  # (.*)", code)) <= set(printed)
