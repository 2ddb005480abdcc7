"""Start a network from a pre-trained BERT-style encoder, with its vocabulary cut to size."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import torch
from tokenizers import Tokenizer

from thence.errors import InputError
from thence.models.schema import Labels
from thence.reading.units import HAN, fold
from thence.reading.windows import Cutter
from thence.training.encoder import Sizes
from thence.training.network import Network

_PARTS = {
    "mix": "attention.output.dense",
    "mix_norm": "attention.output.LayerNorm",
    "up": "intermediate.dense",
    "down": "output.dense",
    "down_norm": "output.LayerNorm",
}


@dataclass(frozen=True)
class Vocabulary:
    tokenizer: str
    """A `tokenizers` definition, as JSON."""
    opening: int
    closing: int

    def cutter(self) -> Cutter:
        return Cutter(Tokenizer.from_str(self.tokenizer), self.opening, self.closing)


def start(
    name: str, layers: int, pieces: int, texts: Iterable[str], labels: Labels
) -> tuple[Network, Vocabulary]:
    """The first `layers` layers of encoder `name`, knowing the `pieces` commonest in `texts`."""
    from transformers import AutoModel, AutoTokenizer

    try:
        source, tokenizer = AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name)
    except (OSError, ValueError) as error:
        cause = str(error).splitlines()[0]
        raise InputError(f"cannot load encoder {name!r}: {cause}") from error
    config = source.config
    if config.model_type not in ("bert", "roberta", "xlm-roberta"):
        raise InputError(f"{name} is a {config.model_type}; give a BERT or RoBERTa encoder")
    vocabulary, kept = _cut(tokenizer, pieces, texts)
    sizes = Sizes(
        len(kept),
        min(layers, config.num_hidden_layers),
        config.hidden_size,
        config.num_attention_heads,
        config.intermediate_size,
    )
    network = Network(sizes, labels)
    old = source.state_dict()
    # RoBERTa's positions start after its padding id.
    skip = 0 if config.model_type == "bert" else config.pad_token_id + 1
    positions = old["embeddings.position_embeddings.weight"][skip : skip + sizes.positions]
    new = {
        "pieces.weight": old["embeddings.word_embeddings.weight"][kept],
        "positions.weight": positions + old["embeddings.token_type_embeddings.weight"][0],
    }
    for kind in ("weight", "bias"):
        new[f"norm.{kind}"] = old[f"embeddings.LayerNorm.{kind}"]
        for n in range(sizes.layers):
            layer = f"encoder.layer.{n}"
            new[f"layers.{n}.qkv.{kind}"] = torch.cat(
                [old[f"{layer}.attention.self.{part}.{kind}"] for part in ("query", "key", "value")]
            )
            for ours, theirs in _PARTS.items():
                new[f"layers.{n}.{ours}.{kind}"] = old[f"{layer}.{theirs}.{kind}"]
    network.encoder.load_state_dict(new, strict=False)
    return network, vocabulary


def _cut(tokenizer: Any, size: int, texts: Iterable[str]) -> tuple[Vocabulary, list[int]]:
    """Only a unigram model can lose pieces: it spells their words with smaller ones."""
    spec = json.loads(tokenizer.backend_tokenizer.to_str())
    spec |= {"truncation": None, "padding": None, "post_processor": None, "added_tokens": []}
    opening, closing = tokenizer.cls_token_id, tokenizer.sep_token_id
    model = spec["model"]
    if model["type"] != "Unigram":
        return Vocabulary(json.dumps(spec), opening, closing), list(range(len(tokenizer)))
    # Text arrives folded, with a space wherever a piece should start a word.
    spec["normalizer"] = None
    spec["pre_tokenizer"] = {"type": "Metaspace", "replacement": "▁", "prepend_scheme": "never"}
    cutter = Vocabulary(json.dumps(spec), opening, closing).cutter()
    counts: Counter[int] = Counter()
    for text in texts:
        for window in cutter.windows(fold(text), [(0, len(text))], "", pack=0):
            counts.update(window.pieces)
    kept = {opening, closing, model["unk_id"]}
    for n, (piece, _) in enumerate(model["vocab"]):
        latin = len(piece) == 1 and (piece < "\u0250" or piece == "▁")
        if latin or (HAN.fullmatch(piece) and fold(piece) == piece):
            kept.add(n)
    for n, _ in counts.most_common():
        if len(kept) < size:
            kept.add(n)
    order = sorted(kept)
    model["vocab"] = [model["vocab"][n] for n in order]
    model["unk_id"] = order.index(model["unk_id"])
    definition = json.dumps(spec, ensure_ascii=False, separators=(",", ":"))
    return Vocabulary(definition, order.index(opening), order.index(closing)), order
