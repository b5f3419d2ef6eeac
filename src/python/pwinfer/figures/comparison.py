"""One comparison."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from .style import COLOURS, DASHES, panels, short

MOST_COLUMNS = 12
Values = Mapping[str, Any]


def _legend(axes: Axes) -> None:
    axes.legend(loc="upper center", bbox_to_anchor=(0.5, -0.3), ncols=2, frameon=False)


def _interval(axes: Axes, row: float, low: float, high: float | None, label: str = "") -> None:
    """An arrow stands for a missing upper end."""
    is_open = high is None or np.isinf(high)
    end = axes.get_xlim()[1] if high is None or is_open else high
    axes.plot([low, end], [row, row], color=COLOURS[0], linewidth=2, label=label, zorder=1)
    if is_open:
        axes.plot(end, row, ">", color=COLOURS[0])


def _units(values: Values) -> str:
    return "pooled standard deviations" if values["scale"] == "sd" else "the data's units"


def _size(axes: Axes, values: Values) -> None:
    axes.plot(values["value"], 0, "o", color=COLOURS[0], label="estimate")
    if "noise" in values:
        axes.axvline(values["noise"], color="0.4", linestyle=":", label="sampling noise alone")
    title = f"{values['value']:.3g}"
    if "lower" in values:
        _interval(axes, 0, values["lower"], values["upper"], f"{values['level']:.0%} interval")
        title += f" [{values['lower']:.3g}, {values['upper']:.3g}]"
    label = f"{values['name']} $W_{{{values['p']:g}}}$, in {_units(values)}"
    axes.set(title=f"Distance {title}", xlabel=label, yticks=[], xlim=(0, None))
    axes.spines["left"].set_visible(False)
    _legend(axes)


def _columns(axes: Axes, values: Values) -> None:
    names = list(values["column_tests_column"][:MOST_COLUMNS])
    rows = np.arange(len(names))
    distances = np.array(values["column_tests_distance"][:MOST_COLUMNS])
    found = np.array(values["column_tests_p_value"][:MOST_COLUMNS]) <= 1 - values["level"] + 1e-12
    for shown, face, label in ((found, COLOURS[0], "differs"), (~found, "white", "not shown to")):
        if shown.any():
            style = {"color": COLOURS[0], "markerfacecolor": face, "label": label}
            axes.plot(distances[shown], rows[shown], "o", **style)  # type: ignore[arg-type]
    ends = values.get("column_tests_lower", []), values.get("column_tests_upper", [])
    for row, low, high in zip(range(len(names)), *ends, strict=False):
        _interval(axes, row, low, high)
    axes.set_yticks(rows, [short(name) for name in names])
    kinds = set(values["column_tests_difference"][:MOST_COLUMNS])
    shares = "\n(categories, missing: share of rows)" if kinds & {"categories", "missing"} else ""
    total = len(values["column_tests_column"])
    axes.set(
        title="Columns" if total == len(names) else f"Strongest {len(names)} of {total} columns",
        xlabel=f"$W_{{{values['p']:g}}}$, in pooled standard deviations{shares}",
        xlim=(0, None),
        ylim=(len(names) - 0.5, -0.5),
    )
    _legend(axes)


def _loadings(axes: Axes, loadings: Mapping[str, float]) -> None:
    largest = sorted(loadings, key=lambda name: abs(loadings[name]))[-MOST_COLUMNS:]
    axes.barh(range(len(largest)), [loadings[name] for name in largest], color=COLOURS[0])
    axes.set_yticks(range(len(largest)), [short(name) for name in largest])
    axes.axvline(0, color="black", linewidth=0.8)
    axes.set(title="The farthest direction", xlabel="loading")


def _axis(values: Values) -> tuple[Any, str]:
    if "direction" in values:
        return values["leading_positions"], "leading direction, in pooled standard deviations"
    if "leading_positions" in values:
        units = f", in {_units(values)}" if values["scale"] == "sd" else ""
        return values["leading_positions"], short(values["leading_column"]) + units
    units = _units({"scale": "sd"} if values.get("frame_scale") == "sd" else values)
    return values["positions"], f"along that direction, in {units}"


def _samples(axes: Axes, values: Values, names: list[str]) -> None:
    positions, label = _axis(values)
    order = np.argsort(positions)
    for index, (side, name) in enumerate(zip("rs", names, strict=True)):
        # A leading space keeps a name that starts with an underscore in the legend.
        axes.step(
            positions[np.r_[order[0], order]],
            np.r_[0, np.cumsum(values[side][order])],
            DASHES[index],
            where="post",
            color=COLOURS[index],
            label=" " + short(name),
        )
    axes.set(title="Both samples", xlabel=label, ylabel="share of the sample below")
    _legend(axes)


def comparison_figure(values: Values, loadings: Mapping[str, float]) -> Figure:
    """`values` has the names of a comparison's result file."""
    names = list(values.get("group_names", ["first sample", "second sample"]))
    title = " against ".join(names)
    if "p_value" in values:
        title += f": p = {values['p_value']:.3g} ({values['test']} test)"
    figure, (size, columns, samples) = panels(3, 3, title)
    _size(size, values)
    if "column_tests_column" in values:
        _columns(columns, values)
    else:
        _loadings(columns, loadings)
    _samples(samples, values, names)
    return figure
