"""Which language a text is in."""

import re

from thence.errors import InputError
from thence.reading import english
from thence.reading.units import HAN

_SAMPLE = 20_000
_WORD = re.compile(r"[^\W\d_]+")
_KANA = re.compile("[\u3041-\u3096\u30a1-\u30fa]")
_HANGUL = re.compile("[\uac00-\ud7a3]")
_MARGIN = 35
"""The log-odds over English that name another language. Headlines full of names stay below."""
_NAMES = {
    "ar": "Arabic", "de": "German", "el": "Greek", "es": "Spanish", "fr": "French", "he": "Hebrew",
    "hi": "Hindi", "id": "Indonesian", "it": "Italian", "ja": "Japanese", "ko": "Korean",
    "nl": "Dutch", "pl": "Polish", "pt": "Portuguese", "ru": "Russian", "sv": "Swedish",
    "th": "Thai", "tr": "Turkish", "uk": "Ukrainian", "vi": "Vietnamese",
}  # fmt: skip


def script(folded: str) -> str:
    """Chinese where there are at least as many Han characters as other words, else English."""
    rest, han = HAN.subn(" ", folded)
    return "zh" if han and han >= len(_WORD.findall(rest)) else "en"


def detect(folded: str) -> str:
    """The language of a text, or an error that names it when it is neither English nor Chinese."""
    sample = folded.strip()[:_SAMPLE].lower()
    lang, words = script(sample), _WORD.findall(sample)
    letters = sum(map(len, words))
    if (
        lang == "en"
        and sum(bool(english.COMMON_WORD.fullmatch(w)) for w in words) > len(words) / 12
    ):
        return lang
    if len(_KANA.findall(sample)) > 0.15 * letters:
        lang = "ja"
    elif len(_HANGUL.findall(sample)) > 0.5 * letters:
        lang = "ko"
    elif lang == "en" and words:
        import py3langid  # slow to load, and plain English never gets here

        ranking = py3langid.rank(" ".join(words[:400]))
        if ranking[0][1] - dict(ranking)["en"] > _MARGIN and ranking[0][0] not in ("pcm", "zxx"):
            lang = ranking[0][0]
    if lang not in ("en", "zh"):
        raise InputError(
            f"the text looks like {_NAMES.get(lang, f'another language ({lang})')}, and thence "
            "reads English and Chinese; translate it, or set the language if this is wrong"
        )
    return lang
