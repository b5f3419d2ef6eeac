"""Runs the named benchmarks, or all, and prints a Markdown table."""

import contextlib
import sys
import tempfile

import cluster
import comparison
import exact
import hardware
import interfaces
import interval
import large
import many
import power
import regularised
import sizes
import sliced
import stopping
import survey
import validity

BENCHMARKS = {
    work.__name__: work
    for module in (
        survey,
        sliced,
        comparison,
        regularised,
        exact,
        interfaces,
        cluster,
        sizes,
        large,
        many,
        hardware,
        stopping,
        validity,
        interval,
        power,
    )
    for work in module.BENCHMARKS
}

if __name__ == "__main__":
    names = sys.argv[1:] or list(BENCHMARKS)
    if unknown := set(names) - set(BENCHMARKS):
        sys.exit(f"unknown benchmarks {sorted(unknown)}; there are {list(BENCHMARKS)}")
    print("| Case | pwinfer | Peer | Its time | Ratio |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for name in names:
            BENCHMARKS[name]()
