"""The default `compare` on many rows and on many columns."""

import h5py
import numpy as np
import pwinfer
from native import call
from sizes import cost
from timing import duration, report, seconds

# How the second sample differs. The first needs the most directions for its digits.
CHANGES = {
    "no difference": lambda y: y,
    "all columns shifted": lambda y: y + 0.1,
    "one column skewed": lambda y: np.column_stack([np.exp(y[:, 0] / 2), y[:, 1:]]),
}


def clouds(rows, dimension, change):
    x, y = np.random.default_rng(5).normal(size=(2, rows, dimension))
    return x, CHANGES[change](y)


def project_and_sort(x, y):
    for some in np.random.default_rng(0).normal(size=(16, 8, x.shape[1])):
        (some @ x.T).sort()
        (some @ y.T).sort()


def many_rows():
    """The ratio is NumPy's time for far less work, over ours."""
    for rows in (100_000, 1_000_000):
        for change in CHANGES:
            x, y = clouds(rows, 10, change)
            ours = seconds(lambda x=x, y=y: pwinfer.compare(x, y, threads=1, progress=False), 2)
            bare = seconds(lambda x=x, y=y: project_and_sort(x, y), 2)
            report(f"{rows:,} rows a side, {change}", ours, "NumPy, 128 sorts", bare)


def large_and_wide():
    print("\n| Rows a side | Columns | Threads | Time | Memory |\n|---|---|---|---|---|")
    for rows, dimension, threads in (
        (1000, 10, 1),
        (5000, 10, 1),
        (1_000_000, 10, 16),
        (1_000_000, 10, 2),
        (10_000_000, 10, 2),
        (20, 5000, 1),
        (20, 20_000, 1),
    ):
        with h5py.File("both.h5", "w") as file:
            file["x"], file["y"] = clouds(rows, dimension, "all columns shifted")
        words = ["compare", "both.h5:/x", "both.h5:/y", "--threads", threads]
        elapsed, megabytes = cost(words, 1)
        print(
            f"| {rows:,} | {dimension:,} | {threads} | {duration(elapsed)} | {megabytes:.0f} MB |",
            flush=True,
        )


def blocks_and_rows(runs=300):
    """The permutation test and the interval on one column of 20,000 rows a side."""
    print("\n| Difference | Power: blocks | rows | Width, blocks over rows |\n|---|---|---|---|")
    for name, draw in {
        "normal, shifted by 0.025": lambda z: (z[0], z[1] + 0.025),
        "normal, 2% wider": lambda z: (z[0], 1.02 * z[1]),
        "lognormal, 6% larger": lambda z: (np.exp(z[0]), 1.06 * np.exp(z[1])),
        "normal, shifted by 1": lambda z: (z[0], z[1] + 1),
    }.items():
        rows = []
        for run in range(runs):
            x, y = draw(np.random.default_rng(run).normal(size=(2, 20_000)))
            ours = pwinfer.compare(x, y, test="permutation", resamples=199, seed=run, threads=1)
            ends = np.zeros(2)
            p_value = call("on_rows", x, y, len(x), len(y), 1, 0, 199, run, ends)()
            widths = np.ptp(ours.confidence_interval), np.ptp(ends)
            rows.append((ours.pvalue <= 0.05, p_value <= 0.05, *widths))
        means = np.mean(rows, axis=0)
        print(f"| {name} | {means[0]:.3f} | {means[1]:.3f} | {means[2] / means[3]:.3f} |")


BENCHMARKS = [many_rows, large_and_wide, blocks_and_rows]
