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

    def plot(self) -> Figure:
        """The null distribution, the loadings, and both samples along the fitted direction."""
        from .figures.comparison import comparison_figure

        names = [group["name"] for group in self.details["groups"]]
        standardized = self.details["loadings_standardized"]
        return comparison_figure(self.arrays, self.loadings, self.pvalue, standardized, names)
