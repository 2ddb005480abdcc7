"""From an article to what relatedness compares, and from two to their score."""

from thence.document import Document
from thence.meaning.words import shipped_words
from thence.pipeline import Model, analysed, analyst
from thence.relatedness.description import Description, describe
from thence.relatedness.evidence import Outline, Relatedness, outline, shared
from thence.relatedness.profile import Profile, Profiles
from thence.relatedness.scorer import shipped_scorer


def description(article: str | Document, model: Model = None) -> Description:
    document, headline = analysed(article, model), None
    if document.title:
        headline = analyst(model).reader.read(Document(document.title, lang=document.lang), "news")
    return describe(document, headline, shipped_words())


def compare(first: str | Document, second: str | Document, model: Model = None) -> Relatedness:
    scorer, one, other = shipped_scorer(), description(first, model), description(second, model)
    return relatedness_of(scorer.profile(one), outline(one), scorer.profile(other), outline(other))


def relatedness_of(one: Profile, own: Outline, other: Profile, its: Outline) -> Relatedness:
    [score] = shipped_scorer().against(Profiles([other]), one)
    return Relatedness(round(float(score), 4), shared(own, its, shipped_words()))
