"""Titles, dates and bodies of saved web pages, as a Markdown table.

python benchmarks/pages.py DATA [--misses]
"""

import argparse
import hashlib
import re
import unicodedata
from collections import Counter
from pathlib import Path
from statistics import mean

import thence
from thence.evaluation.gold import records

LABELS = Path(__file__).parents[1] / "labels" / "pages.jsonl"


def title_hash(title: str) -> str:
    plain = " ".join(unicodedata.normalize("NFKC", title).split())
    return hashlib.sha1(plain.encode()).hexdigest()


def shingles(text: str) -> Counter[tuple[str, ...]]:
    words = re.findall(r"\w+", text)
    return Counter(zip(words, words[1:], words[2:], words[3:], strict=False))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--misses", action="store_true", help="also list what was read wrongly")
    options = parser.parse_args()
    folder = options.data / "corpora" / "webpages"
    index = {row["file"]: row for row in records(folder / "index.jsonl.xz")}
    counts = {"en": Counter[str](), "zh": Counter[str]()}
    precisions, recalls = [], []
    for label in records(LABELS):
        [page], known = thence.read(folder / label["file"]), index[label["file"]]
        right_title = title_hash(page.title or "") == label["title_sha1"]
        right_date = page.date == label["date"]
        counts[known["lang"]].update(
            {
                "Pages": 1,
                "Read without error": not page.error,
                "Title exact": right_title,
                "Date right": right_date,
                "Date wrong": bool(page.date) and not right_date,
                "No date": not page.date,
            }
        )
        if options.misses and not (right_title and right_date):
            title = "" if right_title else page.title
            print(label["file"], page.error or "", title, page.date, "for", label["date"])
        if gold := known.get("gold"):
            found, wanted = shingles(page.text), shingles(gold)
            precisions.append((found & wanted).total() / max(found.total(), 1))
            recalls.append((found & wanted).total() / wanted.total())
    print("| | English | Chinese |\n|---|---|---|")
    for name in counts["en"]:
        print(f"| {name} | {counts['en'][name]:d} | {counts['zh'][name]:d} |")
    precision, recall = mean(precisions), mean(recalls)
    f1 = 2 * precision * recall / (precision + recall)
    for name, score in {"precision": precision, "recall": recall, "F1": f1}.items():
        print(f"| Body {name} | {score:.3f} | no gold |")


if __name__ == "__main__":
    main()
