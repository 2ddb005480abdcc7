import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from thence.meaning.domain import Domain, neighbours
from thence.meaning.words import shipped_words


@given(st.text(max_size=12), st.booleans())
def test_any_phrase_has_a_unit_or_zero_vector(phrase, verb):
    assert round(float(np.linalg.norm(shipped_words().vector(phrase, verb))), 3) in (0, 1)


@pytest.mark.parametrize(
    ("word", "near", "far"), [("earthquake", "地震", "银行"), ("Germany", "德國", "日本")]
)
def test_the_languages_share_one_space(word, near, far):
    first, *others = shipped_words().vectors([word, near, far])
    assert first @ others[0] > first @ others[1] + 0.2


def test_specialising_draws_a_class_together():
    plain, special = (shipped_words().vectors(["kick", "slap"], verbs) for verbs in (False, True))
    assert special[0] @ special[1] > plain[0] @ plain[1]


def test_a_verb_has_classes_and_neighbours_in_its_language():
    own, *near = neighbours("逮捕", shipped_words(), None, 5)
    assert own.classes
    assert not any(verb.verb.isascii() for verb in near)


def test_a_domain_weighs_the_verb_that_keeps_the_most_company():
    domain = Domain([["score", "kick"], ["score", "pass"], ["score", "shoot"], ["rain"]])
    assert domain.weight("score") > domain.weight("kick") > domain.weight("rain")
    assert domain.weight("unseen") == domain.weight("rain")
