import multiprocessing
import re
import shutil
import signal
import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pwinfer
import pytest
from program import ROOT, answer, datasets, run, table, write
from pwinfer.figures.style import density
from scipy.stats import gaussian_kde

RANDOM = np.random.default_rng(1)
X, Y = RANDOM.normal(size=(60, 3)), RANDOM.normal([1, 0, 0], size=(45, 3))
STUDY = """kind = "{}"
replications = 40
population = {{ space = "grid", size = 3, separation = [0, 1] }}
sampling.n = [20, 50]
"""


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"p": 1.5, "seed": 7, "scale": "sd", "test": "bootstrap", "interval": "limit"},
        {"distance": "prw", "k": 2, "lambda_": 0.5, "bins": 4, "resamples": 39},
    ],
)
def test_equals_the_command_line_to_the_bit(options):
    words = [
        w
        for name, value in options.items()
        for w in (f"-{'-' * (len(name) > 1)}{name.rstrip('_')}", value)
    ]
    expected = answer("compare", table("a.csv", X), table("b.csv", Y), *words)
    result = pwinfer.compare(np.asfortranarray(X), Y.tolist(), **options)
    assert (result.value, result.pvalue) == (expected["value"], expected["p_value"])
    assert list(result.confidence_interval) == expected["interval"]
    assert list(result.loadings.values()) == list(expected["loadings"].values())
    assert result.pvalue == (1 + np.sum(result.null_distribution >= result.statistic)) / (
        1 + len(result.null_distribution)
    )
    assert "How much?" in repr(result)


def test_dataframes_follow_the_rules_for_files():
    x, y = (pd.DataFrame(points, columns=list("abc")) for points in (X, Y))
    expected = pwinfer.distance(X, Y).value
    untidy = y[list("cba")].assign(id=range(45), note="text")
    assert pwinfer.distance(x, untidy).value == expected
    both = pd.concat([x.assign(g="u"), y.assign(g="v"), x.head(2).assign(g="v", a=np.nan)])
    result = pwinfer.distance(both, by="g")
    assert (result.value, result.details["groups"][1]["dropped"]) == (expected, 2)
    counts = np.arange(60) % 3
    assert pwinfer.distance(x, y, counts).value == pwinfer.distance(X, Y, counts).value


@pytest.mark.parametrize(
    ("arguments", "options", "message"),
    [
        ((X, Y[:, :2]), {}, "3 and 2 coordinates"),
        ((X, Y, [1, 2]), {}, "60 points but 2 weights"),
        ((X, Y * np.nan), {}, "finite"),
        ((X, []), {}, "shape"),
        ((X, ["a"]), {}, "not an array of numbers"),
        ((X, Y), {"p": 0.5}, "p must be"),
        ((X, Y), {"seed": -1}, "seed: '-1' is not"),
        ((X, Y), {"distance": "euclid"}, "not one of"),
        ((pd.DataFrame({"a": [1, 2, "x"]}), pd.DataFrame({"a": [1]})), {}, "'x' in column a"),
    ],
)
def test_bad_input_is_a_value_error(arguments, options, message):
    with pytest.raises(ValueError, match=message):
        pwinfer.distance(*arguments, **options)


def test_another_thread_can_interrupt():
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        pwinfer.compare(X, Y, resamples=10_000_000)


def pvalue_for(seed):
    return pwinfer.compare(X, Y, seed=seed, threads=2).pvalue


def test_a_forked_pool_works_after_threads_have_run():
    expected = [pvalue_for(seed) for seed in range(3)]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(pvalue_for, range(3)).get(60) == expected
    assert pvalue_for(0) == expected[0]


def test_an_interrupt_reaches_the_inside_of_a_search():
    x, y = RANDOM.normal(size=(2, 2500, 40))
    threading.Timer(0.2, signal.raise_signal, [signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        pwinfer.distance(x, y, distance="prw", k=3)


def test_run_equals_the_command_line():
    result = pwinfer.run(write("study.toml", STUDY.format("bootstrap")))
    run("run", "study.toml", "--output", "other.h5")
    assert datasets("study.h5") == datasets("other.h5")
    assert result.summary.to_dict("records") == answer("show", "study.h5")["summary"]
    assert result.cells[3]["points"].shape == (9, 2)


@pytest.mark.parametrize(
    ("kind", "count"), [("convergence", 3), ("bootstrap", 4), ("calibration", 1)]
)
def test_every_kind_has_labelled_figures(kind, count):
    figures = pwinfer.run(write("study.toml", STUDY.format(kind))).plot()
    assert len(figures) == count
    assert all(axes.get_xlabel() and axes.get_ylabel() for f in figures.values() for axes in f.axes)


def test_the_plot_command_keeps_names_as_text():
    x, y = (pd.DataFrame(points, columns=[r"$\bad$", "_b", "c"]) for points in (X, Y))
    pwinfer.compare(x, y, output="out.h5").plot().savefig("direct.png")
    formats = [word for suffix in ("png", "pdf", "svg") for word in ("--format", suffix)]
    done = subprocess.run(
        [sys.executable, "-m", "pwinfer", "plot", "out.h5", *formats],
        capture_output=True,
        text=True,
    )
    assert done.stdout.split() == [f"out-comparison.{suffix}" for suffix in ("png", "pdf", "svg")]


def test_densities_equal_scipys():
    draws = RANDOM.uniform(size=500)
    places, heights = density(draws)
    assert heights == pytest.approx(gaussian_kde(draws, 0.9 * 500**-0.2)(places), abs=0.01)


@pytest.mark.parametrize("page", ["README.md", "docs/python-and-cpp.md", "docs/result-format.md"])
def test_the_documented_examples_run(page):
    examples = re.findall(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)
    assert examples
    shutil.copytree(ROOT / "jobs", "jobs")
    run("run", "jobs/iprw_bootstrap.toml")
    exec("\n".join(examples), {})


@pytest.mark.parametrize("count", [5, 40])
def test_large_arrays_give_the_same_bits_in_any_layout(count):
    random = np.random.default_rng(7)
    x, y = random.normal(size=(2500, 5)), random.normal(0.3, size=(1700, 5))
    weights = random.uniform(size=len(x))
    for given in (None, weights):
        value = pwinfer.distance(x, y, given, n_projections=count, threads=1).value
        for layout in (np.asfortranarray, pd.DataFrame, lambda z: z.repeat(2, axis=1)[:, ::2]):
            other = pwinfer.distance(layout(x), layout(y), given, n_projections=count, threads=2)
            assert other.value == value
    # A whole basis gives a shift's distance exactly.
    assert pwinfer.distance(x, x + 2, n_projections=count).value == pytest.approx(2, rel=1e-12)
