"""The fitter in `tests.bench.fit_constants`, on results drawn from known constants."""

import numpy as np
import pytest

from tests.bench.fit_constants import Sample, brawl_model, duel_model, fit, intervals

ROWS = 4000


def duel_features(rng):
    # Rounding makes some races certain, as some real ones are.
    return rng.random((ROWS, 1)).round(2)


def brawl_features(rng):
    return np.column_stack([rng.normal(0, 0.5, (ROWS, 2)), rng.integers(3, 9, ROWS)])


@pytest.mark.parametrize(
    ("model", "draw", "known"),
    [(duel_model, duel_features, [0.4]), (brawl_model, brawl_features, [1.7, 0.5])],
    ids=["duel", "brawl"],
)
def test_the_fit_recovers_known_constants(model, draw, known):
    rng = np.random.default_rng(1)
    features = draw(rng)
    sample = Sample(features, rng.random(ROWS) < model(known, features), np.arange(ROWS) // 4)
    fitted = fit(model, sample, np.ones(len(known)))
    assert fitted == pytest.approx(known, abs=0.15)
    for value, (low, high) in zip(known, intervals(model, sample, fitted), strict=True):
        assert low < value < high < low + 0.4
