"""One comparison."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .style import COLOURS, DASHES, literal, panels

MOST_LOADINGS = 12


def _short(name: str) -> str:
    return literal(name if len(name) <= 28 else name[:27] + "…")


def _legend(axes: Axes) -> None:
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.2), ncols=2, frameon=False)


def comparison_figure(
    values: Mapping[str, Any],
    loadings: Mapping[str, float],
    pvalue: float | None,
    standardized: bool,
    names: Sequence[str] = ("first sample", "second sample"),
) -> Figure:
    """`values` has the names of a comparison's result file."""
    title = "Coordinates in pooled standard deviations" if standardized else ""
    figure, (*tests, bars, curves) = panels(2 if pvalue is None else 3, 3, title)
    prefix = "standardized_" if standardized else ""
    for axes in tests:
        axes.hist(values[f"{prefix}null"], 30, color="0.7", label="no difference")
        axes.axvline(values[f"{prefix}statistic"], color=COLOURS[1], label="observed")
        axes.set(title=f"Differ? p = {pvalue:.3g}", xlabel="test statistic", ylabel="replicates")
        _legend(axes)

    largest = sorted(loadings, key=lambda name: abs(loadings[name]))[-MOST_LOADINGS:]
    bars.barh(range(len(largest)), [loadings[name] for name in largest], color=COLOURS[0])
    bars.set_yticks(range(len(largest)), [_short(name) for name in largest])
    bars.axvline(0, color="black", linewidth=0.8)
    bars.set(title="Where?", xlabel="loading")

    order = np.argsort(values["positions"])
    positions = values["positions"][order]
    for index, (side, name) in enumerate(zip("rs", names, strict=True)):
        shares = np.r_[0, np.cumsum(values[side][order])]
        # A leading space keeps a name that starts with an underscore in the legend.
        curves.step(
            np.r_[positions[0], positions],
            shares,
            DASHES[index],
            where="post",
            color=COLOURS[index],
            label=" " + _short(name),
        )
    curves.set(title="Along that direction", xlabel="position", ylabel="share of the sample below")
    _legend(curves)
    return figure
