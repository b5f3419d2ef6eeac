"""One-off distances through Python, beside the peers and the bare library."""

from functools import partial

import numpy as np
import ot
import peers
import pwinfer
from front_ends import library
from problems import Problem
from timing import report, seconds


def python():
    random = np.random.default_rng(1)
    axis = np.linspace(0, 1, 7)
    points = np.array([(x, y) for x in axis for y in axis])
    a, b = random.dirichlet(np.ones(49), 2)
    ours = seconds(lambda: pwinfer.distance(points, points, a, b), 300)
    pot = seconds(lambda: ot.sliced_wasserstein_distance(points, points, a, b, 50), 300)
    report("Python, 7 x 7 grid", ours, "POT, 50 directions", pot)

    x, y = random.normal(size=(2, 100_000, 50))
    case = "Python, 100,000 points a side, d = 50, 100 directions"
    ours = seconds(lambda: pwinfer.distance(x, y, n_projections=100), 7)
    report(
        case, ours, "POT", seconds(lambda: ot.sliced_wasserstein_distance(x, y, n_projections=100))
    )
    numpy = partial(peers.sliced(50, 2, 100)["NumPy"], axes=peers.directions(100, 50, random))
    report(case, ours, "NumPy, project and sort", seconds(partial(numpy, x, y, None, None), 7))
    bare = library(Problem("", x, y), "value", {"n_projections": 100})
    report(case, ours, "our C++ library", seconds(bare, 7))


BENCHMARKS = [python]
