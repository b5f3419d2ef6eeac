"""Over two groups, and subsets, from data frames."""

import numpy as np
import pandas as pd
import pwinfer
import pytest

QUIET = {"progress": False, "threads": 1}


def frame(seed, sizes=(20, 30, 25), shifts=(0, 0, 2)):
    codes = np.repeat(np.arange(len(sizes)), sizes)
    values = np.random.default_rng(seed).normal(size=(len(codes), 2))
    rows = pd.DataFrame(values + np.take(shifts, codes)[:, None], columns=["u", "v"])
    return rows.assign(g=np.take(["$a$", "b", "c", "d", "e"], codes))


def test_pairs_come_as_a_table_a_matrix_and_a_figure():
    result = pwinfer.compare(frame(1), by="g", output="pairs.h5", **QUIET)
    table = result.table()
    assert list(table.adjusted_p_value <= 0.05) == [False, True, True]
    assert result.pvalue == table.adjusted_p_value.min()
    matrix = pwinfer.distance(frame(1), by="g", **QUIET).matrix()
    assert matrix.loc["c", "b"] == table.value[2] == result.matrix().loc["b", "c"]
    stored = pwinfer.load("pairs.h5")
    shared = ["group_1", "group_2", "value", "lower", "upper", "p_value", "adjusted_p_value"]
    assert stored.summary[shared].equals(table[shared])
    assert list(stored.cells[1]["column_tests_p_value"]) == [
        test["p_value"] for test in result.pairs[1]["column_tests"]
    ]
    for figure in (result.plot(), stored.plot()["comparisons"]):
        figure.savefig("pairs.png")
        assert sum(text.get_text().endswith("*") for text in figure.axes[0].texts) == 4


def test_subsets_have_their_dates_and_their_pairs():
    days = pd.date_range("2024-02-28", periods=3)
    rows = pd.concat(frame(i, shifts=(0, 0, i)).assign(day=day) for i, day in enumerate(days))
    result = pwinfer.compare(rows, by="g", each="day", reference="c", **QUIET)
    assert [own["label"] for own in result.each] == ["2024-02-28", "2024-02-29", "2024-03-01"]
    assert list(result.table().adjusted_p_value <= 0.05) == [False] * 2 + [True] * 4
    two = pwinfer.compare(rows, by="g", groups=["b", "c"], each="day", **QUIET)
    assert [label.get_text() for label in two.plot().axes[0].get_yticklabels()] == list(
        two.table().sort_values("value").label
    )
    with pytest.raises(TimeoutError):
        pwinfer.compare(rows, by="g", each="day", output="days.h5", time_limit=1e-4, **QUIET)


def test_false_pairs_are_rare_beside_true_ones():
    runs, false, true = 200, [], []
    for run in range(runs):
        rows = frame(run, (12, 15, 20, 15, 15), (0, 0, 0, 0, 2))
        table = pwinfer.compare(rows, by="g", interval="none", seed=run, **QUIET).table()
        found = table.adjusted_p_value <= 0.05
        false.append(found[table.group_2 != "e"].any())
        true.append(found[table.group_2 == "e"].mean())
    assert np.mean(false) <= 0.05 + 3 * np.sqrt(0.05 * 0.95 / runs)
    assert np.mean(true) > 0.9


def test_a_column_on_the_margin_is_seldom_within_it_or_beyond():
    runs, verdicts = 200, []
    for run in range(runs):
        x, y = np.random.default_rng(run).normal(size=(2, 1500))
        # In pooled deviations this shift is 0.5.
        result = pwinfer.compare(x, y + 0.5 / np.sqrt(0.9375), margin=0.5, resamples=199, **QUIET)
        verdicts.append(result.verdict)
    assert verdicts.count("within") <= 0.05 * runs
    assert verdicts.count("beyond") <= 0.05 * runs
    assert list(result.table().verdict) == [result.verdict]
