"""One task through each of our interfaces."""

import subprocess
import sys
from functools import partial

import numpy as np
import pandas as pd
import pwinfer
import timing
from native import call

TASKS = ["value", "limit", "test", "interval"]
DISTANCES = ["sliced", "iprw", "max-sliced", "prw", "wasserstein"]
METHODS = {
    "limit": {"test": "limit", "interval": "none"},
    "test": {"test": "permutation", "interval": "none"},
    "compare": {"test": "permutation"},
}


def library(problem, task, options, draws=0):
    options = {"distance": "sliced", "p": 2, "k": 1, "lambda_": 0, "n_projections": 0} | options
    x, y = problem.x, problem.y
    a, b = (np.empty(0) if c is None else c.astype(float) for c in (problem.a, problem.b))
    distance = DISTANCES.index(options["distance"]), float(options["p"]), options["k"]
    extras = float(options["lambda_"]), options["n_projections"] or 0, draws
    return call(
        "perform",
        TASKS.index(task),
        x.T,
        y.T,
        a,
        b,
        len(x),
        len(y),
        x.shape[1],
        len(a),
        *distance,
        *extras,
    )


def keywords(task, options, draws):
    given = {name: value for name, value in options.items() if value is not None}
    return (
        given if task == "value" else given | METHODS[task] | {"resamples": draws, "scale": "none"}
    )


def python(problem, task, options, draws):
    function = pwinfer.distance if task == "value" else pwinfer.compare
    data = problem.x, problem.y, problem.a, problem.b
    return partial(function, *data, progress=False, **keywords(task, options, draws))


def save(problem):
    for name, points, counts in (("a.csv", problem.x, problem.a), ("b.csv", problem.y, problem.b)):
        frame = pd.DataFrame(points).add_prefix("x")
        (frame if counts is None else frame.assign(count=counts)).to_csv(name, index=False)


def program(problem, task, options, draws):
    save(problem)
    words = ["distance" if task == "value" else "compare", "a.csv", "b.csv"]
    words += [] if problem.a is None else ["--weights", "count"]
    for name, value in keywords(task, options, draws).items():
        words += ["-" * min(len(name), 2) + name.strip("_").replace("_", "-"), value]
    return partial(timing.pwinfer, *words)


def script_overhead():
    """The least that a peer's script spends on starting and on reading the saved files."""
    script = "import pandas as pd; pd.read_csv('a.csv').to_numpy(); pd.read_csv('b.csv').to_numpy()"
    return timing.seconds(partial(subprocess.run, [sys.executable, "-c", script], check=True), 2)


INTERFACES = {"C++": library, "Python": python, "program": program}
