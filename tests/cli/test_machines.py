"""Other processors and smaller memories, both simulated."""

import platform
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import IS_SANITIZED, PROGRAM, command, datasets, instruction_sets, run, table, write

STUDY = """kind = "bootstrap"
replications = 1500
population = { space = "gaussian", size = 40, dimension = 3, shift = 1 }
distance = { p = 1.7, n_projections = 6 }
sampling.n = 30
inference.resamples = 300
"""


def result_on(instruction_set):
    run("run", write("study.toml", STUDY), "--instruction-set", instruction_set, "--output", "x.h5")
    found = datasets("x.h5")
    Path("x.h5").unlink()
    return found


def test_the_instruction_set_changes_the_last_bits():
    best, *_, least = instruction_sets()
    assert result_on(best) != result_on(least)


def test_a_resumed_run_takes_the_instruction_set_of_its_checkpoint():
    least = instruction_sets()[-1]
    run("run", write("study.toml", STUDY), "--instruction-set", least, "--shard", "0/2")
    run("run", "study.toml")
    assert datasets("study.h5") == result_on(least)
    with h5py.File("study.h5") as file:
        assert file.attrs["instruction_set"] == least


@pytest.mark.skipif(IS_SANITIZED or platform.machine() != "x86_64", reason="needs plain x86 code")
def test_ranks_on_different_processors_agree_on_the_lesser_set():
    processor, lesser = (
        ("Haswell", "AVX2") if "AVX3" in instruction_sets() else ("Westmere", "SSE4")
    )
    # An AVX2 machine would otherwise use other mathematical functions than the older one.
    same_functions = ["env", "GLIBC_TUNABLES=glibc.cpu.hwcaps=-FMA,-AVX2"] * (lesser == "SSE4")
    random = np.random.default_rng(1)
    files = [table(name, random.normal(size=(30, 3))) for name in ("a.csv", "b.csv")]
    for task in (["run", write("study.toml", STUDY)], ["compare", *files, "-p", "1.7"]):
        mixed = [*task, "--output", "mixed.h5", "--force"]
        second = ":", "-np", "1", "qemu-x86_64", "-cpu", processor, PROGRAM, *mixed
        alone = command(*task, "--output", "alone.h5", "--force", "--instruction-set", lesser)
        for words in ([*command(*mixed, ranks=1), *second], alone):
            done = subprocess.run([*same_functions, *words], capture_output=True, timeout=300)
            assert done.returncode == 0, done.stderr
        assert datasets("mixed.h5") == datasets("alone.h5")


def in_cgroup(megabytes, *arguments, ranks=0):
    """Runs the program where the root of a mocked hierarchy has that limit, in both versions."""
    Path("cgroup/memory").mkdir(parents=True, exist_ok=True)
    for name in ("memory.max", "memory/memory.limit_in_bytes"):
        write(f"cgroup/{name}", f"{megabytes}000000\n")
    mock = ["unshare", "--mount", "sh", "-c", 'mount --bind cgroup /sys/fs/cgroup && "$@"', "sh"]
    if IS_SANITIZED or subprocess.run([*mock, "true"], capture_output=True).returncode:
        pytest.skip("a mocked hierarchy needs root, and a sanitiser needs more memory")
    words = [*mock, *command(*arguments, ranks=ranks)]
    return subprocess.run(words, capture_output=True, text=True, timeout=300)


def clouds(rows, dimension):
    random = np.random.default_rng(1)
    return [table(name, random.normal(size=(rows, dimension))) for name in ("a.csv", "b.csv")]


def test_a_cgroup_limits_the_costs_and_the_advice_helps():
    task = "distance", *clouds(2000, 2), "--distance", "wasserstein"
    done = in_cgroup(120, *task, "--threads", 2)
    assert done.returncode == 2
    assert "--mem" in done.stderr
    assert "--threads" in done.stderr
    assert in_cgroup(120, *task, "--threads", 1).returncode == 0


def test_the_ranks_of_a_node_share_its_limit():
    task = "compare", *clouds(2000, 2), "--distance", "wasserstein", "--threads", 1
    done = in_cgroup(120, *task, ranks=2)
    assert done.returncode == 2
    assert "by each of 2 ranks on this node; start fewer ranks" in done.stderr


def test_work_that_outgrows_the_limit_is_refused():
    done = in_cgroup(100, "compare", *clouds(400_000, 3), "--threads", 1)
    assert done.returncode == 2
    assert "--bins" in done.stderr


def test_a_population_that_cannot_fit_is_refused():
    done = in_cgroup(200, "run", write("study.toml", STUDY.replace("size = 40", "size = 5000000")))
    assert done.returncode == 2
    assert "population.size" in done.stderr
