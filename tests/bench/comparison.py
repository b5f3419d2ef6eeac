"""A whole comparison, against one call of POT for each permutation and each resample."""

import json
import os
from pathlib import Path

import numpy as np
import ot
import pandas as pd
from timing import ROOT, pwinfer, report, seconds

DATA = Path(os.environ.get("PWINFER_DATA", ROOT.parent / "shared" / "data"))
RESAMPLES = 999
TIMED_CALLS = 20


def against_pot(case, x, y, files, *options):
    directions = 128
    options = *options, "--test", "permutation"
    words = "compare", *files, *options, "--scale", "sd", "--n-projections", directions, "--json"
    directions = json.loads(pwinfer(*words))["n_projections"]
    random = np.random.default_rng(1)
    pooled = np.vstack([x, y])

    def pot():
        for _ in range(TIMED_CALLS):
            split = np.split(random.permutation(pooled), [len(x)])
            resample = random.choice(x, len(x)), random.choice(y, len(y))
            for pair in (split, resample):
                ot.sliced_wasserstein_distance(*pair, n_projections=directions)

    theirs = seconds(pot) * RESAMPLES / TIMED_CALLS
    report(f"`compare`, {case}", seconds(lambda: pwinfer(*words)), "POT in a loop", theirs)


def comparison():
    random = np.random.default_rng(2)
    for rows in (100, 1000):
        x, y = random.normal(size=(rows, 4)), random.normal(0.2, size=(rows, 4))
        for name, points in (("a.csv", x), ("b.csv", y)):
            np.savetxt(name, points, delimiter=",")
        against_pot(f"{rows:,} rows a side, d = 4", x, y, ["a.csv", "b.csv"])
    files = [DATA / f"winequality-{colour}.csv" for colour in ("red", "white")]
    if files[0].exists():
        x, y = (pd.read_csv(file, sep=";").drop(columns="quality").to_numpy() for file in files)
        against_pot("red and white wine", x, y, files, "--exclude", "quality")


BENCHMARKS = [comparison]
