import os
import random
import resource
import shutil
import signal
import subprocess
import time
from pathlib import Path

import pytest
from program import (
    ROOT,
    answer,
    children,
    command,
    datasets,
    instruction_sets,
    refusal,
    run,
    table,
    write,
)

STUDY = """kind = "bootstrap"
replications = 30000
population = { space = "grid", size = [3, 6], separation = [0, 1] }
sampling.n = [50, 500]
"""
FOLDER = Path("study.h5.checkpoints")
KILLS = int(os.environ.get("PWINFER_KILLS", 8))


@pytest.fixture(scope="module")
def uninterrupted(tmp_path_factory):
    folder = tmp_path_factory.mktemp("uninterrupted")
    run("run", write(folder / "study.toml", STUDY), "--output", folder / "study.h5")
    return datasets(folder / "study.h5")


def start(*options, ranks=0):
    words = command("run", "study.toml", *options, ranks=ranks)
    return subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def saved():
    return answer("show", "study.h5")["replications_done"]


def wait_until(condition, job):
    while job.poll() is None and not condition():
        time.sleep(0.0002)


def half_done(text=STUDY):
    run("run", write("study.toml", text), "--shard", "0/2")


def test_kills_at_random_moments_change_nothing(uninterrupted):
    write("study.toml", STUDY)
    chance = random.Random(1)
    kills = 0
    while kills < KILLS:
        ranks, before = chance.choice([0, 2, 3]), set(FOLDER.glob("*"))
        with start(
            "--checkpoint-every", 0.02, "--threads", chance.choice([1, 2]), ranks=ranks
        ) as job:
            wait_until(lambda before=before: set(FOLDER.glob("*")) - before, job)
            time.sleep(chance.uniform(0, 0.25))
            if chance.random() < 0.4:  # in the middle of a write
                wait_until(lambda before=before: set(FOLDER.glob("*.tmp")) - before, job)
            try:
                victims = children(job) if ranks else [job.pid] * (job.poll() is None)
                for pid in victims[-1:] if chance.random() < 0.5 else victims:
                    os.kill(pid, signal.SIGKILL)
            except (ProcessLookupError, FileNotFoundError):
                pass  # it has just finished
            kills += job.wait(120) != 0
        if Path("study.h5").exists():
            assert datasets("study.h5") == uninterrupted
            Path("study.h5").unlink()
    run("run", "study.toml")
    assert datasets("study.h5") == uninterrupted
    assert not FOLDER.exists()


def test_shards_share_the_work_and_leave_the_result_to_a_plain_run(uninterrupted):
    write("study.toml", STUDY)
    jobs = [start("--shard", f"{index}/3") for index in range(3)]
    assert [job.communicate() and job.returncode for job in jobs] == [0, 0, 0]
    assert saved() == answer("show", "study.h5")["replications_total"]
    run("run", "study.toml")
    assert datasets("study.h5") == uninterrupted


def test_two_runs_on_one_output(uninterrupted):
    write("study.toml", STUDY)
    jobs = [start("--checkpoint-every", 0.01, "--threads", 1) for _ in range(2)]
    assert [job.communicate() and job.returncode for job in jobs] == [0, 0]
    assert datasets("study.h5") == uninterrupted


def test_more_ranks_than_blocks():
    write(
        "study.toml",
        'kind="convergence"\nreplications=200\nsampling.n=9\n[population]\nspace="grid"\nsize=3',
    )
    run("run", "study.toml")
    expected = datasets("study.h5")
    run("run", "study.toml", "--force", "--threads", 1, ranks=32)
    assert datasets("study.h5") == expected


@pytest.mark.parametrize("finished", [False, True])
def test_a_larger_study_reuses_what_is_done(uninterrupted, finished):
    half_done(STUDY.replace("30000", "1000").replace("[50, 500]", "50"))
    if finished:
        run("run", "study.toml")
    assert "resuming with" in run("run", write("study.toml", STUDY), "--force").stderr
    assert datasets("study.h5") == uninterrupted


@pytest.mark.parametrize(
    "damage", [lambda data: data[:-800], lambda data: data[:900] + b"\xff\0" + data[902:]]
)
def test_a_damaged_checkpoint_is_done_again(uninterrupted, damage):
    half_done()
    (path,) = FOLDER.iterdir()
    path.write_bytes(damage(path.read_bytes()))
    assert f"{path} is damaged" in run("run", "study.toml").stderr
    assert datasets("study.h5") == uninterrupted


def test_other_work_is_refused_and_kept():
    table("space.csv", [0, 1], r=[1, 2], s=[2, 1])
    text = 'kind = "convergence"\npopulation.space = "space.csv"\nsampling.n = 50\n'
    half_done(text)
    before = saved()
    assert "`n = 50`" in refusal("run", write("study.toml", text.replace("50", "60")), ranks=2)
    assert "`replications = 20000`" in refusal(
        "run", write("study.toml", text + "replications = 9")
    )
    longer = text.replace("50", "[50, 60]") + "replications = 30000\ndistance.p = 3"
    assert "`p = 2`" in refusal("run", write("study.toml", longer))
    assert "without `m = 7`" in refusal("run", write("study.toml", text + "sampling.m = 7"))
    write("study.toml", text)
    lowest = instruction_sets()[-1]
    assert "draws different numbers" in refusal("run", "study.toml", "--instruction-set", lowest)
    table("space.csv", [0, 1], r=[1, 3], s=[2, 1])
    assert "different input data" in refusal("run", "study.toml", "--force")
    assert saved() == before


def test_work_by_other_code_is_not_mixed_in():
    """Version 0.1.0 saved half of this calibration, by a method that gave other numbers."""
    FOLDER.mkdir()
    shutil.copy(ROOT / "tests" / "io" / "calibration_0_1_0.checkpoint", FOLDER)
    text = """kind = "calibration"
replications = 16
population = { space = "gaussian", size = 50, dimension = 3, shift = 1 }
sampling.n = 10
inference.resamples = 39"""
    assert "draws different numbers" in refusal("run", write("study.toml", text))
    assert saved() == 8


@pytest.mark.skipif(
    os.environ.get("PWINFER_SANITIZE") == "thread", reason="ThreadSanitizer writes a large file"
)
@pytest.mark.parametrize("kilobytes", [100, 2500])
def test_a_failed_write_leaves_earlier_work_whole(uninterrupted, kilobytes):
    """The limit stops a checkpoint, or with more room the result."""
    half_done()
    before = saved()
    done = subprocess.run(
        command("run", "study.toml"),
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000 * kilobytes,) * 2),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1
    assert done.stderr.splitlines()[-1].startswith("pwinfer: cannot write study.h5")
    assert saved() >= before
    run("run", "study.toml")
    assert datasets("study.h5") == uninterrupted


def test_a_full_disk_ends_all_ranks_with_one_message(uninterrupted):
    Path("disk").mkdir()
    mount = "mount -t tmpfs -o size=1m none disk"
    if subprocess.run(["unshare", "--mount", "sh", "-c", mount], capture_output=True).returncode:
        pytest.skip("mounting a small disk needs root")
    words = command(
        "run",
        write("study.toml", STUDY),
        "--output",
        "disk/study.h5",
        "--checkpoint-every",
        0.01,
        ranks=2,
    )
    script = f'{mount}; "$@"; status=$?; cp -r disk kept; exit $status'
    done = subprocess.run(
        ["unshare", "--mount", "sh", "-c", script, "sh", *words], capture_output=True, text=True
    )
    assert done.returncode == 1
    assert done.stderr.count("pwinfer:") == done.stderr.count("No space left on device") == 1
    shutil.move("kept" / FOLDER, FOLDER)
    assert "damaged" not in run("run", "study.toml").stderr
    assert datasets("study.h5") == uninterrupted


def test_a_solver_failure_ends_all_ranks_and_names_its_cell():
    text = """kind = "calibration"
population = { space = "grid", size = 3 }
distance = { name = "wasserstein", lambda = 1e-30 }
sampling.n = 20"""
    message = run("run", write("study.toml", text), status=1, ranks=2).stderr
    assert message.startswith("pwinfer: cell 0")
    assert message.count("did not converge") == 1


def test_a_dry_run_lists_the_cells_and_writes_nothing():
    lines = run("run", write("study.toml", STUDY), "--dry-run").stdout.splitlines()
    assert lines[2].split()[-3:] == ["seconds", "memory_mb", "disk_mb"]
    assert len(lines) == 3 + 8 + 2
    assert os.listdir() == ["study.toml"]


def test_warns_of_threads_without_cores():
    files = table("a.csv", [0]), table("b.csv", [1])
    assert "threads share" in run("distance", *files, "--threads", os.cpu_count() + 1).stderr
