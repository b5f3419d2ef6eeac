"""The test's size and the interval's coverage under each design, and its cost."""

import os
import sys
from functools import partial

import numpy as np
import pwinfer
from timing import ROOT, report, seconds

sys.path.append(str(ROOT / "tests"))
from dependent import SETTINGS, outcomes  # noqa: E402

RUNS = int(os.environ.get("PWINFER_RUNS", 1000))
SHIFTS = (0.3, 1.5)


def rate(results):
    return f"{np.mean([result.pvalue <= 0.05 for result in results]):.3f}"


def coverage(setting, shift):
    results = outcomes(pwinfer.compare, setting, RUNS, shift, test="none")
    low, high = np.transpose([result.confidence_interval for result in results])
    return np.mean((low <= shift) & (shift <= high))


def size():
    print("\n| Setting | Size: combined | permutation |\n|---|---|---|")
    for setting in SETTINGS:
        rates = [
            rate(outcomes(pwinfer.compare, setting, runs, test=test, interval="none"))
            for test, runs in (("combined", 2 * RUNS), ("permutation", RUNS))
        ]
        print(f"| {setting} | {' | '.join(rates)} |", flush=True)


def covering():
    print(f"\n| Setting | Least coverage at distances {SHIFTS} |\n|---|---|")
    for setting in SETTINGS:
        print(f"| {setting} | {min(coverage(setting, by) for by in SHIFTS):.3f} |", flush=True)


def designs():
    """The ratio is the independent case's time over the design's."""
    random = np.random.default_rng(1)
    for rows in (200, 2000):
        x, y = random.normal(size=(2, rows, 10)) + [[[0]], [[0.2]]]
        units = np.sort(random.integers(rows // 10, size=(2, rows)))
        for name, design in {
            "pairs": {"paired": True},
            "clusters": {"cluster": (units[0], rows + units[1])},
            "clusters across groups": {"cluster": tuple(units)},
            "strata": {"strata": tuple(units % 5)},
            "series": {"series": True},
            "survey weights": {"survey_weights": tuple(random.lognormal(size=(2, rows)))},
        }.items():
            for interval in ("slope", "none"):
                plain = partial(pwinfer.compare, x, y, interval=interval, threads=1, progress=False)
                case = f"{name}, {rows:,} rows a side, interval {interval}"
                report(case, seconds(partial(plain, **design)), "independent", seconds(plain))


BENCHMARKS = [designs, size, covering]
