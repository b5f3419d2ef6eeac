import subprocess
from pathlib import Path

import numpy as np
import ot
import pandas as pd
import pytest
from program import (
    DATA,
    IS_SANITIZED,
    answer,
    command,
    grid,
    needs_data,
    reference_weights,
    refusal,
    run,
    space,
    table,
    write,
)

EXACT_CASES = [
    ([5, 0, 2], [5, 2, 3], [1, 6, 3], 1, 2),
    ([5, 0, 2], [5, 2, 3], [1, 6, 3], 2, 6.4**0.5),
    ([5, 0, 2], [5, 2, 3], [1, 6, 3], 3, 23 ** (1 / 3)),
    ([0, 1], [3, 1], [1, 3], 1, 0.5),
    *[([(0, 0, 0), (1, 2, 2)], [1, 0], [0, 1], p, 3 / (p + 1) ** (1 / p)) for p in (1, 1.5, 2, 3)],
    ([0, 0.01], [1, 0], [0, 1], 200, 0.01),
    ([0, 100], [1, 0], [0, 1], 200, 100),
    (1e8 + np.arange(4), [1, 0, 1, 0], [0, 1, 0, 1], 2, 1),
    ([0, 2, 3, 1, 1e12], [1, 1, 0, 0, 2], [0, 0, 1, 1, 2], 2, 0.5**0.5),
    ([0, 0, 1], [1, 0, 1], [0, 1, 1], 2, 0),
    ([0, 1, 3], [1, 0, 0], [0, 0, 1], 2, 3),
    ([(4, 4)], [1], [1], 2, 0),
    (range(6), range(1, 7), range(6, 0, -1), 1, 5 / 3),
    (grid(7), *reference_weights(49), 1, 0.115517336828),
    (grid(7), *reference_weights(49), 2, 0.140544264600),
    (grid(7), *reference_weights(49), 3, 0.158358418164),
]


@pytest.mark.parametrize(("points", "r", "s", "p", "value"), EXACT_CASES)
def test_exact_cases(points, r, s, p, value):
    result = answer("distance", *space(points, r, s), "-p", p)
    assert result["value"] == pytest.approx(value, abs=1e-10)
    assert result["standard_error"] == 0


def test_given_directions():
    files = table("a.csv", [(0, 0)]), table("b.csv", [(3, 4)])
    axes = write("axes.csv", "1,0\n0,1\n")
    assert answer("distance", *files, "--projections", axes)["value"] == pytest.approx(12.5**0.5)
    named = write("named.csv", "weight,x1,x0\n3,0,1\n1,1,0\n")
    assert answer("distance", *files, "--projections", named)["value"] == pytest.approx(10.75**0.5)


@pytest.mark.parametrize("p", [1, 1.5, 2, 3])
@pytest.mark.parametrize("dimension", [2, 7])
def test_equals_pot_on_supplied_directions(p, dimension):
    random = np.random.default_rng(dimension)
    x, y = random.normal(size=(300, dimension)), random.exponential(size=(211, dimension))
    a, b = random.dirichlet(np.ones(300)), random.dirichlet(np.ones(211))
    directions = random.normal(size=(40, dimension))
    directions /= np.linalg.norm(directions, axis=1, keepdims=True)
    files = table("a.csv", x, mass=a), table("b.csv", y, mass=b)
    options = "--weights", "mass", "-p", p, "--projections", table("directions.csv", directions)
    expected = ot.sliced_wasserstein_distance(x, y, a, b, p=p, projections=directions.T)
    assert answer("distance", *files, *options)["value"] == pytest.approx(expected, abs=1e-10)


def test_the_four_forms_agree():
    points, r, s = (
        np.array([(0, 1, 5), (2, 0, 3), (4, 4, 4), (1, 7, 2)]),
        [2, 0, 1, 3],
        [1, 3, 1, 1],
    )
    x, y = np.repeat(points, r, axis=0), np.repeat(points, s, axis=0)[::-1]
    forms = [
        (table("x.csv", x), table("y.csv", y)),
        (table("r.csv", points, n=r), table("s.csv", points, n=s), "--weights", "n"),
        (table("all.csv", [*x, *y], group=[0] * 6 + [1] * 6), "--by", "group"),
        space(points, r, s),
    ]
    values = {answer("distance", *form, "--scale", "sd")["value"] for form in forms}
    piped = answer("distance", "-", "y.csv", "--scale", "sd", stdin=Path("x.csv").read_text())
    assert values == {piped["value"]}


@needs_data
@pytest.mark.parametrize(
    ("arguments", "value", "error"),
    [
        (
            "penguins.csv --by species --groups Adelie,Chinstrap --exclude year --scale sd",
            1.0195,
            1e-4,
        ),
        ("winequality-red.csv winequality-white.csv --exclude quality --scale sd", 1.1136, 5e-4),
        ("china_rgb16.csv flower_rgb16.csv --weights count", 99.65, 0.03),
        ("brambles.csv --by age --groups 0,1", 0.055558, 5e-7),
    ],
)
def test_real_files(arguments, value, error):
    words = [DATA / word if word.endswith(".csv") else word for word in arguments.split()]
    result = answer("distance", *words)
    assert result["value"] == pytest.approx(
        value, abs=4 * np.hypot(error, result["standard_error"])
    )
    assert 0 < result["standard_error"] <= 0.002 * value


@pytest.mark.skipif(IS_SANITIZED, reason="ASan keeps freed memory")
def test_memory_does_not_follow_the_directions():
    random = np.random.default_rng(1)
    files = (
        table("a.csv", random.normal(size=(100, 5))),
        table("b.csv", random.normal(size=(100, 5))),
    )

    def peak_kilobytes(directions):
        words = [
            "/usr/bin/time",
            "-f",
            "%M",
            *command("distance", *files, "--n-projections", directions),
        ]
        done = subprocess.run(words, capture_output=True, text=True, check=True)
        return int(done.stderr.split()[-1])

    assert peak_kilobytes(1_000_000) < peak_kilobytes(1000) + 4000


@pytest.mark.parametrize("ranks", [0, 2])
@pytest.mark.parametrize(
    ("second", "options", "message"),
    [
        (None, [], "cannot open b.csv"),
        ("x,w\n1,-1\n", [], "b.csv, line 2: the weight -1"),
        ("x,w\n1,0\n", [], "all zero"),
        ("x,w\n1,1\ninf,1\n", [], "b.csv, line 3"),
        ("y,w\n1,1\n", [], "column x"),
        ("x,w\n1,1\n", ["-p", "0.5"], "p must be"),
        ("x,w\n1,1\n", ["--colour"], "--colour"),
    ],
)
def test_bad_input_gives_one_message(second, options, message, ranks):
    write("a.csv", "x,w\n0,1\n")
    if second:
        write("b.csv", second)
    assert message in refusal("distance", "a.csv", "b.csv", "--weights", "w", *options, ranks=ranks)


def test_reports_once_under_mpirun():
    write("b.csv", "\ufeffx,label\n3,u\n")
    report = run("distance", "-", "b.csv", stdin="x,label\n1,v\nNA,w\n", ranks=2).stdout
    assert report.count("sliced W2 = 2") == 1
    assert "1 row dropped" in report
    assert "label (text)" in report


@pytest.mark.parametrize(
    "style",
    [{}, {"sep": ";", "decimal": ","}, {"lineterminator": "\r\n"}, {"quoting": 2}, {"sep": "\t"}],
)
def test_a_long_table_is_read_to_the_bit(style):
    random = np.random.default_rng(5)
    x, y = random.normal(size=(2, 1500, 3)) * [1, 1e-6, 1e5]
    x[::7, 0] = x[::7, 0].round()
    x[1000, 1] = np.nan
    for name, points in (("a.csv", x), ("b.csv", y)):
        pd.DataFrame(points).add_prefix("x").assign(kind="a").to_csv(name, **style)
    found = answer("distance", "a.csv", "b.csv", "--scale", "sd")
    clean = table("x.csv", np.delete(x, 1000, 0)), table("y.csv", y)
    assert found["value"] == answer("distance", *clean, "--scale", "sd")["value"]
    assert found["groups"][0]["dropped"] == 1

    frame = pd.DataFrame(y).add_prefix("x").astype(object)
    frame.iloc[1234, 2] = "1.2.3x"
    frame.to_csv("b.csv", **{**style, "sep": ",", "decimal": "."})
    assert "b.csv, line 1236: '1.2.3x'" in refusal("distance", "a.csv", "b.csv")


def test_limits_are_checked_before_the_work():
    write("wide.csv", ("1," * 100_000 + "1\n") * 3)
    assert "limit of 100000 columns" in refusal("distance", "wide.csv", "wide.csv")
    assert "p must be" in refusal("distance", "absent.csv", "absent.csv", "-p", 10_001)
    assert "negative" in refusal("distance", "absent.csv", "absent.csv", "--seed", -1)


@pytest.mark.parametrize("gap", [" ", "\u00a0", "\u202f"])
def test_spaces_may_group_thousands(gap):
    Path("a.csv").write_bytes(f"g;x;y\na;1{gap}234,5;1\nb;-12{gap}000{gap}000;1\n".encode())
    found = answer("distance", "a.csv", "--by", "g", "--columns", "x")
    assert found["value"] == pytest.approx(12_001_234.5, rel=1e-14)
