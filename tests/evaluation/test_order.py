import pytest

from thence import Document, Entity, Event, Relation
from thence.evaluation.coreference import score_chains
from thence.evaluation.order import label_pairs, mcnemar, score_order, score_timeline
from thence.pipeline import analyst

TEXT = "Lee fled after police raided his flat. He had hidden cash there. " * 12


def labelled(*labels):
    return Document("", relations=[Relation("a", "b", label) for label in labels])


def rows(gold, given, scheme):
    found = score_order([labelled(*gold)], [(labelled(*given), labelled(*gold))], scheme)
    return {row["measure"]: row for row in found}


def test_matres_leaves_vague_out_and_tbdense_counts_it():
    gold, given = ["BEFORE", "AFTER", "VAGUE", "VAGUE"], ["BEFORE", "VAGUE", "AFTER", "VAGUE"]
    assert rows(gold, given, "matres")["with attention"]["f1"] == 50
    assert rows(gold, [*gold[:3], "AFTER"], "matres")["with attention"]["f1"] == 80
    assert rows(gold, [*gold[:3], "AFTER"], "tbdense")["with attention"]["f1"] == 75


def test_overlap_in_the_gold_gives_a_macro_score():
    found = rows(["BEFORE", "OVERLAP", "AFTER"], ["BEFORE", "INCLUDES", "BEFORE"], "tbdense")
    assert found["macro, with attention"]["f1"] == 55.6


def test_mcnemar_is_the_exact_binomial_test():
    assert mcnemar(1, 9) == pytest.approx(22 / 1024)
    assert mcnemar(0, 0) == mcnemar(4, 4) == 1


def test_a_pair_is_labelled_alike_from_either_side_and_whatever_else_is_asked():
    starts = [n for n in range(len(TEXT)) if TEXT.startswith(("fled", "raid", "hidd"), n)]
    events = [Event(n, n + 4, TEXT[n : n + 4], f"e{i}") for i, n in enumerate(starts)]

    def ask(*pairs):
        document = Document(TEXT, events=events[::-1], relations=[Relation(*p) for p in pairs])
        return label_pairs(analyst(), document, "matres")[0].relations

    [alone] = ask(("e0", "e1"))
    turned, *_ = ask(("e1", "e0", "AFTER"), ("e5", "e35"), ("e2", "e2"))
    assert (alone.label, turned.label, alone.score) == ("AFTER", "BEFORE", turned.score)


def test_a_timeline_is_scored_beside_text_order():
    events = [Event(n, n + 1, "x", name) for n, name in enumerate("abc")]
    gold = Document("xxx", events=events, timeline=[["c"], ["a"], ["b"]])
    given = Document("xxx", events=events, timeline=[["c"], ["a"]])
    scores = {k: (s.right, s.gold) for k, s in score_timeline([(gold, given)]).items()}
    assert scores["pairs on the timeline"] == (1, 3)
    assert (scores["in the right order"], scores["text order is right"]) == ((1, 1), (0, 1))


def test_chain_scores_match_the_reference_example():
    """Pradhan et al. (2014), section 4."""

    def chains(*groups):
        entities = [
            Entity(ord(name), ord(name) + 1, name, chain=n)
            for n, group in enumerate(groups)
            for name in group
        ]
        return Document("", entities=entities)

    scores = score_chains([(chains("abc", "defg"), chains("ab", "cd", "fghi"))])
    assert [round(scores[name].f1) for name in ("MUC", "B-cubed", "CEAF-e")] == [40, 45, 52]
