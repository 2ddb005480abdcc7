from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thence
from thence.prediction.chains import Step, narrative
from thence.prediction.cloze import with_distractors
from thence.prediction.graph import EventGraph
from thence.prediction.predictor import predictor_for
from thence.prediction.questions import Question

ARREST = "Police arrested Dana Okoro on Tuesday on suspicion of fraud."


def test_chains_follow_the_timeline_and_skip_what_says_nothing():
    text = (
        "Ann Lee resigned on Friday. She took office in 2019. She said that she was tired. "
        "Police may arrest her."
    )
    chain = narrative(thence.analyze(text, date="2024-01-06")).participants[0]
    assert chain.protagonist == "Ann Lee"
    assert [link.step.node for link in chain.facts()] == ["take office:subject", "resign:subject"]


@pytest.mark.parametrize(
    ("context", "expected"),
    [
        (ARREST, {"charge", "trial", "try"}),
        ([("arrest", "object")], {"charge", "trial", "try"}),
        ("A strong earthquake struck the city on Monday.", {"kill", "injure", "rescue", "die"}),
        ("警方周日逮捕了李某。", {"起诉", "判处", "判", "判刑", "指控", "审理", "受审", "控"}),
        ("四川发生7.0级地震。", {"死亡", "受伤", "救援", "伤亡", "遇难"}),
    ],
)
def test_the_usual_sequel_is_in_the_top_five(context, expected):
    assert expected & {one.predicate for one in thence.predict(context, top=5)}


def test_predictions_are_ranked_phrases_with_evidence():
    document = thence.analyze(ARREST)
    found = thence.predict(document, protagonist="okoro")
    assert len(found) == 10
    assert [one.score for one in found] == sorted((one.score for one in found), reverse=True)
    assert 0.05 < sum(one.score for one in found) < 1
    assert not {"say", "have", "arrest"} & {one.predicate for one in found}
    charged = next(one for one in found if one.predicate == "charge")
    assert (charged.phrase, charged.slot) == ("Dana Okoro is charged", "object")
    assert charged.evidence[0].event in {event.id for event in document.events}
    assert charged.evidence[0].count > 0


def test_candidates_are_ranked_exactly():
    candidates = [("bake", "subject"), ("Sentenced", "object"), ("zorblax", "other")] + [
        (f"word{n}", "subject") for n in range(10)
    ]
    found = thence.predict(ARREST, protagonist="Okoro", candidates=candidates)
    assert sorted((one.predicate, one.slot) for one in found) == sorted(candidates)
    assert found[0].predicate == "Sentenced"
    assert sum(one.score for one in found) == pytest.approx(1, abs=0.01)


def test_any_context_gets_an_answer():
    assert len(thence.predict([("defenestrate", "object")])) == 10
    assert len(thence.predict([("win", "subject"), ("lose", "subject")] * 50)) == 10
    assert thence.predict("") == thence.predict([]) == thence.predict(ARREST, candidates=[]) == []
    assert len(thence.predict("Hello!", candidates=[("win", "subject"), "lose:object"])) == 2


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"protagonist": "Kim"}, "Dana Okoro"),
        ({"candidates": [("charge", "victim")]}, "choose one of subject"),
        ({"candidates": "charge"}, "list"),
        ({"top": 0}, "1 or more"),
        ({"predictor": "no-such-folder"}, "thence train"),
    ],
)
def test_a_bad_option_names_its_cure(options, cause):
    with pytest.raises(thence.ThenceError, match=cause):
        thence.predict(ARREST, **options)


def test_a_score_depends_on_neither_rivals_nor_other_questions():
    predictor = predictor_for("en")
    context = [Step("arrest", "object"), Step("charge", "object")]
    candidates = [Step("convict", "object"), Step("win", "subject")]
    longer = Question(context * 3, candidates)
    for method in predictor.methods:
        [alone] = predictor.scores([Question(context, candidates[:1])], method)
        together, _ = predictor.scores([Question(context, candidates), longer], method)
        assert alone[0] == pytest.approx(together[0], abs=1e-4), method


@given(st.lists(st.lists(st.integers(0, 5), max_size=9), min_size=1, max_size=6))
def test_the_graph_counts_pairs_within_chains(chains):
    nodes = ["", *(f"{n}:subject" for n in range(1, 6))]
    events = np.array([n for chain in chains for n in chain], np.int64)
    graph = EventGraph.of_chains(
        nodes, events, np.repeat(range(len(chains)), list(map(len, chains)))
    )
    pairs = Counter((nodes[a], nodes[b]) for chain in chains for a, b in pairwise(chain) if a and b)
    assert {(edge.source, edge.target): edge.count for edge in graph.edges()} == pairs
    assert not graph.without(graph, 1).near.nnz


def test_distractors_are_other_answers_and_the_answer_moves():
    questions = [Question([], [Step(f"v{n % 9}", "subject")]) for n in range(200)]
    made = with_distractors(questions, 4, 0)
    assert [q.candidates[q.answer] for q in made] == [q.candidates[0] for q in questions]
    assert {len(set(q.candidates)) for q in made} == {5}
    assert {q.answer for q in made} == set(range(5))


def test_the_shipped_graph_has_both_sides():
    before, after = thence.around("charge:object")
    assert "arrest:object" in [edge.source for edge in before]
    assert [edge.count for edge in after] == sorted((edge.count for edge in after), reverse=True)
    assert thence.around("zorblax") == ([], [])
