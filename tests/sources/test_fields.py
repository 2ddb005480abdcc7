import datetime as dt

import pytest
from hypothesis import given
from hypothesis import strategies as st

from thence import InputError
from thence.sources.fields import cell_date, iso_date, language_code

SPELLINGS = ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d", "%d %B %Y", "%b %d, %Y", "%Y年%m月%d日"]


@given(st.dates().filter(lambda day: day.year > 1000), st.sampled_from(SPELLINGS))
def test_every_spelling_gives_the_same_day(day, spelling):
    assert iso_date(day.strftime(spelling)) == day.isoformat()


def test_a_timestamp_keeps_its_local_day():
    assert iso_date("Tue, 02 Jan 2024 23:30:00 -0800") == "2024-01-02T23:30:00-08:00"


@pytest.mark.parametrize("text", ["01/02/2024", "March 2024", "2 Jan", "yesterday", "2024-13-45"])
def test_unclear_dates_are_refused(text):
    with pytest.raises(InputError, match="YYYY-MM-DD"):
        iso_date(text)


def test_language_spellings():
    assert [language_code(code) for code in ("zh-CN", "EN", "English", "")] == [
        "zh",
        "en",
        "en",
        None,
    ]


@pytest.mark.parametrize(
    ("cell", "expected"),
    [
        ("45293", "2024-01-02"),
        ("45293.75", "2024-01-02T18:00:00"),
        ("1704238200", "2024-01-02T23:30:00+00:00"),
        ("1701011200000", "2023-11-26T15:06:40+00:00"),
        ("20240102", "2024-01-02"),
        ("202401022330", "2024-01-02T23:30:00"),
        ("13/02/2024", "2024-02-13"),
        ("2/13/2024 11:30 PM", "2024-02-13T23:30:00"),
        ("02.02.2024", "2024-02-02"),
        ("02-Jan-24", "2024-01-02"),
        ("２０２４年１月２日 星期二 下午3:05", "2024-01-02T15:05:00"),
        ("2024年1月2日10时30分15秒", "2024-01-02T10:30:15"),
    ],
)
def test_dates_as_tables_hold_them(cell, expected):
    assert cell_date(cell) == expected


@given(st.dates(dt.date(1969, 1, 1), dt.date(2068, 1, 1)), st.sampled_from("/.-"), st.booleans())
def test_a_given_order_reads_every_day(day, mark, short):
    year = "%y" if short else "%Y"
    assert cell_date(day.strftime(mark.join(["%d", "%m", year])), "dmy") == day.isoformat()
    assert cell_date(day.strftime(mark.join(["%m", "%d", year])), "mdy") == day.isoformat()


@pytest.mark.parametrize(
    ("cell", "order"), [("2024", None), ("13/02/24", None), ("13/02/2024", "mdy"), ("7", "dmy")]
)
def test_a_cell_is_never_guessed(cell, order):
    with pytest.raises(InputError, match=cell):
        cell_date(cell, order)
