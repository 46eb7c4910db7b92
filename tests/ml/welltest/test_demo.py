import pytest

from ml.formats import units
from ml.formats.inputs import parse_inputs
from ml.formats.read import open_reading
from ml.welltest.analysis import analyse
from ml.welltest.demo import DEMO_TESTS, demo_records
from ml.welltest.network import SHIPPED, load_network

REGIMES = {
    "Alder 1": "radial",
    "Birch 4": "transition",
    "Cedar 2": "boundary",
    "Damson 7": "linear",
    "Elm 3": "radial",
    "Fir 9H": "linear",
}


@pytest.fixture(scope="module")
def records():
    return demo_records()


@pytest.mark.parametrize("index", range(len(DEMO_TESTS)))
def test_each_demo_record_comes_out_as_it_was_made(records, index, tmp_path):
    record, truth = records[index], DEMO_TESTS[index]
    path, inputs = tmp_path / record.file_name, parse_inputs(record.inputs)
    path.write_text(record.text)
    with open_reading(path, inputs) as reading:
        analyses = analyse(reading.data, inputs, load_network(SHIPPED))
    assert not reading.summary.questions
    assert [analysis.period.start / units.HOUR for analysis in analyses] == [hour for hour, _ in truth.rates]
    assert {analysis.interpretation.candidates[0].model for analysis in analyses} == {truth.model}

    shut_in = analyses[-1]
    found = {
        name: estimate.value for name, estimate in shut_in.interpretation.candidates[0].parameters.items()
    }
    assert shut_in.interpretation.verdict == "matched"
    assert REGIMES[record.well] in {regime.kind for regime in shut_in.regimes}
    initial = units.quantity(truth.pressure, "pressure")
    assert found["extrapolated_pressure_mpa"] * 1e6 == pytest.approx(initial, rel=0.001)
    assert shut_in.fitted[0] == pytest.approx(shut_in.measured.pressure, rel=0.002)
    if record.inputs:
        assert found["permeability_md"] == pytest.approx(truth.values["permeability_md"], rel=0.02)
        assert found["skin"] == pytest.approx(truth.values["skin"], abs=0.2)
        rate = abs(inputs.rates[-2].rate) * units.DAY
        drawdown = abs(initial - shut_in.start_pressure) / 1e6
        assert found["productivity_index_m3_d_mpa"] == pytest.approx(rate / drawdown, rel=0.01)


def test_the_records_are_the_same_each_time_and_one_needs_no_inputs(records):
    assert demo_records() == records
    assert [record.well for record in records if not record.inputs] == ["Birch 4"]
