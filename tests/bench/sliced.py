"""The sliced distance: a study's replications, and large files."""

import subprocess
import sys

import h5py
import numpy as np
import ot
import pandas as pd
from front_ends import save
from problems import Problem
from timing import pwinfer, report, run_study, seconds

N = 1000
DIRECTIONS = 50

PANDAS_AND_POT = """
import ot, pandas
x, y = (pandas.read_csv(name).to_numpy() for name in ("a.csv", "b.csv"))
ot.sliced_wasserstein_distance(x, y, n_projections=100)
"""


def grid_study(p, replications, sizes=N):
    return f"""kind = "convergence"
replications = {replications}
limit_draws = 1000
population = {{ space = "grid", size = 7 }}
distance.p = {p}
sampling.n = {sizes}
"""


def batched_numpy(points, r, s, random, replications, batch=250):
    """p = 1 with one sort. A matrix product gives every cumulative sum of a batch."""
    angles = random.uniform(0, np.pi, DIRECTIONS)
    projections = points @ np.array([np.cos(angles), np.sin(angles)])
    ranks = projections.argsort(axis=0).argsort(axis=0)
    below = (ranks[:, :, None] <= np.arange(len(points) - 1)).reshape(len(points), -1).astype(float)
    gaps = np.diff(np.sort(projections, axis=0), axis=0).T.ravel() / (DIRECTIONS * N)
    values = []
    for _ in range(replications // batch):
        sums = (random.multinomial(N, r, batch) - random.multinomial(N, s, batch)) @ below
        values.append(np.abs(sums, out=sums) @ gaps)
    return np.concatenate(values)


def study():
    """Our time is that of the whole process, with start-up and the result file."""
    random = np.random.default_rng(1)
    for p in (1, 2):
        count = 1_000_000
        ours = seconds(lambda p=p, count=count: run_study(grid_study(p, count))) / count
        with h5py.File("study.h5") as file:
            points, r, s = (file["cells/0"][name][()] for name in ("points", "r", "s"))

        def pot(p=p, points=points, r=r, s=s):
            for _ in range(300):
                a, b = random.multinomial(N, r) / N, random.multinomial(N, s) / N
                ot.sliced_wasserstein_distance(points, points, a, b, DIRECTIONS, p)

        case = f"replication, 7 x 7 grid, p = {p}"
        report(case, ours, "POT, 50 directions", seconds(pot) / 300)
        if p == 1:
            numpy = seconds(lambda x=points, r=r, s=s: batched_numpy(x, r, s, random, 20_000))
            report(case, ours, "batched NumPy, 50 directions", numpy / 20_000)


def files():
    """Both sides are whole processes."""
    random = np.random.default_rng(2)
    save(Problem("", random.normal(size=(100_000, 50)), random.normal(0.1, size=(100_000, 50))))
    ours = seconds(lambda: pwinfer("distance", "a.csv", "b.csv", "--n-projections", 100), 7)
    theirs = seconds(lambda: subprocess.run([sys.executable, "-c", PANDAS_AND_POT], check=True))
    report(
        "`distance`, 100,000 rows a side, d = 50, 100 directions", ours, "pandas and POT", theirs
    )


def categories():
    """The ratio is the time for the numeric columns alone over that for the whole table."""
    random, rows = np.random.default_rng(3), 1_000_000
    table = pd.DataFrame(random.normal(size=(rows, 10)).round(6)).add_prefix("x")
    table["g"] = random.integers(2, size=rows)
    table.to_csv("numbers.csv", index=False)
    words = np.array(["north", "south", "east", "west", "centre", "abroad"])
    for j in range(10):
        table[f"c{j}"] = words[random.integers(2 + j % 5, size=rows)]
    table["ticket"] = [f"T{number:09d}" for number in random.permutation(rows)]
    table.to_csv("whole.csv", index=False)
    whole, numbers = (
        seconds(lambda name=name: pwinfer("distance", name, "--by", "g", "--n-projections", 1))
        for name in ("whole.csv", "numbers.csv")
    )
    report("a million rows: 10 numbers, 10 categories, an identifier", whole, "numbers", numbers)


BENCHMARKS = [study, files, categories]
