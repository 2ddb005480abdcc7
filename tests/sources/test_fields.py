import pytest
from hypothesis import given
from hypothesis import strategies as st

from thence import InputError
from thence.sources.fields import iso_date, language_code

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
