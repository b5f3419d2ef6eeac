"""The test's size and the interval's coverage under each design."""

import os
import sys

import numpy as np
from timing import ROOT

import pwinfer

sys.path.append(str(ROOT / "tests"))
from dependent import SETTINGS, outcomes  # noqa: E402

RUNS = int(os.environ.get("PWINFER_RUNS", 1000))
SHIFTS = (0.3, 1.5)


def designs():
    print(f"\n| Setting | Size | Coverage at distances {SHIFTS} |\n|---|---|---|")
    for setting in SETTINGS:
        tests = outcomes(pwinfer.compare, setting, RUNS, interval="none")
        size = np.mean([result.pvalue <= 0.05 for result in tests])
        coverage = []
        for shift in SHIFTS:
            results = outcomes(pwinfer.compare, setting, RUNS, shift, test="none")
            low, high = np.transpose([result.confidence_interval for result in results])
            coverage.append(f"{np.mean((low <= shift) & (shift <= high)):.3f}")
        print(f"| {setting} | {size:.3f} | {', '.join(coverage)} |", flush=True)


BENCHMARKS = [designs]
