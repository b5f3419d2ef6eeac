"""Running studies, and reading result files."""

from __future__ import annotations

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from . import _core
from .stored import Cell, StoredResult

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Result(StoredResult):
    """A result file. `summary` has a row for each of the `cells`."""

    def plot(self) -> dict[str, Figure]:
        """Every figure that suits this kind of result, by name."""
        from .figures import figures_of

        return dict(figures_of(self))


def load(path: str | PathLike[str]) -> Result:
    """Opens the result of a study or a comparison. Any other file raises ValueError."""
    import pandas as pd  # late, to keep `import pwinfer` quick

    path = Path(path).resolve(strict=True)
    attributes, rows = _core.read_summary(path)
    cells = [
        Cell(path, index, dict(record), names)
        for index, (record, names) in enumerate(_core.read_cells(path))
    ]
    return Result(path, dict(attributes), pd.DataFrame(map(dict, rows)), cells)


def run(
    study: str | PathLike[str],
    output: str | PathLike[str] | None = None,
    *,
    force: bool = False,
    checkpoint_every: float = 60,
    time_limit: float | None = None,
    threads: int | None = None,
    progress: bool = True,
) -> Result:
    """Runs a study file on this machine's threads, or resumes it, and loads the result.

    Ctrl-C saves the work. So does `time_limit`, in seconds, which then raises TimeoutError.
    """
    finished = _core.run(study, output, force, checkpoint_every, time_limit, threads, progress)
    if finished is None:
        raise TimeoutError("the work is saved; the same call resumes it")
    return load(finished)
