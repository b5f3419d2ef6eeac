"""What a result file holds."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import _core

if TYPE_CHECKING:
    import pandas as pd


class Cell(Mapping[str, Any]):
    """A cell's arrays by name, each read from the file when it is asked for."""

    def __init__(
        self, path: Path, index: int, attributes: dict[str, Any], names: list[str]
    ) -> None:
        self._path, self._index, self._names = path, index, names
        self.attributes = attributes

    def __getitem__(self, name: str) -> Any:
        if name not in self._names:
            raise KeyError(name)
        values = _core.read_dataset(self._path, self._index, name)
        return np.array(values, dtype=object) if isinstance(values, list) else values

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)

    def __repr__(self) -> str:
        return f"<Cell /cells/{self._index}: {', '.join(self._names)}>"


@dataclass(frozen=True, repr=False, eq=False)
class StoredResult:
    """`summary` has a row for each of the `cells`."""

    path: Path
    attributes: dict[str, Any]
    summary: pd.DataFrame
    cells: list[Cell]

    def __repr__(self) -> str:
        return f"{self.attributes['kind']} result in {self.path}\n{self.summary}"
