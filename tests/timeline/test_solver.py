import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from thence.timeline.extent import ALWAYS, extent, meet
from thence.timeline.solver import solve

BEFORE, AFTER, AT_ONCE = [0.97, 0.02, 0.01], [0.02, 0.97, 0.01], [0.1, 0.1, 0.8]
VALUES = [None, "2023", "2024", "2024-01", "2024-Q1", "2024-W01", "2024-01-01", "2024-01-02"]
VALUES += ["2024-01-02T09:00", "2024-01-02T17:30", "2023-12-30/2024-01-01"]


def steps(size, scores, dates=None, guesses=None):
    pairs = np.array([pair for pair, _ in scores], np.int64).reshape(-1, 2)
    chances = np.array([row for _, row in scores], np.float32).reshape(-1, 3)
    extents = [extent(value) for value in dates or [None] * size]
    return solve(np.array(guesses or [0] * size, np.float32), pairs, chances, extents)


@st.composite
def problems(draw):
    size = draw(st.integers(2, 12))
    pairs = st.lists(st.integers(0, size - 1), min_size=2, max_size=2, unique=True)
    scores = draw(st.lists(st.tuples(pairs, st.sampled_from([BEFORE, AFTER, AT_ONCE]))))
    each = {"min_size": size, "max_size": size}
    dates = draw(st.lists(st.sampled_from(VALUES), **each))
    return size, scores, dates, draw(st.lists(st.integers(-5, 5), **each))


@given(problems())
def test_every_entry_has_one_step_and_dates_are_never_overruled(problem):
    size, _, dates, _ = problem
    found = [(entry, n) for n, step in enumerate(steps(*problem)) for entry in step]
    assert sorted(entry for entry, _ in found) == list(range(size))
    for one, step in found:
        for other, later in found:
            if extent(dates[one])[1] < extent(dates[other])[0]:
                assert step < later


@given(st.permutations(range(7)))
def test_consistent_scores_give_their_order(order):
    scores = [((a, b), BEFORE) for n, a in enumerate(order) for b in order[n + 1 :]]
    assert steps(7, scores) == [[entry] for entry in order]


def test_a_cycle_breaks_at_its_weakest_pair():
    scores = [((0, 1), BEFORE), ((1, 2), BEFORE), ((2, 0), [0.55, 0.45, 0])]
    assert steps(3, scores) == [[0], [1], [2]]


def test_an_undated_entry_follows_the_one_that_a_date_moves():
    scores = [((0, 1), [0.7, 0.3, 0]), ((0, 2), BEFORE)]
    assert steps(3, scores, ["2024-01-02", "2024-01-01", None]) == [[1], [0], [2]]


def test_entries_at_once_share_a_step_unless_their_dates_differ():
    assert steps(2, [((0, 1), AT_ONCE)]) == [[0, 1]]
    assert steps(2, [((0, 1), AT_ONCE)], ["2024", "2023"]) == [[1], [0]]


@pytest.mark.parametrize(
    ("value", "first", "last"),
    [
        ("2024", "2024-01-01", "2024-12-31"),
        ("2024-02", "2024-02-01", "2024-02-29"),
        ("2023-Q3", "2023-07-01", "2023-09-30"),
        ("2023-W52", "2023-12-25", "2023-12-31"),
        ("1990/1999", "1990-01-01", "1999-12-31"),
    ],
)
def test_extents(value, first, last):
    assert extent(value) == (extent(first)[0], extent(last)[1])
    assert meet(extent(value), ALWAYS) == extent(value)
