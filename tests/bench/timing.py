"""What the benchmarks share: the clock, the program and the table of ratios."""

import os
import subprocess
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = ROOT / "build" / "pwinfer"


def seconds(work, repeats=3):
    """The best of a few runs, since other load only ever adds time."""
    times = []
    for _ in range(repeats):
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def pwinfer(*arguments, threads=1, ranks=0):
    launcher = ROOT / "jobs" / "mpirun.sh" if ranks else PROGRAM
    words = [launcher, *arguments] + ([] if ranks else ["--threads", threads])
    environment = {**os.environ, "RANKS": str(ranks), "THREADS": str(threads)}
    done = subprocess.run(list(map(str, words)), env=environment, capture_output=True, text=True)
    if done.returncode != 0:
        raise RuntimeError(done.stderr)
    return done.stdout


def run_study(text, **layout):
    Path("study.toml").write_text(text)
    pwinfer("run", "study.toml", "--force", **layout)


def duration(value):
    unit, scale = ("s", 1) if value >= 1 else ("ms", 1e3) if value >= 1e-3 else ("us", 1e6)
    return f"{value * scale:.3g} {unit}"


def report(case, ours, peer, theirs):
    print(
        f"| {case} | {duration(ours)} | {peer} | {duration(theirs)} | {theirs / ours:.3g} |",
        flush=True,
    )
