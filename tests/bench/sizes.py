"""How time and memory grow, and how soon input past a limit is refused."""

import resource
import subprocess
import time
from pathlib import Path

import numpy as np
from front_ends import save
from problems import Problem
from timing import PROGRAM, duration

# Each command's options, and its usual rows a side, coordinates, frames and resamples.
USUAL = [
    ("distance", {"rows": 20_000, "d": 10, "--n-projections": 500}),
    ("distance --distance max-sliced", {"rows": 20_000, "d": 10}),
    ("distance --distance iprw -k 2", {"rows": 200, "d": 10, "--n-projections": 40}),
    ("distance --distance wasserstein", {"rows": 600, "d": 10}),
    ("distance --distance prw -k 2 --lambda 1", {"rows": 300, "d": 10}),
]


def save_clouds(rows, dimension):
    x, y = np.random.default_rng(3).normal(size=(2, rows, dimension))
    y[:, :2] = 1.2 * y[:, :2] + 0.3
    save(Problem("", x, y))


def cost(words, repeats):
    """The least seconds and megabytes of a few runs."""
    runs = []
    for _ in range(repeats):
        start = time.perf_counter()
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", PROGRAM, *map(str, words)],
            capture_output=True,
            check=True,
        )
        runs.append((time.perf_counter() - start, int(done.stderr.split()[-1]) * 1024 / 1e6))
    return np.min(runs, axis=0)


def tenfold():
    print("\n| Command | Usual | Ten times | Time | Memory |\n|---|---|---|---|---|")
    for command, usual in USUAL:

        def at(rows, d, command=command, **options):
            save_clouds(rows, d)
            return cost([*command.split(), "a.csv", "b.csv", *sum(options.items(), ())], 2)

        base = at(**usual)
        for name, size in usual.items():
            growth = at(**usual | {name: 10 * size}) / base
            print(
                f"| `{command}` | {duration(base[0])}, {base[1]:.0f} MB "
                f"| {name.strip('-')} from {size:,} | x {growth[0]:.1f} | x {growth[1]:.1f} |",
                flush=True,
            )


def past_limits():
    """Makes the files, and returns the commands with a part of each one's message."""
    save_clouds(20_000, 3)
    with open("large.csv", "w") as file:
        file.truncate(2**34 + 1)
    Path("long.csv").write_bytes(b"1\n" * (10**8 + 1))
    Path("wide.csv").write_text(("1.5," * 10**5 + "1\n") * 200)
    Path("far.csv").write_text("x\n1\n1e151\n")
    Path("heavy.csv").write_text("x,r,s\n0,2e12,1\n1,1,1\n")
    study = 'kind = "convergence"\npopulation = {{ space = "grid", size = {} }}\nsampling.n = {}\n'
    Path("long.toml").write_text(study.format(3, 10) + "#" * 2**20)
    Path("cells.toml").write_text(study.format(list(range(2, 400)), list(range(1, 400))))
    Path("draws.toml").write_text("replications = 100000001\n" + study.format(3, 10))
    Path("sample.toml").write_text(study.format(3, 10**12 + 1))
    Path("grid.toml").write_text(study.format(3001, 10))
    Path("dense.toml").write_text(study.format(200, 10**6) + 'distance.name = "wasserstein"')
    return {
        "distance large.csv a.csv": "16 GiB",
        "distance long.csv a.csv": "100000000 lines",
        "distance wide.csv a.csv": "100000 columns",
        "distance far.csv far.csv": "1e+150",
        "distance a.csv b.csv -p 10001": "p must be",
        "distance a.csv b.csv -p 17 --distance prw --lambda 1": "at most 16",
        "distance a.csv b.csv --n-projections 1000000001": "1000000000",
        "distance a.csv b.csv --threads 4097": "4096",
        "distance a.csv b.csv --distance wasserstein": "GB of memory",
        "distance a.csv b.csv --distance iprw -k 2": "GB of memory",
        "distance a.csv b.csv --distance prw -k 2": "GB of memory",
        "compare a.csv b.csv --distance prw --lambda 1": "GB of memory",
        "compare a.csv b.csv --resamples 100000001": "100000000",
        "compare a.csv b.csv --sizes 1000000000001,5": "1000000000000",
        "compare heavy.csv --weights r,s": "1000000000000",
        "run long.toml": "1 MiB",
        "run cells.toml": "100000 cells",
        "run draws.toml": "100000000",
        "run sample.toml": "1000000000000",
        "run grid.toml": "3000",
        "run dense.toml": "GB of memory",
    }


def limits():
    print("\n| Past a limit, under a cap of 2 GB | Refused after |\n|---|---|")
    for command, message in past_limits().items():
        start = time.perf_counter()
        done = subprocess.run(
            [PROGRAM, *command.split()],
            capture_output=True,
            text=True,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (2 * 10**9,) * 2),
        )
        print(f"| `{command}` | {duration(time.perf_counter() - start)} |", flush=True)
        assert done.returncode == 2 and message in done.stderr, done.stderr


BENCHMARKS = [tenfold, limits]
