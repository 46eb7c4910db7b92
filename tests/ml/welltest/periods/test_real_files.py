import pytest

from ml.formats.inputs import Inputs, inputs_beside
from ml.formats.read import open_reading
from ml.formats.units import HOUR, PSI
from ml.welltest.periods import find_timeline
from ml.welltest.periods.timeline import SHUT_INS


def stages(path, inputs=Inputs()):  # noqa: B008
    with open_reading(path, inputs) as reading:
        return find_timeline(reading.data, inputs).stages


def shut_ins(path):
    return [stage for stage in stages(path) if stage.period.kind in SHUT_INS]


def test_a_memory_gauge_with_trips_and_a_rate_cut_has_one_buildup(shared_data):
    (stage,) = shut_ins(shared_data / "files" / "metrolog_gauge.txt")
    assert (stage.period.kind, stage.period.start / HOUR) == ("buildup", pytest.approx(44.675))
    assert stage.start_pressure / PSI == pytest.approx(2480.73)
    assert (stage.period.end - stage.period.start) / HOUR == pytest.approx(51, abs=0.5)


def test_a_drill_stem_tests_first_shut_in_is_its_main_buildup(shared_data):
    period = shut_ins(shared_data / "files" / "dst_p_data.csv.gz")[0].period
    assert period.kind == "buildup"
    assert (period.start / HOUR, period.end / HOUR) == (
        pytest.approx(84.313, abs=0.001),
        pytest.approx(108.02, abs=0.01),
    )


def test_an_injectors_falloffs_are_found_from_pressure_alone(shared_data):
    found = [
        (s.period.kind, round(s.period.start / HOUR, 1)) for s in shut_ins(shared_data / "files" / "ti_p.csv")
    ]
    assert found == [("falloff", hour) for hour in (37.6, 1397.0, 3312.9, 3900.2)]


@pytest.mark.parametrize(
    ("name", "starts_h"),
    [("two_sheets.XLSX", [96]), ("hw9_data.csv", [0]), ("3218_GWM_Pumptest.txt", [])],
)
def test_tables_and_step_tests(shared_data, name, starts_h):
    assert [stage.period.start / HOUR for stage in shut_ins(shared_data / "files" / name)] == starts_h


def test_each_published_test_is_one_whole_period_with_or_without_its_rates(shared_data):
    paths = sorted((shared_data / "welltests").glob("*.csv"))
    assert paths
    for path in paths:
        inputs = inputs_beside(path)
        (with_rates,), (without,) = stages(path, inputs), stages(path)
        assert with_rates.period == without.period
        assert (with_rates.period.kind, with_rates.period.start) == (
            "drawdown" if inputs.rates[-1].rate else "buildup",
            0,
        )
