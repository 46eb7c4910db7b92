import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from ml.errors import InputError
from ml.formats import units
from ml.formats.inputs import Inputs, inputs_beside, parse_inputs, parse_toml


@pytest.mark.parametrize(
    ("field", "written", "value"),
    [
        ("thickness", "100ft", 30.48),
        ("compressibility", "1e-5 /psi", 1.450377e-9),
        ("temperature", "212 °F", 373.15),
        ("initial_pressure", "1 barg", 201325),
        ("porosity", "25%", 0.25),
        ("volume_factor", "1.06 rb/stb", 1.06),
        ("sample_rate", 1600, 1600),
        ("sample_rate", "25.6 kHz", 25600),
        ("date_order", "DD/MM/YYYY", "dmy"),
        ("date_order", "month-first", "mdy"),
        ("pressure_unit", "KPA", "kPa"),
        ("completion", "Horizontal", "horizontal"),
        ("thickness", " ", None),
    ],
)
def test_written_inputs_become_si(field, written, value):
    assert getattr(parse_inputs({field: written}), field) == approx(value)


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"thikness": "1 ft"}, 'Did you mean "thickness"'),
        ({"thickness": 107}, "a number and a unit"),
        ({"thickness": "-1 ft"}, "above zero"),
        ({"thickness": "1,070 ft"}, "no commas"),
        ({"viscosity": "2 psi"}, "not a unit of viscosity"),
        ({"porosity": 25}, "between 0 and 1"),
        ({"porosity": float("nan")}, "between 0 and 1"),
        ({"volume_factor": True}, "single number"),
        ({"time_zone": "../passwd"}, "not a time zone"),
        ({"sheet": "a\0"}, "not text"),
        ({"channels": list("abcd")}, "one to three"),
        ({"rates": ["0 h", "1 stb/d"]}, "each start with its rate"),
        ({"rates": [["03/04/2026", "1 stb/d"]]}, "a moment such as"),
        ({"rates": [["0 h", "1 stb/d"], ["0 s", "2 stb/d"]]}, "Two different rates"),
        ({"rates": [["0 h", "1 stb/d"], ["2026-03-04", "2 stb/d"]]}, "the same way"),
        ({"rates": [["0 h", "1 stb/d"]], "rates_file": "r.csv"}, "not both"),
    ],
)
def test_a_wrong_input_is_explained(fields, message):
    with pytest.raises(InputError, match=message):
        parse_inputs(fields)


@given(
    st.sampled_from(list(Inputs.__dataclass_fields__)),
    st.recursive(st.text() | st.floats() | st.integers(), st.lists),
)
def test_any_value_is_taken_or_explained(field, value):
    try:
        assert isinstance(parse_inputs({field: value}), Inputs)
    except InputError as error:
        assert field in str(error)


def test_toml_datetimes_survive_json_and_rates_are_put_in_order():
    fields = parse_toml('\ufeffrates = [[2026-03-04T12:00:00Z, 0], ["2026-03-04 12:00+02:00", "86400 m3/d"]]')
    rates = parse_inputs(json.loads(json.dumps(fields))).rates
    assert [(r.start, r.rate) for r in rates] == [
        (datetime(2026, 3, 4, h, tzinfo=UTC), q) for h, q in ((10, 1), (12, 0))
    ]


@pytest.mark.parametrize("name", ["run.1.csv", "run.1.csv.gz"])
def test_inputs_are_found_beside_a_file(tmp_path, name):
    (tmp_path / "run.1.toml").write_text("porosity = 0.2", "utf-8-sig")
    assert inputs_beside(tmp_path / name).porosity == 0.2


def test_every_spelling_of_a_unit_names_that_unit_alone():
    for unit in units.UNITS:
        assert {units.unit(name, unit.dimension) for name in (unit.name, *unit.aliases)} == {unit}
