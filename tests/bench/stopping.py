"""How soon a study ends after it is told to stop. The target is under 2 s."""

import math
import signal
import subprocess
import tempfile
import time
from pathlib import Path

from timing import PROGRAM

# Seconds from the start: the first falls in the longer set-ups, and the second past most of them.
MOMENTS = (0.5, 4)
STOPS = {"`--time-limit`": None, "SIGUSR1": signal.SIGUSR1, "Ctrl-C": signal.SIGINT}
PATIENCE = 30


def study(kind, population, distance, n, replications=1_000_000):
    return f"""kind = "{kind}"
replications = {replications}
population = {{ {population} }}
distance = {{ {distance} }}
sampling.n = {n}
"""


def cloud(size, dimension, shift=1):
    return f'space = "gaussian", size = {size}, dimension = {dimension}, shift = {shift}'


GRID = 'space = "grid", size = 7'
MAX_SLICED = 'name = "max-sliced"'
PLANES = 'name = "prw", k = 2'
STUDIES = {
    "convergence, sliced, grid": study("convergence", GRID, "", 50, 30_000_000),
    "convergence, sliced, large cloud": study("convergence", cloud(1_000_000, 10), "", 100_000),
    "convergence, max-sliced, plane": study("convergence", cloud(20_000, 2), MAX_SLICED, 5000),
    "convergence, PRW, k = 2": study("convergence", cloud(2500, 30, 0.1), PLANES, 2000),
    "convergence, Wasserstein": study("convergence", cloud(4000, 10), 'name = "wasserstein"', 4000),
    "bootstrap, IPRW, k = 2": study("bootstrap", cloud(500, 5), 'name = "iprw", k = 2', 500),
    "bootstrap, regularised PRW": study(
        "bootstrap", cloud(1500, 10), 'name = "prw", lambda = 0.1', 1000
    ),
    "calibration, sliced, countable": study(
        "calibration", 'space = "countable", decay_r = 0.7, decay_s = 0.5', "", 1000
    ),
    "calibration, max-sliced": study("calibration", cloud(1000, 50), MAX_SLICED, 50),
    "calibration, PRW, k = 2": study("calibration", cloud(1000, 50), PLANES, 50),
}


def delay(text, stop, moment):
    """From the signal or the limit to the exit. A run aims to end before its limit."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "study.toml").write_text(text)
        words = [PROGRAM, "run", "study.toml", "--threads", "1"]
        words += [] if stop else ["--time-limit", f"00:00:{moment}"]
        due = time.perf_counter() + moment
        with subprocess.Popen(
            words, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as job:
            time.sleep(moment)
            if stop:
                due = time.perf_counter()
                job.send_signal(stop)
            try:
                messages = job.communicate(timeout=PATIENCE)[1]
            except subprocess.TimeoutExpired:
                job.kill()
                return math.inf
        if job.returncode != 75:
            raise RuntimeError(f"exit status {job.returncode}: {messages}")
        return time.perf_counter() - due


def stopping():
    """The worst of the moments, since a promise holds at all of them."""
    print(f"\n| Study | {' | '.join(STOPS)} |\n|---|{'---|' * len(STOPS)}")
    for case, text in STUDIES.items():
        worst = [max(delay(text, stop, moment) for moment in MOMENTS) for stop in STOPS.values()]
        cells = [f"{each:.2f} s" if each < math.inf else f"over {PATIENCE} s" for each in worst]
        print(f"| {case} | {' | '.join(cells)} |", flush=True)


BENCHMARKS = [stopping]
