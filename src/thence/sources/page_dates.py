"""A page's date of publication, and no guess where it gives none."""

import re
from contextlib import suppress
from copy import deepcopy
from typing import Any

from thence.errors import InputError
from thence.sources.fields import is_ambiguous, iso_date

SEARCH = {"original_date": True, "min_date": "1900-01-01", "max_date": "2099-12-31"}
"""Settings of trafilatura's search, whose own upper bound is the clock."""
_ELSEWHERE = """//img | //aside | //nav | //footer[not(ancestor::article)]
    | //meta[translate(@itemprop, "Y", "y") = "copyrightyear"]"""
_PROSE = re.compile(r"[a-z]{3}(?<=.{40})[.!?][\"”’]?(\s|$)|。|©|版权|版權")
# The search would take the missing day from the clock.
_MONTH_ONLY = re.compile(r"\W*\d{4}[\W年]*(\d\d?|[A-Za-z]+)[\W月]*")
_DAY = re.compile(
    r"\d{4} ?[-/.年] ?\d\d? ?[-/.月] ?\d\d?|(\d\d? [A-Z][a-z]+\.?|[A-Z][a-z]+\.? \d\d?),? \d{4}"
)


def without_false_dates(tree: Any) -> Any:
    """A copy without dates that sentences tell of, that belong to other things, or are unclear."""
    tree = deepcopy(tree)
    for element in tree.xpath(_ELSEWHERE):
        element.drop_tree()
    for value in tree.xpath("//meta/@content | //@datetime | //@title"):
        if _is_unclear(value):
            value.getparent().set(value.attrname, "")
    for piece in tree.xpath("//body//text()[not(parent::script or ancestor::h1)]"):
        if _PROSE.search(piece) or _is_unclear(piece):
            setattr(piece.getparent(), "tail" if piece.is_tail else "text", "")
    return tree


def under_headline(tree: Any) -> str | None:
    """The date of a byline that has no markup. One above the headline is often today's."""
    pieces = "(//h1)[1]/following::text()[normalize-space()][not(parent::script)][position() < 6]"
    for piece in tree.xpath(pieces):
        if len(piece.strip()) < 80 and (day := _DAY.search(piece)):
            with suppress(InputError):
                return iso_date(day[0])
    return None


def _is_unclear(text: str) -> bool:
    return is_ambiguous(text) or bool(_MONTH_ONLY.fullmatch(text))
