"""Tables as people keep them: ordinary files, kinds of column, and the design that they show."""

import gzip
import unicodedata
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest
from program import DATA, answer, needs_data, refusal, run
from tables import DOUBTS, VALUES, lines


def save(*texts):
    return [Path(f"{i}.csv").write_text(lines(text)) and f"{i}.csv" for i, text in enumerate(texts)]


def words(options):
    return [f"--{name}={value}" for name, value in options.items()]


@pytest.mark.parametrize(("texts", "options", "value"), VALUES.values(), ids=VALUES)
def test_ordinary_files(texts, options, value):
    result = answer("distance", *save(*texts), "-p", 1, *words(options))
    assert result["value"] == pytest.approx(value)


@pytest.mark.parametrize(("text", "message"), DOUBTS.values(), ids=DOUBTS)
def test_doubts_are_named(text, message):
    assert message in refusal("distance", *save(text), "--by", "g")


def test_what_is_set_aside_or_merged_is_reported():
    text = "g,v / ,mm / a,1 / A,2 / b,2 / b,3 / Total,8 / Source: own survey"
    assert answer("distance", *save(text), "--by", "g")["notes"] == [
        "0.csv: units or questions left out: line 2",
        "0.csv: summary rows left out: line 7",
        "0.csv: remarks left out: line 8",
        "labels taken as one group: A (1), a (1)",
    ]


@pytest.mark.parametrize("encoding", ["latin1", "utf-16"])
def test_encodings(encoding):
    Path("t.csv").write_bytes(lines("g,Höhe / a,1 / b,3").encode(encoding))
    assert "--encoding" in refusal("distance", "t.csv", "--by", "g")
    result = answer("distance", "t.csv", "--by", "g", "--encoding", encoding)
    assert (result["value"], result["columns"]) == (2, ["Höhe"])
    assert "is unknown" in refusal("distance", "t.csv", "--by", "g", "--encoding", "none")


def test_options_match_in_any_unicode_form():
    files = save("Région,v / é,1 / É,9 / b,3")
    name, group = (unicodedata.normalize("NFD", text) for text in ("RÉGION", "é"))
    assert answer("distance", *files, "--by", name, "--groups", f"{group},b")["value"] == 2


def test_gzip():
    packed = gzip.compress(lines("g,v" + " / a,1 / b,3" * 500).encode())
    Path("t.csv.gz").write_bytes(packed)
    assert answer("distance", "t.csv.gz", "--by", "g")["value"] == 2
    Path("t.csv.gz").write_bytes(packed[:-12])
    assert "cut short" in refusal("distance", "t.csv.gz", "--by", "g")


def test_limits_hold_after_decompression():
    Path("t.csv.gz").write_bytes(gzip.compress(b"1," * 100_001 + b"1\n"))
    assert "limit of 100000 columns" in refusal("distance", "t.csv.gz", "t.csv.gz")


def test_other_formats_are_named():
    pd.DataFrame({"v": [1]}).to_parquet("t.parquet")
    assert "pandas.read_parquet" in refusal("distance", "t.parquet", "--by", "g")
    Path("t.xlsx").write_bytes(b"PK\x03\x04\x14\x00")
    assert "pandas.read_excel" in refusal("distance", "t.xlsx", "--by", "g")


def test_hdf5_datasets():
    with h5py.File("t.h5", "w") as file:
        file["a/x"], file["y"] = [[0, 0], [-999, 0]], np.float32([[3, 4], [-996, 4]])
    options = "--distance", "wasserstein"
    assert answer("distance", "t.h5:/a/x", "t.h5:/y", *options)["value"] == pytest.approx(5)
    assert "cannot read t.h5:/z" in refusal("distance", "t.h5:/z", "t.h5:/y")
    assert "name a dataset" in refusal("distance", "t.h5", "t.h5:/y")


@pytest.mark.parametrize(
    "spelling",
    [
        "%Y-%m-%d",
        "%d.%m.%Y",
        "%m/%d/%y",
        "%d %b %Y",
        "%B %d, %Y",
        "%Y/%m/%d %I:%M %p",
        "%FT%T+01:00",
    ],
)
def test_dates_count_in_days_when_named(spelling):
    dates = pd.to_datetime(["2019-12-30", "2020-02-28", "2020-01-02", "2020-03-02"])
    pd.DataFrame({"g": list("aabb"), "t": dates.strftime(spelling), "v": 1}).to_csv("t.csv")
    assert answer("distance", "t.csv", "--by", "g", "--columns", "t")["value"] == pytest.approx(3)
    assert answer("distance", "t.csv", "--by", "g")["ignored"]["t"] == "time"


def test_dates_that_read_both_ways_are_not_guessed():
    files = save("g,t / a,01/02/2020 / b,03/04/2020")
    assert "the day or the month" in refusal("distance", *files, "--by", "g", "--columns", "t")


def test_a_count_table_of_categories():
    text = "Class,Survived,Freq / 1st,No,122 / 1st,Yes,203 / 2nd,No,167 / 2nd,Yes,118"
    files = save(text + " / 3rd,No,528 / 3rd,Yes,178 / Crew,No,673 / Crew,Yes,212")
    result = answer("compare", *files, "--by", "Survived", "--weights", "Freq")
    (test,) = result["column_tests"]
    assert (test["column"], test["difference"], test["level"]) == ("Class", "categories", "1st")
    assert test["distance"] == pytest.approx((203 + 118) / 711 - (122 + 167) / 1490)
    assert test["interval"][0] < test["distance"] < test["interval"][1]
    assert result["p_value"] == 0.001


def public(name, *options):
    return answer("compare", DATA / name, *options, "--interval", "none", "--n-projections", 300)


@needs_data
def test_schools_show_themselves():
    result = public("hsb_schools.csv", "--by", "Sector")
    assert (result["design"]["kind"], result["design"]["column"]) == ("cluster", "School")
    assert result["value"] == pytest.approx(1.77, abs=0.01)
    assert result["kinds"]["Sex"] == "category"


@needs_data
def test_countries_show_themselves():
    result = public("gapminder_2002_2007.csv", "--by", "year")
    assert (result["design"]["kind"], result["p_value"]) == ("paired", 0.001)
    assert result["column_tests"][0]["column"] == "lifeExp"
    assert public("gapminder_2002_2007.csv", "--by", "year", "--independent")["p_value"] > 0.05


@needs_data
def test_donors_raise_a_question():
    message = refusal("compare", DATA / "kang_cells.csv.gz", "--by", "stim")
    assert all(part in message for part in ("--cluster donor", "--strata donor", "--independent"))
    result = public("kang_cells.csv.gz", "--by", "stim", "--strata", "donor", "--resamples", 99)
    assert result["column_tests"][0]["column"] == "ISG15"


@needs_data
def test_weather_is_a_series():
    pd.read_csv(DATA / "weather_daily.csv").query("city == 'Beijing'").to_csv("t.csv", index=False)
    report = run("compare", "t.csv", "--by", "year", "--interval", "none").stdout
    assert "a series by date" in report
    assert "the most rows in low_wind (348)" in report
