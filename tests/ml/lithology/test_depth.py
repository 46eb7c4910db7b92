from datetime import UTC, datetime, timedelta, timezone

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from ml.errors import InputError
from ml.formats.read import open_reading
from ml.formats.reading import Drilling
from ml.lithology.depth import DepthTie, clock_shift, tie_to


def drilling(**curves):
    return Drilling({role: np.array(values, float) for role, values in curves.items()})


def spells(tie):
    return np.column_stack(tie.spells())


def between(tie, start, end):
    return [float(depth[0]) for depth in tie.depths(np.array([start]), np.array([end]))]


# 0.2 m in 20 s, a lift of 2 m, back on bottom at 50 s, then 0.4 m in 20 s.
CONNECTION = drilling(
    time=[0, 10, 20, 30, 40, 50, 60, 70],
    bit_depth=[100, 100.1, 100.2, 98.2, 99, 100.2, 100.4, 100.6],
    weight_on_bit=[50, 50, 70, 0, 0, 0, 90, 90],
)


def test_a_connection_is_off_bottom_and_takes_no_depth():
    tie = tie_to(CONNECTION, 0, 70)
    assert spells(tie) == approx(np.array([[0, 20], [50, 70]]))
    assert between(tie, 5, 55) == approx([100.05, 100.3])
    assert between(tie, 25, 45) == approx([100.2, 100.2])
    assert tie.on_bottom_s(np.array([15.0]), np.array([52.0])) == approx([7])


def test_a_clock_offset_moves_the_log_along_the_drilling():
    tie = tie_to(CONNECTION, 15, 40)
    assert spells(tie) == approx(np.array([[0, 5], [35, 40]]))
    assert tie.extent == approx((100.15, 100.3))


def test_parameters_are_means_over_new_hole_alone():
    means = tie_to(CONNECTION, 0, 70).parameters(np.array([100.0, 100.1, 101]), np.array([100.2, 100.4, 102]))
    assert means["rop"] == approx([0.2 / 20, 0.3 / 20, np.nan], nan_ok=True)
    assert means["weight_on_bit"] == approx([60, (70 + 2 * 90) / 3, np.nan], nan_ok=True)


def test_reaming_is_off_bottom_until_the_bit_passes_the_old_bottom():
    log = drilling(time=[0, 10, 20, 30, 40], bit_depth=[100, 100.1, 99.5, 99.8, 100.2])
    assert spells(tie_to(log, 0, 40)) == approx(np.array([[0, 10], [37.5, 40]]))


def test_standing_on_bottom_is_not_drilling():
    time = np.arange(91)
    log = drilling(time=time, bit_depth=np.interp(time, [0, 30, 60, 90], [100, 100.3, 100.3, 100.6]))
    assert spells(tie_to(log, 0, 90)) == approx(np.array([[0, 30], [60, 90]]))


def test_a_coarsely_recorded_depth_is_still_unbroken_drilling():
    time = np.arange(601)
    tie = tie_to(drilling(time=time, bit_depth=100 + time // 30 / 10), 0, 600)
    assert spells(tie) == approx(np.array([[0, 600]]))
    assert between(tie, 45, 315) == approx([100.15, 101.05])


def test_a_coarse_depth_loses_no_hole_at_a_connection():
    time = np.arange(701)
    hole = 100 + np.interp(time, [0, 300, 400, 700], [0, 300, 300, 600]) // 30 * 0.3
    tie = tie_to(drilling(time=time, bit_depth=hole - 2 * ((time > 300) & (time < 400))), 0, 700)
    assert spells(tie) == approx(np.array([[0, 300], [400, 700]]))
    assert np.sum(tie.base - tie.top) == approx(6)


@pytest.mark.parametrize("before", [0, 3000], ids=["not yet set", "of the last hole"])
def test_a_hole_depth_that_is_set_anew_is_not_drilling(before):
    time = np.arange(101)
    depth = np.where(time < 20, before, 500 + time / 100)
    tie = tie_to(drilling(time=time, depth=depth, bit_depth=depth), 20 if before else 0, 100)
    assert tie.extent == approx((500.2, 501))


def test_a_noisy_depth_is_nearly_all_drilling():
    time = np.arange(2000)
    depth = 100 + time * 0.003 + np.random.default_rng(0).normal(0, 0.01, len(time))
    assert np.diff(spells(tie_to(drilling(time=time, bit_depth=depth), 0, 2000))).sum() > 1950


@pytest.mark.parametrize("false", [9999, 0, np.nan])
def test_one_false_depth_changes_nothing(false):
    time = np.arange(61)
    tie = tie_to(drilling(time=time, bit_depth=np.where(time == 20, false, 100 + time / 100)), 0, 60)
    assert spells(tie) == approx(np.array([[0, 60]])) and tie.extent == approx((100, 100.6))


def test_a_false_first_depth_does_not_hide_the_drilling():
    time = np.arange(61)
    tie = tie_to(drilling(time=time, bit_depth=np.where(time == 0, 9999, 100 + time / 100)), 0, 60)
    assert tie.extent == approx((100.01, 100.6))


@pytest.mark.parametrize(("drilling_weight", "start_s"), [(80, 100), (0, 0)], ids=["working", "dead sensor"])
def test_washing_down_with_no_weight_is_off_bottom(drilling_weight, start_s):
    time = np.arange(201)
    bit, weight = np.interp(time, [0, 100, 200], [98, 100, 100.5]), (time > 100) * drilling_weight
    tie = tie_to(drilling(time=time, bit_depth=bit, weight_on_bit=weight), 0, 200)
    assert spells(tie) == approx(np.array([[start_s, 200]]))


@pytest.mark.parametrize("has_hole_depth", [True, False])
def test_running_into_old_hole_is_off_bottom(has_hole_depth):
    time = np.arange(201)
    bit = np.interp(time, [0, 100, 200], [70, 100, 100.5])
    hole = {"depth": np.maximum(bit, 100)} if has_hole_depth else {}
    assert spells(tie_to(drilling(time=time, bit_depth=bit, **hole), 0, 200)) == approx(
        np.array([[100, 200]])
    )


def test_no_depth_is_made_up_for_a_gap_in_the_drilling_log():
    time = np.r_[0:31, 600:631]
    tie = tie_to(drilling(time=time, bit_depth=100 + time / 100), 0, 630)
    assert spells(tie) == approx(np.array([[0, 30], [600, 630]]))
    assert between(tie, 599.5, 610) == approx([106, 106.1])


@pytest.mark.parametrize(
    ("log", "shift_s", "message"),
    [
        (CONNECTION, 7270, "starts 2.0 h after the drilling log ends"),
        (CONNECTION, -50, "ends 30 s before the drilling log starts"),
        (CONNECTION, 25, "no new hole while"),
        (drilling(time=[0, 1, 2], bit_depth=[5, 4, 5]), 0, "no new hole anywhere"),
        (drilling(depth=[1, 2], rop=[3, 4]), 0, "depth against time"),
        (Drilling(CONNECTION.curves, unstated=("bit_depth",)), 0, "unit of its depths"),
    ],
)
def test_a_tie_that_gives_no_depth_says_why(log, shift_s, message):
    with pytest.raises(InputError, match=message):
        tie_to(log, shift_s, 20)


def test_clocks_are_compared_in_their_own_zones():
    noon = datetime(2026, 3, 4, 12)
    oslo = noon.replace(tzinfo=timezone(timedelta(hours=1)))
    assert clock_shift(noon + timedelta(minutes=2), noon) == 120
    assert clock_shift(noon.replace(tzinfo=UTC), oslo) == 3600
    with pytest.raises(InputError, match="vibration log's"):
        clock_shift(noon, oslo)


def test_typed_depths_are_spread_evenly():
    assert between(DepthTie.steady(1000, 1010, 200), 50, 100) == approx([1002.5, 1005])


def test_a_real_log_in_which_the_bit_only_moves_makes_no_hole(shared_data):
    path = shared_data / "files" / "volve_F9_witsml_time_log.xml"
    with open_reading(path) as reading, pytest.raises(InputError, match="no new hole"):
        tie_to(reading.data, 0, 1e6)


@given(
    st.lists(
        st.tuples(st.integers(10, 40), st.floats(0.002, 0.04), st.integers(3, 30)), min_size=1, max_size=6
    ),
    st.floats(-500, 5),
    st.booleans(),
)
def test_any_run_of_stands_gives_back_its_own_times_and_depths(stands, shift_s, has_hole_depth):
    """Each stand is so many seconds of drilling at a speed, then so many with the bit a metre up."""
    hole, bit, expected = [2000.0], [2000.0], []
    for drilling_s, speed, lifted_s in stands:
        expected.append((len(hole) - 1, len(hole) - 1 + drilling_s))
        new = list(hole[-1] + speed * np.arange(1, drilling_s + 1))
        hole += new + [new[-1]] * lifted_s
        bit += new + [new[-1] - 1] * (lifted_s - 1) + [new[-1]]
    time = np.arange(len(hole))
    log = drilling(time=time, bit_depth=bit, **({"depth": hole} if has_hole_depth else {}))
    tie = tie_to(log, shift_s, 2000)
    assert spells(tie) == approx(np.maximum(np.array(expected) - shift_s, 0), abs=1e-5)
    moments = np.array([start + 7.3 for start, _ in expected]) - shift_s
    depths = tie.depths(moments, moments)[0]
    assert depths == approx(np.interp(moments + shift_s, time, hole), abs=1e-6)
    assert tie.times(depths, depths)[0] == approx(moments, abs=1e-5)
