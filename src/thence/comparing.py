"""From an article to what relatedness compares, and from two to their score."""

from thence.document import Document
from thence.meaning.words import shipped_words
from thence.pipeline import Model, analyst, analyze
from thence.relatedness.description import Description, describe
from thence.relatedness.evidence import Relatedness, outline, shared
from thence.relatedness.profile import Profiles
from thence.relatedness.scorer import shipped_scorer


def description(article: str | Document, model: Model = None) -> Description:
    """An article that has not been analysed is analysed first."""
    analysed = isinstance(article, Document) and article.sentences
    document = (
        article if isinstance(article, Document) and analysed else analyze(article, model=model)
    )
    headline = None
    if document.title:
        headline = analyst(model).reader.read(Document(document.title, lang=document.lang), "news")
    return describe(document, headline, shipped_words())


def compare(first: str | Document, second: str | Document, model: Model = None) -> Relatedness:
    scorer, one, other = shipped_scorer(), description(first, model), description(second, model)
    [score] = scorer.against(Profiles([scorer.profile(other)]), scorer.profile(one))
    return Relatedness(
        round(float(score), 4), shared(outline(one), outline(other), shipped_words())
    )
