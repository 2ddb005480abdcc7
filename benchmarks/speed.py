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
# The kernel's own figure for a child's peak would count what its parent held when it forked.
MEASURED = """import atexit, sys
atexit.register(lambda: sys.stderr.write(open("/proc/self/status").read()))
from thence.cli.main import run
run()"""


def command(*arguments):
    """Seconds and peak megabytes of the whole command, start-up included."""
    line = [sys.executable, "-c", MEASURED, *map(str, arguments)]
    start = time.perf_counter()
    done = subprocess.run(line, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, check=True)
    return time.perf_counter() - start, int(re.findall(rb"VmHWM:\s*(\d+)", done.stderr)[-1]) / 1024


def analyze(path, workers):
    os.sched_setaffinity(0, CORES[:workers])
    return command("analyze", path, "--workers", workers)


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
    for lang, (corpus, _, _) in LANGUAGES.items():
        articles = records(options.data / "corpora" / corpus / "test.jsonl.xz")
        texts[lang] = [article["text"] for article in islice(articles, options.articles)]
        with TemporaryDirectory() as scratch:
            path = Path(scratch, "articles.jsonl")
            path.write_text("\n".join(json.dumps({"text": text}) for text in texts[lang]))
            (one, memory), (two, _) = analyze(path, 1), analyze(path, 2)
        example = Path(__file__).parents[1] / "examples" / f"{lang}.txt"
        rows[lang] = {
            "Characters": sum(map(len, texts[lang])),
            "Command, one core (s)": one,
            "Command, two workers (s)": two,
            "Two workers over one": one / two,
            "Peak memory of one worker (MB)": memory,
            "One short article from a cold start (s)": statistics.median(
                analyze(example, 1)[0] for _ in range(5)
            ),
        }
    os.sched_setaffinity(0, CORES[:1])
    thence.analyze("The model is loaded before the library is timed.")
    for lang in LANGUAGES:
        parts = [text[:2000] for text in texts[lang][:10]]
        apart, joined = (timed(map(thence.analyze, x)) for x in (parts, ["\n".join(parts)]))
        rows[lang]["Ten articles as one, over the time of one"] = 10 * joined / apart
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
