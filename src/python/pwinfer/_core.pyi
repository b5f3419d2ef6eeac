from os import PathLike
from pathlib import Path
from typing import Any

from .arrays import Array

_Record = list[tuple[str, int | float | str]]

version: str

_Served = tuple[str, tuple[dict[str, Any], dict[str, Any]], list[_Record]]

def options_for(command: str, /) -> list[tuple[str, str, bool, bool, object, str]]: ...
def distance(words: dict[str, list[str]], arrays: dict[str, Any], progress: bool, /) -> _Served: ...
def compare(words: dict[str, list[str]], arrays: dict[str, Any], progress: bool, /) -> _Served: ...
def run(
    study: str | PathLike[str],
    output: str | PathLike[str] | None,
    force: bool,
    checkpoint_every: float,
    time_limit: float | None,
    threads: int | None,
    progress: bool,
    /,
) -> Path | None: ...
def read_summary(path: Path, /) -> tuple[_Record, list[_Record]]: ...
def read_cells(path: Path, /) -> list[tuple[_Record, list[str]]]: ...
def read_dataset(path: Path, cell: int, name: str, /) -> Array | list[str]: ...
