"""The network simplex. POT gets its cost matrix for free, and ours is part of our time."""

import numpy as np
import ot
from native import call
from timing import report, seconds

BLOCK = 128


def resampled(size, random):
    points = random.uniform(0, 0.7, (size, 2))
    r, s = random.dirichlet(np.ones(size), 2)
    a, b = (random.multinomial(20 * size, weights, BLOCK) / (20 * size) for weights in (r, s))
    costs = ot.dist(points)
    ours = call("exact", points, a.T, b.T, size, 2, BLOCK)
    assert abs(ours() - ot.emd2(a[-1], b[-1], costs)) < 1e-12
    log = ot.emd(r, s, costs, log=True)[1]
    for peer, start in (("`ot.emd2`", None), ("`ot.emd2`, warm", (log["u"], log["v"]))):

        def pot(start=start):
            for pair in zip(a, b, strict=True):
                ot.emd2(*pair, costs, potentials_init=start)

        report(
            f"resampled solve, N = {size}", seconds(ours, 10) / BLOCK, peer, seconds(pot) / BLOCK
        )


def cold(size, dimension, random):
    points = random.uniform(0, dimension**-0.5, (2 * size, dimension))
    a, b = random.dirichlet(np.ones(size), 2)
    costs = ot.dist(points[:size], points[size:])
    ours = call("exact", points, np.r_[a, 0 * a], np.r_[0 * b, b], 2 * size, dimension, 1)
    assert abs(ours() - ot.emd2(a, b, costs, numItermax=10**8)) < 1e-12
    theirs = seconds(lambda: ot.emd2(a, b, costs, numItermax=10**8))
    report(f"cold solve, N = {size:,}, d = {dimension}", seconds(ours), "`ot.emd2`", theirs)


def simplex():
    random = np.random.default_rng(1)
    for size in (49, 200):
        resampled(size, random)
    for dimension in (2, 10):
        cold(2000, dimension, random)


BENCHMARKS = [simplex]
