import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import thence
from thence.reading.coreference import groups
from thence.reading.pairs import BLOCK, LEAD, MOST, blocks, near_pairs, with_asked


@pytest.mark.parametrize(
    ("text", "wording", "name"),
    [
        ("Police arrested Omar Diallo on Monday. He denied the charges.", "He", "Omar Diallo"),
        ("Anna Berg met Tom Reed in Oslo. She later resigned.", "She", "Anna Berg"),
        ("Anna Berg met Tom Reed in Oslo. Reed later resigned.", "Reed", "Tom Reed"),
        ("Halden Chemicals lost $2m. The company cut 200 jobs.", "The company", "Halden Chemicals"),
        ("海岳物流公司宣布破产。该公司裁员200人。", "该公司", "海岳物流公司"),
        ("警方逮捕了周明远。他否认了指控。", "他", "周明远"),
    ],
)
def test_an_argument_shares_the_chain_of_its_name(text, wording, name):
    document = thence.analyze(text)
    chains = {a.chain for event in document.events for a in event.arguments if a.text == wording}
    assert [thence.names(document)[chain] for chain in chains] == [name]


def test_two_people_have_two_chains():
    document = thence.analyze("Anna Berg sued Ida Holm. Berg won, and she thanked Holm.")
    chains = {entity.text: entity.chain for entity in document.entities}
    assert chains["Anna Berg"] == chains["Berg"] != chains["Holm"] == chains["Ida Holm"]


def test_chances_of_one_group_add_up():
    choices = [[], [(0, 0.9)], [], [(2, 0.4), (0, 0.3), (1, 0.3)]]
    assert groups(choices, [0.5] * 4, lambda item, first: True) == [0, 0, 2, 0]
    assert groups(choices, [0.5] * 4, lambda item, first: item != 3) == [0, 0, 2, 3]


@given(st.lists(st.integers(0, 2), min_size=2, max_size=300), st.randoms())
def test_pairs_grow_linearly_and_asked_ones_never_change_what_attention_sees(gaps, chance):
    sentences, units = np.cumsum(gaps), 3 * np.arange(len(gaps))
    near = near_pairs(sentences)
    assert len({(a, b) for a, b in near.tolist() if 0 <= a < b}) == len(near)
    assert len(near) <= (MOST + LEAD) * len(gaps)
    asked = np.array([sorted(chance.sample(range(len(gaps)), 2)) for _ in range(20)])
    pairs, rows = with_asked(near, asked)
    assert (pairs[rows] == asked).all()

    def seen(pairs):
        found = list(blocks(pairs, len(near), units, sentences))
        assert sorted(row for block in found for row in block.rows) == list(range(len(pairs)))
        return [block.events[block.pairs[: block.members, :2]].tolist() for block in found]

    assert seen(pairs) == seen(near)
    assert max(map(len, seen(near))) <= BLOCK + MOST + LEAD
