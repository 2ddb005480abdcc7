from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thence
from thence.comparing import description
from thence.evaluation.relatedness import b_cubed, ranking
from thence.meaning.pagerank import pagerank
from thence.meaning.words import shipped_words
from thence.relatedness.graph import event_graph
from thence.relatedness.profile import Profile, Profiles
from thence.relatedness.scorer import shipped_scorer

TEXTS = ["Police arrested Lee. ", "地震造成3人死亡。", "The sky. ", "…", " "]
ARTICLES = st.lists(st.sampled_from(TEXTS), max_size=4).map("".join)


def test_an_event_is_a_polygon_and_events_share_a_node():
    document = thence.analyze("Anna Berg sold the mill in Leeds. She resigned.")
    graph = event_graph(document, shipped_words())
    edges = {frozenset(graph.labels[n] for n in edge) for edge in graph.edges[graph.weights == 1]}
    spokes = [("sell", "Anna Berg"), ("sell", "mill"), ("sell", "Leeds"), ("resign", "Anna Berg")]
    ring = [("Anna Berg", "mill"), ("mill", "Leeds"), ("Leeds", "Anna Berg")]
    assert edges == set(map(frozenset, spokes + ring))
    assert graph.labels[graph.ranks(salient=False).argmax()] == "Anna Berg"


def test_pagerank_solves_its_equation():
    ranks = pagerank(np.array([[0, 1], [0, 2]]), np.ones(2), np.ones(3))
    assert ranks == pytest.approx([18 / 37, 9.5 / 37, 9.5 / 37], abs=0.01)


def test_key_events_are_the_news(news):
    document = news["nepal-1"]
    key = [event.type for event in document.events if event.id in document.key_events[:3]]
    assert {"disaster.earthquake", "life.die"} <= set(key)


@given(ARTICLES, ARTICLES)
def test_a_score_is_symmetric_and_between_0_and_1(one, other):
    score = thence.relatedness(one, other).score
    assert 0 <= score == pytest.approx(thence.relatedness(other, one).score, abs=1e-3)
    assert score <= 1


def test_one_against_many_and_all_pairs_agree_after_storage(news):
    scorer = shipped_scorer()
    profiles = [scorer.profile(description(document)) for document in news]
    many = Profiles([Profile.from_bytes(profile.to_bytes()) for profile in profiles])
    assert scorer.among(many)[6] == pytest.approx(scorer.against(many, profiles[6]), abs=1e-3)


def test_evidence_names_shared_events_and_participants(news):
    evidence = thence.relatedness(news["blast-1"], news["blast-2"]).evidence
    assert "Dana Okoro" in [shared.first for shared in evidence if shared.kind == "participant"]
    assert any(
        shared.first.startswith("arrested") and shared.second.startswith("detained")
        for shared in evidence
    )


def test_it_works_across_languages(news):
    same, other = (
        thence.relatedness(news[name], news["chile-2"]) for name in ("chile-1", "nepal-1")
    )
    assert same.score > 0.5 > other.score
    assert "Chile = 智利" in map(str, same.evidence)


def test_distant_dates_lower_a_score(news):
    one, other = news["nepal-1"], news["nepal-2"]
    assert (
        thence.relatedness(one, replace(other, date="2019-01-01")).score
        < thence.relatedness(one, other).score
    )


def test_the_measures():
    same = np.equal.outer([0, 0, 1, 1], [0, 0, 1, 1])
    scores = np.zeros((4, 4))
    scores[0, 1], scores[0, 2], scores[2, 3] = 3, 2, 1
    assert ranking(scores, same)["AP"] == round(100 * (1 + 2 / 3) / 2, 1)
    assert b_cubed([0, 0, 0, 0], same) == pytest.approx(200 / 3)
