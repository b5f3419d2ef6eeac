import numpy as np
import pytest
from program import answer, refusal, run, table, write


@pytest.mark.parametrize("doses", [(0.3, 0.1 + 0.2), (0.1, np.float32(0.1)), (1, sum([0.1] * 10))])
@pytest.mark.parametrize("options", [[], ["--scale", "sd"], ["--bins", 4], ["--columns", "dose"]])
def test_a_column_that_varies_only_by_rounding_is_constant(doses, options):
    files = [
        table(name, np.arange(1, 9), dose=np.full(8, float(dose)))
        for name, dose in zip(("a.csv", "b.csv"), doses, strict=True)
    ]
    result = answer("compare", *files, *options)
    assert (result["p_value"], result["value"]) == (1, 0)
    assert answer("distance", *files, "--scale", "sd")["value"] == 0


@pytest.mark.parametrize(
    "doses", [(1e8, 1e8 + 1), (1e15, 1e15 + 1), (1e-20, 2e-20), (1e6, 1e6 + 0.01)]
)
def test_small_real_differences_stay(doses):
    files = table("a.csv", np.full(20, doses[0])), table("b.csv", np.full(20, doses[1]))
    assert answer("compare", *files)["p_value"] == 0.001


def swamped(scale):
    x = np.random.default_rng(1).normal(size=(50, 3)) * [scale, 1, 1]
    return table("a.csv", x), table("b.csv", x + [0, 1, 0])


@pytest.mark.parametrize(
    ("options", "value"),
    [([], 3**-0.5), (["--distance", "max-sliced"], 1), (["--distance", "prw", "-k", 2], 1)],
)
def test_a_huge_column_gives_the_right_value_or_a_refusal(options, value):
    for scale in (1e3, 1e6, 1e9):
        found = answer("distance", *swamped(scale), *options)["value"]
        assert found == pytest.approx(value, rel=1e-5)
    for scale in (1e12, 1e18):
        for task in ("distance", "compare"):
            message = refusal(task, *swamped(scale), *options)
            assert "column x0 is so much larger than column x" in message
    run("distance", *swamped(1e18), *options, "--scale", "sd")


def test_a_huge_column_is_harmless_where_it_differs_or_is_not_projected():
    exact = answer("distance", *swamped(1e18), "--distance", "wasserstein")
    assert exact["value"] == pytest.approx(1)
    files = table("a.csv", [(0, 0), (0, 1)]), table("b.csv", [(1e18, 0), (1e18, 1)])
    assert answer("distance", *files)["value"] == pytest.approx(1e18 / 2**0.5)
    files = table("a.csv", [(0, 0), (1e12, 0)]), table("b.csv", [(0, 1), (1e12, 0)])
    assert answer("distance", *files)["value"] == pytest.approx(0.5)


def test_a_study_refuses_a_swamped_population():
    x = np.random.default_rng(1).normal(size=(20, 3)) * [1e18, 1, 1]
    table("space.csv", [*x, *(x + [0, 1, 0])], r=np.arange(40) < 20, s=np.arange(40) >= 20)
    text = 'kind = "convergence"\npopulation.space = "space.csv"\nsampling.n = 9'
    assert "so much larger" in refusal("run", write("study.toml", text))
