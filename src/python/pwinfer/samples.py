"""The distance between two samples, and their comparison."""

from __future__ import annotations

from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import _core
from .arrays import Array, aligned, numbers
from .frames import Column, columns_of, is_frame, is_series
from .labels import OPTIONS as DESIGN_OPTIONS
from .labels import take_labels
from .options import Options
from .results import Comparison, Comparisons, ConfidenceInterval, Estimate

_DISTANCE, _COMPARE = Options("distance"), Options("compare")
_NAMING_COLUMNS = {
    "weights",
    "by",
    "each",
    "groups",
    "columns",
    "exclude",
    "missing",
    "categorical",
}


def _tables(
    frames: list[Any], weights: list[Array | None], options: dict[str, Any]
) -> list[list[Column]]:
    labels = take_labels(frames, options)
    tables = [columns_of(frame) + own for frame, own in zip(frames, labels, strict=True)]
    if any(each is not None for each in weights):
        if len(frames) == 1 or options.get("weights") is not None:
            raise ValueError("x_weights and y_weights need two DataFrames, and no weight column")
        options["weights"] = "(weights)"
        for frame, table, each in zip(frames, tables, weights, strict=True):
            table.append(Column("(weights)", np.ones(len(frame)) if each is None else each))
    return tables


def _arrays(
    x: Any, y: Any, x_weights: Any, y_weights: Any, options: dict[str, Any]
) -> dict[str, Any]:
    """Takes what no text can hold out of the options."""
    projections = options.pop("projections", None)
    weighted = {
        "x_weights": (x, x_weights),
        "y_weights": (y, y_weights),
        "projection_weights": (projections, options.pop("projection_weights", None)),
    }
    arrays: dict[str, Any] = {
        name: numbers(aligned(rows, weights, name), name, 1)
        for name, (rows, weights) in weighted.items()
        if weights is not None
    }
    if projections is not None:
        arrays["projections"] = numbers(projections, "projections", 2)
    frames = [x] if y is None else [x, y]
    are_series = y is not None and is_series(x) and is_series(y)
    if are_series:
        options["columns"] = "1"
    if are_series or all(is_frame(frame) for frame in frames):
        weights = [arrays.get("x_weights"), arrays.get("y_weights")]
        return arrays | {"tables": _tables(frames, weights, options)}
    names_column = any(options.get(name) is not None for name in _NAMING_COLUMNS) or any(
        isinstance(options.get(name), str) for name in DESIGN_OPTIONS
    )
    if y is None or names_column:
        raise ValueError("arrays come in pairs, and only DataFrames take column names")
    points = {"x": numbers(x, "x", 2), "y": numbers(y, "y", 2)}
    return arrays | points | {"labels": take_labels(frames, options)}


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
    progress: bool = True,
    **options: Any,
) -> Estimate | Comparisons:
    """The distance between two samples with one observation in each row.

    Two DataFrames are matched by column name, and lose their rows with missing values. One
    DataFrame holds both samples, with `by` or with two `weights`. Bad input raises ValueError.
    Over two groups give `Comparisons`, which has their `matrix()`.
    """
    arrays = _arrays(x, y, x_weights, y_weights, options)
    report, (details, _), rows = _core.distance(_DISTANCE.words(options), arrays, progress)
    if "pairs" in details:
        return Comparisons(details, report, rows)
    return Estimate(*_estimate_fields(details, report))


def compare(
    x: ArrayLike,
    y: ArrayLike | None = None,
    x_weights: ArrayLike | None = None,
    y_weights: ArrayLike | None = None,
    *,
    progress: bool = True,
    **options: Any,
) -> Comparison | Comparisons:
    """Do two samples differ, by how much, and where?

    The input is as for `distance`. Whole weights are counts, and others are survey weights unless
    `sizes` is given. `paired`, `cluster`, `strata`, `series` and `survey_weights` take a column's
    name, an array for the rows of x and then y, or one array for each. `paired=True` and
    `series=True` go by the rows' order. Over two groups, or `each`, give `Comparisons`.
    """
    arrays = _arrays(x, y, x_weights, y_weights, options)
    if isinstance(seconds := options.get("time_limit"), int | float):
        options["time_limit"] = f"{seconds // 3600:.0f}:{seconds // 60 % 60:.0f}:{seconds % 60:f}"
    report, (details, others), rows = _core.compare(_COMPARE.words(options), arrays, progress)
    if "pairs" in details or "each" in details:
        return Comparisons(details, report, rows)
    return Comparison(
        *_estimate_fields(details, report),
        others.get("statistic"),
        details["p_value"],
        others.get("null"),
        ConfidenceInterval(others["lower"], others["upper"]) if "lower" in others else None,
        details["loadings"],
        others,
        rows,
    )


_DISTANCE.document(distance)
_COMPARE.document(compare)
