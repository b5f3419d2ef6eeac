"""The regularised distances: the paper's study, a search in 50 dimensions, and the solver alone."""

import warnings
from functools import partial

import h5py
import numpy as np
import ot
import ot.dr
import regot
from front_ends import library
from native import call
from problems import Problem
from timing import report, run_study, seconds

TOLERANCE = 1e-8


def slab():
    """Our time is that of the whole process at the paper's size, with the pilot."""
    count = 20_000
    text = f"""kind = "convergence"
replications = {count}
limit_draws = 1000
population = {{ space = "slab", size = 10 }}
distance = {{ name = "prw", lambda = 1 }}
sampling.n = 1000
"""
    ours = seconds(lambda: run_study(text)) / count
    with h5py.File("study.h5") as file:
        points, r, s = (file["cells/0"][name][()] for name in ("points", "r", "s"))
    random = np.random.default_rng(1)

    def pot():
        for _ in range(50):
            a, b = random.multinomial(1000, r) / 1000, random.multinomial(1000, s) / 1000
            # POT gives NaN on empty cells.
            x, y, a, b = points[a > 0], points[b > 0], a[a > 0], b[b > 0]
            ot.dr.projection_robust_wasserstein(x, y, a, b, 1, reg=1, k=1, random_state=1)

    report("replication, slab, PRW", ours, "POT, step 1", seconds(pot) / 50)


def hypercube():
    random = np.random.default_rng(1)
    x, y = random.uniform(-1, 1, (2, 500, 50))
    y[:, :2] += 2 * np.sign(y[:, :2])
    a = np.full(500, 1 / 500)
    ours = library(Problem("", x, y), "value", {"distance": "prw", "k": 2, "lambda_": 0.2})
    pot = partial(
        ot.dr.projection_robust_wasserstein, x, y, a, a, 0.002, reg=0.2, k=2, random_state=1
    )
    frame = pot()[1]
    theirs = ot.sinkhorn2(a, a, ot.dist(x @ frame, y @ frame), 0.2, numItermax=10**5) ** 0.5
    assert ours() >= theirs
    report(
        f"PRW search, hypercube (value {ours():.5f})",
        seconds(ours),
        f"one POT start ({theirs:.5f})",
        seconds(pot),
    )


def entropic_peers(a, b, costs, strength):
    """Each peer gets the costs for free, and the loosest setting that reaches the same error."""
    by_column = np.asfortranarray(costs)
    peers = {
        "POT sinkhorn": lambda stop: ot.sinkhorn(
            a, b, costs, strength, numItermax=30_000, stopThr=stop
        )
    }
    for name in ("lbfgs_dual", "splr", "ssns"):
        solver = getattr(regot, f"sinkhorn_{name}")
        peers[f"RegOT {name}"] = lambda stop, f=solver: (
            f(by_column, a, b, strength, stop, 3000).plan
        )
    for name, solve in peers.items():
        for stop in TOLERANCE * np.array([0.3, 0.1, 0.03]):
            try:
                plan = solve(stop)
            except RuntimeError:  # RegOT's line search gives up
                break
            error = np.abs(plan.sum(0) - b).sum() + np.abs(plan.sum(1) - a).sum()
            if error <= TOLERANCE:
                yield (
                    seconds(partial(solve, stop), 2 if len(a) > 100 else 20),
                    name,
                    np.vdot(plan, costs),
                )
            if not TOLERANCE < error < 30 * TOLERANCE:
                break


def entropic():
    warnings.simplefilter("ignore")
    random = np.random.default_rng(1)
    for size in (50, 1000):
        x, y = random.uniform(0, 0.7, (2, size, 2))
        a, b = random.dirichlet(np.ones(size), 2)
        costs = ot.dist(x, y)
        for share in (0.1, 0.001):
            strength = float(share * costs.max())
            ours = call("entropic", x, y, a, b, size, 2, strength, TOLERANCE)
            time, peer, cost = min(entropic_peers(a, b, costs, strength))
            assert abs(ours() - cost) < 2 * TOLERANCE
            report(
                f"entropic solve, N = {size}, lambda = {share} of the largest cost",
                seconds(ours, 20),
                peer,
                time,
            )


BENCHMARKS = [slab, hypercube, entropic]
