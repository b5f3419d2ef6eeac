"""What `distance` and `compare` return."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from .arrays import Array

if TYPE_CHECKING:
    from matplotlib.figure import Figure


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

    @property
    def column_tests(self) -> list[dict[str, Any]]:
        """From the combined test, strongest first. `pandas.DataFrame` takes the list as it is."""
        return list(self.details.get("column_tests", []))

    def plot(self) -> Figure:
        """The distance, the columns, and both samples along the leading column or direction."""
        from .figures.comparison import comparison_figure

        return comparison_figure(self.arrays, self.loadings)
