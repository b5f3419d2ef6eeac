"""Over two groups, subsets, and margins."""

import contextlib
import io
import itertools
import os
import random
import signal
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from program import DATA, answer, children, command, datasets, needs_data, refusal, run, table
from scipy import stats

KILLS = int(os.environ.get("PWINFER_KILLS", 8))


def groups(sizes=(30, 25, 35, 20), shifts=(0, 0, 0.9, 3)):
    codes = np.repeat(np.arange(len(sizes)), sizes)
    values = np.random.default_rng(1).normal(size=(len(codes), 2)) + np.take(shifts, codes)[:, None]
    rows = pd.DataFrame(values, columns=["u", "v"]).assign(g=np.take(list("abcdefgh"), codes))
    rows.to_csv("groups.csv", index=False)
    return "groups.csv", "--by", "g"


def days(count, rows=30, shifted=2):
    values = np.random.default_rng(2).normal(size=(count, 2, rows, 3))
    values[:shifted, 1] += 2
    frame = pd.DataFrame(values.reshape(-1, 3), columns=["u", "v", "w"])
    frame["day"] = np.repeat(np.arange(count), 2 * rows)
    frame["g"] = np.tile(np.repeat(["a", "b"], rows), count)
    frame.to_csv("days.csv", index=False)
    return frame, ("days.csv", "--by", "g", "--each", "day")


def holm(p_values):
    order = np.argsort(p_values)
    steps = np.maximum.accumulate(np.sort(p_values) * np.arange(len(order), 0, -1))
    return np.minimum(steps, 1)[np.argsort(order)]


def csv(*arguments, **options):
    return pd.read_csv(io.StringIO(run(*arguments, "--csv", **options).stdout))


def test_each_pair_is_the_comparison_of_its_two_groups():
    result = answer("compare", *groups(), "--resamples", 499)
    pairs = result["pairs"]
    assert [tuple(pair["groups"]) for pair in pairs] == list(itertools.combinations("abcd", 2))
    alone = [
        answer("compare", *groups(), "--resamples", 499, "--groups", ",".join(pair["groups"]))
        for pair in pairs
    ]
    for name in ("value", "interval", "column_tests", "design", "loadings"):
        assert [pair[name] for pair in pairs] == [own[name] for own in alone]
    adjusted = holm([own["p_value"] for own in alone])
    assert [pair["p_value"] for pair in pairs] == pytest.approx(adjusted)
    assert result["p_value"] == pytest.approx(adjusted.min())
    assert list(csv("compare", *groups(), "--resamples", 499).adjusted_p_value) == pytest.approx(
        adjusted
    )


def test_a_reference_and_a_list_choose_the_pairs():
    def pairs(*options):
        return [pair["groups"] for pair in answer("compare", *groups(), *options)["pairs"]]

    assert pairs("--reference", "C") == [["c", "a"], ["c", "b"], ["c", "d"]]
    assert pairs("--groups", "d,a,b") == [["d", "a"], ["d", "b"], ["a", "b"]]
    two = answer("compare", *groups(), "--groups", "a,b", "--reference", "b")
    assert [group["name"] for group in two["groups"]] == ["b", "a"]
    assert "none of the groups: a, b, c, d" in refusal("compare", *groups(), "--reference", "e")


def test_distance_gives_the_matrix():
    matrix = answer("distance", *groups(), "--columns", "u", "-p", 1)["matrix"]
    samples = [own.u for _, own in pd.read_csv("groups.csv").groupby("g")]
    expected = [[stats.wasserstein_distance(x, y) for y in samples] for x in samples]
    assert np.array(matrix) == pytest.approx(np.array(expected))
    assert len(csv("distance", *groups())) == 6


@pytest.mark.parametrize(
    ("unit", "kind"), [(lambda i: i % 24, "paired"), (lambda i: i // 4, "cluster")]
)
def test_a_design_that_three_groups_show_applies_to_each_pair(unit, kind):
    files = groups((24, 24, 24), (0, 0, 2))
    rows = pd.read_csv("groups.csv")
    rows.assign(who=[f"u{unit(i)}" for i in rows.index]).to_csv("groups.csv", index=False)
    result = answer("compare", *files)
    assert {own["design"]["kind"] for own in [result, *result["pairs"]]} == {kind}
    assert [pair["p_value"] <= 0.05 for pair in result["pairs"]] == [False, True, True]


def test_each_subset_is_the_comparison_of_its_rows():
    frame, files = days(5)
    result = answer("compare", *files, "--resamples", 199)
    for own in result["each"]:
        rows = frame[frame.day == int(own["label"])]
        rows.drop(columns="day").to_csv("one.csv", index=False)
        alone = answer("compare", "one.csv", "--by", "g", "--resamples", 199)
        assert alone.items() <= own.items()
    p_values = [own["p_value"] for own in result["each"]]
    assert [own["adjusted_p_value"] for own in result["each"]] == pytest.approx(holm(p_values))
    expected = stats.false_discovery_control(p_values)
    assert [own["q_value"] for own in result["each"]] == pytest.approx(expected)


def test_two_files_are_split_by_their_labels():
    frame, files = days(3)
    for name, rows in frame.groupby("g"):
        rows.drop(columns="g")[::-1].to_csv(f"{name}.csv", index=False)
    options = "--each", "day", "--resamples", 99
    assert csv("compare", "a.csv", "b.csv", *options).equals(csv("compare", *files[:3], *options))


def test_a_subset_that_cannot_be_compared_stops_no_other():
    frame, files = days(4)
    frame.loc[(frame.day == 1) & (frame.g == "b"), "day"] = [2] + [0] * 29
    frame.loc[(frame.day == 3) & (frame.g == "a") & (frame.index > 180), "day"] = 2
    frame.assign(day=frame.day.replace(0, "=x")).to_csv("days.csv", index=False)
    each = answer("compare", *files, "--output", "out.h5")["each"]
    assert [(own["label"], own.get("reason")) for own in each] == [
        ("1", "only a has rows"),
        ("2", None),
        ("3", "too few rows: a has 1"),
        ("=x", None),
    ]
    assert each[3]["adjusted_p_value"] == pytest.approx(2 * each[3]["p_value"])
    assert "1: only a has rows" in run("show", "out.h5").stdout
    assert list(csv("show", "out.h5").label) == ["2", "'=x"]
    assert csv("compare", *files).label.iloc[-1] == "'=x"
    frame.assign(day=frame.g).to_csv("days.csv", index=False)
    assert "no value of day can be compared" in refusal("compare", *files)


def test_draws_follow_the_need():
    _, files = days(60)
    rows = csv("compare", *files, "--interval", "none")
    assert list(rows.label[rows.adjusted_p_value <= 0.05]) == [0, 1]
    assert rows.draws.median() < 200 < 60 / 0.05 < rows.draws[0]
    floored = run("compare", *files, "--interval", "none", "--resamples", 999).stdout
    assert "cannot tell" in floored
    assert "without --resamples" in floored


def test_too_few_units_cannot_tell():
    assert "cannot tell" in run("compare", *groups((3, 3, 3), (0, 9, 18))).stdout
    assert "not shown" in run("compare", *groups((20, 20, 20), (0, 0, 0))).stdout


def test_a_plain_difference_needs_no_long_stage():
    _, files = days(500, rows=40)
    rows = csv("compare", *files, "--interval", "none", "--n-projections", 3)
    assert list(rows.label[rows.adjusted_p_value <= 0.05]) == [0, 1]
    assert list(rows.draws[:2]) == [999, 999]


def test_any_ranks_give_the_same_bits_and_a_finished_result_is_read_again():
    _, files = days(12)
    expected = answer("compare", *files, "--output", "first.h5")
    for ranks in (1, 2, 3):
        assert answer("compare", *files, "--threads", 1, ranks=ranks) == expected
    assert answer("compare", *files, "--output", "again.h5", ranks=3) == expected
    assert datasets("again.h5") == datasets("first.h5")
    assert answer("compare", *files, "--output", "first.h5") == expected
    assert "--force" in refusal("compare", *files, "--output", "first.h5", "--seed", 2)


def test_kills_and_stops_change_nothing():
    _, files = days(300, shifted=0)
    task = "compare", *files, "--n-projections", 12
    expected = answer(*task, "--output", "whole.h5")
    task = *task, "--output", "out.h5", "--checkpoint-every", 0.01
    assert "resumes" in run(*task, "--time-limit", "0:00:00.01", status=75).stderr
    chance, folder, kills = random.Random(1), Path("out.h5.checkpoints"), 0
    while kills < KILLS:
        ranks, before = chance.choice([0, 2, 3]), set(folder.glob("*"))
        with subprocess.Popen(command(*task, ranks=ranks), stdout=subprocess.DEVNULL) as job:
            while job.poll() is None and not set(folder.glob("*")) - before:
                time.sleep(0.001)
            time.sleep(chance.uniform(0, 0.2))
            with contextlib.suppress(ProcessLookupError, FileNotFoundError):
                for pid in children(job) if ranks else [job.pid] * (job.poll() is None):
                    os.kill(pid, signal.SIGKILL)
        kills += job.returncode != 0
        if Path("out.h5").exists():
            assert datasets("out.h5") == datasets("whole.h5")
            Path("out.h5").unlink()
    assert answer(*task) == expected
    assert datasets("out.h5") == datasets("whole.h5")


@pytest.mark.parametrize(
    ("rows", "shift", "verdict"), [(2000, 0, "within"), (2000, 1, "beyond"), (40, 0, "undecided")]
)
def test_a_margin_sets_the_exit_status(rows, shift, verdict):
    x, y = np.random.default_rng(3).normal(size=(2, rows, 93))
    y[:, 7] += shift
    task = "compare", table("a.csv", x), table("b.csv", y), "--margin", 0.2
    status = 0 if verdict == "within" else 3
    assert answer(*task, status=status)["verdict"] == verdict
    columns = csv(*task, status=status)
    assert list(columns.column[columns.verdict == "beyond"]) == ["x7"] * shift
    assert f"Margin     {verdict}" in run(*task, status=status).stdout


def test_a_margin_counts_the_rows_whose_category_or_presence_would_change():
    rows = pd.DataFrame(np.random.default_rng(4).normal(size=(8000, 2)), columns=["u", "v"])
    rows = rows.assign(g=np.repeat(["a", "b"], 4000), kind=list("pqrs") * 2000, same=5.5)

    def verdicts(rows, status):
        rows.to_csv("rows.csv", index=False)
        columns = csv("compare", "rows.csv", "--by", "g", "--margin", 0.2, status=status)
        beyond = columns[columns.verdict != "within"]
        return dict(zip(beyond.column, beyond.distance, strict=True))

    assert verdicts(rows, 0) == {}
    assert verdicts(rows.assign(v=rows.v.mask(rows.index < 1200)), 3) == pytest.approx({"v": 0.3})
    changed = rows.assign(kind=rows.kind.mask(rows.index < 1600, "p"))
    assert verdicts(changed, 3) == pytest.approx({"kind": 0.3})


def test_the_worst_subset_gives_the_verdict():
    _, files = days(3, rows=300, shifted=1)
    result = answer("compare", *files, "--margin", 0.8, status=3)
    assert [own["verdict"] for own in [result, *result["each"]]] == ["beyond"] * 2 + ["within"] * 2
    assert "--test" in refusal("compare", *files, "--margin", 1, "--test", "permutation")


@needs_data
def test_all_olive_areas_and_all_cell_types_differ():
    pairs = answer("compare", DATA / "olive.csv", "--by", "area")["pairs"]
    assert sum(pair["p_value"] <= 0.05 for pair in pairs) == 36
    options = "--by", "stim", "--each", "cell", "--strata", "donor", "--interval", "none"
    each = answer("compare", DATA / "kang_cells.csv.gz", *options)["each"]
    assert sum(own["adjusted_p_value"] <= 0.05 for own in each) == 8
    assert all("ISG15" in [test["column"] for test in own["column_tests"][:3]] for own in each)
