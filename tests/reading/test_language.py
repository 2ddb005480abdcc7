import pytest

import thence
from thence import InputError


@pytest.mark.parametrize(
    ("text", "lang"),
    [
        ("Deutsche Telekom sees mobile gain", "en"),
        ("Xi Jinping (习近平) met the press.", "en"),
        ("Elon Musk宣布Tesla裁员", "zh"),
        ("警方於週一逮捕兩名嫌犯。", "zh"),
    ],
)
def test_the_language_is_detected(text, lang):
    assert thence.analyze(text).lang == lang


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Die Polizei hat am Montag zwei Männer festgenommen.", "German"),
        ("東京都内で男二人が逮捕された。", "Japanese"),
        ("경찰은 월요일 두 명을 체포했다.", "Korean"),
        ("В понедельник полиция задержала двух человек, которые были в розыске.", "Russian"),
    ],
)
def test_other_languages_are_named_and_refused(text, name):
    with pytest.raises(InputError, match=name):
        thence.analyze(text)
