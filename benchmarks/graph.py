"""The event graph beside networkx, and SGNN beside a plain PyTorch one. Linux, on one core.

taskset -c 0 python benchmarks/graph.py

The graph is synthetic and of the paper's size. Both SGNNs are as wide as the shipped one.
"""

import random
import resource
import time
from itertools import pairwise

import networkx
import numpy as np

from thence.prediction.chains import Step
from thence.prediction.graph import EventGraph
from thence.prediction.networks import Design
from thence.prediction.predictor import predictor_for
from thence.prediction.questions import Question

NODES, CHAINS, LENGTH, QUESTIONS = 105_000, 1_000_000, 10, 5000


def timed(work):
    start = time.perf_counter()
    result = work()
    return time.perf_counter() - start, result


def with_networkx(chains):
    graph = networkx.DiGraph()
    for chain in chains:
        for a, b in pairwise(chain):
            if graph.has_edge(a, b):
                graph[a][b]["count"] += 1
            else:
                graph.add_edge(a, b, count=1)
    return graph


def building():
    weights = 1 / np.arange(1, NODES) ** 0.92
    events = 1 + np.random.default_rng(0).choice(
        NODES - 1, CHAINS * LENGTH, p=weights / weights.sum()
    )
    names, owners = [f"v{n}:subject" for n in range(NODES)], np.repeat(np.arange(CHAINS), LENGTH)
    ours, graph = timed(lambda: EventGraph.of_chains(names, events, owners, window=1))
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    chains = events.reshape(-1, LENGTH).tolist()
    theirs, other = timed(lambda: with_networkx(chains))
    assert other.number_of_edges() == graph.follows.nnz
    print(
        f"{graph.follows.nnz:,} edges: {ours:.2f} s, {peak:.0f} MB, {theirs / ours:.1f}x networkx"
    )


def plain_sgnn(predictor):
    """One question at a time, with its 13 by 13 adjacency looked up in networkx."""
    import torch
    from torch import nn

    torch.set_num_threads(1)
    size, numbers, graph = Design().size, predictor.graph.numbers, networkx.DiGraph()
    graph.add_weighted_edges_from(
        (e.source, e.target, e.probability) for e in predictor.graph.edges()
    )
    nodes, words = nn.Embedding(len(numbers), size * 5 // 8), nn.Embedding(9999, size // 8)
    message, cell, attention = nn.Linear(size, size), nn.GRUCell(size, size), nn.Linear(2 * size, 1)

    @torch.inference_mode()
    def answer(question):
        steps = [*question.context, *question.candidates]
        names = [step.node for step in steps]
        adjacency = torch.tensor(
            [[graph[a][b]["weight"] if graph.has_edge(a, b) else 0.0 for b in names] for a in names]
        )
        arguments = words(
            torch.tensor([[hash(word) % 9999 for word in step[2:]] for step in steps])
        )
        h = torch.cat([nodes(torch.tensor([numbers[n] for n in names])), arguments.flatten(1)], 1)
        for _ in range(2):
            h = cell(message(adjacency.T @ h), h)
        context, candidates = h[:8, None].expand(8, 5, -1), h[None, 8:].expand(8, 5, -1)
        shares = attention(torch.cat([context, candidates], -1))[..., 0].tanh().softmax(0)
        return int((-shares * (context - candidates).norm(dim=-1)).sum(0).argmax())

    return answer


def answering():
    predictor, chance = predictor_for("en"), random.Random(0)
    steps = list(map(Step.of_node, predictor.graph.nodes))
    totals = (predictor.counts * ~predictor.of_story).cumsum().tolist()
    drawn = (chance.choices(steps, cum_weights=totals, k=13) for _ in range(QUESTIONS))
    questions = [Question(one[:8], one[8:]) for one in drawn]
    plain = plain_sgnn(predictor)
    predictor.scores(questions, "SGNN")  # both start with their tables loaded
    ours = timed(lambda: predictor.scores(questions, "SGNN"))[0]
    theirs = timed(lambda: list(map(plain, questions)))[0]
    print(f"{QUESTIONS / ours:,.0f} questions a second; {theirs / ours:.1f} times the plain SGNN")


if __name__ == "__main__":
    building()
    answering()
