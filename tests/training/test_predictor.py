import json
import random

import pytest

import thence
from thence.evaluation.chains import read_sources
from thence.evaluation.next_event import score_next_event
from thence.prediction.cloze import Source
from thence.training.predictor.run import split, train

CYCLE = "plant water weed prune harvest wash peel slice boil season serve eat".split()


def write(path, rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


def test_a_predictor_learns_its_own_chains_and_answers_fixed_questions(tmp_path):
    chance = random.Random(0)
    starts = [chance.randrange(len(CYCLE)) for _ in range(90)]
    chains = ({"chain": [[verb, "object"] for verb in (CYCLE * 2)[n : n + 10]]} for n in starts)
    sources = read_sources(write(tmp_path / "chains.jsonl", chains))
    rows = {row["method"]: row for row in train(sources, tmp_path / "out", False, None, 0)}
    assert rows["SGNN"]["accuracy"] > 90 > rows["candidates only"]["accuracy"]
    assert {"PMI", "Bigram", "Word2vec", "DeepWalk", "EventComp", "PairLSTM"} < set(rows)
    found = thence.predict([("wash", "object"), ("peel", "object")], predictor=tmp_path / "out")
    assert found[0].phrase == "someone is sliced"
    assert thence.predict(["地震"], predictor=tmp_path / "out") == thence.predict(["地震"])

    events = [{"predicate": verb, "slot": "object", "subject": "cook"} for verb in CYCLE]
    fixed = write(
        tmp_path / "q.jsonl", [{"context": events[:8], "candidates": events[8:], "answer": 0}]
    )
    scores = score_next_event(read_sources(fixed), tmp_path / "out")
    assert next(row["accuracy"] for row in scores if row["method"] == "SGNN") == 100


def test_no_story_is_on_two_sides_of_a_split():
    named = [Source("en", "a", "train"), Source("en", "a", "test"), Source("en", "b", "dev")]
    assert split(named) == {"train": [], "dev": [named[2]], "test": [named[1]]}
    parts = split(Source("en", f"s{n // 3}") for n in range(300))
    stories = [{source.story for source in part} for part in parts.values()]
    assert all(stories) and sum(map(len, stories)) == 100


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ({"chain": []}, 'give a "chain"'),
        ({"chain": ["arrest"]}, "needs a slot"),
        ({"context": ["a:subject"], "candidates": ["b:object"], "answer": 1}, "counted from 0"),
    ],
)
def test_a_bad_record_is_named(tmp_path, row, cause):
    with pytest.raises(thence.InputError, match=f"record 1: .*{cause}"):
        read_sources(write(tmp_path / "bad.jsonl", [row]))


def test_too_few_chains_are_refused(tmp_path):
    sources = read_sources(write(tmp_path / "few.jsonl", [{"chain": ["a:subject", "b:subject"]}]))
    with pytest.raises(thence.InputError, match="hundreds of articles"):
        train(sources, tmp_path / "out", False, None, 0)
