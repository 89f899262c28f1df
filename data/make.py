"""Writes the generated sample files in this folder. No real person, shop or brand is in them.

python data/make.py
"""

from pathlib import Path

import numpy as np
import pandas as pd

HERE = Path(__file__).parent

# Three questions for each of four attitudes: price, quality, convenience and health.
QUESTIONS = 12
ATTITUDES = np.array(
    [
        [1.3, -0.7, -0.4, -0.4],
        [-0.6, -0.3, 1.4, -0.6],
        [-0.9, 1.4, -0.5, 0.1],
        [0.0, 0.0, -0.3, 1.7],
    ]
)
SHARES = [0.34, 0.27, 0.22, 0.17]


def survey(rng, rows=1000):
    kind = rng.choice(4, rows, p=SHARES)
    attitudes = ATTITUDES[kind] + rng.normal(0, 0.45, (rows, 4))
    strengths = rng.uniform(0.75, 1, QUESTIONS)
    answers = rng.uniform(2.8, 3.3, QUESTIONS) + attitudes.repeat(3, axis=1) * strengths
    answers = np.clip(np.rint(answers + rng.normal(0, 0.7, answers.shape)), 1, 5)
    answers[rng.random(answers.shape) < 0.008] = np.nan
    answers[rng.random(answers.shape) < 0.002] = 99
    age = np.clip(np.rint(np.array([47, 34, 52, 40])[kind] + rng.normal(0, 12, rows)), 18, 85).astype(int)
    weight = np.where(age < 35, 1.35, 0.9) * rng.lognormal(0, 0.2, rows)
    table = pd.DataFrame(answers, columns=[f"q{number}" for number in range(1, QUESTIONS + 1)]).astype("Int64")
    table.insert(0, "respondent_id", [f"{number:04}" for number in range(1, rows + 1)])
    table.insert(1, "weight", (weight / weight.mean()).round(3))
    return table.assign(
        age=age,
        gender=np.where(rng.random(rows) < np.array([0.52, 0.42, 0.5, 0.66])[kind], "Female", "Male"),
        region=rng.choice(["North", "East", "South", "West"], rows, p=[0.2, 0.3, 0.3, 0.2]),
        children=np.where(rng.random(rows) < np.array([0.5, 0.35, 0.2, 0.3])[kind], "Yes", "No"),
        orders_online=np.where(rng.random(rows) < np.array([0.15, 0.65, 0.25, 0.3])[kind], "Yes", "No"),
        weekly_spend=(np.array([68, 92, 135, 108])[kind] * rng.lognormal(0, 0.35, rows)).round(2),
    )


def purchases(rng, customers=500):
    """Regulars, occasional buyers and those who have left, with a few refunds."""
    kind = rng.choice(3, customers, p=[0.25, 0.4, 0.35])
    visits = 1 + rng.poisson(np.array([14, 3, 0.7])[kind])
    who = np.repeat(np.arange(customers), visits)
    days = rng.integers(np.array([0, 150, 0])[kind[who]], np.array([730, 730, 250])[kind[who]])
    amounts = (np.array([58, 34, 26])[kind[who]] * rng.lognormal(0, 0.5, len(who))).round(2)
    log = pd.DataFrame(
        {"customer": who + 1, "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(days, "D"), "total": amounts}
    )
    refunds = log.sample(frac=0.02, random_state=rng).assign(total=lambda rows: -(rows.total / 2).round(2))
    log = pd.concat([log, refunds]).sort_values("day", kind="stable")
    return log.assign(customer=log.customer.map("C{:04}".format))


def brands(rng):
    """How unlike each pair of made-up coffee brands is thought to be, as a lower triangle."""
    names = ["Alder", "Birch", "Cedar", "Dahlia", "Elm", "Fern", "Gorse", "Hazel", "Iris", "Juniper", "Kelp", "Larch"]
    places = np.repeat([[0, 0], [5, 1], [2, 5]], 4, axis=0) + rng.normal(0, 0.7, (12, 2))
    apart = np.linalg.norm(places[:, None] - places, axis=2) * rng.uniform(0.93, 1.07, (12, 12))
    return pd.DataFrame(np.where(np.tri(12, dtype=bool), apart.round(2), np.nan), names, names)


if __name__ == "__main__":
    survey(np.random.default_rng(1)).to_csv(HERE / "survey.csv", index=False, lineterminator="\n")
    purchases(np.random.default_rng(2)).to_csv(HERE / "purchases.csv", index=False, lineterminator="\n")
    brands(np.random.default_rng(3)).to_csv(HERE / "brands.csv", lineterminator="\n")
