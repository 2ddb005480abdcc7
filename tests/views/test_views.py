import html
import io
import json
import re

from rich.cells import cell_len
from rich.console import Console

import thence
from thence.views.jsonl import json_line
from thence.views.terminal import events_table

HOSTILE = "𠮷👍🏿 <script>x</script> Police arrested [bold]Lee\x1b[2J & Kim."


def render(document, **options):
    console = Console(file=io.StringIO(), width=90)
    console.print(events_table(document, **options))
    return console.file.getvalue()


def test_chinese_rows_line_up(articles):
    lines = render(thence.analyze(articles["zh"])).splitlines()
    assert {cell_len(line) for line in lines if line.startswith(" ")} == {90}


def test_untyped_events_are_counted_or_listed(articles):
    document = thence.analyze(articles["en"])
    assert "--all" in render(document)
    assert "--all" not in render(document, every_event=True)


def test_text_cannot_steer_the_terminal():
    shown = render(thence.analyze(HOSTILE, title="\x1b]0;x\x07"))
    assert "\x1b" not in shown
    assert "[bold]" in shown


def test_html_holds_the_exact_text_and_no_markup_of_its_own():
    page = thence.analyze(HOSTILE, title="<img src=x>")._repr_html_()
    body = re.search('<div class="text">(.*?)</div>', page, re.S)[1]
    assert html.unescape(re.sub("<[^>]*>", "", body)) == HOSTILE
    assert ">arrested</mark>" in body
    assert "<script" not in page
    assert "<img" not in page


def test_a_json_line_is_one_line_of_utf8():
    data = {"text": "警\u2028方\ud800"}
    [line] = json_line(data).decode().splitlines()
    assert json.loads(line) == data
