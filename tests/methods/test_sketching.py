import numpy as np
import pytest

from segment.methods import kmeans
from segment.methods.stability import bootstrap


@pytest.mark.parametrize("apart", [0, 0.25])
def test_starts_on_the_leading_axes_end_as_well_as_on_all_columns(monkeypatch, apart):
    rng = np.random.default_rng(0)
    points = rng.normal(size=(2_400, 200)) + apart * rng.normal(size=(4, 200))[np.arange(2_400) % 4]
    weights = rng.uniform(0.5, 2, 2_400)

    def figures():
        fits = kmeans.sweep(points, weights, [2, 4, 7, 18], starts=25, seed=1)
        labels = {k: fits[k].labels for k in (2, 4)}
        resampled = bootstrap(points, weights, labels, resamples=20, starts=5, max_rows=5000, seed=1)
        return np.array([fit.r_squared for fit in fits.values()]), resampled[4].adjusted_rand

    explained, stability = figures()
    monkeypatch.setattr(kmeans, "sketch", lambda rows: None)
    explained_in_full, stability_in_full = figures()
    assert (explained > explained_in_full - 0.001).all()
    assert stability == pytest.approx(stability_in_full, abs=0.05)
