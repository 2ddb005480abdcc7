"""Ways to make one vector of an event's three. Training passes torch as `xp`."""

from collections.abc import Callable, Mapping
from typing import Any

Weights = Mapping[str, Any]
Shapes = dict[str, tuple[int, ...]]
RANK = 2


def _tensor(x: Any, y: Any, w: Weights, name: str, xp: Any) -> Any:
    """x' T y + W [x; y] + b, where each slice of T is low-rank plus a diagonal."""
    size = len(w[f"{name}_bias"])
    low = ((x @ w[f"{name}_left"]) * (y @ w[f"{name}_right"])).reshape(len(x), RANK, size).sum(1)
    return low + xp.concatenate([x * y, x, y], -1) @ w[f"{name}_in"] + w[f"{name}_bias"]


def _tensor_shapes(name: str, width: int, size: int) -> Shapes:
    sides: Shapes = {f"{name}_{side}": (width, RANK * size) for side in ("left", "right")}
    return sides | {f"{name}_in": (3 * width, size), f"{name}_bias": (size,)}


def ntn(s: Any, p: Any, o: Any, w: Weights, xp: Any) -> Any:
    """Ding et al.'s neural tensor network."""
    first, second = xp.tanh(_tensor(s, p, w, "a", xp)), xp.tanh(_tensor(p, o, w, "b", xp))
    return xp.tanh(_tensor(first, second, w, "c", xp))


def additive(s: Any, p: Any, o: Any, w: Weights, xp: Any) -> Any:
    return xp.tanh(xp.concatenate([s, p, o], -1) @ w["in"] + w["bias"]) @ w["out"]


def multiplied(s: Any, p: Any, o: Any, w: Weights, xp: Any) -> Any:
    """The additive network, given the elementwise products too."""
    return xp.tanh(xp.concatenate([s, p, o, s * p, p * o], -1) @ w["in"] + w["bias"]) @ w["out"]


def role_factor(s: Any, p: Any, o: Any, w: Weights, xp: Any) -> Any:
    """Weber et al.: one tensor joins the predicate to each argument, and a matrix a role sums."""
    return _tensor(s, p, w, "a", xp) @ w["subject"] + _tensor(o, p, w, "a", xp) @ w["object"]


def predicate_tensor(s: Any, p: Any, o: Any, w: Weights, xp: Any) -> Any:
    """Weber et al.: the predicate makes the tensor that joins the arguments, here in factors."""
    return ((1 + s @ w["subject"]) * (p @ w["predicate"]) * (1 + o @ w["object"])) @ w["out"]


COMPOSITIONS: dict[str, Callable[[Any, Any, Any, Weights, Any], Any]] = {
    way.__name__: way for way in (ntn, additive, multiplied, role_factor, predicate_tensor)
}


def shapes(composition: str, width: int, size: int) -> Shapes:
    """The weights that a composition needs, for parts of `width` and an event of `size`."""
    wide = 2 * size
    hidden: Shapes = {"bias": (wide,), "out": (wide, size)}
    choices: dict[str, Shapes] = {
        "ntn": _tensor_shapes("a", width, size)
        | _tensor_shapes("b", width, size)
        | _tensor_shapes("c", size, size),
        "additive": hidden | {"in": (3 * width, wide)},
        "multiplied": hidden | {"in": (5 * width, wide)},
        "role_factor": _tensor_shapes("a", width, size)
        | dict.fromkeys(("subject", "object"), (size, size)),
        "predicate_tensor": dict.fromkeys(("subject", "predicate", "object"), (width, 2 * wide))
        | {"out": (2 * wide, size)},
    }
    return choices[composition]


def part_vectors(bases: Any, corrections: Any, verbs: Any, w: Weights) -> Any:
    """Word vectors with what training learnt of each word. `verbs` is a column of 0 and 1."""
    return bases + verbs * (corrections @ w["verb_up"]) + (1 - verbs) * (corrections @ w["noun_up"])


def encode(s: Any, p: Any, o: Any, negated: Any, composition: str, w: Weights, xp: Any) -> Any:
    """Not yet of length 1."""
    s, p, o = s @ w["noun"], p @ w["verb"] + negated * w["negation"], o @ w["noun"]
    return COMPOSITIONS[composition](s, p, o, w, xp)


def tone_logits(vectors: Any, w: Weights, xp: Any) -> Any:
    return xp.tanh(vectors @ w["tone_in"] + w["tone_bias"]) @ w["tone_out"]
