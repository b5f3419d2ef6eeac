"""Pairs of populations whose true distance is known, for judging the default interval."""

from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import stats


def scaled(law, factor=1.0, shift=0.0):
    return lambda u: factor * law(u) + shift


def zero_inflated(mean):
    levels = 0.9 + 0.1 * stats.poisson.cdf(np.arange(100), mean)
    return lambda u: np.searchsorted(levels, u).astype(float)


def mixture(share, distance):
    """A normal, with that share of its rows moved that far."""
    values = np.linspace(-8, distance + 8, 100_001)
    levels = (1 - share) * stats.norm.cdf(values) + share * stats.norm.cdf(values - distance)
    return lambda u: np.interp(u, levels, values)


def tabulated(law):
    levels = law.cdf(np.arange(2000))
    return lambda u: np.searchsorted(levels, u).astype(float)


normal, exponential, lognormal = stats.norm.ppf, stats.expon.ppf, stats.lognorm(1).ppf

# Quantile functions of a column. In several dimensions the columns are independent.
FAMILIES = {
    "exponential": (exponential, scaled(exponential, 3)),
    "lognormal": (lognormal, scaled(lognormal, 3)),
    "normal against t3": (normal, stats.t(3).ppf),
    "normal against t5": (normal, stats.t(5).ppf),
    "counts": (zero_inflated(5), zero_inflated(20)),
    "Bernoulli": (tabulated(stats.bernoulli(0.1)), tabulated(stats.bernoulli(0.3))),
    "normal, shifted": (normal, scaled(normal, shift=1)),
    "normal, 3 times as wide": (scaled(normal, 3), normal),
    "normal, twice as wide": (scaled(normal, 2), normal),
    "uniform against beta": (stats.uniform.ppf, stats.beta(2, 5).ppf),
    "gamma shapes": (stats.gamma(0.5).ppf, stats.gamma(2).ppf),
    "Laplace against normal": (stats.laplace.ppf, normal),
    "Poisson against negative binomial": (
        tabulated(stats.poisson(4)),
        tabulated(stats.nbinom(2, 1 / 3)),
    ),
    "5% moved by 6 sd": (normal, mixture(0.05, 6)),
    "two modes, 50% against 40%": (mixture(0.5, 8), mixture(0.4, 8)),
    "Weibull shapes": (stats.weibull_min(0.7).ppf, stats.weibull_min(1.5).ppf),
    "Pareto 4 against 3": (stats.pareto(4).ppf, stats.pareto(3).ppf),
    "skew to opposite sides": (exponential, lambda u: 2 - exponential(1 - u)),
    "logistic, shifted a little": (stats.logistic.ppf, scaled(stats.logistic.ppf, shift=0.1)),
}


@cache
def true_distance(family, dimension, p):
    """The sliced distance: by quadrature on a line, and else from a million rows."""
    first, second = FAMILIES[family]
    if dimension == 1:
        z = np.linspace(-8, 8, 200_001)[1::2]
        gaps = np.abs(first(stats.norm.cdf(z)) - second(stats.norm.cdf(z)))
        return np.average(gaps**p, weights=stats.norm.pdf(z)) ** (1 / p)
    random = np.random.default_rng(0)
    rows = 1_000_000
    # Every column has exactly the same quantiles, in an order of its own.
    orders = np.array([random.permutation(rows) for _ in range(dimension)])
    x, y = (law((np.arange(rows) + 0.5) / rows)[orders] for law in (first, second))
    bases = stats.ortho_group.rvs(dimension, 240 // dimension, random_state=random)
    costs = [np.mean(np.abs(np.sort(u @ x) - np.sort(u @ y)) ** p) for u in np.vstack(bases)]
    return np.mean(costs) ** (1 / p)


@dataclass(frozen=True)
class Setting:
    family: str
    n: int
    p: float = 2
    dimension: int = 1
    m: int = 0

    def __str__(self):
        return (
            f"{self.family} | {self.n}{f', {self.m}' * bool(self.m)} | {self.dimension} | {self.p}"
        )

    def samples(self, run):
        random = np.random.default_rng([run, *str(self).encode()])
        return [
            law(random.random((size, self.dimension)))
            for law, size in zip(FAMILIES[self.family], (self.n, self.m or self.n), strict=True)
        ]

    def ends(self, compare, runs, **options):
        """Each run's lower and upper end as multiples of the truth, and its p-value."""
        truth = true_distance(self.family, self.dimension, self.p)
        results = (
            compare(*self.samples(run), p=self.p, seed=run, progress=False, **options)
            for run in range(runs)
        )
        rows = np.array([(*each.confidence_interval, each.pvalue or 1) for each in results])
        return rows[:, 0] / truth, rows[:, 1] / truth, rows[:, 2]


def coverage(low, high):
    return np.mean((low <= 1) & (high >= 1))
