"""Simulated dependent rows. Each setting gives x, y and the design's options, with equal laws."""

import os
from functools import partial

import numpy as np
from scipy.signal import lfilter

COLUMNS = int(os.environ.get("PWINFER_COLUMNS", 2))


def _rows(random, effects, labels, correlation):
    noise = random.normal(size=(len(labels), COLUMNS))
    return np.sqrt(correlation) * effects[labels] + np.sqrt(1 - correlation) * noise


def _labels(sizes, first=0):
    return first + np.repeat(np.arange(len(sizes)), sizes)


def _unequal_sizes(random, count):
    """Mostly from 2 to 100."""
    return np.ceil(random.lognormal(2.5, 1, count)).astype(int)


def _clustered(random, labels, correlation, option="cluster"):
    effects = random.normal(size=(max(own.max() for own in labels) + 1, COLUMNS))
    return *(_rows(random, effects, own, correlation) for own in labels), {option: labels}


def pairs(random, count, correlation=0.8, missing=0.0):
    kept = [np.flatnonzero(random.random(count) >= missing) for _ in "xy"]
    return _clustered(random, kept, correlation, "paired")


def clusters(random, count, correlation, others=None):
    labels = [
        _labels(_unequal_sizes(random, count)),
        _labels(_unequal_sizes(random, others or count), count),
    ]
    return _clustered(random, labels, correlation)


def lopsided(random, counts, correlation, sizes=(20, 5)):
    """One group's clusters are all larger than the other's."""
    labels = [_labels([sizes[0]] * counts[0]), _labels([sizes[1]] * counts[1], counts[0])]
    return _clustered(random, labels, correlation)


def crossing(random, count, correlation):
    return _clustered(random, [_labels(_unequal_sizes(random, count)) for _ in "xy"], correlation)


def matched(random, count, controls, option="cluster"):
    """Sets of one case and several controls."""
    return _clustered(random, [_labels([1] * count), _labels([controls] * count)], 0.5, option)


def strata(random, sizes):
    """The groups have opposite mixes of strata that lie far apart."""
    return _clustered(random, [_labels(sizes), _labels(sizes[::-1])], 0.8, "strata")


def clusters_in_strata(random, counts):
    x, y, options = clusters(random, sum(counts), 0.2)
    stratum_of = np.concatenate([_labels(counts), _labels(counts[::-1])])
    options["strata"] = [stratum_of[own] for own in options["cluster"]]
    return x + 2 * options["strata"][0][:, None], y + 2 * options["strata"][1][:, None], options


def survey(random, count, tilts):
    """Each survey favours rows by exp(tilt times the first column), and its weights undo that."""
    x, y = (random.normal(size=(count, COLUMNS)) + tilt * np.eye(COLUMNS)[0] for tilt in tilts)
    weights = [
        np.exp(tilt**2 / 2 - tilt * rows[:, 0] + random.normal(0, 0.5, count))
        for tilt, rows in zip(tilts, (x, y), strict=True)
    ]
    return x, y, {"survey_weights": weights}


def series(random, count, correlation, shared=0.0):
    """Two stationary AR(1) series, at the same times if they share some of their shocks."""
    shocks = random.normal(size=(3, count, COLUMNS))
    shocks[:, 1:] *= np.sqrt(1 - correlation**2)
    common, *own = lfilter([1], [1, -correlation], shocks, axis=1)
    x, y = (np.sqrt(shared) * common + np.sqrt(1 - shared) * rows for rows in own)
    return x, y, {"series": np.arange(count) if shared else True}


SETTINGS = {
    "10 pairs": partial(pairs, count=10),
    "100 pairs": partial(pairs, count=100),
    "40 pairs, a fifth missing": partial(pairs, count=40, missing=0.2),
    **{
        f"{count} clusters, correlation {correlation}": partial(
            clusters, count=count, correlation=correlation
        )
        for count in (5, 10, 50)
        for correlation in (0.05, 0.5)
    },
    "10 against 40 clusters": partial(clusters, count=10, others=40, correlation=0.2),
    "15 clusters of 20 against 15 of 5": partial(lopsided, counts=(15, 15), correlation=0.05),
    "10 clusters of 20 against 60 of 5": partial(lopsided, counts=(10, 60), correlation=0.3),
    "10 clusters across groups": partial(crossing, count=10, correlation=0.5),
    "30 clusters across groups": partial(crossing, count=30, correlation=0.05),
    "30 clusters of 1 case and 4 controls": partial(matched, count=30, controls=4),
    "30 strata of 1 case and 4 controls": partial(matched, count=30, controls=4, option="strata"),
    "3 unbalanced strata": partial(strata, sizes=[100, 30, 8]),
    "clusters in 2 unbalanced strata": partial(clusters_in_strata, counts=[10, 4]),
    "survey of 10": partial(survey, count=10, tilts=(0, 0)),
    "survey of 200, one design": partial(survey, count=200, tilts=(0.5, 0.5)),
    "survey of 200, two designs": partial(survey, count=200, tilts=(0.5, -0.3)),
    **{
        f"series of {count}, correlation {correlation}": partial(
            series, count=count, correlation=correlation
        )
        for count in (500, 5000)
        for correlation in (0.5, 0.8)
    },
    "series of 500 at the same times": partial(series, count=500, correlation=0.8, shared=0.5),
}


def outcomes(compare, setting, runs, shift=0.0, **options):
    """The results of seeded runs. A shift of every column by `shift` is the true sliced W2."""
    for run in range(runs):
        x, y, design = SETTINGS[setting](np.random.default_rng([run, *setting.encode()]))
        common = {"resamples": 199, "n_projections": 2 * COLUMNS, "seed": run, "progress": False}
        yield compare(x, y + shift, **design | common | options)
