"""Data frames: the kinds of their columns, and the design that they show."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pwinfer
import pyarrow as pa
import pytest
from tables import DOUBTS, VALUES, lines

LIBRARIES = [pd.DataFrame, pl.from_pandas, pa.Table.from_pandas]


def text_frame(text):
    return pd.read_csv(io.StringIO(lines(text)), dtype=str, keep_default_na=False)


def compare(*frames, **options):
    return pwinfer.compare(
        *frames, **{"interval": "none", "resamples": 199, "threads": 1} | options
    )


def found(result):
    tests = result.column_tests
    return {test["column"]: test["difference"] for test in tests if test["p_value"] <= 0.05}


@pytest.mark.parametrize("library", LIBRARIES)
@pytest.mark.parametrize(("texts", "options", "value"), VALUES.values(), ids=VALUES)
def test_text_is_read_as_in_a_file(library, texts, options, value):
    options = options | {name: options[name].split(",") for name in options.keys() & {"groups"}}
    frames = [library(text_frame(text)) for text in texts]
    assert pwinfer.distance(*frames, p=1, **options).value == pytest.approx(value)


@pytest.mark.parametrize(("text", "message"), DOUBTS.values(), ids=DOUBTS)
def test_doubts_are_named(text, message):
    with pytest.raises(ValueError, match=message):
        pwinfer.distance(text_frame(text), by="g")


def day(random, rows=200, changed=False):
    return pd.DataFrame(
        {
            "v": random.normal(size=rows),
            "w": np.where(random.random(rows) < 0.1, np.nan, random.lognormal(size=rows)),
            "flag": changed | (random.random(rows) < 0.5),
            "plan": random.choice(
                ["free", "pro", "team"], rows, p=[0.8, 0.1, 0.1] if changed else None
            ),
            "code": pd.Categorical(random.choice([205, 300] if changed else [101, 205], rows)),
            "note": [f"note {i}" for i in random.integers(10**9, size=rows)],
            "at": pd.Timestamp("2024-01-01", tz="UTC") + pd.to_timedelta(np.arange(rows), "min"),
        }
    )


@pytest.mark.parametrize("library", LIBRARIES)
def test_changed_categories_are_found(library):
    random = np.random.default_rng(1)
    result = compare(library(day(random)), library(day(random, changed=True)))
    assert found(result).items() >= dict.fromkeys(["flag", "plan"], "categories").items()
    assert (
        result.details["kinds"].items()
        >= {"note": "text", "at": "time", "w": "measurement"}.items()
    )
    assert "more often 'free' in y" in result.report


def test_a_frame_declares_its_categories():
    random = np.random.default_rng(1)
    result = compare(day(random), day(random, changed=True), interval="slope")
    assert result.columns == ["v", "w"]
    assert found(result)["code"] == "categories"
    assert result.plot().axes[2].get_xlabel() in result.columns


@pytest.mark.parametrize("share", [0.9, 1])
def test_a_column_gone_empty_is_found(share):
    random = np.random.default_rng(2)
    x, y = day(random), day(random)
    y.loc[random.random(len(y)) < share, "w"] = np.nan
    result = compare(x, y)
    assert found(result) == {"w": "missing"}
    assert result.column_tests[0]["distance"] == pytest.approx(
        y.w.isna().mean() - x.w.isna().mean()
    )


def test_incomplete_rows_still_count_for_the_other_columns():
    random = np.random.default_rng(3)
    x, y = (day(random).assign(w=[1.5, 2.5, 3.5] + [np.nan] * 197) for _ in "xy")
    assert found(compare(x, y.assign(v=y.v + 0.6), distance="sliced")) == {"v": "location"}


def null_p_values(runs):
    for run in range(runs):
        random = np.random.default_rng([4, run])
        x, y = (day(random, rows).drop(columns="at") for rows in (25, 60))
        yield compare(x, y, seed=run, resamples=99).pvalue


def test_size_with_categories_and_missing_values():
    size = np.mean(np.fromiter(null_p_values(400), float) <= 0.05)
    assert size == pytest.approx(0.05, abs=3 * np.sqrt(0.05 * 0.95 / 400))


def test_the_order_of_rows_and_columns_changes_no_test():
    random = np.random.default_rng(5)
    x, y = day(random, 40), day(random, 40)
    other = [frame.iloc[::-1, ::-1] for frame in (x, y)]
    results = compare(x, y), compare(*other)
    assert results[0].pvalue == results[1].pvalue
    assert np.array_equal(results[0].null_distribution, results[1].null_distribution)


def test_a_series_loses_its_missing_values():
    result = pwinfer.distance(pd.Series([1, 2, pd.NA], dtype="Int64"), pl.Series([2, 3]), p=1)
    assert (result.value, result.details["groups"][0]["dropped"]) == (1, 1)


def design_of(**columns):
    rows = pd.DataFrame({"g": np.repeat(["a", "b"], 60)} | columns)
    rows["v"] = rows.get("v", np.random.default_rng(6).normal(size=120))
    result = compare(rows, by="g")
    return result.details["design"]["kind"], result.details["design"]["column"], result.columns


ROW = np.arange(120)
SHUFFLED = np.random.default_rng(7).permutation(120)
DATES = pd.date_range("2020-01-01", periods=120).strftime("%d.%m.%Y")


@pytest.mark.parametrize(
    ("columns", "design"),
    [
        ({"who": [f"p{i % 60}" for i in ROW]}, ("paired", "who", ["v"])),
        ({"k": 100 + ROW % 60}, ("paired", "k", ["v"])),
        ({"PatientID": ROW // 4}, ("cluster", "PatientID", ["v"])),
        ({"k": ROW // 5 * 7 % 24}, ("cluster", "k", ["v"])),
        ({"pupil": ROW // 2, "town": [f"t{i // 10}" for i in ROW]}, ("cluster", "town", ["v"])),
        ({"date": DATES, "v": np.sin(ROW / 3)}, ("series", "date", ["v"])),
        ({"date": DATES}, ("independent", None, ["v"])),
        ({"id": SHUFFLED, "n": ROW + 1, "arm": ROW // 60}, ("independent", None, ["v"])),
        (
            {"dose": ROW % 3, "age": 20 + SHUFFLED % 9 + ROW // 60 * 40},
            ("independent", None, ["dose", "age", "v"]),
        ),
    ],
)
def test_the_design_that_a_table_shows(columns, design):
    assert design_of(**columns) == design


@pytest.mark.parametrize(
    "columns", [{"batch": ROW % 4}, {"k": ROW // 10}, {"k": list("abcdef" * 20)}]
)
def test_real_doubt_stops_the_comparison(columns):
    columns = {name: sorted(values) if name == "k" else values for name, values in columns.items()}
    with pytest.raises(ValueError, match="`cluster` .* `independent`"):
        design_of(**columns)


def test_a_row_counter_in_two_tables_makes_no_pairs():
    x, y = (pd.DataFrame({"id": ROW + 1, "v": np.sin(ROW + shift)}) for shift in (0, 1))
    assert compare(x, y).details["design"]["kind"] == "independent"
