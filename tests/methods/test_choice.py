import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from segment.methods.choice import Candidate, choose
from segment.methods.kmeans import sweep
from segment.methods.mixture import bic_by_k
from segment.methods.stability import bootstrap

LIMITS = {"min_share": 0.05, "min_size": 1, "min_stability": 0.75}


def pick(rule="auto", gains=(0.3, 0.2, 0.05, 0.04, 0.03), shares=(0.2,) * 5, stability=(0.9,) * 5, bic=(None,) * 6):
    """k from 2 to 5 is allowed. Each list starts at k = 2, but the BIC at 1."""
    rows = zip(range(1, 7), (0, *gains), (1, *shares), (None, *stability), bic, strict=True)
    candidates = [Candidate(k, gain, share, 9, stable, fit, 1.0) for k, gain, share, stable, fit in rows]
    return choose(candidates, allowed=range(2, 6), rule=rule, **LIMITS)


def auto_k(values):
    points, weights = (values - values.mean(axis=0)) / values.std(axis=0), np.ones(len(values))
    fits = sweep(points, weights, range(1, 12), starts=25, seed=1)
    labels = {k: fit.labels for k, fit in fits.items()}
    stability = bootstrap(points, weights, labels, resamples=50, starts=5, max_rows=5000, seed=1)
    bic = bic_by_k(points, weights, labels, seed=1)
    candidates = []
    for k, fit in fits.items():
        smallest, gain = np.bincount(fit.labels).min(), fit.r_squared - fits[max(k - 1, 1)].r_squared
        share = smallest / len(points)
        candidates.append(Candidate(k, gain, share, smallest, stability[k].adjusted_rand, bic[k]))
    return choose(candidates, allowed=range(2, 11), rule="auto", **LIMITS).k


def test_the_plain_rule_takes_the_sharpest_elbow_that_is_big_enough_however_unstable():
    choice = pick("r_squared", stability=[0.1] * 5)
    assert (choice.k, choice.reason, choice.runner_up) == (3, "elbow", 2)
    choice = pick("r_squared", shares=[0.4, 0.04, 0.05, 0.1, 0.1])
    assert (choice.k, choice.rejected) == (2, {3: "too_small", 4: "weaker_elbow", 5: "weaker_elbow"})


def test_a_mixture_overrules_the_elbow():
    choice = pick(bic=[0, -0.5, -0.7, -1, -0.9, -0.8], stability=[0.9, 0.9, 0.9, 0.3, None])
    assert (choice.k, choice.reason, choice.plain_k) == (4, "mixture", 3)
    assert choice.rejected == {2: "worse_mixture", 3: "worse_mixture", 5: "unstable"}


def test_a_far_more_stable_k_beats_a_slightly_better_mixture():
    assert pick(bic=[0, -0.5, -0.9, -1, -0.9, -0.8], stability=[0.9, 0.99, 0.8, 0.8, None]).k == 3


@pytest.mark.parametrize("bic", [[None] * 6, [0, 0.1, 0.2, -0.01, 0.3, 0.4], [0, -1, -2, -3, -4, -5]])
def test_where_the_mixture_settles_nothing_the_clearest_stable_break_wins(bic):
    assert (pick(bic=bic).k, pick(bic=bic).reason) == (3, "clearest_break")
    assert pick(bic=bic, stability=[0.9, 0.7, 0.9, 0.9, None]).rejected[3] == "unstable"


def test_where_no_k_qualifies_the_least_bad_is_taken():
    choice = pick(stability=[0.2, 0.3, 0.4, 0.9, None], shares=[0.2, 0.2, 0.2, 0.01, 0.01])
    assert (choice.k, choice.reason, choice.qualified) == (4, "most_stable", False)
    choice = pick(shares=[0.01, 0.03, 0.02, 0.01, 0.01])
    assert (choice.k, choice.reason, choice.qualified) == (3, "largest_smallest", False)


def five(elements):
    return st.lists(elements, min_size=5, max_size=5)


@given(
    st.sampled_from(["auto", "r_squared"]),
    five(st.floats(-0.01, 1)),
    five(st.floats(0, 0.5)),
    five(st.floats(-0.1, 1) | st.none()),
    five(st.floats(-9, 9)),
)
def test_every_allowed_k_is_chosen_or_has_a_reason(rule, gains, shares, stability, bic):
    choice = pick(rule, gains, shares, stability, [0, *bic])
    assert sorted([choice.k, *choice.rejected]) == [2, 3, 4, 5]
    assert choice.runner_up in (None, *choice.rejected)


@pytest.mark.parametrize("noise", ["standard_normal", "random"])
def test_two_groups_beside_noise(noise):
    rng = np.random.default_rng(0)
    assert auto_k(np.c_[rng.normal(size=300) + 10 * (np.arange(300) % 2), getattr(rng, noise)(300)]) == 2


def test_mall_has_five(shared):
    assert auto_k(pd.read_csv(shared / "data/Mall_Customers.csv").iloc[:, 3:].to_numpy(float)) == 5
