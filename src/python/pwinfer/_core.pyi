from os import PathLike
from pathlib import Path
from typing import Any

version: str

def distance(
    keywords: dict[str, Any], threads: int | None, progress: bool, /
) -> tuple[str, str]: ...
def compare(
    keywords: dict[str, Any],
    threads: int | None,
    progress: bool,
    output: str | PathLike[str] | None,
    force: bool,
    /,
) -> tuple[str, str, dict[str, Any]]: ...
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
