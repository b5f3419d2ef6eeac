"""Numbers in options, and how the report repeats them."""

import pytest
from program import answer, refusal, run, write

SPACE = ("space.csv", "--weights", "r,s")
MASSES = "v,r,s\n0,0.2,0.5\n1,0.8,0.5\n"


@pytest.fixture(autouse=True)
def space(in_a_scratch_folder):
    write("space.csv", "v,w,u,r,s\n0,1,2,20,50\n1,0,5,80,50\n7,2,1,3,9\n")


@pytest.mark.parametrize(
    ("option", "padded", "plain"),
    [
        ("--seed", "010", "10"),
        ("--resamples", "0100", "100"),
        ("--sizes", "060,+090", "60,90"),
        ("--bins", "010", "10"),
        ("--n-projections", "030", "30"),
    ],
)
def test_leading_zeros_change_nothing(option, padded, plain):
    common = ("compare", *SPACE, "--test", "none", "--interval", "none", option)
    assert answer(*common, padded) == answer(*common, plain)


def test_leading_zeros_in_the_other_options():
    assert "not 10" in refusal("distance", *SPACE, "--distance", "iprw", "-k", "010")
    assert "5000" in refusal("distance", *SPACE, "--threads", "05000")
    study = 'kind = "convergence"\nreplications = 9\npopulation = { space = "grid", size = 2 }\n'
    run("run", write("study.toml", study + "sampling.n = 9\n"), "--shard", "08/10")


@pytest.mark.parametrize(
    ("option", "text"),
    [
        ("--seed", str(2**64)),
        ("--resamples", str(2**63)),
        ("--sizes", "0x10,20"),
        ("--bins", "0x10"),
        ("-p", "0x1p1"),
        ("--lambda", "1e-999"),
        ("--resample-exponent", "nan"),
    ],
)
def test_other_numbers_are_refused(option, text):
    assert refusal("compare", *SPACE, option, text).startswith(f"pwinfer: {option}: ")


def test_numbers_arrive_exactly():
    # Just over half way between two doubles: rounding by way of a long double gives 1.
    p = "1.00000000000000011102230246251565404236316680908203126"
    result = answer("distance", *SPACE, "--seed", 2**64 - 1, "-p", p)
    assert (result["seed"], result["p"]) == (2**64 - 1, float(p))


@pytest.mark.parametrize(
    ("table", "options"),
    [(MASSES, ["--sizes", "60,1000000000000"]), ("v,r,s\n0,30,5e11\n1,30,5e11\n", [])],
)
def test_the_report_gives_the_sizes(table, options):
    write("space.csv", table)
    report = run("compare", *SPACE, "--resamples", 39, *options).stdout
    assert "r 60 (" in report
    assert "s 1000000000000 (" in report
