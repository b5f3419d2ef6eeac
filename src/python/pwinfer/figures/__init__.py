"""The figures of a result."""

from collections.abc import Iterator

from matplotlib.figure import Figure

from ..stored import StoredResult
from .calibration import calibration_figures
from .comparison import comparison_figure
from .laws import bootstrap_figures, density_figures, ks_figures
from .many import many_figure


def figures_of(result: StoredResult) -> Iterator[tuple[str, Figure]]:
    """Each figure with a name that is safe in a file name."""
    kind = result.attributes["kind"]
    if kind == "convergence":
        yield from density_figures(result)
        yield from ks_figures(result)
    elif kind == "bootstrap":
        yield from bootstrap_figures(result)
    elif kind == "calibration":
        yield from calibration_figures(result)
    elif kind == "comparisons":
        yield "comparisons", many_figure(result.summary)
    else:
        cell, row = result.cells[0], result.summary.iloc[0].to_dict()
        loadings = dict(zip(cell["columns"], cell["loadings"], strict=True))
        values = {str(name): value for name, value in row.items()} | dict(cell)
        yield "comparison", comparison_figure(values, loadings)
