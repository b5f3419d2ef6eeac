"""The distances beyond the sliced one."""

import h5py
import numpy as np
import ot
import ot.dr
import pytest
from program import (
    DATA,
    ROOT,
    answer,
    datasets,
    grid,
    needs_data,
    reference_weights,
    refusal,
    run,
    space,
    table,
    write,
)
from scipy.optimize import linprog
from scipy.stats import ks_2samp

BLUR = 1 / (1 + np.e)
SLAB = [(i / 10, y, z) for i in range(1, 11) for y in (-1e-3, 1e-3) for z in (-1e-3, 1e-3)]
CROSS = [(2, 0), (-2, 0), (0, 1), (0, -1)], [1, 1, 0, 0], [0, 0, 1, 1]
GRID = grid(3), *reference_weights(9)


def two_points(scale):
    return [(0, 0, 0), (scale, 2 * scale, 2 * scale)], [1, 0], [0, 1]


@pytest.mark.parametrize(
    ("weighted", "name", "strength", "cost"),
    [
        (([0, 1], [1, 1], [1, 1]), "wasserstein", 1, BLUR),
        (([0, 1, 7], [1, 1, 0], [1, 1, 0]), "wasserstein", 1, BLUR),
        (([0, 1, 30, 31], [1, 1, 0, 0], [0, 0, 1, 1]), "wasserstein", 1, 900 + BLUR),
        (([0, 1], [3, 1], [1, 3]), "wasserstein", 0.001, 0.5),
        ((grid(7), *reference_weights(49)), "wasserstein", 0, 0.221473264861**2),
        *[(two_points(scale), "prw", 0.1, 9 * scale**2) for scale in (1, 30, 0.01)],
        *[(CROSS, "prw", strength, 4) for strength in (0, 0.5, 1)],
        (GRID, "prw", 1, 0.4809461803**2),
        (GRID, "prw", 0.1, 0.2346230740**2),
        (GRID, "max-sliced", 0, 0.1936491673**2),
        ((SLAB, *reference_weights(40)), "prw", 1, 0.3806196806**2),
        ((SLAB, *reference_weights(40)), "prw", 0.01, 0.1871122896**2),
    ],
)
def test_known_costs(weighted, name, strength, cost):
    result = answer("distance", *space(*weighted), "--distance", name, "--lambda", strength)
    assert result["value"] ** 2 == pytest.approx(cost, abs=1e-9)


def test_planes():
    result = answer("distance", *space(*two_points(1)), "--distance", "iprw", "-k", 2)
    assert result["value"] == pytest.approx(6**0.5, abs=1e-12)
    frames = write("frames.csv", "a,b,c,d,e,f,weight\n1,0,0,0,1,0,1\n0,1,0,0,0,1,3\n")
    options = "--distance", "iprw", "-k", 2, "--projections", frames
    assert answer("distance", *space(*two_points(1)), *options)["value"] ** 2 == pytest.approx(
        29 / 4
    )


def pot_frame(x, y, a, b, strength, k):
    """From the longest step with which POT stays finite."""
    for step in (0.3, 0.03, 0.003):
        _, frame = ot.dr.projection_robust_wasserstein(
            x, y, a, b, step, reg=strength, k=k, random_state=1
        )
        if np.isfinite(frame).all():
            break
    return frame


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_the_value_is_pots_at_our_frame_and_above_that_at_its_own():
    random = np.random.default_rng(1)
    for _ in range(200):
        dimension = random.integers(2, 5)
        k, strength = random.integers(1, min(dimension, 3)), 0.01 ** random.uniform()
        x, y = (random.normal(0, 0.3, (random.integers(5, 21), dimension)) for _ in range(2))
        a, b = random.dirichlet(np.ones(len(x))), random.dirichlet(np.ones(len(y)))
        files = table("a.csv", x, w=a), table("b.csv", y, w=b)
        options = "--weights", "w", "--distance", "prw", "-k", k, "--lambda", strength
        result = answer("distance", *files, *options, "--threads", 1)
        theirs = pot_frame(x, y, a, b, strength, k)
        ours, at_theirs = (
            ot.sinkhorn2(
                a, b, ot.dist(x @ frame, y @ frame), strength, numItermax=10**6, stopThr=1e-11
            )
            for frame in (np.array(result["frame"]), theirs)
        )
        assert result["value"] ** 2 == pytest.approx(ours, abs=1e-8)
        assert result["value"] ** 2 >= at_theirs - 1e-8


def test_the_limit_is_the_maximum_over_the_dual_face():
    """Each draw of the reference is an explicit linear programme, with many optimal duals."""
    points, r, s = grid(2), np.array([2, 1, 1, 2]) / 6, np.array([1, 2, 2, 1]) / 6
    table("space.csv", points, r=r, s=s)
    text = """kind = "convergence"
population.space = "space.csv"
distance.name = "wasserstein"
sampling.n = 9"""
    run("run", write("study.toml", text))
    costs = ot.dist(points)
    cost = ot.emd2(r, s, costs)
    pairs = np.hstack([np.kron(np.eye(4), np.ones((4, 1))), np.kron(np.ones((4, 1)), np.eye(4))])
    random = np.random.default_rng(1)

    def draw():
        noise = [
            random.multivariate_normal(0 * w, (np.diag(w) - np.outer(w, w)) / 2) for w in (r, s)
        ]
        face = linprog(-np.ravel(noise), pairs, costs.ravel(), [np.r_[r, s]], [cost], (-9, 9))
        return -face.fun / (2 * cost**0.5)

    with h5py.File("study.h5") as file:
        assert ks_2samp(file["cells/0/limit"], [draw() for _ in range(1000)]).pvalue > 0.001


@needs_data
@pytest.mark.parametrize(
    ("arguments", "value"),
    [
        ("penguins.csv --by species --groups Adelie,Chinstrap --exclude year", 2.022),
        ("winequality-red.csv winequality-white.csv --exclude quality", 3.530),
    ],
)
def test_real_files_reach_their_max_sliced_values(arguments, value):
    words = [DATA / word if word.endswith(".csv") else word for word in arguments.split()]
    assert answer("distance", *words, "--scale", "sd", "--distance", "max-sliced")["value"] >= value


# A shift of 3 shows in full, or as one column of three. Lambda adds at most itself to the cost.
@pytest.mark.parametrize(
    ("options", "least", "most"),
    [
        ([], 3**0.5, 3**0.5),
        (["--distance", "prw", "--lambda", 1], 3, 10**0.5),
        (["--distance", "wasserstein"], 3, 3),
    ],
)
def test_compare_says_where_and_by_how_much(options, least, most):
    random = np.random.default_rng(1)
    misses = 0
    for _ in range(12):
        files = (
            table("a.csv", random.normal(size=(80, 3))),
            table("b.csv", random.normal([0, -3, 0], size=(80, 3))),
        )
        result = answer("compare", *files, "--resamples", 39, *options)
        assert result["loadings"]["x1"] < -0.95
        misses += not result["interval"][0] < least <= most < result["interval"][1]
    assert misses <= 2  # at 5% each, more come twice in a hundred
    assert "Where?     x1   higher in a.csv" in run("compare", *files).stdout


def test_a_regularised_comparison_sees_a_narrow_sample():
    random = np.random.default_rng(1)
    files = (
        table("a.csv", random.normal(0, 0.05, (30, 2))),
        table("b.csv", random.normal(0, 0.3, (300, 2))),
    )
    options = "--distance", "prw", "--lambda", 1, "--resamples", 199
    report = run("compare", *files, *options, "--test", "permutation").stdout
    assert "p = 0.005 (permutation at lambda = 0" in report
    assert "against itself" in report
    assert "only for lambda = 0" in refusal("compare", *files, *options, "--test", "bootstrap")


def test_a_solve_that_cannot_converge_is_an_error():
    options = "--distance", "wasserstein", "--lambda", 1e-30
    assert "did not converge" in run("distance", *space(*GRID), *options, status=1).stderr


@pytest.mark.parametrize(
    "distance",
    ['name="prw", lambda=[0, 0.5]', 'name="prw", k=2', 'name="iprw", k=2, n_projections=6'],
)
def test_studies_give_the_same_bits_on_any_layout(distance):
    text = f"""kind = "bootstrap"
replications = 140
limit_draws = 20
population = {{ space = "slab", size = 2, separation = [0, 1] }}
distance = {{ {distance} }}
sampling.n = 60
inference.resamples = 40"""
    run("run", write("study.toml", text), "--threads", 1)
    expected = datasets("study.h5")
    run("run", "study.toml", "--force", "--threads", 2, ranks=2)
    assert datasets("study.h5") == expected


def test_the_slab_study_converges_with_warm_starts():
    text = (ROOT / "jobs" / "prw_convergence.toml").read_text().replace("[3, 7, 10]", "3")
    run("run", write("study.toml", text.replace("25, 50, 100, 1000, 5000", "25, 5000")))
    few, many = answer("show", "study.h5")["summary"]
    assert many["ks"] < 1.95 * np.sqrt(2 / 20_000) < few["ks"]
    assert (many["warm_start"], many["pilot_misses"]) == (1, 0)


def test_the_pilot_refuses_warm_starts_where_the_maximum_moves():
    text = """kind = "convergence"
replications = 50
population = { space = "gaussian", size = 15, dimension = 3, shift = 0.1 }
distance.name = "max-sliced"
sampling.n = 10"""
    run("run", write("study.toml", text))
    (row,) = answer("show", "study.h5")["summary"]
    assert row["warm_start"] == 0 < row["pilot_misses"]


COUNTABLE = """kind = "convergence"
replications = 10
[population]
space = "countable"
weights = "power"
decay_r = 5
decay_s = 6
tolerance = [0.05, 0.001]
[distance]
name = "wasserstein"
[sampling]
n = 10"""


def test_countable_spaces_keep_their_error_bound():
    run("run", write("study.toml", COUNTABLE))
    coarse, fine = answer("show", "study.h5")["summary"]
    assert (
        0 < abs(coarse["population_value"] - fine["population_value"]) < coarse["value_error_bound"]
    )
    assert fine["limit_error_bound"] < coarse["limit_error_bound"]
    with h5py.File("study.h5") as file:
        assert file["cells/0/s"][0] == pytest.approx(945 / np.pi**6, abs=1e-13)


def test_countable_weights_need_summable_roots():
    message = refusal("run", write("study.toml", COUNTABLE.replace("decay_s = 6", "decay_s = 2")))
    assert "line 7" in message
    assert "not summable" in message
