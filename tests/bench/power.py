"""The default test's power on settings that had no part in its design, and its speed.

The rivals for power are written here, as matrix products on the same permutations.
"""

import os
from functools import partial
from itertools import product

import numpy as np
import pwinfer
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from scipy.stats import ks_2samp
from timing import report, seconds

RUNS = int(os.environ.get("PWINFER_RUNS", 300))


def signs(random, n, m, draws):
    observed = np.r_[np.full(n, 1 / n), np.full(m, -1 / m)].astype(np.float32)
    return np.vstack([observed, random.permuted(np.tile(observed, (draws, 1)), axis=1)])


def energy(x, y, random, draws=199):
    pooled = np.vstack([x, y]).astype(np.float32)
    lengths = (pooled * pooled).sum(1)
    distances = pooled @ pooled.T
    distances *= -2
    distances += lengths
    distances += lengths[:, None]
    np.sqrt(np.maximum(distances, 0, out=distances), out=distances)
    rows = signs(random, len(x), len(y), draws)
    values = -np.einsum("ij,ij->i", rows @ distances, rows)
    return np.mean(values >= values[0])


def mmd_fuse(x, y, random):
    """After Biggs, Schrab and Gretton (2023): ten Gaussian and ten Laplace kernels."""
    pooled, n, m = np.vstack([x, y]), len(x), len(y)
    first = (signs(random, n, m, 199) > 0).astype(np.float32)
    terms = []
    for metric, power in (("euclidean", 2), ("cityblock", 1)):
        distances = cdist(pooled, pooled, metric).astype(np.float32)
        low, high = np.quantile(distances[distances > 0], [0.05, 0.95]).tolist()
        for width in np.linspace(low / 2, 2 * high, 10).tolist():
            kernel = np.exp(-np.minimum((distances / width) ** power / power, 40))
            np.fill_diagonal(kernel, 0)
            within = np.einsum("ij,ij->i", first @ kernel, first).astype(float)
            across = first @ kernel.sum(1, dtype=float) - within
            rest = kernel.sum(dtype=float) - within - 2 * across
            mmd = within / (n * (n - 1)) + rest / (m * (m - 1)) - 2 * across / (n * m)
            smaller = min(n, m)
            terms.append(mmd * smaller * (smaller - 1) / np.sqrt(np.sum(kernel**2, dtype=float)))
    values = logsumexp(terms, axis=0)
    return np.mean(values >= values[0])


def columnwise_ks(x, y, _):
    return ks_2samp(x, y, method="asymp").pvalue.min() * x.shape[1]


def combined(x, y, random):
    seed = int(random.integers(1 << 30))
    return pwinfer.compare(x, y, interval="none", resamples=199, seed=seed, threads=1).pvalue


def normal(random, n, d):
    return random.normal(size=(2, n, d))


def random_shift(random):
    x, y = normal(random, 60, 30)
    return x, y + 0.13 * random.normal(size=30)


def split_mode(random):
    x, y = normal(random, 150, 3)
    y[:, 0] = 0.85 * random.choice([-1, 1], 150) + 0.53 * y[:, 0]
    return x, y


def laplace(random):
    return random.normal(size=(120, 6)), random.laplace(0, 0.5**0.5, (120, 6))


def shared_factor(random):
    x, y = normal(random, 80, 40)
    return x, (y + 0.2 * random.normal(size=(80, 1)) * random.choice([-1, 1], 40)) / 1.04**0.5


def rotated_ellipse(random):
    x, y = normal(random, 120, 2) * [3, 1]
    return x, y @ [[np.cos(0.14), np.sin(0.14)], [-np.sin(0.14), np.cos(0.14)]]


def ring(random):
    angles, noise = random.uniform(0, 2 * np.pi, (2, 200)), normal(random, 200, 2)
    radii = 1 + np.array([[0], [0.1]]) * np.cos(3 * angles)
    return radii[..., None] * np.stack([np.cos(angles), np.sin(angles)], -1) + 0.12 * noise


def binary_items(random):
    rates = np.linspace(0.1, 0.6, 25)
    changed = rates + 0.13 * (np.arange(25) % 6 == 0)
    return 1.0 * (random.random((100, 25)) < rates), 1.0 * (random.random((100, 25)) < changed)


def compositions(random):
    return random.dirichlet([4, 3, 2, 1, 1], 40), random.dirichlet([4, 3.8, 1.6, 1, 1], 160)


def mixed_units(random):
    x, y = normal(random, 100, 8) * 10.0 ** np.arange(8)
    return x, y + [0.35, 0, 35, 0, 0, 0, 0, 0]


def curves(random):
    x, y = normal(random, 50, 60).cumsum(2)
    return x, y + 0.75 * np.exp(-(((np.arange(60) - 30) / 2) ** 2))


SETTINGS = [
    *(random_shift, split_mode, laplace, shared_factor, rotated_ellipse),
    *(ring, binary_items, compositions, mixed_units, curves),
]


def power():
    tests = combined, energy, mmd_fuse, columnwise_ks
    print(f"\n| Setting | {' | '.join(test.__name__ for test in tests)} |\n|---|---|---|---|---|")
    rates = np.zeros((len(SETTINGS), len(tests)))
    for own, setting in zip(rates, SETTINGS, strict=True):
        for run in range(RUNS):
            random = np.random.default_rng([3, run])
            x, y = setting(random)
            own += [(test(x, y, random) <= 0.05) / RUNS for test in tests]
        print(f"| {setting.__name__} | {' | '.join(f'{rate:.2f}' for rate in own)} |", flush=True)
    print(f"| mean | {' | '.join(f'{rate:.2f}' for rate in rates.mean(0))} |")


def testing():
    import dcor
    import kt
    from hyppo.ksample import Energy

    random = np.random.default_rng(1)
    for rows, dimension in product((100, 1000, 3000), (10, 200)):
        x, y = normal(random, rows, dimension)
        peers = {"energy in NumPy": partial(energy, x, y, random, 999)}
        if rows == 100:
            peers["dcor"] = partial(dcor.homogeneity.energy_test, x, y, num_resamples=999)
            peers["hyppo"] = partial(Energy().test, x, y, reps=1000, auto=False)
            peers["MMD-FUSE"] = partial(
                kt.two_sample, x, y, method="mmdfuse", number_permutations=999
            )
        for name, peer in peers.items():
            ours = seconds(partial(pwinfer.compare, x, y, interval="none", threads=1), 7)
            report(f"the test, {rows:,} rows a side, d = {dimension}", ours, name, seconds(peer))


BENCHMARKS = [power, testing]
