"""Running studies, and reading result files."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from . import _core

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

FORMAT_VERSION = 1


def _open(path: Path) -> Any:
    import h5py  # late, like pandas, to keep `import pwinfer` quick

    return h5py.File(path, "r", locking=False)


def _values(dataset: Any) -> Any:
    return dataset.asstr()[()] if dataset.dtype == object else dataset[()]


class Cell(Mapping[str, Any]):
    """A cell's arrays by name, each read from the file when it is asked for."""

    def __init__(self, path: Path, group: Any) -> None:
        self._path, self._group, self._names = path, group.name, list(group)
        self.attributes: dict[str, Any] = dict(group.attrs)

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(name)
        with _open(self._path) as file:
            return _values(file[self._group][name])

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<Cell {self._group}: {', '.join(self._names)}>"


@dataclass(frozen=True, repr=False, eq=False)
class Result:
    """A result file. `summary` has a row for each of the `cells`."""

    path: Path
    attributes: dict[str, Any]
    summary: pd.DataFrame
    cells: list[Cell]

    def __repr__(self) -> str:
        return f"{self.attributes['kind']} result in {self.path}\n{self.summary}"

    def plot(self) -> dict[str, Figure]:
        """Every figure that suits this kind of result, by name."""
        from .figures import figures_of

        return dict(figures_of(self))


def load(path: str | PathLike[str]) -> Result:
    """Opens the result of a study or a comparison. Any other file raises ValueError."""
    import pandas as pd

    path = Path(path).resolve(strict=True)
    try:
        file = _open(path)
    except OSError as error:
        raise ValueError(f"cannot read {path}: {error}") from None
    with file:
        if file.attrs.get("filetype") != "pwinfer":
            raise ValueError(f"{path} is not a pwinfer result")
        if (version := file.attrs.get("format_version")) != FORMAT_VERSION:
            raise ValueError(f"{path} has format version {version}; upgrade pwinfer to read it")
        summary = pd.DataFrame({name: _values(data) for name, data in file["summary"].items()})
        cells = [Cell(path, file[f"cells/{index}"]) for index in summary["cell"]]
        return Result(path, dict(file.attrs), summary, cells)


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
