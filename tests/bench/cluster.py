"""Threads, ranks, checkpoints and longer runs. The peer is pwinfer itself."""

import subprocess
from functools import partial
from pathlib import Path

from sliced import grid_study
from timing import PROGRAM, ROOT, pwinfer, report, run_study, seconds

UNEVEN = """kind = "convergence"
replications = 30000
population = { space = "grid", size = [2, 3, 14] }
sampling.n = [100, 1000]
"""


def scaling():
    even = grid_study(2, 400_000, [25, 50, 100, 200, 500, 1000, 2000, 5000])
    for case, text, unit in (
        ("even", even, "threads"),
        ("even", even, "ranks"),
        ("uneven", UNEVEN, "ranks"),
    ):
        one, two = (seconds(partial(run_study, text, **{unit: count}), 2) for count in (1, 2))
        report(f"study with {case} cells, 2 {unit}", two, f"1 {unit[:-1]}", one)


def checkpoints():
    """A save every 10 ms makes the cost of one measurable."""
    Path("study.toml").write_text(grid_study(2, 1_000_000))
    for interval in (1, 0.01):
        run = partial(pwinfer, "run", "study.toml", "--force", "--checkpoint-every")
        report(
            f"a checkpoint every {interval} s",
            seconds(partial(run, interval)),
            "one at the end",
            seconds(partial(run, 1e9)),
        )


def growth():
    text = (ROOT / "jobs" / "iprw_convergence.toml").read_text()
    times, peaks = [], []
    for replications in (20_000, 200_000):
        times.append(seconds(partial(run_study, text.replace("20000", str(replications)))))
        words = ["/usr/bin/time", "-f", "%M", PROGRAM, "run", "study.toml", "--force"]
        peaks.append(int(subprocess.run(words, capture_output=True).stderr.split()[-1]) // 1000)
    report(
        f"Figures 1 to 3 ({peaks[0]} MB)",
        times[0],
        f"ten times the replications ({peaks[1]} MB)",
        times[1],
    )


BENCHMARKS = [scaling, checkpoints, growth]
