from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from program import DATA, answer, datasets, needs_data, refusal, run, space, table, write


def clouds():
    random = np.random.default_rng(1)
    return table("a.csv", random.normal(size=(200, 3))), table(
        "b.csv", random.normal(0.3, size=(150, 3))
    )


def test_small_cases():
    zeros = table("a.csv", [0, 0, 0])
    assert answer("compare", zeros, table("b.csv", [0, 0, 0.3]))["p_value"] == 1
    assert answer("compare", zeros, table("b.csv", [1, 1, 1]))["p_value"] == pytest.approx(
        0.1, abs=0.038
    )
    result = answer("compare", *space([(4, 4)], [5], [3]))
    assert (result["value"], result["p_value"], result["interval"]) == (0, 1, [0, None])
    assert (result["n"], result["m"]) == (5, 3)


def test_counts_equal_expanded_rows():
    points, r, s = np.array([(0, 1), (2, 0), (4, 4), (1, 7)]), [12, 0, 9, 3], [4, 8, 7, 11]
    rows = (
        table("x.csv", np.repeat(points, r, axis=0)),
        table("y.csv", np.repeat(points, s, axis=0)),
    )
    expanded, counted = answer("compare", *rows), answer("compare", *space(points, r, s))
    for test in expanded["column_tests"]:
        test["larger_in"] = {"x.csv": "r", "y.csv": "s"}.get(test["larger_in"])
    assert expanded | {"groups": 0} == counted | {"groups": 0}


def test_every_layout_gives_the_same_result():
    files = clouds()
    expected = answer("compare", *files, "--output", "first.h5")
    for ranks, threads in ((0, 1), (2, 2), (3, 1)):
        options = "--threads", threads, "--output", "again.h5", "--force"
        assert answer("compare", *files, *options, ranks=ranks) == expected
        assert datasets("again.h5") == datasets("first.h5")


def test_the_output_holds_every_replicate():
    result = answer("compare", *clouds(), "--resamples", 199, "--output", "out.h5")
    (row,) = answer("show", "out.h5")["summary"]
    assert (row["p_value"], [row["lower"], row["upper"]]) == (result["p_value"], result["interval"])
    with h5py.File("out.h5") as file:
        cell = file["cells/0"]
        assert result["p_value"] == (1 + np.sum(cell["null"][()] >= row["statistic"])) / 200
        assert cell["replicates"].shape == cell["permutations"].shape == (199,)
    assert "--force" in refusal("compare", "a.csv", "b.csv", "--output", "out.h5", ranks=2)
    assert sorted(path.name for path in Path().iterdir()) == ["a.csv", "b.csv", "out.h5"]


def test_bins_widen_the_interval():
    files = clouds()
    plain, binned = answer("compare", *files), answer("compare", *files, "--bins", 6)
    assert binned["interval"][1] > plain["value"] + binned["moved_by_bins"] / 2
    assert "points moved by" in run("compare", *files, "--bins", 6).stdout


def test_an_unbounded_end_is_null():
    files = table("a.csv", [0.5]), table("b.csv", [1, 2, 4])
    assert answer("compare", *files)["interval"][1] is None


def test_names_a_lone_group():
    groups = write("all.csv", "g,x\nb,2\nb,3\n")
    assert "1 group, where two are needed: b (2)" in refusal("compare", groups, "--by", "g")


@needs_data
def test_penguins():
    options = "--by", "species", "--groups", "Adelie,Chinstrap", "--exclude", "year"
    assert answer("compare", DATA / "penguins.csv", *options)["p_value"] == 0.001
    report = run("compare", DATA / "penguins.csv", *options, "--scale", "sd").stdout
    assert "Adelie 151 (1 row dropped: missing values), Chinstrap 68" in report
    assert "; categories island, sex\nIgnored    year (--exclude)" in report
    assert "(999 draws), with step-down p-values for the columns; sliced W2 distance (" in report
    assert "p = 0.001 (combined; none of 999 as large)" in report

    pd.read_csv(DATA / "penguins.csv").query("species == 'Adelie'").to_csv("adelie.csv")
    islands = answer("compare", "adelie.csv", "--by", "island", "--groups", "Biscoe,Dream")
    assert islands["p_value"] > 0.1
    assert islands["interval"][0] == 0


@needs_data
@pytest.mark.parametrize(
    "arguments",
    [
        "winequality-red.csv winequality-white.csv",
        "china_rgb16.csv flower_rgb16.csv --weights count",
        "brambles.csv --by age --groups 0,1",
    ],
)
def test_published_files(arguments):
    words = [DATA / word if word.endswith(".csv") else word for word in arguments.split()]
    result = answer("compare", *words, "--resamples", 39)
    assert result["interval"][0] < result["value"] < result["interval"][1]


def test_columns_with_one_name_keep_their_own_loadings():
    rows = "".join(f"{'ab'[i % 2]},{i % 7},{i % 5 + 9 * (i % 2)},{i % 3}\n" for i in range(40))
    result = answer("compare", write("all.csv", "g,x,x,x (2)\n" + rows), "--by", "g")
    assert list(result["loadings"]) == result["columns"] == ["x", "x (3)", "x (2)"]
    assert result["loadings"]["x (3)"] > 0.9
