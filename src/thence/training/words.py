"""`thence train words`: distil the static table from a sentence encoder, and count terms."""

import io
import json
import logging
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tokenizers import Tokenizer

from thence.evaluation.gold import records
from thence.meaning.terms import terms
from thence.meaning.words import RARITY_STEP, VERB, spelt, unit
from thence.models.folder import ModelFolder, write_folder
from thence.reading.arrays import Floats
from thence.reading.units import HAN, fold
from thence.training.verbs import specialise, verb_classes

log = logging.getLogger("thence")
ENCODER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
SIZE, WORDS_A_LANGUAGE, BUCKETS = 192, 14_000, 1 << 21
CORPORA = {
    "en": ("en_allsides/train-00", "en_bbc/train", "en_reuters_c50/train", "en_wikipedia/train"),
    "zh": ("zh_chinanews/train", "zh_thucnews/train-00", "zh_wikipedia/train"),
}
ARTICLES, COMMON = 5000, 2e-4
"""Articles counted in each corpus; and the share of text at which a piece's weight halves."""


def train(data: Path, out: Path) -> None:
    spec = ModelFolder().read("tokenizer.json")
    tokenizer = Tokenizer.from_buffer(spec)
    pieces = [tokenizer.id_to_token(n) or "" for n in range(tokenizer.get_vocab_size())]
    texts = {lang: list(_texts(data, names)) for lang, names in CORPORA.items()}
    classes = verb_classes(data)
    words = [w for w in _common_words(data, texts["en"]) if len(_ids(tokenizer, w)) > 1]
    plain = [piece.lstrip("▁") for piece in pieces] + words + list(classes)
    out.mkdir(parents=True, exist_ok=True)
    if not (kept := out / "encoded.npy").exists():
        np.save(kept, encode(plain))
    table = _reduced(np.load(kept), np.array([bool(HAN.search(word)) for word in plain]))
    table[-len(classes) :] = specialise(table[-len(classes) :], classes, data)
    counts = np.zeros(len(pieces))
    for text in (text for part in texts.values() for text in part[::5]):
        np.add.at(counts, _ids(tokenizer, text), 1)
    weights = COMMON / (COMMON + counts / counts.sum())
    weights *= [any(map(str.isalnum, piece)) and piece[0] != "<" for piece in pieces]
    files = {
        "vectors.npy": _saved(np.rint(table * 127 / np.abs(table).max()).astype(np.int8)),
        "weights.npy": _saved(weights.astype(np.float32)),
        "words.txt": "\n".join(words + [VERB + verb for verb in classes]).encode(),
        "classes.json": json.dumps(classes, ensure_ascii=False, separators=(",", ":")).encode(),
        "rarity.npz": _rarities(texts),
        "tokenizer.json": spec,
    }
    write_folder(out / "words", files, {"encoder": ENCODER})
    log.info("done; the table is in %s", out / "words")


def _ids(tokenizer: Tokenizer, text: str) -> list[int]:
    return tokenizer.encode(spelt(text), add_special_tokens=False).ids


def _texts(data: Path, names: Sequence[str]) -> Iterator[str]:
    for name in names:
        rows = islice(records(data / "corpora" / f"{name}.jsonl.xz"), ARTICLES)
        yield from (row["text"][: 700 if name.startswith("zh") else 2000] for row in rows)


def _common_words(data: Path, english: Sequence[str]) -> list[str]:
    counts = [Counter(w for text in english for w in set(re.findall("[A-Za-z]{3,}", text)))]
    rows = records(data / "linguistic" / "zh_peoples_daily" / "train.jsonl.xz")
    found = (fold(row["text"][start:end]) for row in rows for start, end, _ in row["words"])
    counts.append(Counter(word for word in found if all(map(HAN.match, word))))
    return [word for count in counts for word, _ in count.most_common(WORDS_A_LANGUAGE)]


def encode(texts: Sequence[str]) -> Floats:
    """The sentence encoder's vector of each text."""
    return encoder(ENCODER)(texts)


def encoder(name: str) -> Callable[[Sequence[str]], Floats]:
    from transformers import AutoModel, AutoTokenizer

    return partial(_encoded, AutoModel.from_pretrained(name), AutoTokenizer.from_pretrained(name))


@torch.no_grad()
def _encoded(model: Any, tokenizer: Any, texts: Sequence[str], longest: int = 128) -> Floats:
    distinct = list(dict.fromkeys(texts))
    ids = tokenizer(distinct, truncation=True, max_length=longest)["input_ids"]
    vectors: dict[str, Floats] = {}
    for length in set(map(len, ids)):  # so that no batch needs padding
        rows = [n for n, row in enumerate(ids) if len(row) == length]
        for part in np.array_split(rows, -(-len(rows) * length // 1000)):
            states = model(torch.tensor([ids[n] for n in part])).last_hidden_state.mean(1)
            vectors |= {distinct[n]: row for n, row in zip(part, states.numpy(), strict=True)}
    return np.array([vectors[text] for text in texts])


def _reduced(vectors: Floats, chinese: np.ndarray) -> Floats:
    """Each language is centred apart, which brings translations together, and partly whitened."""
    vectors = unit(vectors)
    for rows in (chinese, ~chinese):
        vectors[rows] -= vectors[rows].mean(0)
    variances, axes = np.linalg.eigh(vectors.T @ vectors)
    return unit(vectors @ axes[:, -SIZE:] * variances[-SIZE:] ** -0.25).astype(np.float32)


def _rarities(texts: dict[str, list[str]]) -> bytes:
    share = np.zeros(BUCKETS)
    for part in texts.values():
        counts = np.zeros(BUCKETS)
        for text in part:
            counts[[term % BUCKETS for _, term in terms(fold(text))]] += 1
        share = np.maximum(share, (counts + 0.5) / len(part))
    stream = io.BytesIO()
    np.savez_compressed(stream, rarity=np.rint(-np.log(share) / RARITY_STEP).astype(np.uint8))
    return stream.getvalue()


def _saved(array: np.ndarray) -> bytes:
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()
