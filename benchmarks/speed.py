"""Speed and memory of thence beside BERT-base and spaCy, in one run. Linux, on an idle machine.

python benchmarks/speed.py DATA [--articles 200]

Needs the `train` extra, and spaCy with en_core_web_sm and zh_core_web_sm.
"""

import argparse
import json
import os
import re
import statistics
import subprocess
import sys
import time
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import thence
from thence.evaluation.gold import records

LANGUAGES = {
    "en": ("en_allsides", "google-bert/bert-base-cased", "en_core_web_sm"),
    "zh": ("zh_chinanews", "google-bert/bert-base-chinese", "zh_core_web_sm"),
}
CORES = sorted(os.sched_getaffinity(0))
BERT_SHARE = 12
"""BERT reads every twelfth article, and its time is scaled up by token count."""


def command(path, workers):
    """Seconds and peak megabytes of the whole command, start-up included."""
    os.sched_setaffinity(0, CORES[:workers])
    line = [sys.executable, "-m", "thence", "analyze", path, "--workers", str(workers)]
    start = time.perf_counter()
    process = subprocess.Popen(line, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    assert status == 0, f"{line} failed"
    return time.perf_counter() - start, usage.ru_maxrss / 1024


def timed(work):
    start = time.perf_counter()
    for _ in work:
        pass
    return time.perf_counter() - start


def bert_seconds(name, texts):
    """One unpadded fp32 pass in windows of up to 512 tokens, without loading or tokenising."""
    import torch
    from transformers import AutoModel, AutoTokenizer

    torch.set_num_threads(1)
    model = AutoModel.from_pretrained(name).eval()
    articles = AutoTokenizer.from_pretrained(name)(texts, verbose=False)["input_ids"]
    windows = [w for ids in articles[::BERT_SHARE] for w in torch.tensor([ids]).split(512, 1)]
    with torch.inference_mode():
        model(windows[0])
        seconds = timed(map(model, windows))
    return seconds * sum(map(len, articles)) / sum(window.numel() for window in windows)


def spacy_seconds(name, texts):
    import spacy

    return timed(spacy.load(name).pipe(texts, batch_size=16))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--articles", type=int, default=200)
    options = parser.parse_args()
    cpu = Path("/proc/cpuinfo").read_text()
    model = re.search("model name.*: (.*)", cpu)[1]
    print(f"{model}, {'with' if 'vnni' in cpu else 'without'} VNNI\n")
    texts, rows = {}, {}
    # The commands go first: a child's peak memory counts what its parent held when it forked.
    for lang, (corpus, _, _) in LANGUAGES.items():
        articles = records(options.data / "corpora" / corpus / "test.jsonl.xz")
        texts[lang] = [article["text"] for article in islice(articles, options.articles)]
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "articles.jsonl")
            path.write_text("\n".join(json.dumps({"text": text}) for text in texts[lang]))
            (one, memory), (two, _) = command(path, 1), command(path, 2)
        example = Path(__file__).parents[1] / "examples" / f"{lang}.txt"
        rows[lang] = {
            "Characters": sum(map(len, texts[lang])),
            "Command, one core (s)": one,
            "Command, two workers (s)": two,
            "Two workers over one": one / two,
            "Peak memory of one worker (MB)": memory,
            "One short article from a cold start (s)": statistics.median(
                command(example, 1)[0] for _ in range(5)
            ),
        }
    os.sched_setaffinity(0, CORES[:1])
    thence.analyze("The model is loaded before the library is timed.")
    for lang, (_, bert_name, spacy_name) in LANGUAGES.items():
        one = rows[lang]["Command, one core (s)"]
        bert, spacy = bert_seconds(bert_name, texts[lang]), spacy_seconds(spacy_name, texts[lang])
        rows[lang] |= {
            "Library, one core (s)": timed(thence.analyze_many(texts[lang], workers=1)),
            "BERT-base, bare pass (s)": bert,
            "spaCy small pipeline (s)": spacy,
            "Command's speed over BERT-base": bert / one,
            "Command's speed over spaCy": spacy / one,
        }
    print("| | English | Chinese |\n|---|---|---|")
    for name in rows["en"]:
        values = [row[name] for row in rows.values()]
        cells = [f"{value:,.0f}" if value >= 100 else f"{value:.3g}" for value in values]
        print(f"| {name} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
