"""`predict`: from a text, a document or a typed chain to what may come next."""

from collections.abc import Iterable, Sequence

from thence.document import Document
from thence.errors import InputError, check_top
from thence.pipeline import Model, analysed
from thence.prediction.chains import Narrative, language_of, narrative, typed_narrative, typed_step
from thence.prediction.edges import Edge
from thence.prediction.forecast import Followers, Prediction, forecast, rank
from thence.prediction.predictor import predictor_for

Context = str | Document | Narrative | Sequence[object]


def narrative_of(context: Context, model: Model = None) -> Narrative:
    if isinstance(context, Narrative):
        return context
    if isinstance(context, str | Document):
        return narrative(analysed(context, model))
    if not isinstance(context, Sequence):
        raise InputError("give a text, a Document or a list of (lemma, slot), earliest first")
    steps = list(map(typed_step, context))
    return typed_narrative(steps, language_of(steps))


def predict(
    doc: Context,
    top: int = 10,
    protagonist: str | int | None = None,
    candidates: Iterable[object] | None = None,
    predictor: Model = None,
) -> list[Prediction]:
    """What may happen next, the likeliest first. Given `candidates`, it ranks exactly those."""
    return predictions(narrative_of(doc), top, protagonist, candidates, predictor)


def predictions(
    told: Narrative,
    top: int,
    protagonist: str | int | None,
    candidates: Iterable[object] | None,
    folder: Model,
    followers: Followers | None = None,
) -> list[Prediction]:
    predictor = predictor_for(told.lang, folder)
    if candidates is None:
        return forecast(told, predictor, top, protagonist, followers)
    listed = candidates if isinstance(candidates, str) else list(candidates)
    return rank(told, predictor, protagonist, listed)


def around(event: object, top: int = 10, predictor: Model = None) -> tuple[list[Edge], list[Edge]]:
    """The commonest edges into an event and out of it, in a predictor's graph."""
    check_top(top)
    step = typed_step(event)
    return predictor_for(language_of([step]), predictor).graph.around(step, top)
