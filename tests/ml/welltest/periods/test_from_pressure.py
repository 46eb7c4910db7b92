from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.periods import record_without_a_test, simulated_case, start_errors
from ml.formats.inputs import Inputs
from ml.formats.reading import Gauge
from ml.formats.units import HOUR
from ml.welltest.gauge_run import GaugeRun
from ml.welltest.periods import find_periods, find_timeline
from tests.simulated_wells import FLOW_THEN_SHUT_IN, in_hours, line_source, record

NOTHING = Inputs()


def found(gauge):
    return in_hours(find_periods(gauge, NOTHING))


def last_stage(gauge):
    return find_timeline(gauge, NOTHING).stages[-1]


def from_hour(gauge, hour):
    kept = gauge.time >= hour * HOUR
    return replace(gauge, time=gauge.time[kept] - gauge.time[kept][0], pressure=gauge.pressure[kept])


def test_a_producer_is_not_taken_for_an_injector():
    assert found(record()) == [("drawdown", 2), ("buildup", 26)]


def test_an_injector_is_not_taken_for_a_producer():
    assert found(record(((2, -100), (26, 0)))) == [("injection", 2), ("falloff", 26)]


def test_a_steady_producer_that_is_shut_in_now_and_then_is_still_a_producer():
    rates = ((-20_000, 100), (60, 0), (62, 100), (110, 0), (140, 100), (190, 0), (196, 100))
    periods = found(record(rates, hours=240, step=60))
    assert [period for period in periods if period[0] != "drawdown"] == [
        ("buildup", h) for h in (60, 110, 190)
    ]


def test_one_buildup_in_steady_production_is_not_an_injection():
    assert ("buildup", 30) in found(record(((-20_000, 100), (30, 0), (54, 100)), hours=90))


@given(scale=st.floats(1e-7, 1e3), stretch=st.floats(1e-3, 1e3))
@settings(max_examples=10)
def test_the_units_of_pressure_and_time_do_not_matter(scale, stretch):
    gauge = record(((2, 60), (12, 100), (26, 0)))
    periods = find_periods(Gauge(gauge.time * stretch, gauge.pressure * scale, None), NOTHING)
    assert [period.kind for period in periods] == ["drawdown", "drawdown", "buildup"]
    assert periods[-1].start / stretch == pytest.approx(26 * HOUR, abs=1)


@pytest.mark.parametrize("permeability_md", [5, 5000])
def test_trips_and_gradient_stops_are_no_periods_however_small_the_test(permeability_md):
    run = GaugeRun(62 * HOUR, 20, trip=1.5 * HOUR, noise=20, spikes=8)
    time, pressure = run.record(
        lambda t: line_source(t, FLOW_THEN_SHUT_IN, permeability_md), np.random.default_rng(1)
    )
    periods = find_periods(Gauge(time, pressure, "Pa"), NOTHING)
    assert in_hours(periods) == [("drawdown", 2), ("buildup", 26)]
    assert periods[-1].end == pytest.approx(60.5 * HOUR, abs=60)


@pytest.mark.parametrize(
    "rates",
    [((2, 100), (14, 50), (26, 0)), ((2, 100), (10, 40), (18, 100), (26, 0))],
    ids=["then shut", "then up"],
)
def test_a_cut_in_rate_is_no_buildup(rates):
    assert [period for period in found(record(rates)) if period[0] != "drawdown"] == [("buildup", 26)]


def test_a_record_that_ends_on_a_cut_in_rate_has_no_buildup():
    assert found(record(((2, 100), (26, 50)))) == [("drawdown", 2), ("drawdown", 26)]


@pytest.mark.parametrize("late", [0, 5, 12, 17])
def test_a_shut_in_between_readings_is_placed_between_them(late):
    rates = ((2, 100), (26 + late / HOUR, 0))
    stage = last_stage(record(rates, lag=900))
    assert stage.period.start == pytest.approx(26 * HOUR + late, abs=3)
    assert stage.start_pressure == pytest.approx(line_source(np.array([26 * HOUR]), rates)[0], abs=300)


def test_the_rates_of_earlier_flows_are_read_from_the_pressures():
    rates = ((2, 40), (12, 80), (22, 0), (40, 120), (52, 0))
    starts, shares = np.array(last_stage(record(rates, hours=80)).steps).T
    assert starts / HOUR == pytest.approx([hour for hour, _ in rates], abs=0.01)
    assert shares / shares[-2] == pytest.approx([rate / 120 for _, rate in rates], abs=0.02)


def test_the_producing_time_is_stated_as_an_assumption():
    assert "24 h of flow" in " ".join(last_stage(record()).assumptions)


def test_no_producing_time_is_made_up_when_the_flow_began_before_the_record():
    stage = last_stage(from_hour(record(), 20))
    assert (stage.period.kind, stage.steps) == ("buildup", ())
    assert "does not show when the flow began" in " ".join(stage.assumptions)


def test_a_file_may_be_all_buildup_or_all_drawdown():
    assert found(from_hour(record(), 26)) == [("buildup", 0)]
    assert found(from_hour(record(hours=26), 2)) == [("drawdown", 0)]


def test_a_sparse_table_is_cut_at_its_own_row():
    elapsed = np.array([0.1, 0.25, 0.5, 1, 2, 5, 10, 24])
    time = np.r_[0, elapsed, 24 + elapsed] * HOUR
    gauge = Gauge(time, np.round(line_source(time, ((0, 100), (24, 0)), lag=1500), -3), "Pa")
    assert found(gauge) == [("drawdown", 0), ("buildup", 24)]


@pytest.mark.parametrize("rows", [30, 100, 300])
@pytest.mark.parametrize("lag", [3, 60, 600])
def test_the_corner_of_a_table_that_thins_out_with_time_is_no_spike(rows, lag):
    elapsed = np.geomspace(2, 24 * HOUR, rows)
    time = np.r_[0, elapsed, 24 * HOUR + elapsed]
    pressure = line_source(time, ((0, 100), (24, 0)), lag=lag, permeability_md=5, skin=1)
    stage = last_stage(Gauge(time, pressure + np.random.default_rng(0).normal(0, 100, len(time)), "Pa"))
    assert (stage.period.kind, stage.period.start) == ("buildup", pytest.approx(24 * HOUR, abs=3))
    assert stage.start_pressure == pytest.approx(pressure[rows], abs=500)


def test_a_buildup_that_is_all_storage_is_found_in_even_readings():
    time = np.arange(0, 10 * HOUR, 30)
    assert found(Gauge(time, 2e7 + 50 * time, "Pa")) == [("buildup", 0)]
    assert found(Gauge(time, 2e7 - 4e5 * np.expm1(-time / time[-1] / 2), "Pa")) == [("buildup", 0)]


def test_a_table_without_its_zero_row_starts_before_its_first_row():
    elapsed = np.geomspace(360, 86_400, 30)
    gauge = Gauge(elapsed - 360, line_source(elapsed, ((0, 100),)), "Pa", first_elapsed=360)
    (stage,) = find_timeline(gauge, NOTHING).stages
    assert (stage.period.start, stage.start_pressure) == (-360, None)
    assert find_timeline(gauge, Inputs(initial_pressure=3e7)).stages[0].start_pressure == 3e7


def test_steps_of_pressure_change_are_drawdowns():
    gauge = from_hour(record(((2, 50), (14, 100), (26, 0))), 2)
    change = replace(gauge, pressure=3e7 - gauge.pressure, is_change=True)
    assert found(change) == [("drawdown", 0), ("drawdown", 12), ("buildup", 24)]


def pressure_change(rows, depletion=0):
    time = np.r_[0, np.geomspace(10, 1e5, rows)]
    return Gauge(time, 3e7 - line_source(time, ((0, 100),)) + depletion * time, "Pa", is_change=True)


def test_a_pressure_change_that_ends_in_a_straight_line_is_a_drawdown():
    assert found(pressure_change(40, depletion=20)) == [("drawdown", 0)]


@pytest.mark.parametrize("rows", [7, 12, 80])
def test_the_gap_between_two_readings_is_not_taken_for_a_straight_line(rows):
    assert found(pressure_change(rows)) == [("buildup", 0)]


def test_a_leak_stays_in_its_buildup():
    gauge = record()
    leaking = replace(gauge, pressure=gauge.pressure - 8 * np.maximum(gauge.time - 40 * HOUR, 0))
    buildup = find_periods(leaking, NOTHING)[-1]
    assert (buildup.kind, round(buildup.end / HOUR)) == ("buildup", 60)


def test_a_dropout_does_not_end_a_buildup_and_is_left_out():
    gauge = record()
    gauge.pressure[(gauge.time > 45 * HOUR) & (gauge.time < 45.1 * HOUR)] = 1e5
    stage = last_stage(gauge)
    ((first, last),) = stage.disturbances
    assert (round(stage.period.start / HOUR), round(stage.period.end / HOUR)) == (26, 60)
    assert first <= 45.01 * HOUR and last >= 45.1 * HOUR


@pytest.mark.parametrize("seed", [seed for seed in range(25) if seed % 5 != 3])
def test_noise_drift_tides_and_trips_alone_hold_no_period(seed):
    assert found(record_without_a_test(seed)) == []


def test_a_gauge_that_wanders_at_random_seldom_holds_a_period():
    assert sum(bool(found(record_without_a_test(seed))) for seed in range(3, 150, 5)) <= 1


def test_a_dead_gauge_holds_no_period():
    assert found(Gauge(np.arange(500.0), np.full(500, 14.7), None)) == []


def test_every_shut_in_of_rough_simulated_records_is_found():
    errors = [start_errors(simulated_case(seed), NOTHING) for seed in range(40)]
    assert sum(map(bool, errors)) >= 38
    assert np.median(np.concatenate([error for error in errors if error])) < 0.5


@given(
    values=st.lists(st.floats(-1e6, 1e6) | st.sampled_from([0.0, 1.0]), min_size=2, max_size=80),
    walk=st.booleans(),
)
@settings(max_examples=150)
def test_any_readings_give_periods_in_order(values, walk):
    pressure = np.cumsum(values) if walk else np.array(values)
    periods = find_periods(Gauge(np.arange(len(values)) ** 2.0, pressure, None), NOTHING)
    edges = [edge for period in periods for edge in (period.start, period.end)]
    assert edges == sorted(edges)
