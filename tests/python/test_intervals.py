"""The default interval, and large or wide samples."""

import numpy as np
import ot
import pwinfer
import pytest
from dependent import clusters, matched, pairs, strata, survey
from intervals import Setting, coverage
from scipy import stats

RUNS = 300
THREE_ERRORS = 3 * np.sqrt(0.05 * 0.95 / RUNS)
QUIET = {"progress": False, "threads": 1}


@pytest.mark.parametrize(
    "setting",
    [
        Setting("exponential", 5),
        Setting("exponential", 17),
        Setting("exponential", 30, p=4),
        Setting("lognormal", 50),
        Setting("normal, shifted", 100, p=8),
    ],
    ids=str,
)
def test_the_interval_covers_and_is_short(setting):
    low, high, _ = setting.ends(pwinfer.compare, RUNS, resamples=199, threads=1)
    assert coverage(low, high) >= 0.95 - THREE_ERRORS
    assert np.all(np.isfinite(high) & (high > low))
    assert np.median(high) < (2.7 if setting.n > 5 else 3.5)


def test_a_plain_difference_lifts_the_lower_end():
    setting = Setting("normal, 3 times as wide", 8, m=2000)
    low, high, p_values = setting.ends(pwinfer.compare, RUNS, resamples=199, threads=1)
    assert np.mean(low[p_values <= 0.01] > 0) > 0.9
    assert coverage(low, high) >= 0.95 - THREE_ERRORS


LARGE = {
    "unequal sizes": lambda random: (*np.split(random.lognormal(size=(9000, 2)), [2500]), {}),
    "a small group": lambda random: (*np.split(random.lognormal(size=(9000, 2)), [6]), {}),
    "pairs": lambda random: pairs(random, 5000, missing=0.1),
    "clusters": lambda random: clusters(random, 300, 0.3),
    "small strata": lambda random: matched(random, 2000, 4, "strata"),
    "large strata": lambda random: strata(random, [4000, 1000, 300]),
    "survey": lambda random: survey(random, 4500, (0.3, 0.3)),
}


@pytest.mark.parametrize("name", LARGE)
def test_blocks_keep_the_test_exact(name):
    p_values = []
    for run in range(100):
        x, y, design = LARGE[name](np.random.default_rng(run))
        options = {"resamples": 99, "interval": "none", "n_projections": 2, "seed": run}
        test = ("combined", "permutation")[run % 2]
        p_values.append(pwinfer.compare(x, y, test=test, **design, **options, **QUIET).pvalue)
    assert stats.kstest(p_values, "uniform").pvalue > 0.001


def test_blocks_give_the_normal_interval_and_the_noise_of_equal_groups():
    random = np.random.default_rng(2)
    rows = 40_000
    x, y = random.normal(size=(2, rows))
    result = pwinfer.compare(x, y + 1, **QUIET)
    assert result.value == pytest.approx(np.sqrt(np.mean((np.sort(y) + 1 - np.sort(x)) ** 2)))
    # 128 blocks give a standard deviation to 6%.
    assert np.ptp(result.confidence_interval) == pytest.approx(3.92 * np.sqrt(2 / rows), rel=0.2)
    pooled = np.concatenate([x, y + 1])
    splits = (np.sort(random.permutation(pooled).reshape(2, -1)) for _ in range(100))
    noise = np.median([np.sqrt(np.mean((a - b) ** 2)) for a, b in splits])
    assert result.details["noise"] == pytest.approx(noise, rel=0.15)


def test_many_rows_give_the_same_bits_on_any_threads():
    x, y = np.random.default_rng(3).lognormal(size=(2, 70_000, 3))
    options = {"n_projections": 12, "resamples": 199, "progress": False}
    one, three = (pwinfer.compare(x, 1.2 * y, threads=count, **options) for count in (1, 3))
    assert one.details == three.details
    assert one.column_tests[0]["interval"][0] > 0


@pytest.mark.parametrize("p", [1, 2])
def test_wide_data_has_the_distance_of_the_whole_space(p):
    x, y = np.random.default_rng(4).normal(size=(2, 12, 400))
    expected = ot.sliced_wasserstein_distance(x, 2 * y, p=p, n_projections=20_000, seed=1)
    # Both have a standard error of about 0.2%.
    assert pwinfer.distance(x, 2 * y, p=p).value == pytest.approx(expected, rel=0.01)
    loadings = np.array(list(pwinfer.compare(x, y + 1, **QUIET).loadings.values()))
    assert loadings @ (y + 1 - x).mean(0) > 0.95 * np.linalg.norm((y + 1 - x).mean(0))
