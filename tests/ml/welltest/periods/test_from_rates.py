from dataclasses import replace
from datetime import datetime, timedelta

import numpy as np
import pytest

from ml.errors import InputError
from ml.formats.inputs import Inputs, RateChange
from ml.formats.reading import Rates
from ml.formats.units import DAY, HOUR
from ml.welltest.periods import find_periods, find_timeline
from tests.simulated_wells import FLOW_THEN_SHUT_IN, given, in_hours, record

STEPS = ((2, 50), (12, 100), (26, 0), (40, 70))
PERIODS = [("drawdown", 2), ("drawdown", 12), ("buildup", 26), ("drawdown", 40)]


def metered(gauge, rates, noise=0.0):
    hours, values = np.array([(0, 0), *rates]).T
    rate = values[np.searchsorted(hours * HOUR, gauge.time, "right") - 1]
    rng = np.random.default_rng(2)
    rate = rate * rng.normal(1, noise, len(rate)) + rng.normal(0, 5 * noise, len(rate))
    return replace(gauge, rates=Rates(gauge.time, rate / DAY))


def test_every_given_period_with_data_is_a_test():
    stages = find_timeline(record(STEPS), given(STEPS)).stages
    assert in_hours(stage.period for stage in stages if stage.is_test) == PERIODS


def test_exact_times_are_kept_exactly():
    rates = ((2.001, 100), (26.003, 0))
    assert find_periods(record(rates, lag=900), given(rates))[-1].start == 26.003 * HOUR


@pytest.mark.parametrize("seed", range(8))
def test_an_exact_time_is_kept_where_linear_flow_would_put_the_kink_earlier(seed):
    gauge, shut_in = record(), 26 * HOUR + 2.5 * seed
    flow, recovery = (np.sqrt(np.maximum(gauge.time - start, 0)) for start in (2 * HOUR, shut_in))
    noise = np.random.default_rng(seed).normal(0, 700, len(flow))
    fractured = replace(gauge, pressure=3e7 - 2000 * (flow - recovery) + noise)
    periods = find_periods(fractured, given(((2, 100), (shut_in / HOUR, 0))))
    assert periods[-1].start == pytest.approx(shut_in, abs=1e-3)


def test_the_gauge_corrects_a_logbook_time_and_says_so():
    stage = find_timeline(record(), given(((2, 100), (26.25, 0)))).stages[-1]
    assert stage.period.start == pytest.approx(26 * HOUR, abs=1)
    assert "15 min before" in " ".join(stage.assumptions)


def test_rates_in_another_time_zone_are_moved_to_the_gauges():
    timeline = find_timeline(record(STEPS), given([(hour + 5, rate) for hour, rate in STEPS]))
    assert in_hours(stage.period for stage in timeline.stages) == PERIODS
    assert "-5 h" in " ".join(timeline.stages[0].assumptions)


def test_an_injectors_positive_rates_are_taken_as_injection():
    gauge = record(((2, -100), (26, 0)))
    assert in_hours(find_periods(gauge, given())) == [("injection", 2), ("falloff", 26)]


def test_one_shut_in_whose_pressure_falls_stays_the_buildup_that_it_was_said_to_be():
    gauge = record(((-24, -100), (0, 0)), hours=20)
    assert in_hours(find_periods(gauge, given(((-24, 100), (0, 0))))) == [("buildup", 0)]


@pytest.mark.parametrize("noise", [0, 0.01, 0.05])
def test_a_rate_on_every_row_is_reduced_to_its_steps(noise):
    stages = find_timeline(metered(record(STEPS), STEPS, noise), Inputs()).stages
    assert in_hours(stage.period for stage in stages) == PERIODS
    assert [rate * DAY for _, rate in stages[-1].steps] == pytest.approx([50, 100, 0, 70], rel=0.005)


def test_dated_rates_are_placed_by_the_files_first_row():
    origin = datetime(2026, 3, 4, 6)
    rates = tuple(RateChange(origin + timedelta(hours=h), rate / DAY) for h, rate in FLOW_THEN_SHUT_IN)
    periods = find_periods(replace(record(), origin=origin), Inputs(rates=rates))
    assert in_hours(periods) == [("drawdown", 2), ("buildup", 26)]
    with pytest.raises(InputError, match="only elapsed time"):
        find_periods(record(), Inputs(rates=rates))


def test_rates_in_a_stated_time_zone_are_placed_on_the_gauges_clock():
    gauge = replace(record(), origin=datetime(2026, 3, 4, 6))
    rates = (RateChange(datetime(2026, 3, 4, 3), 100 / DAY),)
    inputs = Inputs(rates=rates, time_zone="+05:00", rates_time_zone="+00:00")
    assert in_hours(find_periods(gauge, inputs)) == [("drawdown", 2)]


def test_the_tail_of_a_flow_that_began_before_the_record_is_history_and_no_test():
    rates = ((-100, 100), (3, 0))
    flow, buildup = find_timeline(record(rates), given(rates)).stages
    assert (flow.is_test, buildup.is_test) == (False, True)
    assert buildup.steps[0] == (-100 * HOUR, 100 / DAY)


def test_a_shut_in_ends_where_the_well_is_opened_though_the_rates_omit_that():
    buildup = find_periods(record((*FLOW_THEN_SHUT_IN, (50, 100))), given())[-1]
    assert buildup.end == pytest.approx(50 * HOUR, abs=20)


def test_a_given_time_between_readings_far_apart_is_kept():
    rates = ((2.2, 100), (26.2, 0))
    stage = find_timeline(record(rates, step=1800), given(rates)).stages[-1]
    assert (stage.period.start, stage.assumptions) == (26.2 * HOUR, ())


def test_a_repeated_rate_starts_no_period():
    rates = ((0, 0), (2, 100), (14, 100), (26, 0))
    assert in_hours(find_periods(record(), given(rates))) == [("drawdown", 2), ("buildup", 26)]
