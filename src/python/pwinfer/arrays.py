"""From what callers hold to arrays of numbers."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]


def _days(times: Any) -> Any:
    # Whole days are split off first, so that every unit rounds alike. NaT becomes NaN.
    whole = times.astype(f"{times.dtype.kind}8[D]")
    return whole.astype(float) + (times - whole) / np.timedelta64(1, "D")


def _as_days_if_time(item: Any) -> Any:
    item = getattr(item, "asm8", item)  # pandas's Timestamp, Timedelta and NaT, in UTC
    return _days(item) if isinstance(item, np.datetime64 | np.timedelta64) else item


def _floats(values: Any) -> Array:
    if getattr(getattr(values, "dtype", None), "tz", None):
        values = np.asarray(values, dtype=values.dtype.base)  # in UTC, without an object for each
    array = np.asarray(values)
    if array.dtype.kind in "mM":
        array = _days(array)
    elif array.dtype == object:
        array = np.frompyfunc(_as_days_if_time, 1, 1)(array)
    return np.asarray(array, dtype=float)


def numbers(values: Any, name: str, dimensions: int) -> Array:
    """A vector, or a matrix with a row for each of the values. Times count in days."""
    if np.iscomplexobj(values) or np.ma.is_masked(values):
        raise ValueError(f"{name} has complex or masked entries")
    try:
        array: Array = np.atleast_1d(_floats(values))
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} is not an array of numbers: {error}") from None
    if array.ndim > dimensions or array.size == 0:
        raise ValueError(f"{name} cannot have the shape {array.shape}")
    if not (array.flags.forc and array.flags.aligned):
        array = array.copy()  # the library reads whole rows or whole columns in place
    return array.reshape(len(array), -1) if dimensions == 2 else array


def aligned(rows: Any, values: Any, name: str) -> Any:
    """The values in the order of the rows: by index if both have one, and else by position."""
    if not (hasattr(rows, "iloc") and hasattr(values, "iloc")) or values.index.equals(rows.index):
        return values
    labels, wanted = values.index, rows.index
    is_one_to_one = labels.is_unique and wanted.is_unique and len(labels) == len(wanted)
    if not (is_one_to_one and wanted.isin(labels).all()):
        raise ValueError(
            f"the index of {name} does not match that of its rows, label for label; "
            f"give {name}.to_numpy() to match by position"
        )
    return values.reindex(wanted)
