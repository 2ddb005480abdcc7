"""Which column, or JSON key, holds which part of an article."""

import re
import unicodedata
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from thence.errors import InputError, check_choice

# In order of preference, and as `_plain` spells them.
_USUAL = {
    "text": "text body content article fulltext articletext articlebody articlecontent bodytext "
    "maintext newstext newscontent 正文 内容 內容 内文 內文 文本 全文 新闻内容 新聞內容 新闻正文 "
    "新聞正文 文章内容 文章內容 正文内容",
    "title": "title headline articletitle newstitle 标题 標題 新闻标题 新聞標題 文章标题 文章標題 "
    "题目",
    "date": "date published publishedat publisheddate publishdate publicationdate datepublished "
    "datepublish pubdate publishtime publishedtime pubtime 发布时间 發布時間 發佈時間 发布日期 "
    "發布日期 發佈日期 发表时间 發表時間 发表日期 日期 datetime timestamp 时间 時間 time",
    "id": "id articleid docid documentid newsid guid uuid 编号 編號",
    "url": "url link articleurl weburl 链接 連結 鏈接 网址 網址 原文链接",
    "publisher": "publisher publication outlet sourcename source 来源 來源 媒体 媒體",
    "lang": "lang language 语言 語言 语种",
}
_NAMES = {part: names.split() for part, names in _USUAL.items()}
_PARTS = {name: part for part, names in _NAMES.items() for name in names}


@lru_cache(maxsize=1024)
def _plain(name: str) -> str:
    """Without case, separators or a remark in brackets: "Pub_Date (UTC)" is "pubdate"."""
    return re.sub(r"\([^()]*\)$|[\W_]", "", _folded(name))


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).strip().casefold()


class Columns:
    """Finds columns by the user's names, else by the usual ones. An empty name means none."""

    def __init__(self, chosen: Mapping[str, str] | None = None) -> None:
        self.chosen = {part: name for part, name in (chosen or {}).items() if name is not None}
        for part, name in self.chosen.items():
            check_choice("part of an article", part, _NAMES)
            if not isinstance(name, str) or (part == "text" and not name):
                raise InputError(f"the {part} column is {name!r}; give its name")
        self._folded = {_folded(name) for name in self.chosen.values() if name}

    def knows(self, name: str) -> bool:
        # The length keeps whole articles out of the cache.
        return len(name) < 200 and (_folded(name) in self._folded or _plain(name) in _PARTS)

    def matches(self, part: str, names: Collection[str]) -> list[str]:
        """The names that may hold this part, best first."""
        if (chosen := self.chosen.get(part)) is not None:
            alike = [name for name in names if chosen and _folded(name) == _folded(chosen)]
            return [chosen] if chosen in alike else alike
        usual = [name for name in names if _PARTS.get(_plain(name)) == part]
        free = [name for name in usual if _folded(name) not in self._folded]
        return sorted(free, key=lambda name: (_NAMES[part].index(_plain(name)), name != part))

    def find(self, names: Collection[str], noun: str = "column") -> dict[str, str]:
        """The name of each part that is there. The text must be, and only once."""
        found = {part: matches for part in _NAMES if (matches := self.matches(part, names))}
        texts = found.get("text", [])
        if len(texts) > 1:
            raise _unclear(f"has more than one text {noun}, {_listed(texts)}", "text", names, noun)
        if not texts:
            raise self._missing("text", names, noun)
        return {part: matches[0] for part, matches in found.items()}

    def check_header(self, names: Collection[str]) -> None:
        found = self.find(names)
        for part, name in self.chosen.items():
            if name and part not in found:
                raise self._missing(part, names, "column")

    def _missing(self, part: str, names: Collection[str], noun: str) -> InputError:
        name = self.chosen.get(part)
        cause = f"has no {noun} {name!r}" if name else f"has no {part} {noun}"
        return _unclear(cause, part, names, noun)


def _unclear(cause: str, part: str, names: Collection[str], noun: str) -> InputError:
    option = f'columns={{"{part}": ...}}'
    if part in ("text", "title", "date", "id"):
        option = f"--{part}-column ({option} in Python)"
    return InputError(f"{cause} (its {noun}s: {_listed(names)}); name the right one with {option}")


def _listed(names: Iterable[str]) -> str:
    shown = [repr(name[:40]) for name in names]
    return ", ".join(shown[:40]) + (", ..." if len(shown) > 40 else "") or "none"
