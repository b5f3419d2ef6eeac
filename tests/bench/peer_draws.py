"""The peers' replications. Each function gives (work, the draws it makes), after a free set-up."""

import numpy as np
import ot
import peers
from scipy.sparse.csgraph import floyd_warshall

BATCH = 64


def sorted_lines(points, count):
    lines = peers.directions(count, points.shape[1], np.random.default_rng(1)) @ points.T
    order = lines.argsort()
    return np.take_along_axis(lines, order, 1), order


def cumulative_costs(points, p, count):
    """The mean over directions of sum |cumulative sum| gap^p, for each row of a batch."""
    lines, order = sorted_lines(points, count)
    gaps = (np.diff(lines) ** p).ravel() / count
    if len(points) > 200:
        return lambda rows: [np.abs(row[order[:, :-1]].cumsum(1)).ravel() @ gaps for row in rows]
    below = order.argsort().T[:, :, None] <= np.arange(len(points) - 1)
    below = below.reshape(len(points), -1).astype(float)
    return lambda rows: np.abs(sums := rows @ below, out=sums) @ gaps


def sliced_resamples(problem, task, p, count, random):
    """NumPy that sorts only once."""
    if problem.a is not None:
        if p != 1:
            return None
        costs = cumulative_costs(problem.x, 1, count)
        draw = problem.permuted if task == "test" else problem.resampled
        return lambda: costs(
            np.array([np.subtract(*draw(random).weights()) for _ in range(BATCH)])
        ), BATCH

    if task == "test":
        lines, order = sorted_lines(np.r_[problem.x, problem.y], count)
        labels = np.arange(lines.shape[1]) < len(problem.x)

        def permute():
            first = random.permutation(labels).take(order).ravel()
            sides = (lines.ravel().compress(side).reshape(count, -1) for side in (first, ~first))
            return peers.matched_cost(*sides, p)

        return permute, 1

    def resample(lines, order):
        size = lines.shape[1]
        repeats = np.bincount(random.integers(size, size=size), minlength=size)
        return lines.ravel().repeat(repeats.take(order).ravel()).reshape(count, -1)

    sides = sorted_lines(problem.x, count), sorted_lines(problem.y, count)
    return lambda: peers.matched_cost(*(resample(*side) for side in sides), p), 1


def gaussians(r, count, random):
    z = random.normal(size=(count, len(r))) * np.sqrt(r)
    return z - z.sum(1, keepdims=True) * r


def null_limit(problem, p, k, count, random):
    """A closed form on lines. Otherwise transport under the shortest paths' costs."""
    pooled = (problem.a + problem.b) / (problem.a + problem.b).sum()
    points, pooled = problem.x[pooled > 0], pooled[pooled > 0]
    if k == 1:
        costs = cumulative_costs(points, p, count)
        draws = BATCH if len(points) < 10_000 else 2
        return lambda: costs(gaussians(pooled, draws, random)), draws
    frames = peers.random_frames(points.shape[1], k, count)
    closures = [floyd_warshall(peers.cost_matrix(points @ e, points @ e, p)) for e in frames]

    def pot():
        g = gaussians(pooled, 1, random)[0]
        return [ot.emd2(g[g > 0], -g[g <= 0], c[np.ix_(g > 0, g <= 0)]) for c in closures]

    return pot, 1
