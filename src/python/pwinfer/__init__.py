"""Inference with projection-based Wasserstein distances."""

from ._core import version as __version__
from .results import Comparison, Comparisons, ConfidenceInterval, Estimate
from .samples import compare, distance
from .stored import Cell
from .studies import Result, load, run

__all__ = [
    "Cell",
    "Comparison",
    "Comparisons",
    "ConfidenceInterval",
    "Estimate",
    "Result",
    "__version__",
    "compare",
    "distance",
    "load",
    "run",
]
