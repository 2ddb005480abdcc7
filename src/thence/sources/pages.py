"""Saved web pages: the headline, the date and the body."""

import re
import warnings
from typing import Any

from thence.document import Document
from thence.errors import InputError
from thence.sources import chinese_pages, page_dates
from thence.sources.decoding import Text

MAX_PAGE = 20_000_000
_SHORT = 1_500
"""Characters. A longer text is an article, whatever notices it holds."""
_SENTENCE_END = re.compile(r"[.!?]\s|[。！？]")
_NOTICE = re.compile(
    r"\b(we|(this|our) (web)?site)( and our \w+)? uses? (\w+ )?cookies|(accept|reject|manage) "
    r"(all )?cookies|(cookie|privacy) (settings|policy|preferences)|our use of cookies"
    r"|value your privacy|to (continue|keep) reading|to read (the full|this) (article|story)"
    r"|subscribe (now|today|to (read|continue|unlock))|already (a subscriber|have an account)"
    r"|(for|to) (\w+ )?subscribers only|only (available )?(for|to) subscribers|unlimited access"
    r"|you('ve|’ve| have) (reached|read) (your|all|the)|enable (javascript|js|cookies)"
    r"|(网站|網站|我们|我們)使用\s*cookie|(订阅|訂閱|登录|登入|付费|付費)[后後]?.{0,6}(阅读|閱讀|查看)"
    r"|(仅限|僅限).{0,4}(订阅|訂閱|会员|會員|付费|付費)|(会员|會員)(专享|專享)",
    re.IGNORECASE,
)


def document(text: Text) -> Document:
    with warnings.catch_warnings(action="ignore"):  # about proxies, which are never used
        import trafilatura

    tree = trafilatura.load_html(text.whole(MAX_PAGE, "save the page as HTML only"))
    if tree is None:
        raise InputError("is not a web page; if it is plain text, name it .txt")
    undated = page_dates.without_false_dates(tree)
    about = trafilatura.extract_metadata(undated, date_config=page_dates.SEARCH, extensive=False)
    title, date = _title(tree, about.title), about.date or page_dates.under_headline(undated)
    full, strict = (
        trafilatura.extract(tree, include_comments=False, favor_precision=precise) or ""
        for precise in (False, True)
    )
    # The strict reading sheds comments and teasers, but on some pages much of the article too.
    extracted = strict if _sentences(strict) > 0.8 * _sentences(full) else full
    lines = [line.strip() for line in extracted.split("\n") if line.strip()]
    body = "\n\n".join(chinese_pages.trimmed(lines[1:] if lines[:1] == [title] else lines))
    _check_is_article(body)
    return Document(
        body,
        title=title,
        date=date,
        date_from="page" if date else None,
        url=about.url,
        publisher=about.sitename,
    ).within_limit()


def _sentences(text: str) -> int:
    return len(_SENTENCE_END.findall(text))


def _title(tree: Any, guess: str | None) -> str | None:
    """A heading that the window's title repeats is the headline; an h1 may be the masthead."""
    window = " ".join(tree.findtext(".//title", "").split())
    headings = (" ".join(heading.text_content().split()) for heading in tree.iter("h1", "h2"))
    repeated = [text for text in headings if text in window and 2 * len(text) > len(window)]
    return max(repeated, key=len, default=None) or (guess and chinese_pages.without_site(guess))


def _check_is_article(body: str) -> None:
    if not body.strip():
        raise InputError("shows no article; open it in a browser and save it once the text is in")
    if len(body) < _SHORT:
        sentences = [part for line in body.split("\n") for part in _SENTENCE_END.split(line)]
        if 3 * sum(len(sentence) for sentence in sentences if _NOTICE.search(sentence)) > len(body):
            raise InputError(
                "is only a paywall or a cookie notice; get past it and save the page again"
            )
