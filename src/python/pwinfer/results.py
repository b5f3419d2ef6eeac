"""What `distance` and `compare` return."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from .arrays import Array

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure


Rows = list[list[tuple[str, int | float | str]]]


def _frame(rows: Rows) -> pd.DataFrame:
    import pandas as pd  # late, to keep `import pwinfer` quick

    return pd.DataFrame({name: None if cell == "" else cell for name, cell in row} for row in rows)


class ConfidenceInterval(NamedTuple):
    low: float
    high: float


@dataclass(frozen=True, repr=False, eq=False)
class Estimate:
    """A distance. `details` has every field of the command line's JSON."""

    value: float
    standard_error: float
    columns: list[str]
    frame: Array | None
    details: dict[str, Any]
    report: str

    def __repr__(self) -> str:
        return self.report.rstrip()

    def __float__(self) -> float:
        return self.value


@dataclass(frozen=True, repr=False, eq=False)
class Comparison(Estimate):
    """A distance with its test, its interval and the direction of the difference."""

    statistic: float | None
    pvalue: float | None
    null_distribution: Array | None
    confidence_interval: ConfidenceInterval | None
    loadings: dict[str, float]
    arrays: dict[str, Any]
    _rows: Rows

    @property
    def verdict(self) -> str | None:
        """With `margin`: "within", "beyond" or "undecided"."""
        return self.details.get("verdict")

    def table(self) -> pd.DataFrame:
        """A row for each column, as `--csv` prints them."""
        return _frame(self._rows)

    @property
    def column_tests(self) -> list[dict[str, Any]]:
        """From the combined test, strongest first. `pandas.DataFrame` takes the list as it is."""
        return list(self.details.get("column_tests", []))

    def plot(self) -> Figure:
        """The distance, the columns, and both samples along the leading column or direction."""
        from .figures.comparison import comparison_figure

        return comparison_figure(self.arrays, self.loadings)


@dataclass(frozen=True, repr=False, eq=False)
class Comparisons:
    """The answers for over two groups, or for `each` subset. `details` has the JSON's fields."""

    details: dict[str, Any]
    report: str
    _rows: Rows

    def __repr__(self) -> str:
        return self.report.rstrip()

    @property
    def pvalue(self) -> float | None:
        """For the hypothesis that nothing differs anywhere."""
        return self.details.get("p_value")

    @property
    def verdict(self) -> str | None:
        """With `margin`, the worst of the comparisons'."""
        return self.details.get("verdict")

    @property
    def pairs(self) -> list[dict[str, Any]]:
        return list(self.details.get("pairs", []))

    @property
    def each(self) -> list[dict[str, Any]]:
        return list(self.details.get("each", []))

    def table(self) -> pd.DataFrame:
        """A row for each pair or subset, as `--csv` prints them."""
        return _frame(self._rows)

    def matrix(self) -> pd.DataFrame:
        """The distances between the groups. A pair that was not compared has NaN."""
        import pandas as pd

        if not self.pairs:
            raise ValueError("subsets have no matrix; see table()")
        names = [group["name"] for group in self.details["groups"]]
        matrix = pd.DataFrame(np.where(np.eye(len(names)), 0.0, np.nan), names, names)
        for pair in self.pairs:
            first, second = pair["groups"]
            matrix.loc[first, second] = matrix.loc[second, first] = pair["value"]
        return matrix

    def plot(self) -> Figure:
        """The matrix with its significant pairs marked, or the subsets' intervals in order."""
        from .figures.many import many_figure

        name, p, level = (self.details.get(key) for key in ("distance", "p", "level"))
        return many_figure(self.table().assign(name=name, p=p, level=level))
