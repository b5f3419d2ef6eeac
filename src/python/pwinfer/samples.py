"""The distance between two samples, and their comparison."""

from __future__ import annotations

import json
import math
from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from .arrays import Array, numbers, weights_for
from .results import Comparison, ConfidenceInterval, Estimate


class DistanceOptions(TypedDict, total=False):
    """The command line's options. The first five choose from DataFrames."""

    weights: str | Sequence[str] | None
    by: str | None
    groups: Sequence[object] | None
    columns: Sequence[str] | None
    exclude: str | Sequence[str] | None
    scale: Literal["none", "sd"] | None
    bins: int | None
    distance: Literal["sliced", "iprw", "max-sliced", "prw", "wasserstein"]
    p: float
    k: int
    lambda_: float
    n_projections: int | None
    projections: ArrayLike | None
    projection_weights: ArrayLike | None
    seed: int


class CompareOptions(DistanceOptions, total=False):
    sizes: tuple[int, int] | None
    test: Literal["permutation", "bootstrap", "limit", "none"]
    interval: Literal["slope", "bootstrap", "limit", "percentile", "none"]
    resamples: int
    resample_exponent: float | None
    level: float


TABLE_OPTIONS = {"weights", "by", "groups", "columns", "exclude"}


def _table(frame: Any, weights: Array | None) -> list[tuple[str, Array, list[str] | None]]:
    if frame.empty:
        raise ValueError("a DataFrame is empty")
    table: list[tuple[str, Array, list[str] | None]] = []
    for name, column in frame.items():
        if column.dtype.kind in "iuf":
            table.append(
                (str(name), numbers(column.to_numpy(float, na_value=np.nan), name, 1), None)
            )
        else:
            codes, labels = column.factorize()
            table.append((str(name), codes.astype(float), [str(label) for label in labels]))
    if weights is not None:
        if len(weights) != len(frame):
            raise ValueError(f"a DataFrame has {len(frame)} rows but {len(weights)} weights")
        table.append(("(weights)", weights, None))
    return table


def _keywords(
    x: Any,
    y: Any,
    x_weights: Any,
    y_weights: Any,
    options: Mapping[str, Any],
    known: frozenset[str],
) -> dict[str, Any]:
    if unknown := options.keys() - known:
        raise TypeError(f"unknown options {sorted(unknown)}; the options are {sorted(known)}")
    given = {**options, "x_weights": x_weights, "y_weights": y_weights}
    keywords = {name: value for name, value in given.items() if value is not None}
    weighted = {"x_weights": x, "y_weights": y, "projection_weights": keywords.get("projections")}
    for name in keywords.keys() & weighted.keys():
        keywords[name] = weights_for(weighted[name], keywords[name], name)
    if "projections" in keywords:
        keywords["projections"] = numbers(keywords["projections"], "projections", 2)

    frames = [x] if y is None else [x, y]
    if not all(hasattr(frame, "columns") for frame in frames):
        if y is None or keywords.keys() & TABLE_OPTIONS:
            raise ValueError("arrays come in pairs, and only DataFrames take column names")
        return keywords | {"x": numbers(x, "x", 2), "y": numbers(y, "y", 2)}

    for name in keywords.keys() & TABLE_OPTIONS - {"by"}:
        names = keywords[name]
        keywords[name] = [names] if isinstance(names, str) else [str(item) for item in names]
    weights: list[Array | None] = [None] * len(frames)
    if x_weights is not None or y_weights is not None:
        if y is None or "weights" in keywords:
            raise ValueError("x_weights and y_weights need two DataFrames, and no weight column")
        weights = [
            keywords.get("x_weights", np.ones(len(x))),
            keywords.get("y_weights", np.ones(len(y))),
        ]
        keywords["weights"] = ["(weights)"]
    return keywords | {"tables": [_table(*pair) for pair in zip(frames, weights, strict=True)]}


def _estimate_fields(
    details: dict[str, Any], report: str
) -> tuple[float, float, list[str], Array | None, dict[str, Any], str]:
    frame = np.array(details["frame"]) if "frame" in details else None
    return details["value"], details["standard_error"], details["columns"], frame, details, report


def distance(
    x: ArrayLike,
    y: ArrayLike | None = None,
    x_weights: ArrayLike | None = None,
    y_weights: ArrayLike | None = None,
    *,
    threads: int | None = None,
    progress: bool = True,
    **options: Unpack[DistanceOptions],
) -> Estimate:
    """The distance between two samples with one observation in each row.

    Two DataFrames are matched by column name, and lose their rows with missing values. One
    DataFrame holds both samples, with `by` or with two `weights`. Bad input raises ValueError.
    """
    keywords = _keywords(x, y, x_weights, y_weights, options, DistanceOptions.__optional_keys__)
    details, report = _core.distance(keywords, threads, progress)
    return Estimate(*_estimate_fields(json.loads(details), report))


def compare(
    x: ArrayLike,
    y: ArrayLike | None = None,
    x_weights: ArrayLike | None = None,
    y_weights: ArrayLike | None = None,
    *,
    threads: int | None = None,
    progress: bool = True,
    output: str | PathLike[str] | None = None,
    force: bool = False,
    **options: Unpack[CompareOptions],
) -> Comparison:
    """Do two samples of independent observations differ, by how much, and where?

    The input is as for `distance`, and weights are counts unless `sizes` is given.
    """
    keywords = _keywords(x, y, x_weights, y_weights, options, CompareOptions.__optional_keys__)
    text, report, arrays = _core.compare(keywords, threads, progress, output, force)
    details = json.loads(text)
    interval = None
    if details["interval"] is not None:
        low, high = details["interval"]
        interval = ConfidenceInterval(low, math.inf if high is None else high)
    return Comparison(
        *_estimate_fields(details, report),
        arrays.get("statistic"),
        details["p_value"],
        arrays.get("null"),
        interval,
        details["loadings"],
        arrays,
    )
