"""Many groups, many subsets, and margins."""

import os
from functools import partial

import dcor
import numpy as np
import pandas as pd
import pwinfer
import timing
from timing import report, seconds

RUNS = int(os.environ.get("PWINFER_RUNS", 1000))
compare = partial(pwinfer.compare, threads=1, progress=False)


def subsets(random, count, rows, dimension, shifts):
    """The first subsets' second groups have those shifts."""
    values = random.normal(size=(count, 2, rows, dimension))
    values[: len(shifts), 1] += np.reshape(shifts, (-1, 1, 1))
    table = pd.DataFrame(values.reshape(-1, dimension)).add_prefix("x")
    return table.assign(
        day=np.repeat(np.arange(count), 2 * rows), g=np.tile(np.repeat([0, 1], rows), count)
    )


def false_findings():
    print("\n| Comparisons | Some differ | Any false finding |\n|---|---|---|")
    for shift in (0, 1.5):
        found = {"15 pairs": [], "12 subsets": []}
        for run in range(RUNS):
            random = np.random.default_rng(run)
            options = {"by": "g", "interval": "none", "n_projections": 3, "seed": run}
            groups = np.repeat(np.arange(6), [10, 15, 20, 25, 30, 35])
            values = random.lognormal(size=(len(groups), 3)) + shift * (groups[:, None] >= 4)
            pairs = compare(pd.DataFrame(values).assign(g=groups), **options).table()
            are_equal = (shift == 0) | ((pairs.group_1 >= "4") == (pairs.group_2 >= "4"))
            found["15 pairs"].append((pairs.adjusted_p_value[are_equal] <= 0.05).any())
            shifts = [shift] * 3 * (shift > 0)
            each = compare(subsets(random, 12, 20, 3, shifts), each="day", **options).table()
            found["12 subsets"].append((each.adjusted_p_value[len(shifts) :] <= 0.05).any())
        for name, runs in found.items():
            print(f"| {name} | {'yes' if shift else 'no'} | {np.mean(runs):.3f} |", flush=True)


def margins():
    """A shift of t deviations has the distance t / sqrt(1 + t^2 / 4) in pooled ones."""
    on_margin = 0.2 / np.sqrt(1 - 0.01)
    print("\n| Rows a side | Columns | One is shifted by | Runs | Within | Undecided | Beyond |")
    print("|---" * 7 + "|")
    for rows, columns, shift, runs in (
        (2000, 93, 1, RUNS // 50),
        (2000, 93, 0, RUNS // 10),
        (2000, 1, on_margin, RUNS),
        (20_000, 1, on_margin, RUNS),
    ):
        verdicts = []
        for run in range(runs):
            x, y = np.random.default_rng(run).normal(size=(2, rows, columns))
            y[:, 0] += shift
            verdicts.append(compare(x, y, margin=0.2, interval="none", seed=run).verdict)
        shares = [f"{verdicts.count(own) / runs:.3f}" for own in ("within", "undecided", "beyond")]
        print(f"| {rows:,} | {columns} | {shift:.3g} | {runs} | {' | '.join(shares)} |", flush=True)


def each():
    def ours(count, shift=0.5, **layout):
        table = subsets(np.random.default_rng(1), count, 100, 10, [shift] * (count // 20))
        table.round(5).to_csv("days.csv", index=False)
        words = ["compare", "days.csv", "--by", "g", "--each", "day", "--interval", "none"]
        return seconds(lambda: timing.pwinfer(*words, **layout), 2)

    x, y = np.random.default_rng(2).normal(size=(2, 100, 10))
    loop = 2000 * seconds(lambda: dcor.homogeneity.energy_test(x, y, num_resamples=999), 10)
    usual = ours(2000)
    report("2,000 subsets", usual, "dcor in a loop", loop)
    report("2,000 subsets, 2 ranks", ours(2000, ranks=2), "1 rank", ours(2000, ranks=1))
    report("200 subsets", ours(200), "ten times as many", usual)
    report("2,000 subsets", usual, "ten times as many", ours(20_000))
    report("2,000 subsets, barely shifted", ours(2000, 0.25), "dcor in a loop", loop)


BENCHMARKS = [each, false_findings, margins]
