"""Headlines and closing prices, as a file for `thence evaluate stocks`.

python docs/stocks.py headlines.csv closes.csv > days.jsonl

The headlines may be in any format that thence reads, with a date each. The closes are a CSV with
the columns `date` (YYYY-MM-DD) and `close`.
"""

import csv
import json
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path

import thence


def days(headlines, closes):
    told = defaultdict(list)
    for document in thence.read(headlines):
        if document.error:
            sys.exit(f"{document.source}: {document.error}")
        told[(document.date or "")[:10]].append(document.title or document.text)
    with Path(closes).open(encoding="utf-8-sig") as file:
        prices = sorted((row["date"], float(row["close"])) for row in csv.DictReader(file))
    # A headline often reports its own day's move, so the label is the next day's.
    for (date, close), (_, following) in pairwise(prices):
        if told[date]:
            yield {"date": date, "headlines": told[date], "label": int(following > close)}


if __name__ == "__main__":
    for day in days(*sys.argv[1:]):
        print(json.dumps(day))
