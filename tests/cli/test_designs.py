"""Designs on the command line: reports, errors, layouts and public data."""

import h5py
import numpy as np
import pytest
from program import DATA, answer, datasets, needs_data, refusal, run, table, write
from tables import lines

BY = ("t.csv", "--by", "g")


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("a,1,1 / a,2,2 / b,1,3 / b,2,4 / b,2,5", "--paired u", "line 5: u '2' has 2 rows in b"),
        ("a,1,1 / a,2,2 / b,3,3 / b,4,4", "--paired u", "they share no value of column u"),
        ("a,1,1 / a,2,2 / b,3,3", "--paired", "a has 2 rows and b has 1"),
        ("a,k,1 / a,k,2 / b,l,3 / b,m,4", "--cluster u", "a has one cluster, u 'k'"),
        ("a,k,1 / a,,2 / b,l,3 / b,m,4", "--cluster u", "line 3: the label in column u is missing"),
        ("a,k,1 / a,k,2 / b,l,3 / b,m,4", "--strata u", "no value of column u has rows of both"),
        ("a,1,1 / a,NA,2 / b,1,3 / b,1,4", "--survey-weights u", "line 3: the survey weight"),
        ("a,0,1 / a,0,2 / b,1,3 / b,1,4", "--survey-weights u", "weights of a are all zero"),
        ("a,1,1 / a,2,2 / b,May,3 / b,4,4", "--series u", "line 4: u 'May' is no time"),
        ("a,1,1 / a,2,2 / b,3,3 / b,4,4", "--series --block-length 2", "with one block"),
        ("a,1,1 / a,2,2 / b,3,3 / b,4,4", "--block-length 2", "needs --series"),
        ("a,1,1 / a,2,2 / b,1,3 / b,2,4", "--cluster g", "column g is given two jobs"),
        ("a,1,1 / a,2,2 / b,1,3 / b,2,4", "--cluster school", "no column 'school'"),
        ("a,1,1 / a,2,2 / b,1,3 / b,2,4", "--paired --cluster u", "not both"),
        ("a,1,1 / a,2,2 / b,1,3 / b,2,4", "--paired --sizes 5,5", "not for a design"),
        ("a,1,1 / a,2,2 / b,1,3 / b,2,4", "--paired --weights u", "line 3: a pair has one"),
    ],
)
def test_a_bad_design_names_its_row_or_value(text, options, message):
    write("t.csv", lines("g,u,v / " + text))
    assert message in refusal("compare", *BY, *options.split())


def test_a_cluster_lies_in_one_stratum():
    write("t.csv", lines("g,u,h,v / a,1,n,1 / a,1,s,2 / a,2,s,2 / b,3,n,3 / b,4,s,4"))
    message = refusal("compare", *BY, "--cluster", "u", "--strata", "h")
    assert "line 3: u '1' lies in both h 'n' and h 's'" in message


def test_pairs_by_order_stay_in_step_past_a_missing_value():
    write("x.csv", lines("v / 10 / NA / 30 / 40 / 50"))
    write("y.csv", lines("v / 11 / 21 / 31 / NA / 51"))
    write(
        "t.csv",
        lines("g,u,v / a,0,10 / a,2,30 / a,3,40 / a,4,50 / b,0,11 / b,1,21 / b,2,31 / b,4,51"),
    )
    labelled = answer("compare", *BY, "--paired", "u")
    for words in ("--paired x.csv y.csv", "x.csv --paired y.csv", "x.csv y.csv --paired"):
        result = answer("compare", *words.split())
        assert (result["p_value"], result["interval"]) == (
            labelled["p_value"],
            labelled["interval"],
        )
    report = run("compare", *BY, "--paired", "u").stdout
    assert "3 pairs by u (1 with no partner in a, 1 with no partner in b)" in report


def test_empty_lines_that_may_shift_the_partners_are_refused():
    write("x.csv", lines("v / 10 /  / 30 / 40 / 50"))
    write("y.csv", lines("v / 11 / 21 / 31 /  / 51"))
    assert "empty lines in different places" in refusal("compare", "x.csv", "y.csv", "--paired")


def test_another_mix_of_strata_is_no_difference():
    rows = "a,n,0,90 / a,s,5,10 / b,n,0,10 / b,s,5,90 / b,w,70,3"
    write("t.csv", lines("g,h,v,count / " + rows))
    result = answer("compare", *BY, "--strata", "h", "--weights", "count")
    assert (result["value"], result["p_value"]) == (0, 1)
    assert result["design"]["kind"] == "strata"
    assert result["design"]["strata"] == {"column": "h", "used": 2, "dropped": 1, "dropped_rows": 1}


def test_too_few_units_are_no_evidence_of_likeness():
    write("t.csv", lines("g,u,v / a,1,1 / a,2,2 / a,3,3 / b,1,11 / b,2,12 / b,3,13"))
    report = run("compare", *BY, "--paired", "u", "--output", "r.h5").stdout
    assert "3 pairs cannot reach the 5% level; the least possible is p = 0.25" in report
    with h5py.File("r.h5") as file:
        assert file["summary/smallest_p_value"][0] == 0.25
        assert file["cells/0"].attrs["design"] == "paired"


@pytest.mark.parametrize(
    "design",
    ["--paired", "--cluster u --strata h", "--cluster t", "--series t", "--survey-weights w"],
)
def test_bits_do_not_depend_on_ranks_or_threads(design):
    random, i = np.random.default_rng(1), np.arange(300)
    columns = {"g": i // 150, "u": i // 7, "h": i // 7 % 3, "t": i % 150 // 4, "w": 1 + i % 7 / 3}
    table("t.csv", random.normal(size=(300, 3)) + columns["g"][:, None], **columns)
    words = "compare", *BY, "--columns", "x0,x1,x2", "--resamples", 299, *design.split()
    run(*words, "--threads", 1, "--output", "one.h5")
    run(*words, "--threads", 2, "--output", "many.h5", ranks=3)
    assert datasets("one.h5") == datasets("many.h5")


@needs_data
def test_schools_are_the_units():
    words = "--by", "Sector", "--cluster", "School", "--interval", "none"
    result = answer("compare", DATA / "hsb_schools.csv", *words, "--resamples", 199)
    assert result["p_value"] <= 0.01
    assert result["design"]["units_in_one_group"] == [70, 90]
    assert "School" not in result["columns"]


@needs_data
def test_countries_are_paired():
    words = "--by", "year", "--paired", "country", "--scale", "sd"
    assert answer("compare", DATA / "gapminder_2002_2007.csv", *words)["p_value"] <= 0.01


@needs_data
def test_three_donors_cannot_reach_the_level():
    done = run(
        "compare",
        DATA / "kang_cells.csv.gz",
        "--by",
        "stim",
        "--cluster",
        "donor",
        "--interval",
        "none",
    )
    assert "3 clusters cannot reach the 5% level" in done.stdout
