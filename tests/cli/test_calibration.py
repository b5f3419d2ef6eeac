"""Short calibrations. jobs/calibration holds the full ones."""

import h5py
import numpy as np
import pytest
from program import IS_SANITIZED, ROOT, answer, datasets, run, table, write

RUNS = 200 if IS_SANITIZED else 1500
MARGIN = 3 * np.sqrt(0.05 * 0.95 / RUNS)
SPACES = ROOT / "jobs" / "calibration"


def calibrate(population, inference="", distance="p = [1, 2]", **layout):
    text = f"""kind = "calibration"
replications = {RUNS}
population = {{ {population} }}
distance = {{ {distance} }}
sampling = {{ n = 50, m = 80 }}
[inference]
resamples = 79
{inference}"""
    run("run", write("study.toml", text), "--force", **layout)
    return answer("show", "study.h5")["summary"]


@pytest.mark.parametrize(
    ("population", "inference"),
    [
        ('space = "grid", size = 3, separation = [0, 0.2, 1]', ""),
        (f'space = ["{SPACES}/kink.csv", "{SPACES}/binary.csv"], separation = [0, 1]', ""),
        (f'space = "{SPACES}/rare_mass.csv"', 'support = "known"'),
        ('space = "lognormal", size = 5000, spread = [1, 1.5]', ""),
    ],
)
def test_the_defaults_keep_their_size_and_coverage(population, inference):
    for row in calibrate(population, inference):
        assert row["coverage"] >= 0.95 - MARGIN, row
        assert row["population_value"] > 0 or row["rejection_rate"] <= 0.05 + MARGIN, row


def test_the_summary_follows_the_replications_on_any_layout():
    population, methods = 'space = "grid", size = 3', 'interval = ["slope", "bootstrap"]'
    rows = calibrate(population, methods)
    with h5py.File("study.h5") as file:
        for row in rows:
            cell = {name: data[()] for name, data in file[f"cells/{row['cell']}"].items()}
            covered = (cell["lower"] <= row["population_value"]) & (
                row["population_value"] <= cell["upper"]
            )
            assert row["coverage"] == pytest.approx(covered.mean())
            assert row["coverage_se"] == pytest.approx(covered.std() / np.sqrt(RUNS))
            assert row["rejection_rate"] == pytest.approx(np.mean(cell["p_value"] <= 0.05))
            assert row["mean_width"] == pytest.approx(np.mean(cell["upper"] - cell["lower"]))
        assert np.array_equal(file["cells/0/estimate"], file["cells/1/estimate"])
    expected = datasets("study.h5")
    calibrate(population, methods, ranks=3)
    assert datasets("study.h5") == expected


def test_the_truth_does_not_follow_the_frames_of_the_test():
    """A shift of 1 in three dimensions, seen along two directions at a time."""
    population = 'space = "gaussian", size = 200, dimension = 3, shift = 1'
    (row,) = calibrate(population, distance="n_projections = 2")
    assert row["population_value"] == pytest.approx(3**-0.5)
    with h5py.File("study.h5") as file:
        assert np.mean(file["cells/0/estimate"][()] ** 2) > 1 / 3


def test_the_test_is_that_of_compare():
    """Only the combined test of `compare` sees the second column."""
    points = [(1000 * x, y) for x in range(5) for y in (0, 1)]
    table("space.csv", points, r=[9, 1] * 5, s=[1, 9] * 5)
    (row,) = calibrate('space = "space.csv"', 'interval = "none"\ntest = "combined"', "p = 2")
    assert row["rejection_rate"] > 0.95


def test_a_study_takes_the_distances_own_test_unless_it_names_the_combined_one():
    study = """kind = "calibration"
replications = 100
population = { space = "gaussian", size = 2000, dimension = 20, shift = 0, spread = 1.2 }
sampling.n = 40
inference = { resamples = 39, interval = "none"%s }
"""
    rows = []
    for more in ("", ', test = "combined"'):
        run("run", write("study.toml", study % more), "--force")
        rows.append(answer("show", "study.h5")["summary"][0])
    assert [row["test"] for row in rows] == ["permutation", "combined"]
    assert rows[1]["rejection_rate"] > rows[0]["rejection_rate"] + 0.3
