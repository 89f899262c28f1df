"""Time and peak memory at 1 and 10 million rows x 10, for `run` and `score`, from CSV and from Parquet.

python benchmarks/large.py
"""

import tempfile
from pathlib import Path

from common import SEGMENT, customers, timed
from pyarrow.csv import write_csv
from pyarrow.parquet import write_table

print("| rows | format | run, seconds | against 1 million | peak MiB | report, MB | score, seconds | peak MiB |")
print("| --- " * 8 + "|")
for suffix, write in (("csv", write_csv), ("parquet", write_table)):
    seconds = []
    for rows in (1_000_000, 10_000_000):
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            data, out = folder / f"data.{suffix}", folder / "out"
            write(customers(rows, 10), data)
            (folder / "study.yaml").write_text(f"data: {data.name}\nid: id\nsegment_on: x*\n")
            run = timed([*SEGMENT, "run", folder / "study.yaml", "--out", out])
            score = timed([*SEGMENT, "score", out / "model.json", data, "--out", folder / f"scores.{suffix}"])
            seconds.append(run.seconds)
            print(
                f"| {rows:,} | {suffix} | {run.seconds:.1f} | {run.seconds / seconds[0]:.1f}x | {run.mebibytes:.0f} "
                f"| {(out / 'report.html').stat().st_size / 1e6:.1f} | {score.seconds:.1f} | {score.mebibytes:.0f} |",
                flush=True,
            )
