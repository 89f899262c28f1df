"""`segment run` with its default outputs, as a whole process, beside the same job on scikit-learn.

python benchmarks/speed.py [--rows 2000 100000 1000000] [--repeats 3] [--seed 0]

Needs the extra "benchmark". Each rival runs both ways that `peer.py` knows: on the library's own threads, and with a
process for each core. Times are the best of the repeats.
"""

import argparse
import json
import shutil
import sys
import tempfile
from importlib.util import find_spec
from pathlib import Path

from common import SEGMENT, customers, timed
from pyarrow.csv import write_csv

RIVALS = {
    "scikit-learn, its threads": ["--one-process"],
    "scikit-learn, a process per core": [],
    "intelex, its threads": ["--intelex", "--one-process"],
    "intelex, a process per core": ["--intelex"],
}


def best(command, out, repeats):
    timings = []
    for _ in range(repeats):
        shutil.rmtree(out, ignore_errors=True)
        timings.append(timed(command))
    return min(timings, key=lambda timing: timing.seconds)


def compare(rows, folder, repeats, seed):
    columns, data, study, out = 20 if rows <= 2_000 else 10, folder / "data.csv", folder / "study.yaml", folder / "out"
    write_csv(customers(rows, columns, seed, ratings=rows <= 2_000), data)
    # The rival neither caps nor sets rows aside, so the R² are compared on a second run that does not either.
    study.write_text("data: data.csv\nid: id\nsegment_on: x*\nprepare: {outliers: keep}\n")
    best([*SEGMENT, "run", study, "--out", out], out, 1)
    ours = {str(step["k"]): step["r_squared"] for step in json.loads((out / "summary.json").read_text())["sweep"]}
    study.write_text("data: data.csv\nid: id\nsegment_on: x*\n")
    own = best([*SEGMENT, "run", study, "--out", out], out, repeats)
    print(
        f"| {rows:,} x {columns} | segment | {own.seconds:.2f} | | {own.mebibytes:.0f} | {ours['5']:.4f} | |",
        flush=True,
    )
    for name, options in RIVALS.items():
        if "--intelex" not in options or find_spec("sklearnex"):
            rival = best([sys.executable, Path(__file__).with_name("peer.py"), data, out, *options], out, repeats)
            theirs = json.loads((out / "r_squared.json").read_text())
            lead = min(ours[k] - theirs[k] for k in theirs)
            figures = (
                f"{rival.seconds:.2f} | {rival.seconds / own.seconds:.1f}x | {rival.mebibytes:.0f} | {theirs['5']:.4f}"
            )
            print(f"| | {name} | {figures} | {lead:+.5f} |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rows", type=int, nargs="+", default=[2_000, 100_000, 1_000_000])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--seed", type=int, default=0)
    given = parser.parse_args()
    print(
        "| table | program | seconds | ratio | peak MiB | R² at k = 5 | our smallest lead in R² |\n"
        + "| --- " * 7
        + "|"
    )
    for count in given.rows:
        with tempfile.TemporaryDirectory() as scratch:
            compare(count, Path(scratch), given.repeats, given.seed)
