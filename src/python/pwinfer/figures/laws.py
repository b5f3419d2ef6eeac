"""Finite-sample laws beside their limits and their bootstraps."""

from collections.abc import Iterator

import numpy as np
from matplotlib.figure import Figure

from ..stored import StoredResult
from .style import (
    COLOURS,
    density,
    file_name,
    groups,
    legend_below,
    line_style,
    literal,
    panels,
    title_of,
    varying,
)

PAPERS_SIZES = [50, 1000]


def density_figures(result: StoredResult) -> Iterator[tuple[str, Figure]]:
    """Densities and Q-Q plots at the paper's sample sizes, or else at the first and the last."""
    for label, rows in groups(result.summary, varying(result.summary, ["n", "m"])):
        shown = rows[rows["n"].isin(PAPERS_SIZES)]
        if len(shown) != len(PAPERS_SIZES):
            shown = rows.iloc[sorted({0, len(rows) - 1})]
        figure, axes = panels(2 * len(shown), 2, title_of(rows, label))
        for index, left, right in zip(shown["cell"], axes[::2], axes[1::2], strict=True):
            cell = result.cells[index]
            finite, limit = cell["finite"], cell["limit"]
            sizes = f"n = {cell.attributes['n']}, m = {cell.attributes['m']}"
            left.plot(*density(limit), color="black", label="limit")
            left.plot(*density(finite), "--", color=COLOURS[1], label="finite sample")
            left.set(title=sizes, xlabel="rescaled distance", ylabel="density", ylim=0)
            levels = (np.arange(200) + 0.5) / 200
            quantiles = np.quantile(limit, levels)
            right.plot(
                quantiles, np.quantile(finite, levels), ".", color=COLOURS[0], label="quantiles"
            )
            right.plot(quantiles, quantiles, color="grey", linewidth=1, label="perfect fit")
            right.set(title=sizes, xlabel="quantile of the limit", ylabel="finite-sample quantile")
        legend_below(figure, axes, 4)
        yield file_name("density", label), figure


def ks_figures(result: StoredResult) -> Iterator[tuple[str, Figure]]:
    summary = result.summary
    first = result.cells[0]
    # The mean of Kolmogorov's distribution, for two samples from one law.
    noise = 0.8687 * np.sqrt(1 / len(first["finite"]) + 1 / len(first["limit"]))
    parts = list(groups(summary, ["separation"]))
    figure, axes = panels(len(parts), 3, title_of(summary, ""))
    for (part, rows), each in zip(parts, axes, strict=True):
        for index, (label, line) in enumerate(groups(rows, varying(rows, ["n"]))):
            ordered = line.sort_values("n")
            each.plot(
                ordered["n"], ordered["ks"], label=literal(label or "measured"), **line_style(index)
            )
        each.axhspan(0, noise, color="0.88", label="mean sampling noise")
        each.set(title=part, xlabel="sample size n", ylabel="Kolmogorov-Smirnov distance")
        each.set(
            xscale="log",
            yscale="log",
            ylim=(noise / 4, min(1.0, 2 * max(summary["ks"].max(), noise))),
        )
    legend_below(figure, axes, 2 * len(axes))
    yield "ks", figure


def bootstrap_figures(result: StoredResult) -> Iterator[tuple[str, Figure]]:
    for label, rows in groups(result.summary, varying(result.summary, ["resample_exponent"])):
        figure, axes = panels(len(rows), 2, title_of(rows, label))
        for index, each in zip(rows["cell"], axes, strict=True):
            cell = result.cells[index]
            each.plot(*density(cell["finite"]), color="black", label="finite sample")
            each.plot(*density(cell["limit"]), "--", color=COLOURS[0], label="limit")
            each.plot(
                *density(cell["bootstrap"]), ":", color=COLOURS[1], linewidth=2, label="bootstrap"
            )
            exponent, size = cell.attributes["resample_exponent"], cell.attributes["n"]
            title = rf"$\ell = n^{{{exponent:.2g}}}$, n = {size}"
            each.set(title=title, xlabel="rescaled distance", ylabel="density", ylim=0)
        legend_below(figure, axes, 3)
        yield file_name("bootstrap", label), figure
