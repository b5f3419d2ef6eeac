"""Random problems for the survey. Sizes move by up to a tenth with the seed."""

from dataclasses import dataclass

import numpy as np


@dataclass
class Problem:
    """Two samples of rows, or counts `a` and `b` on the same points."""

    name: str
    x: np.ndarray
    y: np.ndarray
    a: np.ndarray | None = None
    b: np.ndarray | None = None

    def weights(self):
        if self.a is None:
            return None, None
        return self.a / self.a.sum(), self.b / self.b.sum()

    def permuted(self, random):
        if self.a is None:
            return Problem("", *np.split(random.permutation(np.r_[self.x, self.y]), [len(self.x)]))
        pooled = self.a + self.b
        if pooled.sum() < 1e9:
            part = random.multivariate_hypergeometric(pooled, self.a.sum())
        else:  # past NumPy's limit
            part = random.binomial(pooled, 0.5)
        return Problem("", self.x, self.y, part, pooled - part)

    def resampled(self, random):
        if self.a is None:
            return Problem("", *(random.choice(z, len(z)) for z in (self.x, self.y)))
        counts = (random.multinomial(c.sum(), c / c.sum()) for c in (self.a, self.b))
        return Problem("", self.x, self.y, *counts)


def near(size, random):
    return round(size * random.uniform(0.9, 1.1))


def clouds(size, dimension, ratio=1, levels=0):
    """With `levels`, the coordinates are answers on a scale, so that rows repeat."""

    def make(random):
        n = near(size, random)
        m = round(n * ratio)
        x = random.normal(size=(n, dimension))
        y = random.normal(size=(m, dimension)) * random.uniform(0.8, 1.3, dimension)
        y += random.normal(size=dimension) * 0.7 / dimension**0.5
        if levels:
            x, y = (np.clip(np.round(z + levels / 2), 1, levels) for z in (x, y))
        return Problem(f"{n:,} + {m:,} {'repeating ' * bool(levels)}rows, d = {dimension}", x, y)

    return make


def counts(size, dimension, total):
    def make(random):
        points = random.uniform(size=(near(size, random), dimension))
        a, b = (random.multinomial(int(total), r) for r in random.dirichlet([1] * len(points), 2))
        return Problem(
            f"{total:g} counts on {len(points):,} points, d = {dimension}", points, points, a, b
        )

    return make
