"""The hottest kernels in processor cycles, to set beside the hardware's limits."""

import json
import subprocess

from timing import ROOT


def hardware():
    words = ["--benchmark_filter=hardware", "--benchmark_format=json", "--benchmark_repetitions=5"]
    output = subprocess.check_output([ROOT / "build" / "pwinfer_bench", *words])
    times = {}
    for run in json.loads(output)["benchmarks"]:
        if run["run_type"] == "iteration":
            times.setdefault(run["name"].removeprefix("hardware_"), []).append(run["real_time"])
    print("\n| Kernel | Time for one item | Cycles |\n|---|---|---|")
    for name, runs in times.items():
        print(f"| {name} | {min(runs):.3g} ns | {min(runs) / min(times['cycle']):.3g} |")


BENCHMARKS = [hardware]
