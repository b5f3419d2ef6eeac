"""Arrays of labels for a design, as columns beside the rows."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from .arrays import aligned, numbers
from .frames import Column, column_of, is_series, labelled

OPTIONS = ("paired", "cluster", "strata", "series", "survey_weights")


def _is_array(value: object) -> bool:
    return not isinstance(value, str) and hasattr(value, "__len__")


def _shares(given: Any, samples: Sequence[Any], name: str) -> list[Any]:
    """Each sample's labels, from one array for each, one for all rows, or one that both share."""
    if isinstance(given, tuple | list) and len(given) == len(samples) and _is_array(given[0]):
        return list(given)
    sizes = [len(sample) for sample in samples]
    if all(len(given) == size for size in sizes):
        return [given] * len(samples)
    if len(given) != sum(sizes):
        raise ValueError(f"{name} has {len(given)} labels for {' and '.join(map(str, sizes))} rows")
    rows = getattr(given, "iloc", given)
    return [rows[: sizes[0]], rows[sizes[0] :]]


def _column(name: str, labels: Any) -> Column:
    if is_series(labels):
        return column_of(name, labels)
    array = np.asarray(labels)
    if array.ndim != 1 or np.ma.is_masked(labels):
        raise ValueError(f"{name} must have one label for each row")
    if array.dtype.kind in "iufmM":
        return Column(name, np.ascontiguousarray(numbers(array, name, 1)))
    return labelled(name, array.tolist(), [label is None for label in array])


def take_labels(samples: Sequence[Any], options: dict[str, Any]) -> list[list[Column]]:
    """Each sample's columns of labels. The options then name those columns."""
    columns: list[list[Column]] = [[] for _ in samples]
    for option in OPTIONS:
        if not _is_array(given := options.get(option)):
            continue
        name = options[option] = f"({option})"
        for own, rows, labels in zip(
            columns, samples, _shares(given, samples, option), strict=True
        ):
            if len(labels) != len(rows):
                raise ValueError(f"{option} has {len(labels)} labels for {len(rows)} rows")
            own.append(_column(name, aligned(rows, labels, option)))
    return columns
