import csv
import io
import shutil
import subprocess
import tomllib
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import ROOT, answer, datasets, refusal, run, table, write
from scipy import stats

STUDY = """kind = "bootstrap"
replications = 700
[population]
space = ["grid", "slab"]
size = 3
separation = [0, 1]
[distance]
p = [1, 2]
[sampling]
n = [40, 80]
[inference]
resamples = 300
"""


def summary(study):
    run("run", study, "--output", "result.h5", "--force")
    return answer("show", "result.h5")["summary"]


def test_every_layout_gives_the_same_bits():
    write("study.toml", STUDY)
    run("run", "study.toml")
    expected = datasets("study.h5")
    for ranks in (1, 2, 3):
        for threads in (1, 2):
            run("run", "study.toml", "--force", "--threads", threads, ranks=ranks)
            assert datasets("study.h5") == expected


def test_workers_share_no_stream():
    table("space.csv", np.sqrt(np.arange(30)), r=np.arange(30) + 1, s=np.ones(30))
    text = 'kind="convergence"\nreplications=101\npopulation.space="space.csv"\nsampling.n=999'
    draws = []
    for ranks in (1, 2, 3):
        run("run", write("study.toml", text), "--force", ranks=ranks)
        with h5py.File("study.h5") as file:
            draws.append(file["cells/0/finite"][()].tolist())
    assert draws[0] == draws[1] == draws[2]
    assert len(set(draws[0])) == 101


def test_the_result_has_the_documented_layout():
    run("run", write("study.toml", STUDY))
    subprocess.run(["h5dump", "study.h5"], check=True, capture_output=True)
    with h5py.File("study.h5") as file:
        assert (file.attrs["filetype"], file.attrs["format_version"]) == ("pwinfer", 1)
        assert (file.attrs["kind"], file.attrs["seed"]) == ("bootstrap", "1")
        assert tomllib.loads(file.attrs["study"])["limit_draws"] == 700
        cell = file["cells/5"]
        assert set(cell) == {"points", "r", "s", "finite", "limit", "bootstrap", "r_hat", "s_hat"}
        assert cell["points"][1].tolist() == [0, 0.5]
        assert (cell.attrs["n"], cell.attrs["separation"]) == (80, 1)
        assert cell["limit"] == file["cells/4/limit"]
        for name, first, second in [
            ("ks", "finite", "limit"),
            ("ks_bootstrap_finite", "bootstrap", "finite"),
            ("ks_bootstrap_limit", "bootstrap", "limit"),
        ]:
            expected = stats.ks_2samp(cell[first], cell[second]).statistic
            assert file["summary"][name][5] == pytest.approx(expected)
        resolved = file.attrs["study"]
    run("run", write("resolved.toml", resolved))
    assert datasets("resolved.h5") == datasets("study.h5")


def test_adding_cells_changes_no_other():
    few = summary(write("few.toml", STUDY.replace("[40, 80]", "80").replace("[1, 2]", "2")))
    many = summary(write("many.toml", STUDY))
    assert [row | {"cell": 0} for row in few] == [row | {"cell": 0} for row in many[3::4]]


def test_the_papers_convergence_study():
    rows = summary(ROOT / "jobs" / "iprw_convergence.toml")
    for size in (3, 5, 7):
        null, other = (
            [row["ks"] for row in rows if (row["size"], row["separation"]) == (size, separation)]
            for separation in (0, 1)
        )
        noise = 1.95 * np.sqrt(2 / 20_000)
        assert max(null[3:]) < noise < null[0]
        assert other == sorted(other, reverse=True)
        assert other[-1] < other[0] / 4


def test_the_papers_bootstrap_study():
    # One observed pair can be untypical, so the order must hold for the median over seeds.
    text = (ROOT / "jobs" / "iprw_bootstrap.toml").read_text()
    studies = (write("s.toml", text.replace("seed = 1", f"seed = {seed}")) for seed in range(1, 8))
    fit = np.median([[row["ks_bootstrap_finite"] for row in summary(s)] for s in studies], axis=0)
    assert max(fit[1:4]) < fit[0]
    assert min(fit[5:]) > fit[4]


def test_show_prints_the_table_of_the_run():
    name = table("=a,b.csv", [0, 1], r=[1, 2], s=[2, 1])
    text = f'kind="convergence"\nreplications=9\npopulation.space="{name}"\nsampling.n=[5,6]'
    assert run("run", write("study.toml", text)).stdout == run("show", "study.h5").stdout
    rows = list(csv.DictReader(io.StringIO(run("show", "study.h5", "--csv").stdout)))
    assert [(row["space"], row["n"]) for row in rows] == [("'=a,b.csv", "5"), ("'=a,b.csv", "6")]
    assert "cannot read study.toml" in refusal("show", "study.toml")


def test_a_finished_result_is_kept():
    run("run", write("study.toml", STUDY))
    before = Path("study.h5").read_bytes()
    assert "already finished" in run("run", "study.toml").stderr
    assert "--force" in refusal("run", write("study.toml", "seed = 2\n" + STUDY))
    assert Path("study.h5").read_bytes() == before


def test_results_of_the_first_format_still_open():
    shutil.copy(ROOT / "tests" / "io" / "format_1.hdf5", "old.h5")
    assert [row["n"] for row in answer("show", "old.h5")["summary"]] == [10, 20]


@pytest.mark.parametrize("ranks", [0, 3])
@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("size = 3", "sise = 3", "line 5: unknown key 'population.sise'"),
        ("p = [1, 2]", "p = [1, 0.5]", "line 8: p must be"),
        ("n = [40, 80]", 'n = "many"', "line 10: sampling.n must be a number"),
        ('"slab"', '"absent.csv"', "line 4: cannot open absent.csv"),
        ("700", "[700", "study.toml, line"),
        ("bootstrap", "convergence", "line 12: inference.resamples has no meaning"),
    ],
)
def test_bad_studies_leave_no_file(old, new, message, ranks):
    assert message in refusal("run", write("study.toml", STUDY.replace(old, new)), ranks=ranks)
    assert [path.name for path in Path().iterdir()] == ["study.toml"]


def test_an_unwritable_output_is_refused_before_computing():
    endless = write("study.toml", STUDY.replace("700", "100000000"))
    assert "cannot write absent/x.h5" in refusal("run", endless, "--output", "absent/x.h5", ranks=2)
