import html
import io
import json
import re

from rich.cells import cell_len
from rich.console import Console

import thence
from thence.views.html import page
from thence.views.jsonl import json_line
from thence.views.terminal import timeline_table

HOSTILE = "𠮷👍🏿 <script>x</script> Police arrested [bold]Lee\x1b[2J & Kim."


def render(document, **options):
    console = Console(file=io.StringIO(), width=90)
    console.print(timeline_table(document, **options))
    return console.file.getvalue()


def test_chinese_rows_line_up(articles):
    lines = render(thence.analyze(articles["zh"])).splitlines()
    assert {cell_len(line) for line in lines if line.startswith(" ")} == {90}


def test_minor_events_are_counted_or_listed(articles):
    document = thence.analyze(articles["en"])
    assert "--all" in render(document)
    assert "--all" not in render(document, everything=True)


def test_text_cannot_steer_the_terminal():
    shown = render(thence.analyze(HOSTILE, title="\x1b]0;x\x07"))
    assert "\x1b" not in shown
    assert "[bold]" in shown


def test_html_holds_the_exact_text_and_no_markup_of_its_own():
    document = thence.analyze(HOSTILE, title="<img src=x>")
    for shown in (document._repr_html_(), "".join(page([document]))):
        body = re.search('<div class="text">(.*?)</div>', shown, re.S)[1]
        assert html.unescape(re.sub("<[^>]*>", "", body)) == HOSTILE
        assert ">arrested</mark>" in body
        assert "<script" not in shown
        assert "<img" not in shown


def test_every_link_of_a_page_stays_on_it(articles):
    shown = "".join(page(map(thence.analyze, articles.values())))
    links = set(re.findall('(?:href|src)="(.*?)"', shown))
    assert links
    assert links <= {f"#{name}" for name in re.findall(' id="(.*?)"', shown)}


def test_views_name_pronouns_and_keep_plans_and_sayings_out_of_the_facts():
    text = "Police said they arrested Omar Diallo. He resigned. The firm will close."
    facts, plans = render(thence.analyze(text)).split("PLANNED")
    assert re.findall(r"\d\. (\w+)", facts) == ["arrested", "resigned"]
    assert "He [Omar Diallo]" in facts
    assert "close" in plans


def test_a_json_line_is_one_line_of_utf8():
    data = {"text": "警\u2028方\ud800"}
    [line] = json_line(data).decode().splitlines()
    assert json.loads(line) == data
