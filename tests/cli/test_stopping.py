"""Every study here would run for hours, most of them inside one block or one set-up."""

import os
import signal
import subprocess

import pytest
from program import answer, children, command, run, write

QUICK_BLOCKS = """kind = "bootstrap"
replications = 30000000
population = { space = "grid", size = 6 }
sampling.n = 50
"""
LONG_SET_UP = """kind = "convergence"
population = { space = "gaussian", size = 2500, dimension = 30, shift = 0.1 }
distance = { name = "prw", k = 2 }
sampling.n = 2000
"""
LONG_BLOCK = """kind = "calibration"
population = { space = "gaussian", size = 100, dimension = 20, shift = 1 }
distance.name = "max-sliced"
sampling.n = 50
inference.resamples = 9999999
"""
QUICK_THEN_LONG = """kind = "calibration"
replications = 8
population = { space = "grid", size = 5 }
distance.name = "wasserstein"
sampling.n = 500
inference.resamples = [39, 9999999]
"""

# This tells a stop from a block that goes on. tests/bench measures how soon it comes.
PATIENCE = 30


def start(study, *options, ranks=0):
    words = command("run", write("study.toml", study), *options, ranks=ranks)
    return subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def ending(job):
    try:
        return job.communicate(timeout=PATIENCE)[1], job.returncode
    finally:
        job.kill()


def saved():
    return answer("show", "study.h5")["replications_done"]


@pytest.mark.parametrize("study", [QUICK_BLOCKS, LONG_SET_UP, LONG_BLOCK], ids=range(3))
@pytest.mark.parametrize("ranks", [0, 2])
def test_a_time_limit_stops_anything(study, ranks):
    messages, status = ending(start(study, "--time-limit", "00:00:02", ranks=ranks))
    assert status == 75
    assert "stopping" in messages
    assert (saved() > 0) == (study == QUICK_BLOCKS)


@pytest.mark.parametrize(
    ("stop", "ranks"), [(signal.SIGINT, 0), (signal.SIGUSR1, 2), (signal.SIGTERM, 2)]
)
def test_a_signal_saves_the_finished_blocks_at_once(stop, ranks):
    job = start(QUICK_THEN_LONG, ranks=ranks)
    assert "elapsed" in job.stderr.readline()
    assert "elapsed" in job.stderr.readline()
    job.send_signal(stop)
    _, status = ending(job)
    assert status == 75 or stop == signal.SIGTERM  # mpirun then has a status of its own
    assert saved() == 8
    assert run("show", "study.h5").stdout.startswith("unfinished")


def test_one_rank_stops_the_others_inside_their_blocks():
    job = start(LONG_BLOCK, ranks=2)
    assert "elapsed" in job.stderr.readline()
    os.kill(children(job)[-1], signal.SIGUSR1)
    assert ending(job)[1] == 75
