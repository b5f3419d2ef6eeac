"""Every distance, task, size and interface beside its fastest peer, the worst ratio first."""

import os
import re
import sys
import warnings
from dataclasses import dataclass

import front_ends
import numpy as np
import peer_draws
import peers
from problems import clouds, counts
from timing import report, seconds


@dataclass
class Row:
    interface: str
    task: str
    shape: object
    p: float = 2
    frames: int | None = None
    k: int = 1
    strength: float = 0
    draws: int = 999


ROWS = {
    "sliced": [
        Row("C++", "value", clouds(10, 2), 1, 50),
        Row("Python", "value", clouds(10, 3), 2, 48),
        Row("Python", "value", clouds(300, 500), 1.5, 100),
        Row("Python", "value", clouds(3000, 7, 0.6), 1, 98),
        Row("C++", "value", clouds(20_000, 500), 2, 100),
        Row("Python", "value", clouds(30_000, 20, 2.3), 1.5, 100),
        Row("Python", "value", clouds(1e6, 2), 1, 16),
        Row("C++", "value", clouds(1e6, 10), 2, 30),
        Row("Python", "value", clouds(300_000, 4, levels=5), 2, 48),
        Row("Python", "value", counts(30, 3, 25), 1, 48),
        Row("C++", "value", counts(5000, 5, 1e9), 1, 100),
        Row("Python", "value", counts(200_000, 3, 1e9), 1.5, 24),
        Row("program", "value", clouds(30, 4), 1.5, 100),
        Row("program", "value", clouds(2000, 500), 1, 100),
        Row("program", "value", clouds(400_000, 3), 2, 48),
        Row("program", "value", clouds(1e6, 3, levels=7), 1, 48),
        Row("C++", "limit", counts(12, 2, 1000), 1, 64, draws=20_000),
        Row("C++", "limit", counts(80, 4, 1e6), 1.5, 100, draws=5000),
        Row("Python", "limit", counts(1500, 10, 1e9), 2, 100),
        Row("C++", "limit", counts(100_000, 3, 1e9), 2, 24, draws=99),
        Row("C++", "test", clouds(12, 3), 1, 48),
        Row("C++", "test", clouds(90, 5, 0.7), 1.5, 100),
        Row("Python", "test", clouds(2000, 500), 2, 100),
        Row("C++", "test", clouds(1e6, 4), 1, 8, draws=39),
        Row("C++", "test", counts(40, 3, 25), 1, 48),
        Row("Python", "test", counts(400, 6, 1e9), 1.5, 96),
        Row("C++", "test", counts(60, 2, 1e8), 1, 64),
        Row("C++", "interval", clouds(25, 2), 2, 64),
        Row("C++", "interval", clouds(700, 12, 1.6), 1.5, 96),
        Row("C++", "interval", clouds(4000, 6), 1, 96),
        Row("C++", "interval", clouds(40_000, 3), 2, 24, draws=199),
        Row("C++", "interval", clouds(1e6, 4), 2, 4, draws=39),
        Row("C++", "interval", counts(100, 4, 5000), 1, 100),
        Row("C++", "interval", counts(150, 4, 1e9), 2, 100),
        Row("Python", "compare", clouds(400, 8, 0.5), 2, 128),
        Row("program", "compare", clouds(3000, 30), 1.5, 120),
        Row("program", "compare", counts(25, 2, 300), 1, 64),
    ],
    "max-sliced": [
        Row("Python", "value", clouds(15, 3), 1.5),
        Row("C++", "value", clouds(2000, 2), 1),
        Row("Python", "value", clouds(1000, 500), 2),
        Row("C++", "value", clouds(20_000, 12, 0.7), 1.5),
        Row("program", "value", clouds(100_000, 5), 1),
        Row("C++", "value", clouds(1e6, 3), 2),
        Row("C++", "value", counts(3000, 4, 1e9), 2),
        Row("C++", "limit", counts(60, 3, 1e4), 2),
        Row("C++", "test", clouds(150, 5), 1),
        Row("C++", "test", clouds(5000, 8), 2, draws=39),
        Row("C++", "interval", clouds(600, 20), 1.5, draws=99),
        Row("Python", "compare", counts(30, 2, 25), 2),
    ],
    "iprw": [
        Row("Python", "value", clouds(10, 3), 1, 30, 2),
        Row("C++", "value", clouds(400, 500, 1.4), 1.5, 10, 3),
        Row("program", "value", counts(800, 6, 1e9), 2, 6, 2),
        Row("C++", "limit", counts(40, 4, 1e5), 2, 16, 2),
        Row("C++", "test", clouds(60, 10), 2, 10, 2, draws=199),
        Row("C++", "interval", counts(70, 3, 2000), 1, 12, 2),
    ],
    "wasserstein": [
        Row("Python", "value", clouds(10, 2), 1.5),
        Row("C++", "value", clouds(300, 3, 0.8), 1),
        Row("Python", "value", clouds(1000, 500), 2),
        Row("C++", "value", clouds(4000, 2), 2),
        Row("program", "value", clouds(1500, 20), 1.5),
        Row("C++", "value", counts(1500, 2, 1e9), 1),
        Row("C++", "limit", counts(100, 2, 1e4), 1),
        Row("Python", "limit", counts(250, 3, 1e9), 2, draws=199),
        Row("C++", "test", clouds(200, 5), 2, draws=199),
        Row("C++", "test", counts(50, 2, 25), 1.5),
        Row("C++", "interval", clouds(150, 4), 1, draws=199),
        Row("program", "compare", counts(120, 2, 1e6), 2),
        Row("Python", "value", clouds(12, 2), 2, strength=1),
        Row("C++", "value", clouds(600, 500), 1, strength=0.5),
        Row("Python", "value", clouds(3000, 5, 0.5), 1.5, strength=1),
        Row("C++", "value", counts(500, 2, 1e9), 2, strength=0.005),
        Row("C++", "interval", counts(80, 3, 1000), 2, strength=0.05),
    ],
    "prw": [
        Row("Python", "value", clouds(20, 4), 2, k=2, strength=0.5),
        Row("C++", "value", clouds(400, 500), 2, k=3, strength=2),
        Row("program", "value", clouds(1000, 6), 2, strength=1),
        Row("C++", "value", clouds(200, 8), 1.5, k=2),
        Row("Python", "value", counts(60, 3, 1e9), 1, k=2),
        Row("C++", "limit", counts(40, 3, 1e4), 2, strength=0.1),
        Row("C++", "test", clouds(50, 5), 2, k=2, draws=99),
        Row("C++", "interval", counts(50, 4, 500), 2, k=2, strength=0.1, draws=199),
    ],
}


def solvers(distance, row, problem, options):
    dimension = problem.x.shape[1]
    if distance == "sliced":
        return peers.sliced(dimension, row.p, row.frames)
    if distance == "iprw":
        return peers.integral(dimension, row.p, row.k, row.frames)
    if distance == "wasserstein":
        if row.strength:
            return peers.entropic(row.p, row.strength)
        return peers.integral(dimension, row.p, dimension, 1)
    # As many starts as ours, for the same chance of the global maximum.
    effort = 3, 1e-6
    if row.task in ("value", "limit"):
        found = front_ends.python(problem, "value", options, 0)()
        effort = found.details["starts"] or 6, 1e-9
    return peers.maximum(dimension, row.p, row.k, row.strength, *effort)


def quick_seconds(work):
    """The best run in about a second."""
    first = seconds(work, 1)
    return min(first, seconds(work, int(np.clip(0.5 / first, 2 if first < 1.5 else 1, 200))))


def peer_times(distance, task, row, problem, options, random):
    """Each peer's time. That of many draws is scaled up from a few."""
    k = problem.x.shape[1] if distance == "wasserstein" else row.k
    if task == "compare":
        parts = [
            peer_times(distance, part, row, problem, options, random)
            for part in ("test", "interval")
        ]
        return {name: parts[0][name] + parts[1][name] for name in parts[0]}
    if task == "limit" and distance not in ("max-sliced", "prw"):
        work, draws = peer_draws.null_limit(problem, row.p, k, row.frames or 1, random)
        return {"NumPy" if k == 1 else "POT": quick_seconds(work) * row.draws / draws}

    # A maximum's limit under r != s is one search, and Gaussian draws that the peer gets for free.
    draw = {"test": problem.permuted, "interval": problem.resampled}.get(task)
    cases = [draw(random) for _ in range(3 if len(problem.x) < 1e4 else 1)] if draw else [problem]
    data = [(case.x, case.y, *case.weights()) for case in cases]
    scale = row.draws / len(cases) if draw else 1
    times = {}
    for name, solve in solvers(distance, row, problem, options).items():
        # On large lines these two take ten times as long as NumPy, and gigabytes.
        if distance != "sliced" or name == "NumPy" or len(problem.x) * row.frames < 1e6:
            times[name] = scale * quick_seconds(lambda solve=solve: [solve(*one) for one in data])
    if distance == "wasserstein" and not row.strength:
        if elapsed := peers.r_seconds(*data[0], row.p):
            times["R transport"] = elapsed * scale * len(cases)
        else:
            warnings.warn("R transport is not installed", stacklevel=1)
    if (
        draw
        and distance == "sliced"
        and (batch := peer_draws.sliced_resamples(problem, task, row.p, row.frames, random))
    ):
        times["NumPy"] = min(times["NumPy"], quick_seconds(batch[0]) * row.draws / batch[1])
    return times


def measure(distance, row, problem, random):
    options = {
        "distance": distance,
        "p": row.p,
        "k": row.k,
        "lambda_": row.strength,
        "n_projections": row.frames,
    }
    ours = quick_seconds(
        front_ends.INTERFACES[row.interface](problem, row.task, options, row.draws)
    )
    times = peer_times(distance, row.task, row, problem, options, random)
    peer = min(times, key=times.get)
    if row.interface == "program":
        return ours, f"pandas, {peer}", times[peer] + front_ends.script_overhead()
    return ours, peer, times[peer]


def describe(distance, row, problem):
    details = [distance, f"p = {row.p}"]
    details += [f"k = {row.k}"] * (row.k > 1) + [f"lambda = {row.strength}"] * (row.strength > 0)
    details += [f"{row.frames} frames"] * bool(row.frames)
    task = row.task if row.task == "value" else f"{row.task}, {row.draws:,} draws"
    return f"{row.interface} {task}; {', '.join(details)}; {problem.name}"


def survey():
    """SEED repeats a run, and ONLY is a pattern for the rows to run."""
    seed = int(os.environ.get("SEED", np.random.default_rng().integers(10**6)))
    results = []
    for number, (distance, row) in enumerate((name, row) for name in ROWS for row in ROWS[name]):
        random = np.random.default_rng([seed, number])
        problem = row.shape(random)
        case = describe(distance, row, problem)
        if re.search(os.environ.get("ONLY", ""), case):
            results.append((case, *measure(distance, row, problem, random)))
            print(f"{results[-1][3] / results[-1][1]:8.2f}  {case}", file=sys.stderr)
    for result in sorted(results, key=lambda result: result[3] / result[1]):
        report(*result)
    print(f"The survey's seed was {seed}.", file=sys.stderr)


BENCHMARKS = [survey]
