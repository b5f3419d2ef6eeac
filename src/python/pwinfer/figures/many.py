"""Over two groups, or subsets."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from .style import COLOURS, legend_below, panels, short

# With more, names and numbers could not be read.
MOST_NAMED = 60
MOST_NUMBERED = 14


def _differs(rows: pd.DataFrame) -> pd.Series:
    if "adjusted_p_value" not in rows:
        return pd.Series(False, rows.index)
    return rows["adjusted_p_value"].astype(float) <= 1 - rows["level"] + 1e-12


def _distance(rows: pd.DataFrame) -> str:
    return f"{rows['name'].iloc[0]} $W_{{{rows['p'].iloc[0]:g}}}$"


def _title(rows: pd.DataFrame, noun: str) -> str:
    if "adjusted_p_value" not in rows or rows["adjusted_p_value"].isna().all():
        return f"{len(rows)} {noun}"
    return f"{_differs(rows).sum()} of {len(rows)} {noun} differ after Holm's correction"


def _matrix(rows: pd.DataFrame) -> Figure:
    places, names = pd.factorize(pd.concat([rows["group_1"], rows["group_2"]]))
    first, second = places.reshape(2, -1)
    size = len(names)
    values = np.where(np.eye(size), 0.0, np.nan)
    values[first, second] = values[second, first] = rows["value"]
    side = float(np.clip(3 + 0.5 * size, 6, 14))
    figure, (axes,) = panels(1, 1, _title(rows, "pairs"), side + 1)
    figure.set_figheight(side)
    figure.colorbar(axes.imshow(values, cmap="Blues", vmin=0), label=_distance(rows), shrink=0.8)
    for i, j, differs in zip(first, second, _differs(rows), strict=True):
        text = (f"{values[i, j]:.3g}" if size <= MOST_NUMBERED else "") + "*" * differs
        colour = "white" if values[i, j] > 0.6 * np.nanmax(values) else "black"
        for x, y in ((i, j), (j, i)) if text else ():
            axes.text(x, y, text, color=colour, ha="center", va="center", size=9)
    if size <= MOST_NAMED:
        labels = [short(name) for name in names]
        axes.set_xticks(range(size), labels, rotation=45, ha="right")
        axes.set_yticks(range(size), labels)
    axes.set_xlabel("* the pair differs" if _differs(rows).any() else "")
    return figure


def _in_order(rows: pd.DataFrame) -> Figure:
    rows = rows.sort_values("value", kind="stable")
    names = rows["label"]
    has_pairs = "group_1" in rows and len(rows[["group_1", "group_2"]].drop_duplicates()) > 1
    if has_pairs:
        names = names + ": " + rows["group_1"] + " - " + rows["group_2"]
    is_named = len(rows) <= MOST_NAMED
    figure, (axes,) = panels(1, 1, _title(rows, "pairs" if has_pairs else "subsets"), 7)
    figure.set_figheight(1.8 + 0.24 * len(rows) if is_named else 6)
    places, differs = np.arange(len(rows)), _differs(rows).to_numpy()
    for shown, colour, marker, label in (
        (~differs, "0.5", "s", "not shown to differ"),
        (differs, COLOURS[0], "o", "differs"),
    ):
        own = rows[shown]
        if len(own) == 0:
            continue
        size = 6 if is_named else 2
        axes.plot(own["value"], places[shown], marker, color=colour, label=label, markersize=size)
        if "upper" in rows and own["upper"].notna().all():
            # An interval with no upper end runs off the axis.
            ends = own["upper"].clip(upper=10 * rows["value"].max())
            axes.hlines(places[shown], own["lower"], ends, colour, alpha=1 if is_named else 0.05)
    if is_named:
        axes.set_yticks(places, [short(name) for name in names])
    else:
        axes.set_ylabel("rank")
    axes.set(xlabel=_distance(rows), xlim=(0, None))
    legend_below(figure, [axes], 2)
    return figure


def many_figure(rows: pd.DataFrame) -> Figure:
    """`rows` has the columns of a result's summary."""
    made = rows[rows["value"].notna()]
    return _in_order(made) if "label" in rows else _matrix(made)
