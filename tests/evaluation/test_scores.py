from thence import Document
from thence.evaluation.scores import Score, score_coverage, score_events, score_slots, score_spans

TEXT = "Police arrested two men and left"


def document(*events, **more):
    return Document.from_dict({"text": TEXT, "events": list(events), **more})


def arrest(*arguments, **more):
    return {"start": 7, "end": 15, "type": "arrest", "arguments": list(arguments), **more}


POLICE = {"start": 0, "end": 6, "slot": "subject", "role": "authority"}
MEN = {
    "start": 16,
    "end": 23,
    "slot": "object",
    "role": "suspect",
    "head": {"start": 20, "end": 23},
}
LEFT = {"start": 28, "end": 32, "arguments": [POLICE]}


def test_identification_is_apart_from_classification():
    scores = score_events([(document(arrest(MEN)), document(arrest(MEN, type="attack")))])
    assert scores["trigger identification"] == Score(1, 1, 1)
    assert scores["triggers"] == scores["arguments"] == Score(0, 1, 1)


def test_a_shorter_phrase_counts_by_head_but_not_by_text():
    scores = score_events([(document(arrest(MEN)), document(arrest({**MEN, "start": 20})))])
    assert (scores["arguments"].f1, scores["roles by head word"].f1) == (0, 100)


def test_status_is_scored_for_each_value():
    scores = score_events([(document(arrest(status="negated")), document(arrest(status="actual")))])
    assert scores["status negated"] == Score(0, 0, 1)


def test_unlabelled_events_are_wrong_only_where_the_gold_is_complete():
    pairs = [(document(arrest(POLICE, MEN)), document(arrest(POLICE), LEFT))]
    slots = ("subject", "object")
    assert score_slots(pairs, slots, every_event=False)["slots"] == Score(1, 1, 2)
    assert score_slots(pairs, slots, every_event=True)["slots"] == Score(1, 2, 2)


def test_a_missed_event_loses_its_arguments():
    pairs = [(document(arrest(POLICE, MEN), LEFT), document(LEFT))]
    assert score_slots(pairs, ("subject", "object"), every_event=False)["slots"] == Score(1, 1, 3)
    assert score_coverage(pairs)["triggers found"].summary()["recall"] == 50


def test_spans_need_their_type():
    gold, predicted = (
        document(entities=[{"start": 0, "end": 6, "type": t}]) for t in ("ORG", "PER")
    )
    assert score_spans([(gold, predicted)]) == {"entities": Score(0, 1, 1)}
