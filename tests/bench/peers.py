"""Other ways to each value. A solver takes (x, y, a, b), with None for equal weights."""

import os
import shutil
import subprocess
import time
from functools import cache

import jax
import numpy as np
import ot
import regot
from ott.geometry import costs, pointcloud
from ott.solvers import linear
from ott.tools.sliced import sliced_wasserstein
from scipy.optimize import minimize
from scipy.spatial.distance import cdist

jax.config.update("jax_enable_x64", True)

MARGINAL_ERROR = 1e-11  # ours is 1e-12

R_TRANSPORT = """
suppressMessages(library(transport))
numbers <- function(name) readBin(name, "double", file.size(name) / 8)
a <- numbers("a.bin"); b <- numbers("b.bin"); costs <- matrix(numbers("costs.bin"), length(a))
solve <- function() transport(a, b, costs, method = "networkflow", threads = 1)
once <- function() {start <- Sys.time(); solve(); as.numeric(Sys.time() - start, units = "secs")}
cat(min(replicate(3, once())))
"""


def uniform(points, weights):
    return np.full(len(points), 1 / len(points)) if weights is None else weights


def occupied(x, y, a, b):
    a, b = uniform(x, a), uniform(y, b)
    return x[a > 0], y[b > 0], a[a > 0], b[b > 0]


def power(lengths, p):
    """|lengths|^p, in place."""
    if p == 2:
        return np.square(lengths, out=lengths)
    np.abs(lengths, out=lengths)
    return lengths if p == 1 else np.multiply(lengths, np.sqrt(lengths), out=lengths)


def cost_matrix(x, y, p):
    if x.shape[1] > 16:
        squares = ot.dist(x, y)
        return squares if p == 2 else power(np.sqrt(squares), p)
    return cdist(x, y, "sqeuclidean") if p == 2 else power(cdist(x, y), p)


def line_plan(f, g):
    """The moves between two cumulative sums, as ranks, ranks and masses."""
    levels = np.sort(np.r_[f[:-1], g])
    return (
        np.searchsorted(f[:-1], levels),
        np.searchsorted(g[:-1], levels),
        np.diff(levels, prepend=0),
    )


@cache
def rank_plan(n, m):
    return line_plan(np.arange(1, n + 1) / n, np.arange(1, m + 1) / m)


def matched_cost(u, v, p):
    """The mean cost between rows of sorted observations. It overwrites them."""
    if u.shape == v.shape:
        u -= v
        return np.vdot(u, u) / u.size if p == 2 else power(u, p).mean()
    i, j, mass = rank_plan(u.shape[1], v.shape[1])
    return (power(u.take(i, 1) - v.take(j, 1), p) @ mass).mean()


def directions(count, dimension, random):
    normal = random.normal(size=(count, dimension))
    return normal / np.linalg.norm(normal, axis=1, keepdims=True)


def sliced(dimension, p, count):
    """Each call draws its directions, as ours does, unless it is given them."""
    random = np.random.default_rng(1)
    axes = directions(count, dimension, random)

    def numpy(x, y, a, b, axes=None):
        if axes is None:
            axes = directions(count, dimension, random)
        if a is None:
            u, v = axes @ x.T, axes @ y.T
            u.sort()
            v.sort()
            return matched_cost(u, v, p) ** (1 / p)
        u = axes @ x.T
        order = u.argsort()
        u = np.take_along_axis(u, order, 1)
        if p == 1:
            return np.vdot(np.abs((a - b)[order[:, :-1]].cumsum(1)), np.diff(u)) / count
        plans = map(line_plan, a[order].cumsum(1), b[order].cumsum(1))
        total = sum(power(z[i] - z[j], p) @ mass for z, (i, j, mass) in zip(u, plans, strict=True))
        return (total / count) ** (1 / p)

    @jax.jit
    def ott(x, y, a, b):
        cost = costs.EuclideanP(p)
        return sliced_wasserstein(x, y, a, b, cost, lambda z: z @ axes.T)[0] ** (1 / p)

    return {
        "NumPy": numpy,
        "POT": lambda *data: ot.sliced_wasserstein_distance(*data, count, p),
        "OTT-JAX": lambda *data: float(ott(*data)),
    }


def exact_cost(x, y, a, b, p):
    x, y, a, b = occupied(x, y, a, b)
    return ot.emd2(a, b, cost_matrix(x, y, p), numItermax=10**9)


def random_frames(dimension, k, count):
    return np.linalg.qr(np.random.default_rng(1).normal(size=(count, dimension, k)))[0]


def integral(dimension, p, k, count):
    frames = [np.eye(k)] if k == dimension else random_frames(dimension, k, count)

    def pot(x, y, a, b):
        return np.mean([exact_cost(x @ e, y @ e, a, b, p) for e in frames]) ** (1 / p)

    return {"POT": pot}


def r_seconds(x, y, a, b, p):
    """R's time for one exact solve, plus NumPy's for its costs. None if it is not installed."""
    program = shutil.which(os.environ.get("RSCRIPT", "Rscript"))
    x, y, a, b = occupied(x, y, a, b)
    start = time.perf_counter()
    by_column = cost_matrix(y, x, p)
    elapsed = time.perf_counter() - start
    for name, numbers in (("a", a), ("b", b), ("costs", by_column)):
        numbers.tofile(f"{name}.bin")
    done = program and subprocess.run(
        [program, "-e", R_TRANSPORT.replace("\n", ";")[1:]], capture_output=True
    )
    return elapsed + float(done.stdout) if done and done.returncode == 0 else None


def entropic(p, strength):
    def with_plan(solve):
        def value(*data):
            x, y, a, b = occupied(*data)
            matrix = cost_matrix(x, y, p)
            return np.vdot(solve(a, b, matrix), matrix) ** (1 / p)

        return value

    def pot(a, b, matrix):
        return ot.sinkhorn(a, b, matrix, strength, numItermax=10**5, stopThr=MARGINAL_ERROR)

    def newton(a, b, matrix):
        return regot.sinkhorn_ssns(matrix.T, b, a, strength, MARGINAL_ERROR, 3000).plan.T

    @jax.jit
    def ott(x, y, a, b):
        geometry = pointcloud.PointCloud(
            x, y, costs.EuclideanP(p) if p != 2 else None, epsilon=strength
        )
        return linear.solve(
            geometry, a, b, lse_mode=False, threshold=MARGINAL_ERROR, max_iterations=10**4
        ).primal_cost ** (1 / p)

    return {
        "POT": with_plan(pot),
        "RegOT": with_plan(newton),
        "OTT-JAX": lambda *data: float(ott(*data)),
    }


def maximum(dimension, p, k, strength, starts, tolerance):
    """SciPy's L-BFGS on each plan's gradient, from the mean difference and from random frames."""

    def line_pulls(u, v, a, b):
        first, second = u[:, 0].argsort(), v[:, 0].argsort()
        if a is None and len(u) == len(v):
            return first, second, 1 / len(u)
        i, j, mass = (
            rank_plan(len(u), len(v))
            if a is None
            else line_plan(a[first].cumsum(), b[second].cumsum())
        )
        return first[i], second[j], mass

    def objective(chart, x, y, a, b):
        frame, triangle = np.linalg.qr(chart.reshape(-1, k))
        u, v = x @ frame, y @ frame
        if strength:
            a, b = uniform(x, a), uniform(y, b)
            plan, log = ot.sinkhorn(
                a, b, cost_matrix(u, v, 2), strength, stopThr=0.1 * tolerance**0.5, log=True
            )
            value = strength * (a @ np.log(log["u"]) + b @ np.log(log["v"]))
            pulls = 2 * (a[:, None] * u - plan @ v), 2 * (b[:, None] * v - plan.T @ u)
        else:
            if k == 1:
                i, j, mass = line_pulls(u, v, a, b)
            else:
                plan = ot.emd(uniform(x, a), uniform(y, b), cost_matrix(u, v, p), 10**9)
                i, j = plan.nonzero()
                mass = plan[i, j]
            moves = u.take(i, 0) - v.take(j, 0)
            squares = np.einsum("ij,ij->i", moves, moves) + 1e-300
            shares = mass * squares ** (p / 2 - 1)
            value = shares @ squares
            pull = p * shares * moves.T
            pulls = [
                np.array([np.bincount(ends, sign * c, len(z)) for c in pull]).T
                for ends, sign, z in ((i, 1, x), (j, -1, y))
            ]
        gradient = x.T @ pulls[0] + y.T @ pulls[1]
        gradient -= frame @ (frame.T @ gradient)
        return -value, -np.linalg.solve(triangle, gradient.T).T.ravel()

    def scipy(x, y, a, b):
        if a is not None:
            x, y, a, b = occupied(x, y, a, b)
        frames = random_frames(dimension, k, starts)
        frames[0, :, 0] = np.average(y, 0, b) - np.average(x, 0, a) + 1e-9
        options = {"ftol": tolerance, "gtol": 0}
        ends = [
            minimize(
                objective,
                np.linalg.qr(e)[0].ravel(),
                (x, y, a, b),
                "L-BFGS-B",
                True,
                options=options,
            )
            for e in frames
        ]
        return max(-end.fun for end in ends)

    return {"SciPy" if k == 1 and not strength else "SciPy with POT": scipy}
