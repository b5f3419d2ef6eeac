"""The default interval's coverage and width, through `compare`."""

import os
import sys
from dataclasses import replace

import numpy as np
import pwinfer
from timing import ROOT

sys.path.append(str(ROOT / "tests"))
from intervals import Setting, coverage  # noqa: E402

RUNS = int(os.environ.get("PWINFER_RUNS", 1000))

TUNED = [
    *(Setting("exponential", n) for n in (5, 16, 17, 100)),
    Setting("exponential", 30, p=4),
    *(Setting("lognormal", n) for n in (10, 16, 17, 50, 200)),
    Setting("normal against t3", 200),
    Setting("normal against t5", 200, p=4),
    *(Setting("counts", n) for n in (5, 20)),
    Setting("Bernoulli", 5),
    *(Setting("normal, shifted", n) for n in (5, 20, 200)),
    Setting("normal, shifted", 100, p=8),
]

UNTUNED = [
    Setting("uniform against beta", 12),
    Setting("gamma shapes", 25, p=1, m=60),
    Setting("Laplace against normal", 150, p=3),
    Setting("Poisson against negative binomial", 40, dimension=2),
    Setting("5% moved by 6 sd", 60),
    Setting("two modes, 50% against 40%", 1500),
    Setting("Weibull shapes", 35, dimension=5, m=15),
    Setting("Pareto 4 against 3", 300),
    Setting("skew to opposite sides", 80, p=1.5, dimension=8),
    Setting("logistic, shifted a little", 3000, m=700),
]


def table(settings, **options):
    print("\n| Data | n | d | p | Covers | Median ends, over the truth | No upper end | No width |")
    print("|---" * 8 + "|")
    for setting in settings:
        low, high, _ = setting.ends(pwinfer.compare, RUNS, threads=1, **options)
        print(
            f"| {setting} | {coverage(low, high):.3f} | {np.median(low):.2f}, {np.median(high):.2f}"
            f" | {np.mean(np.isinf(high)):.3f} | {np.sum(low == high)} |",
            flush=True,
        )


def on_a_line():
    table(TUNED)


def in_space():
    some = [setting for setting in TUNED if setting.n != 17]
    settings = (replace(setting, dimension=dimension) for dimension in (3, 20) for setting in some)
    table(settings, test="permutation", resamples=199, n_projections=60)


def untuned():
    table(UNTUNED, resamples=399)


def lower_end():
    print("\n| Data | n | d | p | Distance | Runs with p <= 0.01 | Above 0 in those | Covers |")
    print("|---" * 8 + "|")
    for setting, distance in (
        (Setting("normal, 3 times as wide", 8, m=2000), "sliced"),
        (Setting("normal, twice as wide", 5, dimension=20, m=100), "sliced"),
        # A change of scale gives every direction the same distance.
        (Setting("normal, 3 times as wide", 10, dimension=50, m=50), "max-sliced"),
    ):
        low, high, p_values = setting.ends(
            pwinfer.compare, RUNS, distance=distance, resamples=199, threads=1
        )
        plain = low[p_values <= 0.01]
        print(
            f"| {setting} | {distance} | {len(plain)} | {np.mean(plain > 0):.3f}"
            f" | {coverage(low, high):.3f} |",
            flush=True,
        )


BENCHMARKS = [on_a_line, in_space, untuned, lower_end]
