"""Whole runs on generated data, each made once."""

from functools import cache

import numpy as np
import pandas as pd

import segment
from tests.handoff.examples import AWKWARD

QUICK = {"segments": {"k": 4, "range": [2, 5], "starts": 3}, "stability": {"resamples": 4, "starts": 1}}
SCALE = ["Never", "Rarely", "Sometimes", "Often", "Always"]
LONG = {
    "en": "how much do you agree that, all things considered, the shops near your home offer a good choice of goods? ",
    "ja": "あらゆる点を考え合わせたとき、ご自宅の近くのお店は品ぞろえが十分で、価格も手ごろだと思いますか。",
}


def answers(rows=150):
    """Text cells, as in a file: ratings in digits and in words, skewed money, a tick, a category and gaps."""
    random = np.random.default_rng(1)
    traits = random.normal(size=(rows, 2))
    ratings = (3 + traits[:, [0, 0, 0, 1, 1, 1]] + random.normal(0, 0.7, (rows, 6))).round().clip(1, 5).astype(int)
    frame = pd.DataFrame(ratings, columns=[f"q{at}" for at in range(1, 7)]).astype("str")
    frame["q2"] = np.array(SCALE)[ratings[:, 1] - 1]
    frame["spend"] = [f"${amount:,.2f}" for amount in np.exp(6 + traits[:, 0] + random.normal(size=rows))]
    frame["age"] = np.append(random.integers(20, 60, rows - 1), 105).astype(str)
    frame["owns"] = np.where(traits[:, 1] + random.normal(size=rows) > 0, "Yes", "No")
    frame["plan"] = np.array(AWKWARD[:3])[np.digitize(traits[:, 0] + random.normal(size=rows), [-0.5, 0.5])]
    frame = frame.mask(random.random(frame.shape) < 0.03)
    frame.loc[3, "q1"] = "99"
    frame.loc[5, "q1":"spend"] = None
    return frame.assign(id=[f"{row:04}" for row in range(rows)], shoe=random.integers(36, 46, rows).astype(str))


def purchases(rows=500):
    random = np.random.default_rng(1)
    days = pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 365, rows), "D")
    amounts = (random.lognormal(3, 1, rows) - 3).round(2)
    columns = {"who": random.integers(0, 140, rows), "day": days.strftime("%d/%m/%Y"), "total": amounts}
    return pd.DataFrame(columns).astype("str")


@cache
def run(kind):
    """The result and its data."""
    labels = dict(zip(["q1", "q3", "q4", "q5"], AWKWARD, strict=True))
    survey = {"id": "id", "segment_on": "q1..plan", "scales": {"q2": SCALE}, "labels": labels}
    crowded = {
        language: survey
        | {
            "labels": {f"q{at}": f"{at}: {label * (1 + at % 3)}" for at in range(1, 7)},
            "segments": {"k": 10, "starts": 2},
            "output": {"language": language, "title": label * 2},
        }
        for language, label in LONG.items()
    }
    studies = crowded | {
        "survey": survey | {"output": {"title": AWKWARD[0]}},
        "factors": survey | {"reduce": {"method": "pca", "count": 3}},
        "centred": survey | {"prepare": {"center_rows": True}},
        "purchases": {"transactions": {"customer": "who", "date": "day", "amount": "total"}},
    }
    frame = purchases() if kind == "purchases" else answers()
    return segment.run(QUICK | studies[kind], data=frame), frame
