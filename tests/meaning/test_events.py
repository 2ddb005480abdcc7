import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thence
from thence.meaning.triples import Triple, triple_of
from thence.models.arrays import pack_arrays, unpack_arrays


def cosine(one, other):
    first, second = thence.embed_events([one, other])
    return float(first @ second)


@pytest.mark.parametrize(
    ("event", "alike", "unlike"),
    [
        (("she", "broke", "the record"), ("athlete", "won", "gold"), ("she", "broke", "the vase")),
        (("he", "threw", "a bomb"), ("he", "attacked", "the embassy"), ("he", "threw", "a party")),
        (
            ("police", "arrest", "protester"),
            ("警方", "拘留", "示威者"),
            ("police", "help", "child"),
        ),
        (("公司", "破产", ""), ("firm", "went bankrupt", None), ("公司", "上市", "")),
        (("", "arrest", "Lee"), ("police", "detain", "a man"), ("", "marry", "Lee")),
    ],
)
def test_meaning_counts_for_more_than_words(event, alike, unlike):
    assert cosine(event, alike) > cosine(event, unlike)


def test_a_denial_is_near_its_event_but_not_the_same():
    event, denied = ("police", "arrested", "Lee"), ("police", "did not arrest", "Lee")
    assert cosine(denied, ("chef", "baked", "bread")) < cosine(denied, event) < 0.9
    assert cosine(denied, ("警方", "没有逮捕", "李某")) > cosine(denied, ("警方", "逮捕", "李某"))


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        (("Lee", "was arrested by", "police"), Triple("police", "arrest", "Lee")),
        (("he", "hasn't left", None), Triple("he", "leave", "", True)),
        (("she", "has", "dinner"), Triple("she", "have", "dinner")),
        (("blast", "killed", "no one"), Triple("blast", "kill", "someone", True)),
        (("blast", "killed", "no fewer than six"), Triple("blast", "kill", "no fewer than six")),
        (("李某", "被起诉"), Triple("", "起诉", "李某")),
        (("警方", "沒有逮捕", "他"), Triple("警方", "逮捕", "他", True)),
        (("警方", "没收", "枪支"), Triple("警方", "没收", "枪支")),
    ],
)
def test_wordings_are_normalised(given, expected):
    assert triple_of(given) == expected


@pytest.mark.parametrize(
    ("event", "sign"),
    [
        (("gunman", "killed", "three people"), -1),
        (("", "rescued", "miners"), 1),
        (("the firm", "went bankrupt", ""), -1),
        (("矿工", "获救", ""), 1),
        (("公司", "破产", ""), -1),
        (("she", "broke", "the record"), 1),
        (("she", "broke", "the vase"), -1),
        (("", "murdered", "Lee"), -1),
        ("Nobody was killed.", 1),
        ("Profits fell.", -1),
    ],
)
def test_sentiment_has_a_readers_sign(event, sign):
    assert 0 < sign * thence.interpret(event).sentiment <= 1


def test_intents_are_in_the_events_language_and_come_on_request():
    assert "to enforce the law" in thence.interpret(("police", "arrest", "thief")).intents[:3]
    assert "救人" in thence.interpret(("消防员", "救出", "孩子")).intents[:3]
    text = "Firefighters rescued a child."
    [plain], [asked] = (thence.analyze(text, intents=wish).events for wish in (False, True))
    assert (plain.intents, len(asked.intents)) == (None, 3)
    assert thence.analyze("Police arrested Lee.").events[0].sentiment < 0
    assert plain.sentiment == thence.interpret(plain).sentiment > 0


@given(st.lists(st.tuples(st.text(max_size=12), st.text(max_size=12), st.text(max_size=12))))
def test_any_words_give_unit_rows_whatever_their_company(triples):
    triples = [(subject, predicate + " x", thing) for subject, predicate, thing in triples]
    vectors = thence.embed_events(triples)
    assert len(vectors) == len(triples)
    assert np.allclose(np.linalg.norm(vectors, axis=1), 1, atol=1e-4)
    assert np.allclose(vectors[:1], thence.embed_events(triples[:1]), atol=1e-4)


@pytest.mark.parametrize("bad", ["arrest", ["police", "arrest"], [(1, 2, 3)], [("", " ", None)], 7])
def test_what_is_no_event_is_refused(bad):
    with pytest.raises(thence.InputError, match="give"):
        thence.embed_events(bad)


def test_large_matrices_come_back_from_int8_nearly_whole():
    arrays = {"big": np.random.default_rng(0).normal(size=(99, 99)), "ids": np.arange(9000)}
    back = unpack_arrays(pack_arrays(arrays))
    assert 0 < np.abs(back["big"] - arrays["big"]).max() < 0.02
    assert (back["ids"] == arrays["ids"]).all()
