"""A run on 50,000 short texts, against the time that tokenizing them takes.

python benchmarks/texts.py

Each text is four clauses drawn from a source. The novels and the reviews are read from ../shared, if it is there.
"""

import re
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd
from common import SEGMENT, timed

from segment.methods.terms import count_terms

ROOT = Path(__file__).resolve().parents[1]
SOURCES = {
    "Japanese novels": (ROOT.parent / "shared/data/ja_writers", "ja", "nouns"),
    "the sample essays": (ROOT / "data/essays", "ja", "nouns"),
    "English reviews": (ROOT.parent / "shared/data/opinosis_5topics.csv", "en", "words"),
}


def texts_from(source):
    pieces = [path.read_text("utf-8") for path in sorted(source.glob("*.txt"))] or pd.read_csv(source)["text"]
    clauses = [clause.strip() for piece in pieces for clause in re.split("[、。,.\n]", piece) if clause.strip()]
    drawn = np.random.default_rng(1).integers(len(clauses), size=(50_000, 4))
    return [("、" if source.is_dir() else ", ").join(clauses[at] for at in four) for four in drawn]


print("| clauses from | characters a text | run, seconds | of which tokenizing | peak MiB |\n" + "| --- " * 5 + "|")
for name, (source, language, unit) in SOURCES.items():
    if source.exists():
        texts = texts_from(source)
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            pd.DataFrame({"said": texts}).to_csv(folder / "texts.csv", index=False)
            (folder / "study.yaml").write_text("data: texts.csv\ntext: {column: said}\n")
            run = timed([*SEGMENT, "run", folder / "study.yaml", "--out", folder / "out"])
        start = time.perf_counter()
        count_terms(texts, language=language, unit=unit)
        share = (time.perf_counter() - start) / run.seconds
        print(f"| {name} | {np.mean([*map(len, texts)]):.0f} | {run.seconds:.1f} | {share:.0%} | {run.mebibytes:.0f} |")
