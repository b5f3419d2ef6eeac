"""Runs the program under test."""

import json
import os
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = os.environ.get("PWINFER", str(ROOT / "build" / "pwinfer"))
DATA = Path(os.environ.get("PWINFER_DATA", ROOT.parent / "shared" / "data"))

IS_SANITIZED = bool(os.environ.get("PWINFER_SANITIZE"))

needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="the public data sets are absent")


def command(*arguments, ranks=0):
    launcher = []
    if ranks:
        launcher = ["mpirun", "--quiet", "--oversubscribe", "--bind-to", "none", "-np", ranks]
        launcher += ["-x", "ASAN_OPTIONS=detect_leaks=0"]  # Open MPI never frees its plug-ins
        launcher += ["--allow-run-as-root"] if os.geteuid() == 0 else []
    return [str(word) for word in (*launcher, PROGRAM, *arguments)]


def run(*arguments, ranks=0, status=0, stdin=""):
    done = subprocess.run(
        command(*arguments, ranks=ranks),
        input=stdin,
        capture_output=True,
        text=True,
        timeout=600,
        check=False,
    )
    assert done.returncode == status, done.stderr
    return done


def answer(*arguments, **options):
    return json.loads(run(*arguments, "--json", **options).stdout)


def refusal(*arguments, **options):
    """The one message of a run that must exit 2."""
    done = run(*arguments, status=2, **options)
    assert done.stdout == ""
    assert len(done.stderr.splitlines()) == 1, done.stderr
    return done.stderr


def children(job):
    tasks = Path(f"/proc/{job.pid}/task").glob("*/children")
    return [int(pid) for task in tasks for pid in task.read_text().split()]


def instruction_sets():
    """Those of this machine, the best first."""
    return refusal("show", "none", "--instruction-set", "?").split("it has ")[1].strip().split(", ")


def write(path, text):
    Path(path).write_text(text)
    return path


def table(path, points, **columns):
    """Saves points as columns x0, x1, ... beside the named columns."""
    points = np.asarray(points, dtype=float).reshape(len(points), -1)
    header = ",".join([f"x{j}" for j in range(points.shape[1])] + list(columns))
    rows = np.column_stack([points, *columns.values()])
    np.savetxt(path, rows, fmt="%.17g", delimiter=",", header=header, comments="")
    return path


def space(points, r, s):
    """The arguments for one support with two weight columns."""
    return table("space.csv", points, r=r, s=s), "--weights", "r,s"


def grid(side):
    axis = np.linspace(0, 1, side)
    return np.array([(x, y) for x in axis for y in axis])


def reference_weights(size):
    i = np.arange(size)
    return i + 1, i * i % 11 + 1


def datasets(path):
    """The bytes of every dataset in a result, by name."""
    with h5py.File(path) as file:
        groups = [file["summary"], *file["cells"].values()]
        return {
            f"{group.name}/{name}": data[()].tolist()
            if data.dtype == object
            else data[()].tobytes()
            for group in groups
            for name, data in group.items()
        }
