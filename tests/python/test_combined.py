"""The combined test, its columns and "Where?"."""

import itertools

import numpy as np
import ot
import pwinfer
import pytest
from scipy.stats import mannwhitneyu


def compare(x, y, **options):
    defaults = {"interval": "none", "resamples": 99, "threads": 1, "progress": False}
    return pwinfer.compare(x, y, **defaults | options)


def three_errors(runs):
    return 3 * np.sqrt(0.05 * 0.95 / runs)


def assert_exact(results):
    """Over all relabellings, a share of at most p has a p-value of p or less."""
    p_values = np.array([result.pvalue for result in results])
    shares = np.array([np.mean(p_values <= p) for p in p_values])
    assert shares == pytest.approx(p_values)
    assert len(set(p_values)) >= len(p_values) / 3


def test_p_values_are_exact_over_all_splits():
    rows = np.random.default_rng(1).normal(size=(9, 3))
    splits = itertools.combinations(range(9), 3)
    assert_exact([compare(rows[[*own]], np.delete(rows, own, 0)) for own in splits])


def test_p_values_are_exact_over_all_swaps_of_pairs():
    x, y = np.random.default_rng(2).normal(size=(2, 6, 2))
    swaps = np.array(list(itertools.product([False, True], repeat=6)))[:, :, None]
    assert_exact([compare(np.where(s, y, x), np.where(s, x, y), paired=True) for s in swaps])


NULLS = {
    "continuous": lambda random: (random.lognormal(size=(15, 4)), random.lognormal(size=(45, 4))),
    "tied": lambda random: random.poisson(0.7, (2, 30, 3)),
    "binary": lambda random: random.random((2, 40, 6)) < 0.2,
    "counted": lambda random: (
        *[np.indices((3, 4)).reshape(2, -1).T] * 2,
        *random.multinomial([500, 9000], np.arange(1, 13) / 78),
    ),
}


def null_p_values(kind, runs):
    for run in range(runs):
        x, y, *counts = NULLS[kind](np.random.default_rng([7, run]))
        weights = dict(zip(("x_weights", "y_weights"), counts, strict=False))
        yield compare(x, y, seed=run, **weights).pvalue


@pytest.mark.parametrize("kind", NULLS)
def test_size(kind):
    size = np.mean(np.fromiter(null_p_values(kind, 600), float) <= 0.05)
    assert size == pytest.approx(0.05, abs=three_errors(600))


def test_units_change_nothing():
    x, y = np.random.default_rng(3).poisson(3, (2, 60, 4)) + np.array([[[0]], [[0.5]]])
    plain = compare(x, y)
    scales = np.array([1e-3, 7, 1e4, 0.3])
    other = compare(x * scales + 11, y * scales + 11)
    assert other.null_distribution == pytest.approx(plain.null_distribution, abs=1e-5)
    for name in ("column", "p_value", "q_value", "distance"):
        found = [[test[name] for test in result.column_tests] for result in (plain, other)]
        assert found[0] == pytest.approx(found[1])


def test_a_named_distance_joins():
    x, y = np.random.default_rng(4).normal(size=(2, 40, 3))
    alone, joined = compare(x, y), compare(x, y, distance="sliced")
    own = compare(x, y, test="permutation").null_distribution
    gains = np.exp(joined.null_distribution) - np.exp(alone.null_distribution)
    assert np.corrcoef(own, gains)[0, 1] > 0.3


def test_one_column_is_close_to_a_rank_test():
    x, y = np.random.default_rng(5).logistic(size=(2, 200)) + [[0], [0.55]]
    expected = mannwhitneyu(x, y).pvalue
    assert expected / 2 < compare(x, y, resamples=9999).column_tests[0]["q_value"] < 6 * expected


def two_changed(run):
    """Of 50 columns, the first two change. The third is a coin, and the fourth is in huge units."""
    random = np.random.default_rng([8, run])
    x, y = random.normal(size=(2, 80, 50))
    y[:, 0] += 1
    y[:, 1] *= 2.5
    for rows in (x, y):
        rows[:, 2] = rows[:, 2] > 0
        rows[:, 3] *= 1e6
    return x, y


def test_changed_columns_are_named_and_others_are_not():
    results = [compare(*two_changed(run), seed=run).column_tests for run in range(300)]
    named = [{test["column"] for test in tests if test["p_value"] <= 0.05} for tests in results]
    assert np.mean([bool(columns - {"1", "2"}) for columns in named]) <= 0.05 + three_errors(300)
    assert np.mean([columns >= {"1", "2"} for columns in named]) > 0.95
    found = [{test["column"] for test in tests if test["q_value"] <= 0.1} for tests in results]
    assert 0.02 < np.mean([len(own - {"1", "2"}) / max(len(own), 1) for own in found]) < 0.14


def test_columns_have_their_kind_size_and_interval():
    x, y = two_changed(0)
    result = compare(x, y, interval="slope")
    tests = {test["column"]: test for test in result.column_tests}
    assert (tests["1"]["difference"], tests["1"]["larger_in"]) == ("location", "y")
    assert (tests["2"]["difference"], tests["2"]["larger_in"]) == ("spread", "y")
    deviations = np.vstack([x, y]).std(0, ddof=1)
    expected = np.sqrt(ot.wasserstein_1d(x, y, p=2)) / deviations
    assert [tests[str(j + 1)]["distance"] for j in range(50)] == pytest.approx(expected)
    alone = compare(x[:, 0], y[:, 0], interval="slope", test="none").confidence_interval
    assert tests["1"]["interval"] == pytest.approx(np.array(alone) / deviations[0])
    assert tests["3"]["interval"] is None
    assert "higher in y by" in result.report
    assert "the interval starts at 0, because" in result.report


def test_a_null_column_stays_null_beside_a_huge_difference_in_counts():
    grid = np.indices((6, 6)).reshape(2, -1).T
    false = []
    for run in range(200):
        random = np.random.default_rng([9, run])
        x, y = (random.multinomial(10**7, w / w.sum()) for w in (grid[:, 0] + 1, 6 - grid[:, 0]))
        tests = compare(grid, grid, x_weights=x, y_weights=y, seed=run).column_tests
        false.append(tests[1]["p_value"] <= 0.05)
    assert np.mean(false) <= 0.05 + three_errors(200)


def test_a_joint_difference_gives_its_direction():
    random = np.random.default_rng(10)
    common, noise = random.normal(size=(2, 150, 1)), random.normal(size=(2, 150, 4))
    x, y = common + 0.1 * noise + np.array([[[0, 0, 0, 0]], [[0.1, -0.1, 0, 0]]])
    result = compare(x, y)
    assert "in no single column, but in the joint distribution" in result.report
    assert np.dot(list(result.details["direction"].values()), [1, -1, 0, 0]) > 0.9 * np.sqrt(2)
    assert result.plot().axes[2].get_xlabel().startswith("leading direction")


def test_when_nothing_differs_nothing_is_named_and_the_interval_starts_at_zero():
    results = [
        compare(*np.random.default_rng([11, run]).normal(size=(2, 30, 2)), interval="percentile")
        for run in range(20)
    ]
    quiet = [result for result in results if result.pvalue > 0.05]
    assert len(quiet) >= 15
    assert all("Where?" not in each.report and each.confidence_interval.low == 0 for each in quiet)


@pytest.mark.parametrize(
    ("x", "y"),
    [([1], [1]), ([1], [2]), ([[1, 5]] * 30, [[1, 5]] * 9), ([[0, 1e150]] * 3, [[1e-300, 0]] * 2)],
)
def test_degenerate_samples_give_numbers(x, y):
    result = compare(x, y, scale="sd")
    assert 0 < result.pvalue <= 1
    assert np.isfinite([result.statistic, *result.null_distribution]).all()


def test_many_draws_extend_the_first_ones():
    x, y = two_changed(1)
    few, many = (compare(x[:, 2:6], y[:, 2:6], resamples=count) for count in (2000, 5000))
    assert np.corrcoef(few.null_distribution, many.null_distribution[:2000])[0, 1] > 0.99
    assert len(set(many.null_distribution)) == 5000
