"""Every figure of the model card, as a Markdown table.

python benchmarks/accuracy.py DATA [--split dev] [--model DIR]
"""

import argparse
from pathlib import Path

from thence.evaluation.tasks import evaluate, evaluate_order

LABELS = Path(__file__).parents[1] / "labels"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", default="test", choices=["dev", "test"])
    parser.add_argument("--model")
    options = parser.parse_args()
    name = f"{options.split}.jsonl.xz"
    events, words = options.data / "extraction", options.data / "linguistic"
    temporal = options.data / "temporal"
    runs = [
        ("duee", "events", events / "duee" / name, "duee"),
        ("maven", "events", events / "maven" / name, "maven"),
        ("en_ewt", "ewt", words / "en_ewt" / name, "news"),
        ("iflytek", "iflytek", events / "iflytek" / name, "news"),
        *[
            (f"labels/{lang}", task, LABELS / f"{lang}-{name}", "news")
            for lang in ("en", "zh")
            for task in ("events", "slots", "spans")
        ],
        *[(other, "coverage", events / other / name, "news") for other in ("m2e2", "rams", "cec")],
        *[(s, "dates", temporal / s / name, "news") for s in ("tempeval3", "tempeval2_zh")],
        ("labels/days", "dates", LABELS / "days" / f"en-{name}", "news"),
        ("matres", "timeline", temporal / "matres" / name, "news"),
        *[
            (f"labels/timelines/{lang}", task, LABELS / "timelines" / f"{lang}-{name}", "news")
            for lang in ("en", "zh")
            for task in ("timeline", "coreference")
        ],
        ("en_gap", "gap", words / "en_gap" / name, "news"),
        *[("ud-gum", "gum", words / "ud-gum" / "conllu.tar.xz", "news")]
        * (options.split == "test"),
        ("zh_msra_ner", "spans", words / "zh_msra_ner" / name, "news"),
    ]
    print("| Set | Measure | Precision | Recall | F1 | Gold |\n|---|---|---|---|---|---|")
    for label, task, file, schema in runs:
        scores, _ = evaluate(task, file, schema, options.model, options.data)
        for measure, score in scores.items():
            cells = ("" if cell is None else str(cell) for cell in score.summary().values())
            print(f"| {label} | {measure} | {' | '.join(cells)} |", flush=True)
    chinese = ["tempeval2_zh/", "tdt_zh/ctb_", "tdt_zh/wikinews_"]
    for sets, labels in ((["matres/"], "matres"), (["tbdense/"], "tbdense"), (chinese, "tbdense")):
        files = [temporal / f"{prefix}{name}" for prefix in sets]
        for row in evaluate_order(files, labels, options.model)[0]:
            cells = (str(cell) for cell in row.values() if cell is not None)
            print(f"| {sets[0]} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
