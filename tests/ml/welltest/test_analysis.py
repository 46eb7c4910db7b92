from dataclasses import replace

import numpy as np
import pytest
from pydantic import TypeAdapter

from ml.errors import InputError
from ml.formats.inputs import Inputs
from ml.formats.reading import Gauge
from ml.formats.units import DAY, HOUR, MILLIDARCY
from ml.welltest.analysis import analyse, reanalyse
from ml.welltest.analysis_result import Adjustments, Analysis
from ml.welltest.network import SHIPPED, load_network
from ml.welltest.periods import Period
from ml.welltest.physical import pressure_drop
from ml.welltest.result import FitChoice, Model
from ml.welltest.well_test import Properties, RateHistory
from tests.simulated_wells import FLOW_THEN_SHUT_IN, INITIAL, ROCK, given, record

BUILDUP = Period("buildup", 26 * HOUR, 60 * HOUR)


@pytest.fixture(scope="module")
def network():
    return load_network(SHIPPED)


def well(rates=FLOW_THEN_SHUT_IN, hours=60, time=None, noise=100, **values):
    time = np.arange(0, hours * HOUR, 20.0) if time is None else time
    starts, flows = np.array(rates, float).T
    values = {"permeability_md": 50, "skin": 3, "storage_m3_mpa": 0.05} | values
    drop = pressure_drop(
        Model(), values, Properties(**ROCK), RateHistory(starts * HOUR, flows / DAY, True), time
    )
    return Gauge(time, INITIAL - drop + np.random.default_rng(0).normal(0, noise, len(time)), "Pa")


def value(analysis, name):
    return analysis.interpretation.candidates[0].parameters[name].value


@pytest.fixture(scope="module")
def buildup(network):
    return analyse(well(), given(**ROCK), network)[-1]


def test_three_buildups_of_one_well_at_different_rates_give_one_permeability(network):
    rates = ((1, 60), (13, 0), (25, 200), (33, 0), (45, 110), (51, 0))
    analyses = analyse(well(rates, 70), given(rates, **ROCK), network)
    assert [a.period.kind for a in analyses] == ["drawdown", "buildup"] * 3
    assert [value(a, "permeability_md") for a in analyses] == pytest.approx([50] * 6, rel=0.02)


@pytest.mark.parametrize("sign", [1, -1], ids=["buildup", "falloff"])
def test_the_straight_line_gives_back_the_textbook_well(network, sign):
    rates = ((2, sign * 40), (10, sign * 100), (26, 0))
    line = analyse(record(rates, lag=1), given(rates, **ROCK), network)[-1].semilog.line
    assert line.parameters["permeability_md"] == pytest.approx(50, rel=0.01)
    assert line.parameters["skin"] == pytest.approx(3, abs=0.1)
    assert line.parameters["extrapolated_pressure_mpa"] == pytest.approx(30, abs=0.003)
    per_cycle = np.log(10) * 100 / DAY * 1.2 * 1e-3 / (4 * np.pi * 50 * MILLIDARCY * 20)
    assert line.slope == pytest.approx(per_cycle, rel=0.01)


def test_the_semilog_axis_is_horners(buildup):
    elapsed = np.array(buildup.interpretation.curve.elapsed)
    assert buildup.semilog.time == pytest.approx((24 * HOUR + elapsed) / elapsed)
    assert buildup.semilog.line.time[1] == pytest.approx(1)


def test_the_fitted_history_runs_through_the_flow_as_well(buildup):
    assert buildup.measured.time[0] == pytest.approx(2 * HOUR, abs=20)
    assert buildup.fitted[0] == pytest.approx(buildup.measured.pressure, abs=5e3)


def test_storage_and_then_radial_flow_are_marked(network):
    regimes = analyse(well(storage_m3_mpa=0.4, skin=8), given(**ROCK), network)[-1].regimes
    assert [regime.kind for regime in regimes] == ["storage", "radial"]
    assert regimes[1].derivative == pytest.approx(
        100 / DAY * 1.2e-3 / (4 * np.pi * 50 * MILLIDARCY * 20), rel=0.03
    )


def test_an_analysis_goes_to_json_and_back(buildup):
    adapter = TypeAdapter(Analysis)
    assert adapter.validate_json(adapter.dump_json(buildup)) == buildup


def test_with_no_inputs_the_model_is_named_and_no_property_is_made_up(network):
    analysis = analyse(well(), Inputs(), network)[-1]
    best = analysis.interpretation.candidates[0]
    assert (best.model, set(best.parameters)) == (Model(), {"extrapolated_pressure_mpa"})
    assert set(analysis.semilog.line.parameters) == {"extrapolated_pressure_mpa"}
    assert not analysis.rates_measured


def test_a_reading_just_after_the_shut_in_does_no_harm(network):
    rates = ((2, 100), (26 - 0.01 / HOUR, 0))
    analysis = analyse(well(rates), given(rates, **ROCK), network)[-1]
    assert analysis.interpretation.verdict == "matched"
    assert value(analysis, "skin") == pytest.approx(3, abs=0.1)


def test_very_low_permeability_at_very_early_time_gives_no_confident_answer(network):
    rates = ((-100, 1), (0, 0))
    gauge = well(rates, time=np.r_[0, np.geomspace(0.01, 100, 60)], noise=0, permeability_md=1e-3)
    (analysis,) = analyse(gauge, given(rates, **ROCK), network)
    assert analysis.interpretation.verdict == "too-short"
    assert analysis.semilog.line is None


def test_a_handful_of_points_gives_no_confident_answer(network):
    rates = ((-24, 100), (0, 0))
    gauge = well(rates, time=np.array([0, 0.5, 1, 2, 4, 8]) * HOUR)
    (analysis,) = analyse(gauge, given(rates, **ROCK), network)
    assert (analysis.interpretation.verdict, analysis.interpretation.candidates) == ("too-short", ())


def test_initial_pressure_serves_a_drawdown_that_lacks_its_first_point(network):
    gauge = well(((0, 100),), time=np.geomspace(0.2, 48, 60) * HOUR)
    gauge = replace(gauge, time=gauge.time - gauge.time[0])
    inputs = given(((-0.2, 100),), **ROCK)
    (without,), (served,) = (
        analyse(gauge, i, network) for i in (inputs, replace(inputs, initial_pressure=INITIAL))
    )
    assert "skin" not in without.interpretation.candidates[0].parameters
    assert value(served, "skin") == pytest.approx(3, abs=0.15)


def test_a_drawdown_given_as_pressure_change_is_read_the_right_way_up(network):
    gauge = well(((0, 100),), time=np.r_[0, np.geomspace(10, 1e5, 80)], noise=0)
    change = replace(gauge, pressure=INITIAL - gauge.pressure, is_change=True)
    (analysis,) = analyse(change, given(((0, 100),), **ROCK), network)
    assert (analysis.period.kind, value(analysis, "permeability_md")) == (
        "drawdown",
        pytest.approx(50, rel=0.02),
    )


def test_a_year_of_daily_rates_is_merged_without_moving_the_answer(network):
    daily = 100 + 30 * np.sin(np.arange(365) / 20) + np.random.default_rng(0).normal(0, 5, 365)
    rates = (*zip(24.0 * np.arange(-365, 0), daily, strict=True), (0, 0))
    gauge = well(rates, time=np.r_[0, np.geomspace(10, 72 * HOUR, 150)])
    (analysis,) = analyse(gauge, given(rates, **ROCK), network)
    assert len(analysis.rates) <= 25
    assert value(analysis, "permeability_md") == pytest.approx(50, rel=0.01)
    assert value(analysis, "extrapolated_pressure_mpa") == pytest.approx(30, abs=0.01)


def test_a_record_with_no_test_is_refused_in_a_sentence(network):
    with pytest.raises(InputError, match="no test in this file"):
        analyse(record(()), Inputs(), network)
    with pytest.raises(InputError, match="Check the times of the rates"):
        analyse(record(()), given(((100, 50), (120, 0))), network)


def test_progress_rises_and_names_each_test(network):
    calls = []
    analyse(well(), given(), network, lambda *call: calls.append(call))
    assert calls == sorted(calls)
    assert calls[-1][1] == "Interpreting the buildup from 26 h"


def test_no_adjustment_gives_the_same_analysis(network, buildup):
    assert reanalyse(well(), given(**ROCK), network, BUILDUP, Adjustments()) == buildup


def test_moving_the_edges_moves_the_rates_and_the_readings_with_them(network):
    adjustments = Adjustments(26 * HOUR + 60, 40 * HOUR, choice=FitChoice(model=Model(boundary="fault")))
    gauge = well()
    analysis = reanalyse(gauge, given(**ROCK), network, BUILDUP, adjustments)
    assert analysis.rates[-1].start == analysis.period.start == 26 * HOUR + 60
    assert analysis.start_pressure == pytest.approx(gauge.pressure[gauge.time == 26 * HOUR + 60][0])
    assert analysis.interpretation.curve.elapsed[-1] == pytest.approx(14 * HOUR, rel=0.07)
    assert analysis.interpretation.candidates[0].boundary == "fault"


def test_an_engineer_may_mark_a_shut_in_that_was_not_found(network):
    marked = Adjustments(marked=True)
    analysis = reanalyse(well(), given(((2, 100),), **ROCK), network, BUILDUP, marked)
    assert (analysis.period.kind, value(analysis, "permeability_md")) == (
        "buildup",
        pytest.approx(50, rel=0.01),
    )
    flat = reanalyse(record(()), Inputs(), network, BUILDUP, marked)
    assert (flat.rates, flat.interpretation.verdict != "matched") == ((), True)


def test_an_excluded_stretch_has_no_say(network):
    gauge = well()
    bad = (gauge.time > 32 * HOUR) & (gauge.time < 44 * HOUR)
    gauge.pressure[bad] += 6e4 * np.sin(np.linspace(0, np.pi, bad.sum())) ** 2
    adjustments = Adjustments(excluded=((32 * HOUR, 44 * HOUR),))
    analysis = reanalyse(gauge, given(**ROCK), network, BUILDUP, adjustments)
    assert not [t for t in analysis.interpretation.curve.elapsed if 6 * HOUR < t < 18 * HOUR]
    assert (analysis.interpretation.verdict, value(analysis, "permeability_md")) == (
        "matched",
        pytest.approx(50, rel=0.01),
    )


@pytest.mark.parametrize(
    ("adjustments", "message"),
    [
        (Adjustments(start=1 * HOUR), "before the change of rate at 2 h"),
        (Adjustments(end=20 * HOUR), "must start before it ends"),
        (Adjustments(excluded=((0, 60 * HOUR),)), "readings are left"),
        (Adjustments(excluded=((0, 59 * HOUR),)), "too long after its start"),
    ],
)
def test_an_impossible_adjustment_is_refused(network, adjustments, message):
    with pytest.raises(InputError, match=message):
        reanalyse(well(), given(), network, BUILDUP, adjustments)


@pytest.mark.parametrize("rates", [FLOW_THEN_SHUT_IN, ()], ids=["rates", "no rates"])
@pytest.mark.parametrize("hours", [0.02, 1, 5])
def test_a_buildup_that_ends_in_a_leak_is_never_matched(network, rates, hours):
    gauge = well()
    leak = 0.4 * np.ptp(gauge.pressure) * np.expm1(-np.maximum(gauge.time / HOUR - 45, 0) / hours)
    leaking = replace(gauge, pressure=gauge.pressure + leak)
    result = reanalyse(leaking, given(rates, **ROCK), network, BUILDUP, Adjustments()).interpretation
    assert result.verdict != "matched"
    assert "leak" in " ".join(result.explanation)


@pytest.mark.parametrize("rates", [FLOW_THEN_SHUT_IN, ()], ids=["rates", "no rates"])
def test_a_well_that_is_opened_again_is_no_leak(network, rates):
    reopened = well((*FLOW_THEN_SHUT_IN, (45, 40)))
    result = reanalyse(reopened, given(rates, **ROCK), network, BUILDUP, Adjustments()).interpretation
    assert result.verdict == "matched"
