"""Times, and weights with an index."""

import numpy as np
import pandas as pd
import pwinfer
import pytest

TIMES = np.array(["1931-05-06T07:08:09.123", "2024-02-29T23:59:59.999"], "datetime64[ms]")
SPANS = TIMES - np.datetime64("1920-01-01")


@pytest.mark.parametrize(
    "holder",
    [
        np.asarray,
        list,
        pd.Series,
        pd.Index,
        pd.Categorical,
        lambda times: np.array(list(times), dtype=object),
        lambda times: list(pd.Series(times)),
    ],
)
@pytest.mark.parametrize("times", [TIMES, SPANS])
def test_times_count_in_days_whatever_their_unit(times, holder):
    fine = times.astype(f"{times.dtype.kind}8[ns]")
    assert pwinfer.distance(holder(fine), times).value == 0
    later = times + np.timedelta64(36, "h")
    assert pwinfer.distance(holder(fine), later).value == pytest.approx(1.5)


@pytest.mark.parametrize("holder", [pd.Series, pd.Index, list])
def test_a_time_zone_does_not_move_an_instant(holder):
    local = pd.DatetimeIndex(TIMES.astype("datetime64[ns]"), tz="UTC").tz_convert("Asia/Tokyo")
    assert pwinfer.distance(holder(local), TIMES).value == 0


def test_not_a_time_is_a_missing_value():
    with pytest.raises(ValueError, match="finite"):
        pwinfer.distance(np.append(TIMES, np.datetime64("NaT")), TIMES)
    x, y = pd.DataFrame({"v": [0, 4, 9]}), pd.DataFrame({"v": [0]})
    result = pwinfer.distance(x, y, pd.to_timedelta(["3D", "24h", None]), p=1)
    assert (result.value, result.details["groups"][0]["dropped"]) == (1, 1)


@pytest.mark.parametrize("column", ["v", ["v"]])
def test_a_series_of_weights_matches_by_index(column):
    x = pd.DataFrame({"v": [0, 10, 20]}).sort_values("v", ascending=False)[column]
    y, weights = pd.DataFrame({"v": [0]})[column], pd.Series([8, 1, 1])
    assert pwinfer.distance(x, y, weights, p=1).value == pytest.approx(3)
    assert pwinfer.distance(y, x, None, weights, p=1).value == pytest.approx(3)
    assert pwinfer.distance(x, y, weights.to_numpy(), p=1).value == pytest.approx(17)
    for labels in ([0, 1, 3], [0, 1, 1]):
        with pytest.raises(ValueError, match="index of x_weights"):
            pwinfer.distance(x, y, weights.set_axis(labels))
    repeated = [each.set_axis([7, 7, 7]) for each in (x, weights)]
    assert pwinfer.distance(repeated[0], y, repeated[1], p=1).value == pytest.approx(17)


def test_the_weights_of_projections_match_by_index():
    frames = {"projections": pd.DataFrame(np.eye(2))[::-1], "projection_weights": pd.Series([3, 1])}
    assert pwinfer.distance([[0, 0]], [[4, 0]], p=1, **frames).value == pytest.approx(3)
