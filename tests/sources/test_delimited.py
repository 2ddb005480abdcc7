import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thence.sources import decoding

SAVINGS = [
    *[("The café’s owner was fined £200.", code) for code in ("cp1252", "utf-8-sig", "utf-16")],
    *[("朱镕基周一访问了英国，双方随后举行会谈。", code) for code in ("gbk", "utf-8")],
    ("警方於週一逮捕兩名嫌犯，案件仍在調查中。", "big5"),
]


@given(
    tails=st.lists(st.text('ab ,;\t|"\n', max_size=6), min_size=1, max_size=4),
    saving=st.sampled_from(SAVINGS),
    separator=st.sampled_from(",;\t|"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    above=st.sampled_from(["", "sep={}\n", "News, 2024{0}{0}\n\n", "Content\n", "\n\n"]),
    case=st.sampled_from([str.lower, str.upper, str.title]),
)
def test_a_table_is_the_same_however_it_was_saved(
    saved, tails, saving, separator, line_end, above, case
):
    sentence, encoding = saving
    table = io.StringIO()
    writer = csv.writer(table, delimiter=separator, lineterminator="\n")
    writer.writerow([case("body"), case("date"), "code"])
    for tail in tails:
        writer.writerows([[sentence + tail, "2024-01-02", "007"], ["", "", ""]])
    data = (above.format(separator) + table.getvalue()).replace("\n", line_end).encode(encoding)
    assert [(d.id, d.text, d.date, d.meta, d.error) for d in saved("a.csv", data)] == [
        (f"a.csv:{count}", sentence + tail, "2024-01-02", {"code": "007"}, None)
        for count, tail in enumerate(tails, 1)
    ]


def test_chinese_names(saved):
    table = "编号,标题,发布时间,来源,链接,语言,正文\n007,访问,2024年1月2日,新华社,u,中文,他来了。"
    [d] = saved("a.csv", table)
    assert (d.id, d.title, d.publisher, d.url, d.lang) == ("007", "访问", "新华社", "u", "zh")
    assert (d.date, d.date_from, d.text) == ("2024-01-02", "column", "他来了。")


@pytest.mark.parametrize("header", ["text,Body", "text,text", "story,kind"])
def test_an_unclear_text_column_is_named_by_the_user(saved, header):
    table, first = f"{header}\nwords,article\n", header.split(",")[0]
    [refused] = saved("a.csv", table)
    assert repr(first) in refused.error
    assert "--text-column" in refused.error
    assert [d.text for d in saved("a.csv", table, columns={"text": first.upper()})] == ["words"]


def test_a_named_column_must_exist_and_an_empty_name_means_none(saved):
    table = "text,time\nwords,noon\n"
    assert "no column 'day'" in saved("a.csv", table, columns={"date": "day"})[0].error
    [document] = saved("a.csv", table, columns={"date": ""})
    assert (document.error, document.meta) == (None, {"time": "noon"})


def test_a_later_row_settles_the_order_of_dates(saved, monkeypatch):
    monkeypatch.setattr(decoding, "SAMPLE_BYTES", 100)
    table = "text,date\n" + "a,01/02/2024\n" * 100
    assert saved("a.csv", table + "b,13/02/2024")[0].date == "2024-02-01"
    assert saved("a.csv", table + "b,02/13/2024")[0].date == "2024-01-02"
    assert saved("a.csv", table, date_order="dmy")[0].date == "2024-02-01"


@pytest.mark.parametrize("others", ["", "b,13/02/2024\nc,02/13/2024"])
def test_an_unsettled_date_names_its_row_value_and_option(saved, others):
    document = saved("a.csv", "text,date\na,01/02/2024\n" + others)[0]
    assert str(document.source).endswith("a.csv, line 2")
    assert "01/02/2024" in document.error
    assert "--date-order" in document.error


def test_a_bad_row_costs_only_itself(saved):
    table = 'id,text\n1,"two\nlines"\n2,a comma, bare\n3,"never closed\n4,\n5,good\n'
    documents = saved("a.csv", table)
    assert [(d.source.row, d.text) for d in documents if not d.error] == [
        (2, "two\nlines"),
        (7, "good"),
    ]
    assert [d.source.row for d in documents if d.error] == [4, 5, 6]


@pytest.mark.parametrize(
    ("table", "text"),
    [
        ('id\ttext\n1\t"No," he said.\n', '"No," he said.'),
        ("text\nLee left, and Kim came; both smiled.\n", "Lee left, and Kim came; both smiled."),
        ('id, text\n1, "Lee left, at last."\n', "Lee left, at last."),
        ("id,text\n1," + "a" * 200_000, "a" * 200_000),
    ],
    ids=["unquoted", "one column", "spaced", "long"],
)
def test_loose_writers(saved, table, text):
    assert [d.text for d in saved("a.csv", table)] == [text]
