"""From pandas, Polars and Arrow to the library's columns."""

from typing import Any, NamedTuple

import numpy as np

from .arrays import Array, numbers


class Column(NamedTuple):
    name: str
    values: Array  # numbers, or else indices into the labels, with -1 for a missing value
    labels: list[str] | None = None
    type: str = ""


def is_frame(value: object) -> bool:
    return hasattr(value, "columns")


def is_series(value: object) -> bool:
    if isinstance(value, np.ndarray | list | tuple):
        return False
    import narwhals  # late, to keep `import pwinfer` quick

    return isinstance(
        narwhals.from_native(value, series_only=True, pass_through=True),
        narwhals.Series,
    )


def labelled(name: str, values: list[Any], is_missing: Any, declared: str = "") -> Column:
    codes: dict[Any, int] = {}
    indices = np.array(
        [codes.setdefault(str(value).strip(), len(codes)) for value in values], float
    )
    indices[is_missing] = -1
    return Column(name, indices, list(codes), declared)


def column_of(name: str, native: Any) -> Column:
    """A column's own type comes first. Text is read as a file's is."""
    import narwhals

    series = narwhals.from_native(native, series_only=True)
    kind, is_missing = series.dtype, series.is_null().to_numpy().astype(bool)
    if kind.is_numeric() or kind in (narwhals.Datetime, narwhals.Date, narwhals.Duration):
        values = np.full(len(series), np.nan)
        if not is_missing.all():
            known = series.drop_nulls() if is_missing.any() else series
            if kind == narwhals.Datetime and kind.time_zone:
                known = known.dt.convert_time_zone("UTC").dt.replace_time_zone(None)
            values[~is_missing] = numbers(known.to_numpy(), name, 1)
        is_time = kind in (narwhals.Datetime, narwhals.Date)
        return Column(name, values, None, "time" if is_time else "")
    is_category = kind in (narwhals.Boolean, narwhals.Categorical, narwhals.Enum)
    return labelled(name, series.to_list(), is_missing, "category" if is_category else "")


def columns_of(frame: Any) -> list[Column]:
    if not is_frame(frame):
        return [column_of("1", frame)]
    if 0 in frame.shape:
        raise ValueError("a DataFrame is empty")
    if hasattr(frame, "items"):  # pandas allows repeated names
        return [column_of(str(name), values) for name, values in frame.items()]
    import narwhals

    columns = narwhals.from_native(frame, eager_only=True).iter_columns()
    return [column_of(column.name, column.to_native()) for column in columns]
