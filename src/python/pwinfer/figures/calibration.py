"""Size, power and coverage."""

from collections.abc import Iterator

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from ..stored import StoredResult
from .style import file_name, groups, line_style, literal, panels, title_of, varying

DIFFERENCES = ["separation", "shift", "spread"]


def _draw(
    axes: Axes, rows: pd.DataFrame, across: str, method: str, rate: str, nominal: float
) -> None:
    for index, (name, group) in enumerate(rows.groupby(method, sort=False)):
        line = group.drop_duplicates(across).sort_values(across)
        axes.errorbar(
            line[across],
            line[rate],
            2 * line[f"{rate}_se"],
            label=str(name),
            capsize=2,
            **line_style(index),
        )
    axes.axhline(nominal, color="grey", linewidth=1, label="nominal")
    axes.set(
        xlabel=across,
        ylabel=f"{rate.replace('_', ' ')}, with 2 standard errors",
        ylim=(-0.03, 1.03),
    )
    axes.legend(title=method, loc="center left", bbox_to_anchor=(1, 0.5), frameon=False)


def calibration_figures(result: StoredResult) -> Iterator[tuple[str, Figure]]:
    """Against the size of the difference, with a row for each pair of sample sizes."""
    summary = result.summary
    across = next((name for name in varying(summary) if name in DIFFERENCES), "population_value")
    rates = [
        pair
        for pair in (("test", "rejection_rate"), ("interval", "coverage"))
        if pair[1] in summary
    ]
    for label, rows in groups(summary, varying(summary, [across, "n", "m", "test", "interval"])):
        sizes = list(groups(rows, ["n", "m"]))
        figure, axes = panels(len(sizes) * len(rates), len(rates), title_of(rows, label), 5.5)
        remaining = iter(axes)
        for title, part in sizes:
            level = part["level"].iloc[0]
            for (method, rate), each in zip(rates, remaining, strict=False):
                _draw(each, part, across, method, rate, level if rate == "coverage" else 1 - level)
                each.set_title(literal(title))
        yield file_name("calibration", label), figure
