import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import thence
from thence import Document, Span, Time
from thence.timeline.dates import add_dates
from thence.timeline.extent import extent


def values(marked, date="2024-01-02", kind="DATE", lang=None):
    """The values of the times in [brackets], so that the rules are tested without the network."""
    lang = lang or ("en" if marked.isascii() else "zh")
    text = marked.replace("[", "").replace("]", "")
    times = [
        Time(m.start() - 2 * n, m.end() - 2 * n - 2, m[1], type=kind)
        for n, m in enumerate(re.finditer(r"\[(.+?)\]", marked))
    ]
    whole = [Span.of(text, 0, len(text))]
    document = Document(text, lang=lang, date=date, sentences=whole, times=times)
    add_dates(document, [])
    return [time.value for time in document.times]


@pytest.mark.parametrize(
    ("marked", "value"),
    [
        ("on [Sunday]", "2023-12-31"),
        ("on [Tuesday]", "2024-01-02"),
        ("[last Tuesday]", "2023-12-26"),
        ("postponed until [Monday]", "2024-01-08"),
        ("[3 pm yesterday]", "2024-01-01T15:00"),
        ("[Dec. 30]", "2023-12-30"),
        ("[5 Sept 2019]", "2019-09-05"),
        ("due in [June]", "2024-06"),
        ("[last week]", "2023-W52"),
        ("[March 2020]", "2020-03"),
        ("[the third quarter]", "2023-Q3"),
        ("[two years ago]", "2022"),
        ("[3 to 5 May 2021]", "2021-05-03/2021-05-05"),
        ("[the 1990s]", "1990/1999"),
        ("[February 30]", None),
        ("[recently]", None),
        ("[1月1日22时至2时]", "2024-01-01T22:00"),
        ("payable May [12]", "2024-05-12"),
        ("at [9 p.m.] on [Monday]", "2024-01-01T21:00"),
        ("[New Year's Eve]", "2023-12-31"),
        ("by [the end of the year]", "2024"),
        ("[去年下半年]", "2023-07/2023-12"),
        ("[去年12月31日]", "2023-12-31"),
        ("[2019 年 10 月 30 日]", "2019-10-30"),
        ("[一九九八年十二月二十五日]", "1998-12-25"),
        ("[上週五]", "2023-12-29"),
        ("[周一晚八点半]", "2024-01-01T20:30"),
        ("[本月1日]", "2024-01-01"),
        ("将于[15日]", "2024-01-15"),
        ("[三天前]", "2023-12-30"),
        ("[去年第三季度]", "2023-Q3"),
        ("[2020年4月29日至5月3日]", "2020-04-29/2020-05-03"),
    ],
)
def test_dates(marked, value):
    assert values(marked) == [value]


@pytest.mark.parametrize(
    ("marked", "value"),
    [
        ("[three years]", "P3Y"),
        ("[twenty-four hours]", "PT24H"),
        ("[half an hour]", "PT30M"),
        ("[every week]", "P1W"),
        ("[a few days]", None),
        ("[四年六个月]", "P4Y6M"),
        ("[十五天]", "P15D"),
        ("[两三天]", None),
    ],
)
def test_durations(marked, value):
    assert values(marked, kind="DURATION") == [value]


def test_earlier_dates_anchor_later_ones():
    expected = ["2011-03-05", "2011-03-06", "2011-04-02"]
    assert values("[2011年3月5日]抵达，[次日]开会，[4月2日]离开") == expected
    assert values("[5 March 2011], [the next day] and [April 2]", date=None) == expected


def test_a_dateline_is_the_day_that_today_means():
    assert values("新华社北京[1月1日]电（记者）[今天]开会") == ["2024-01-01"] * 2


def test_nothing_relative_resolves_without_an_article_date():
    assert values("[Sunday], [last year], [May 3], [today]", date=None) == [None] * 4


PIECES = [*"0139年月日周三十半前至:-. ", "9999", "May ", "ago", " to ", "next ", "year", "pm", "a "]
PIECES += ["0世纪90年代", "9点", "3点", "下半年", "last week"]


@given(
    st.lists(st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map("".join), max_size=8),
    st.none() | st.dates().map(str),
    st.sampled_from(["DATE", "DURATION"]),
    st.sampled_from(["en", "zh"]),
)
def test_any_span_gives_an_iso_value_or_none(spans, date, kind, lang):
    for value in values("".join(f"[{span}]" for span in spans), date, kind, lang):
        assert value is None or re.fullmatch(r"P[\dT.YMWDHS]+|\d{4}[-\dWQT:/]*", value)
        if value and value[0] != "P":
            assert extent(value)[0] <= extent(value)[1]


def test_events_take_their_dates_by_tense():
    text = "Police arrested Lee on Sunday. He will be sentenced on Friday."
    dates = {event.lemma: event.date for event in thence.analyze(text, date="2024-01-02").events}
    assert dates == {"arrest": "2023-12-31", "sentence": "2024-01-05"}
