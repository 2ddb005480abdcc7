"""SGNN, EventComp and PairLSTM, as functions of their weights. Training passes torch as `xp`."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from thence.prediction.questions import (
    CONTEXT,
    EDGE_FEATURES,
    NODE,
    PREDICATE,
    SAME,
    SLOT,
    SLOT_NUMBERS,
    THEME,
    Batch,
)

Weights = Mapping[str, Any]
COMPOSITIONS = ("concatenation", "average", "tanh")
SCORES = ("euclidean", "manhattan", "cosine", "dot")
STEPS, SMALL = 2, 16


@dataclass(frozen=True)
class Design:
    network: str = "sgnn"
    composition: str = "concatenation"
    score: str = "euclidean"
    attention: bool = True
    edges: bool = True
    """Whether an edge's own weights join its pair's score. The paper's SGNN only propagates."""
    meanings: bool = False
    """Whether commonsense event vectors are an input."""
    size: int = 64

    @property
    def widths(self) -> tuple[int, int]:
        """Of the predicate, and of each argument."""
        part = self.size // 8 if self.composition == "concatenation" else 0
        return self.size - 3 * part, part or self.size


def shapes(design: Design, nodes: int, words: int, meanings: int) -> dict[str, tuple[int, ...]]:
    size, (predicate, argument) = design.size, design.widths
    pair = EDGE_FEATURES if design.network == "sgnn" and design.edges else SAME.stop
    common: dict[str, tuple[int, ...]] = {
        "nodes": (nodes, predicate),
        "slots": (len(SLOT_NUMBERS), predicate),
        "predicate": (words, predicate),
        "argument": (words, argument),
        "pair_in": (pair, SMALL),
        "pair_places": (2 * CONTEXT + 2, SMALL),
        "pair_out": (SMALL, 2),
        "attention": (size, 2),
        "told": (2,),
        "scale": (3,),
    }
    common |= {"meanings": (meanings, size)} if design.meanings else {}
    common |= {"mix": (4 * size, size)} if design.composition == "tanh" else {}
    gates = {"sgnn": 3, "pairlstm": 4, "eventcomp": 1, "blind": 1}[design.network] * size
    common |= {"in": (size, gates), "state": (size, gates), "bias": (gates,)}
    own: dict[str, dict[str, tuple[int, ...]]] = {
        "sgnn": {"adjacency": (EDGE_FEATURES, 1), "reach": (2 * CONTEXT + 2,)},
        "pairlstm": {},
        "blind": {"out": (size,)},
        "eventcomp": {"product": (size, size), "out": (size,)},
    }
    return common | own[design.network]


def _sigmoid(x: Any, xp: Any) -> Any:
    return 0.5 + 0.5 * xp.tanh(0.5 * x)


def _events(batch: Batch, design: Design, w: Weights, xp: Any) -> Any:
    steps, words = batch.steps, batch.words
    learnt = w["nodes"][steps[..., NODE]] + w["nodes"][steps[..., THEME]]
    parts = [
        learnt + w["slots"][steps[..., SLOT]] + (words @ w["predicate"])[steps[..., PREDICATE]]
    ]
    arguments = words @ w["argument"]
    parts += (arguments[steps[..., PREDICATE + n]] for n in (1, 2, 3))
    if design.composition == "average":
        events = sum(parts) / 2
    else:
        events = xp.concatenate(parts, -1)
        events = xp.tanh(events @ w["mix"]) if design.composition == "tanh" else events
    return events + _times(batch.meanings, w["meanings"]) if design.meanings else events


def _times(x: Any, matrix: Any) -> Any:
    """numpy multiplies a stack one matrix at a time, which is slow for small ones."""
    return (x.reshape(-1, x.shape[-1]) @ matrix).reshape(*x.shape[:-1], -1)


def _propagated(h: Any, batch: Batch, present: Any, places: Any, w: Weights, xp: Any) -> Any:
    """Only context events send, so a candidate's score does not depend on its rivals."""
    context, size = present.shape[1], h.shape[-1]
    strengths = _times(batch.edges, w["adjacency"])[..., 0] + w["reach"][places][..., None]
    strengths = xp.exp(strengths.clip(-10, 10)) * present[..., None]
    adjacency = (strengths / (strengths.sum(1)[:, None] + 0.1)).mT
    for _ in range(STEPS):
        heard = adjacency @ _times(h[:, :context], w["in"]) + w["bias"]
        gates = _sigmoid(heard[..., size:] + _times(h, w["state"][:, size:]), xp)
        new = xp.tanh(heard[..., :size] + _times(gates[..., size:] * h, w["state"][:, :size]))
        h = h + gates[..., :size] * (new - h)
    return h


def _remembered(x: Any, present: Any, w: Weights, xp: Any) -> Any:
    """An LSTM reads the context, then each candidate as its next step."""
    context, size = present.shape[1], x.shape[-1]
    given = _times(x, w["in"]) + w["bias"]

    def step(inputs: Any, h: Any, cell: Any) -> tuple[Any, Any]:
        z = inputs + _times(h, w["state"])
        gates = _sigmoid(z[..., size:], xp)
        cell = gates[..., :size] * cell + gates[..., size:-size] * xp.tanh(z[..., :size])
        return gates[..., -size:] * xp.tanh(cell), cell

    h = cell = 0 * x[:, :1]
    states = []
    for n in range(context):
        h, cell = (part * present[:, n, None, None] for part in step(given[:, n : n + 1], h, cell))
        states.append(h)
    return x + xp.concatenate([*states, step(given[:, context:], h, cell)[0]], 1)


def _likeness(context: Any, candidates: Any, score: str, xp: Any) -> Any:
    if score == "manhattan":
        return -abs(context[:, :, None] - candidates[:, None]).sum(-1) / context.shape[-1] ** 0.5
    dots = context @ candidates.mT
    own, other = (context * context).sum(-1)[:, :, None], (candidates * candidates).sum(-1)[:, None]
    if score == "euclidean":
        return -xp.sqrt((own + other - 2 * dots).clip(0) + 0.1)
    return dots / 2 if score == "dot" else 3 * dots / xp.sqrt(own * other + 1e-6)


def contributions(batch: Batch, design: Design, w: Weights, xp: Any) -> Any:
    """[question, context event, candidate]. A candidate's score is the sum over the context."""
    context = batch.edges.shape[1]
    slots = batch.steps[:, :context, SLOT]
    present = xp.asarray(slots > 0, dtype=xp.float32)
    # How far back each event is among its own kind, the story's or the protagonist's.
    story, own = slots == 1, slots > 1
    back = [(kind.sum(1)[:, None] - kind.cumsum(1)).clip(0, CONTEXT) for kind in (story, own)]
    places = xp.where(own, back[1], back[0] + CONTEXT + 1)
    h = _events(batch, design, w, xp)
    if design.network == "blind":  # shows what the candidates alone give away
        return (xp.tanh(_times(h[:, context:], w["in"]) + w["bias"]) @ w["out"])[:, None]
    if design.network == "sgnn":
        h = _propagated(h, batch, present, places, w, xp)
    elif design.network == "pairlstm":
        h = _remembered(h, present, w, xp)
    before, after = h[:, :context], h[:, context:]
    if design.network == "eventcomp":
        sums = _times(before, w["state"])[:, :, None] + _times(after, w["in"])[:, None] + w["bias"]
        likeness = xp.tanh(sums) @ w["out"] + _times(before, w["product"]) @ after.mT
    else:
        likeness = _likeness(before, after, design.score, xp)
    known = _times(batch.edges[:, :, context:, : len(w["pair_in"])], w["pair_in"])
    pairs = _times(xp.tanh(known + w["pair_places"][places][:, :, None]), w["pair_out"])
    shares = present[..., None]
    if design.attention:
        focus = (before @ w["attention"][:, :1]) + (after @ w["attention"][:, 1:]).mT
        shares = shares * xp.exp(xp.tanh(focus) + pairs[..., 1].clip(-10, 10))
    shares = shares / (shares.sum(1)[:, None] + 1e-9)
    # A longer context is more evidence, which an average would hide.
    scale = w["scale"][0] + w["scale"][1] * xp.log(present.sum(1).clip(1))[:, None, None]
    told = (batch.told @ w["told"])[:, None]
    return shares * (scale * (w["scale"][2] * likeness + pairs[..., 0]) + told)
