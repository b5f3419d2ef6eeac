"""Designs through Python: exact p-values, size, coverage and the ways to give labels."""

import itertools

import numpy as np
import ot
import pandas as pd
import pwinfer
import pytest
from dependent import outcomes

QUIET = {"progress": False}


def frame(seed, **labels):
    rows = pd.DataFrame(labels)
    rows["v"] = np.random.default_rng(seed).normal(size=len(rows)) + rows.g
    return rows


def distance_under(rows, second):
    """POT's W2 when `second` marks the second group's rows."""
    weights = rows.get("w", pd.Series(1.0, rows.index))
    stratum = rows.get("h", pd.Series(0, rows.index))
    pooled = weights.groupby(stratum).transform("sum")
    mass = (weights * pooled / weights.groupby([stratum, second]).transform("sum")).to_numpy()
    v, a, b = rows.v.to_numpy(), mass[~second], mass[second]
    return np.sqrt(ot.wasserstein_1d(v[~second], v[second], a / a.sum(), b / b.sum(), p=2))


def enumerated_p_value(rows):
    """Tries every set of units to move to the other group, and keeps those that are allowed."""
    unit = rows.get("u", pd.Series(rows.index)).factorize()[0]
    stratum = rows.get("h", pd.Series(0, rows.index)).to_numpy()
    observed = rows.g.to_numpy() == 1
    leads = ~pd.Series(unit).duplicated() & (rows.groupby(unit).g.transform("nunique") == 1)
    values = []
    for moved in itertools.product([False, True], repeat=unit.max() + 1):
        second = observed ^ np.array(moved)[unit]
        if sorted(stratum[leads & second]) == sorted(stratum[leads & observed]):
            values.append(distance_under(rows, second))
    return np.mean(np.array(values) >= values[0] * (1 - 1e-9)), len(values)


SMALL = {
    "independent": ({"g": [0] * 4 + [1] * 5}, {}),
    "pairs": ({"g": [0, 1] * 7, "u": np.repeat(range(7), 2)}, {"paired": "u"}),
    "missing partners": (
        {"g": [0, 1] * 4 + [0, 0, 1], "u": [0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 6]},
        {"paired": "u"},
    ),
    "clusters": ({"g": [0] * 6 + [1] * 8, "u": list("aaabccddddefgg")}, {"cluster": "u"}),
    "crossing clusters": ({"g": [0, 1] * 9, "u": list("aaaabbccccccddeeff")}, {"cluster": "u"}),
    "strata": ({"g": [0, 0, 0, 1, 0, 1, 1, 1, 0, 1], "h": list("aaaabbbbcc")}, {"strata": "h"}),
    "clusters in strata": (
        {
            "g": [0] * 4 + [1] * 4 + [0] * 3 + [1] * 3,
            "u": list("aabcddeefgghii"),
            "h": [0] * 8 + [1] * 6,
        },
        {"cluster": "u", "strata": "h"},
    ),
    "pairs in strata": (
        {"g": [0, 1] * 5 + [0, 1], "u": list("aabbccddeefg"), "h": [0] * 4 + [1] * 8},
        {"paired": "u", "strata": "h"},
    ),
    "survey": (
        {"g": [0] * 4 + [1] * 4, "w": [0.5, 3, 1, 2.2, 1, 7, 0.1, 2]},
        {"survey_weights": "w"},
    ),
    "series": (
        {"g": [0] * 9 + [1] * 12, "u": np.repeat(range(7), 3)},
        {"series": True, "block_length": 3},
    ),
    "series at the same times": (
        {"g": [0, 1] * 12, "t": np.repeat(range(12), 2), "u": np.repeat(range(6), 4)},
        {"series": "t", "block_length": 2},
    ),
}


@pytest.mark.parametrize("name", SMALL)
@pytest.mark.parametrize("seed", range(2))
def test_p_value_is_that_of_an_enumeration(name, seed):
    labels, design = SMALL[name]
    rows = frame(seed, **labels)
    result = pwinfer.compare(rows, by="g", columns="v", test="permutation", **design, **QUIET)
    p_value, relabellings = enumerated_p_value(rows)
    assert result.pvalue == pytest.approx(p_value, rel=1e-12)
    assert len(result.null_distribution) == relabellings - 1
    assert result.value == pytest.approx(distance_under(rows, rows.g.to_numpy() == 1))
    assert result.details["smallest_p_value"] <= result.pvalue


@pytest.mark.parametrize("name", ["missing partners", "clusters in strata", "survey"])
def test_random_relabellings_are_uniform_over_all(name):
    labels, design = SMALL[name]
    common = {"by": "g", "columns": "v", "test": "permutation", "interval": "none"} | design | QUIET
    rows = frame(3, **labels)
    whole = pwinfer.compare(rows, **common)
    everything = np.append(whole.null_distribution, whole.statistic)
    drawn = np.concatenate(
        [
            pwinfer.compare(rows, resamples=19, seed=i, **common).null_distribution
            for i in range(200)
        ]
    )
    for cut in np.unique(everything) * (1 + 1e-9):
        assert np.mean(drawn <= cut) == pytest.approx(
            np.mean(everything <= cut), abs=2 / np.sqrt(len(drawn))
        )


def test_the_test_takes_equally_many_rows_from_both_parts_of_a_cluster():
    even = frame(1, g=[0, 1] * 6, u=list("aabbccddeeff"))
    rows = even.loc[even.index.repeat([1, 3, 2, 1] * 3)]
    result = pwinfer.compare(rows, by="g", cluster="u", test="permutation", **QUIET)
    assert result.pvalue == enumerated_p_value(even)[0]
    assert result.details["design"]["unmatched_rows"] == 9
    rows = rows.reset_index()
    assert result.value == pytest.approx(distance_under(rows, rows.g.to_numpy() == 1))


QUICK = [
    "40 pairs, a fifth missing",
    "10 clusters, correlation 0.5",
    "15 clusters of 20 against 15 of 5",
    "10 clusters across groups",
    "30 clusters of 1 case and 4 controls",
    "30 strata of 1 case and 4 controls",
    "3 unbalanced strata",
    "clusters in 2 unbalanced strata",
    "survey of 200, one design",
    "series of 500, correlation 0.8",
]
RUNS = 300
THREE_ERRORS = 3 * np.sqrt(0.05 * 0.95 / RUNS)


@pytest.mark.parametrize("setting", QUICK)
def test_size_power_and_coverage(setting):
    nulls = outcomes(pwinfer.compare, setting, RUNS, interval="none", threads=1)
    assert np.mean([result.pvalue <= 0.05 for result in nulls]) <= 0.05 + THREE_ERRORS
    shifted = list(outcomes(pwinfer.compare, setting, RUNS, 1.5, threads=1))
    low, high = np.transpose([result.confidence_interval for result in shifted])
    assert np.mean((low <= 1.5) & (high >= 1.5)) >= 0.95 - THREE_ERRORS
    assert np.mean([result.pvalue <= 0.05 for result in shifted]) > 0.7


def test_pairs_narrow_the_interval_to_that_of_the_mean_difference():
    random = np.random.default_rng(4)
    x = random.uniform(size=4000)
    y = x + 2 + 0.03 * random.normal(size=len(x))
    values = pwinfer.compare(x, y, paired=True, **QUIET).arrays["replicates"]
    assert values.std() == pytest.approx(np.std(y - x) / np.sqrt(len(x)), rel=0.15)


def clustered_frame():
    rows = frame(5, g=[0] * 24 + [1] * 24, u=np.repeat(list("abcdefghijkl"), 4))
    return rows.assign(z=np.random.default_rng(6).normal(size=len(rows)))


def test_every_way_to_give_labels_agrees():
    rows = clustered_frame()
    x, y, columns = rows[:24], rows[24:], ["v", "z"]
    arrays = x[columns].to_numpy(), y[columns].to_numpy()
    results = [
        pwinfer.compare(rows, by="g", cluster="u"),
        pwinfer.compare(rows.sample(frac=1, random_state=1), by="g", cluster="u"),
        pwinfer.compare(rows.drop(columns="u"), by="g", cluster=rows.u[::-1]),
        pwinfer.compare(x, y, cluster="u", exclude="g"),
        pwinfer.compare(x[columns], y[columns], cluster=rows.u),
        pwinfer.compare(*arrays, cluster=(x.u.to_list(), y.u.to_numpy())),
        pwinfer.compare(*arrays, cluster=np.repeat(range(12), 4)),
    ]
    assert len({(result.pvalue, *result.confidence_interval) for result in results}) == 1
    assert results[0].details["design"]["units"] == 12


@pytest.mark.parametrize(
    "distance",
    [
        {"distance": "iprw", "k": 2, "n_projections": 4},
        {"distance": "max-sliced"},
        {"distance": "prw", "lambda_": 1},
        {"distance": "wasserstein"},
        {"p": 1, "bins": 6},
    ],
)
def test_copies_of_a_row_in_one_cluster_tell_no_more_than_the_row(distance):
    x, y = np.random.default_rng(7).normal(size=(2, 8, 3)) + [[[0]], [[0.7]]]
    options = distance | QUIET | {"resamples": 59, "scale": "none", "test": "permutation"}
    once = pwinfer.compare(x, y, cluster=np.arange(16), **options)
    thrice = pwinfer.compare(x.repeat(3, 0), y.repeat(3, 0), cluster=np.arange(48) // 3, **options)
    assert thrice.pvalue == once.pvalue
    assert thrice.value == pytest.approx(pwinfer.distance(x, y, **distance).value, rel=1e-6)
    assert thrice.confidence_interval.high > thrice.value


def test_fractional_weights_are_survey_weights_unless_they_are_histograms():
    x, y, w = np.random.default_rng(8).uniform(size=(3, 30))
    named = pwinfer.compare(x, y, survey_weights=(w, w[::-1]), **QUIET)
    assert pwinfer.compare(x, y, w, w[::-1], **QUIET).details == named.details
    assert "with survey weights" in named.report
    assert not pwinfer.compare(x, y, w, w, sizes=(30, 30)).details["design"]["survey_weights"]
    with pytest.raises(ValueError, match="`sizes` n,m, or `survey_weights`"):
        pwinfer.compare(x, x, w, w[::-1])


def test_blocks_follow_the_serial_correlation():
    def length(setting):
        results = outcomes(pwinfer.compare, setting, 5, test="none", interval="none")
        return np.median([result.details["design"]["block_length"] for result in results])

    memory = 2 * 0.8 / (1 - 0.8**2)
    assert 8 <= length("series of 5000, correlation 0.8") / memory <= 20
    x, y = np.random.default_rng(9).normal(size=(2, 1000))
    assert pwinfer.compare(x, y, series=True, **QUIET).details["design"]["block_length"] == 10


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"cluster": [1, 2, 3]}, "cluster has 3 labels for 4 and 4 rows"),
        (
            {"cluster": ["a", None, "b", "b"]},
            r"x, row 2: the label in column \(cluster\) is missing",
        ),
        ({"strata": ([1, 1, 2, 2], [1, 1, np.nan, 2])}, "y, row 3: the label"),
        ({"survey_weights": [1, 1, -1, 1]}, "x, row 3: the survey weight .* is negative"),
        ({"cluster": np.arange(8) + 2**60}, "too long a number"),
        ({"cluster": "school"}, "only DataFrames take column names"),
        ({"paired": True, "test": "limit"}, "assumes independent rows"),
        ({"paired": True, "interval": "bootstrap"}, "assumes independent rows"),
    ],
)
def test_bad_labels_are_named(options, message):
    with pytest.raises(ValueError, match=message):
        pwinfer.compare(np.arange(4), np.arange(4) + 0.5, **options)
