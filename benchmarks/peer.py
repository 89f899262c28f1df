"""The rival: the numbers of a default run, scripted on scikit-learn as a practised user would tune it.

    python benchmarks/peer.py DATA.csv OUT_DIR [--intelex] [--one-process]

DATA has an `id` column and numeric ones. The tuning: single precision; no input checks; the starts on a sample, with
the best two refined on all rows; a resample as weights on its distinct rows; and a process per core with one thread
each, since fits this small gain little from scikit-learn's own threads. It writes no report.
"""

import argparse
import json
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow
import sklearn
from joblib import cpu_count
from pyarrow import csv
from scipy.cluster import hierarchy
from sklearn.metrics import adjusted_rand_score
from threadpoolctl import threadpool_limits

KS = range(2, 11)
STARTS, START_ROWS, REFINED = 25, 20_000, 2
RESAMPLES, RESAMPLE_STARTS, RESAMPLE_ROWS = 50, 5, 5_000
WARD_ROWS = 10_000
MIN_SHARE = 0.05


def tune(threads):
    sklearn.set_config(assume_finite=True, skip_parameter_validation=True)
    threadpool_limits(threads)


def sample(points, most):
    return points if len(points) <= most else points[np.random.default_rng(1).choice(len(points), most, replace=False)]


def ward_heights(points):
    return hierarchy.ward(points)[::-1, 2][:9].tolist()


def best_fit(kmeans, points, k):
    some = sample(points, START_ROWS)
    if len(some) == len(points):
        fit = kmeans(k, n_init=STARTS, random_state=1).fit(points)
    else:
        starts = sorted((kmeans(k, n_init=1, random_state=seed).fit(some) for seed in range(STARTS)), key=inertia)
        refined = (kmeans(k, n_init=1, init=start.cluster_centers_).fit(points) for start in starts[:REFINED])
        fit = min(refined, key=inertia)
    return fit.labels_


def inertia(fit):
    return fit.inertia_


def r_squared(scores, labels):
    """In double precision, from z-scores: a single-precision sum over a million rows is off in the third digit."""
    sizes = np.bincount(labels)
    between = sum((np.bincount(labels, column) ** 2 / sizes).sum() for column in scores.T)
    return float(between / (scores.shape[1] * (len(scores) - 1)))


def draw(points, labels, seed):
    drawn = np.random.default_rng(seed).integers(len(points), size=min(len(points), RESAMPLE_ROWS))
    rows, counts = np.unique(drawn, return_counts=True)
    return points[rows], counts.astype(np.float32), {k: labels[k][rows] for k in KS}


def refit(kmeans, some, weights, labels, seed):
    """For each k, the adjusted Rand index and then each segment's best Jaccard index."""
    figures = {}
    for k in KS:
        found = kmeans(k, n_init=RESAMPLE_STARTS, random_state=seed).fit(some, sample_weight=weights).labels_
        table = np.bincount(labels[k] * k + found, minlength=k * k).reshape(k, k)
        jaccard = table / np.maximum(table.sum(axis=0) + table.sum(axis=1, keepdims=True) - table, 1)
        figures[k] = [adjusted_rand_score(labels[k], found), *jaccard.max(axis=1)]
    return figures


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--intelex", action="store_true", help="use scikit-learn-intelex's k-means")
    parser.add_argument("--one-process", action="store_true", help="leave the cores to the library's own threads")
    given = parser.parse_args()
    if given.intelex:
        from sklearnex.cluster import KMeans

        kmeans = KMeans if given.one_process else partial(KMeans, n_jobs=1)
    else:
        from sklearn.cluster import KMeans

        kmeans = KMeans

    table = pd.read_csv(given.data, engine="pyarrow")
    ids = table.pop("id")
    scores = ((table - table.mean()) / table.std()).to_numpy()
    points = np.ascontiguousarray(scores, np.float32)

    if given.one_process:
        pool = ThreadPoolExecutor(1, initializer=tune, initargs=(None,))
    else:
        pool = ProcessPoolExecutor(cpu_count(), initializer=tune, initargs=(1,))
    with pool:
        tree = pool.submit(ward_heights, sample(points, WARD_ROWS))
        fits = {k: pool.submit(best_fit, kmeans, points, k) for k in reversed(KS)}
        labels = {k: fits[k].result() for k in KS}
        refits = [pool.submit(refit, kmeans, *draw(points, labels, seed), seed) for seed in range(RESAMPLES)]
        heights, resamples = tree.result(), [each.result() for each in refits]

    explained = {k: r_squared(scores, labels[k]) for k in KS}
    stability = {k: np.mean([each[k] for each in resamples], axis=0).tolist() for k in KS}
    big_enough = [k for k in KS if np.bincount(labels[k]).min() >= MIN_SHARE * len(points)] or [KS[0]]
    chosen = max(big_enough, key=lambda k: (stability[k][0] >= 0.75, k))

    given.out.mkdir(parents=True, exist_ok=True)
    csv.write_csv(pyarrow.table({"id": ids, "segment": labels[chosen] + 1}), given.out / "assignments.csv")
    (given.out / "r_squared.json").write_text(json.dumps(explained))
    (given.out / "summary.json").write_text(json.dumps({"k": chosen, "top_heights": heights, "stability": stability}))


if __name__ == "__main__":
    main()
