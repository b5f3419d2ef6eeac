"""When the program joins a launcher's ranks, and when it runs alone."""

import os
import re
import shlex
import subprocess
from pathlib import Path

import pytest
from program import PROGRAM, command, refusal, run, write

TASK = ["distance", "a.csv", "b.csv"]
DISTANCE = shlex.join([PROGRAM, *TASK])
SYSTEM_PYTHON = "/usr/bin/python3"  # its mpi4py has the program's MPI


@pytest.fixture(autouse=True)
def samples(in_a_scratch_folder, monkeypatch):
    monkeypatch.setenv("ASAN_OPTIONS", "detect_leaks=0")  # Open MPI never frees its plug-ins
    for name, value in zip("abc", (0, 1, 5), strict=True):
        write(f"{name}.csv", f"v\n{value}\n")


def launch(ranks, *words, status=0):
    launcher = command(ranks=ranks)[:-1]
    done = subprocess.run([*launcher, *words], capture_output=True, text=True, timeout=120)
    assert done.returncode == status, done.stderr
    return done


def values(done):
    return sorted(re.findall(r"W2 = (\d+)", done.stdout))


def test_a_lone_rank_runs_many_commands():
    done = launch(1, "sh", "-ec", f"{PROGRAM} --version; {DISTANCE}; {DISTANCE}")
    assert values(done) == ["1", "1"]


def test_wrapped_ranks_join_after_asking_for_the_version():
    script = f"{PROGRAM} --version; env time {DISTANCE}; true"
    assert values(launch(2, "sh", "-ec", script)) == ["1"]


def test_a_second_start_of_mpi_is_explained():
    done = launch(2, "sh", "-ec", f"{DISTANCE}; {DISTANCE}", status=2)
    assert "only once" in done.stderr


@pytest.mark.parametrize("ranks", [0, 1, 2])
def test_a_call_from_an_mpi_program_runs_alone(ranks):
    script = f"""
import subprocess
from mpi4py import MPI
subprocess.run({DISTANCE!r} + " && true", shell=True, check=True)
MPI.COMM_WORLD.Barrier()
"""
    assert values(launch(ranks, SYSTEM_PYTHON, "-c", script)) == ["1"] * max(ranks, 1)


def test_slurms_count_binds_only_its_tasks(monkeypatch):
    monkeypatch.setenv("SLURM_STEP_NUM_TASKS", "4")
    run("--version")
    run(*TASK)
    monkeypatch.setenv("SLURM_TASK_PID", str(os.getpid()))
    assert "--mpi=pmix" in refusal(*TASK)


def test_ranks_must_have_one_task(monkeypatch):
    first = [PROGRAM, *TASK, ":", "-np", "1", PROGRAM]
    other = [*first, "distance", "a.csv", "c.csv"]
    assert "different arguments" in launch(1, *other, status=2).stderr
    assert "--nonsense" in launch(1, *first, *TASK, "--nonsense", status=2).stderr
    assert values(launch(1, *first, *TASK, "--threads", "1")) == ["1"]
    monkeypatch.setenv("PWINFER_MPI", "off")
    assert values(launch(1, *other)) == ["1", "5"]


def test_another_mpis_launcher_is_refused(monkeypatch):
    monkeypatch.setenv("PMI_RANK", "1")
    monkeypatch.setenv("PMI_SIZE", "4")
    monkeypatch.setenv("PATH", "")  # with no ssh
    assert "4 tasks were started (PMI_SIZE)" in refusal(*TASK)


def test_an_mpi_without_threads_is_refused():
    source = """
int PMPI_Init_thread(int*, char***, int, int*);
int MPI_Init_thread(int* count, char*** words, int wanted, int* provided) {
  return PMPI_Init_thread(count, words, 0, provided);
}
"""
    subprocess.run(["cc", "-shared", "-fPIC", write("single.c", source), "-osingle.so"], check=True)
    settings = ["LD_PRELOAD=./single.so", "ASAN_OPTIONS=detect_leaks=0:verify_asan_link_order=0"]
    assert "MPI_THREAD_SERIALIZED" in launch(2, "env", *settings, PROGRAM, *TASK, status=1).stderr


def test_libraries_are_not_sought_in_the_current_folder():
    build = Path(PROGRAM).parent
    for file in [PROGRAM, *build.glob("src/*.so"), *build.glob("python/pwinfer/*.so")]:
        entries = subprocess.check_output(["readelf", "--dynamic", file], text=True)
        for path in re.findall(r"R(?:UN)?PATH.*\[(.*)\]", entries):
            assert all(path.split(":")), file
