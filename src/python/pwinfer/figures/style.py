"""What the figures share. Lines differ in dash and marker as well as in colour."""

import math
import re
import textwrap
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.layout_engine import ConstrainedLayoutEngine

from ..arrays import Array

COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9"]  # Okabe and Ito's
DASHES = ["-", "--", ":", "-."]
MARKERS = "os^DvPX"

PARAMETERS = [
    *("space", "size", "dimension", "shift", "spread"),
    *("shrink", "weights", "decay_r", "decay_s", "tolerance", "separation"),
    *("name", "p", "k", "lambda", "n_projections", "projections", "n", "m"),
    *("support", "resamples", "resample_exponent", "level", "test", "interval"),
]


def line_style(index: int) -> dict[str, Any]:
    return {
        "color": COLOURS[index % len(COLOURS)],
        "linestyle": DASHES[index % len(DASHES)],
        "marker": MARKERS[index % len(MARKERS)],
    }


def literal(text: str) -> str:
    """Users' text, which Matplotlib must not read as mathematics."""
    return text.replace("$", r"\$")


def short(name: str) -> str:
    return literal(name if len(name) <= 28 else name[:27] + "…")


def panels(count: int, columns: int, title: str, width: float = 4.2) -> tuple[Figure, list[Axes]]:
    columns = min(columns, count)
    rows = math.ceil(count / columns)
    figure = Figure(
        figsize=(max(width * columns, 5.5), 3.2 * rows + 0.5),
        layout=ConstrainedLayoutEngine(hspace=0.06, wspace=0.05),
    )
    figure.suptitle(textwrap.fill(literal(title), int(10 * figure.get_figwidth())))
    axes = [figure.add_subplot(rows, columns, index + 1) for index in range(count)]
    for each in axes:
        each.spines[["top", "right"]].set_visible(False)
        each.locator_params(axis="x", nbins=5)
    return figure, axes


def varying(rows: pd.DataFrame, excluding: Iterable[str] = ()) -> list[str]:
    """The parameters that differ between the rows, less those that follow from earlier ones."""
    names: list[str] = []
    for name in (name for name in PARAMETERS if name in rows):
        known = len(rows[names].drop_duplicates()) if names else 1
        if len(rows[[*names, name]].drop_duplicates()) > known:
            names.append(name)
    return [name for name in names if name not in excluding]


def groups(rows: pd.DataFrame, names: list[str]) -> Iterator[tuple[str, pd.DataFrame]]:
    """The rows of each combination, with a label such as "size = 7, p = 1"."""
    if not names:
        yield "", rows
        return
    for values, group in rows.groupby(names, sort=False):
        texts = (f"{value:g}" if isinstance(value, float) else value for value in values)
        yield ", ".join(f"{name} = {text}" for name, text in zip(names, texts, strict=True)), group


def file_name(kind: str, label: str) -> str:
    return re.sub(r"[^\w.]+", "-", f"{kind} {label}".replace(" = ", "")).strip("-")


def title_of(rows: pd.DataFrame, label: str) -> str:
    fixed = [
        name for name in ("name", "space") if rows[name].nunique() == 1 and f"{name} =" not in label
    ]
    return ", ".join([" on ".join(rows[name].iloc[0] for name in fixed), label]).strip(", ")


def density(draws: Array) -> tuple[Array, Array]:
    """A Gaussian kernel estimate with Silverman's rule, from a fine histogram."""
    quartiles = np.quantile(draws, [0.25, 0.75])
    spread = min(draws.std(), (quartiles[1] - quartiles[0]) / 1.34) or draws.std() or 1e-3
    bandwidth = 0.9 * spread * len(draws) ** -0.2
    counts, edges = np.histogram(
        draws, 2048, (draws.min() - 4 * bandwidth, draws.max() + 4 * bandwidth)
    )
    step = edges[1] - edges[0]
    reach = min(math.ceil(4 * bandwidth / step), 1023)
    kernel = np.exp(-0.5 * (np.arange(-reach, reach + 1) * step / bandwidth) ** 2)
    heights = np.convolve(counts, kernel / kernel.sum(), "same") / (len(draws) * step)
    return edges[:-1] + step / 2, heights


def legend_below(figure: Figure, axes: Iterable[Axes], columns: int) -> None:
    """One legend for all panels, outside them, where it hides no data."""
    entries: dict[str, Any] = {}
    for each in axes:
        handles, labels = each.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    figure.set_figheight(figure.get_figheight() + 0.25 * math.ceil(len(entries) / columns))
    figure.legend(
        list(entries.values()),
        list(entries),
        loc="outside lower center",
        ncols=columns,
        frameon=False,
    )
