import pytest
from pytest import approx

from ml.welltest.analysis_result import Adjustments
from ml.welltest.periods import Period
from ml.welltest.result import FitChoice, Model
from tests.welltest_results import H, candidate, result
from webapp.welltests import tables
from webapp.welltests.matching import matches
from webapp.welltests.records import finding
from webapp.welltests.scales import Scales
from webapp.welltests.tables import Cell


def rows(shown, system="field"):
    return {row.label: row for row in tables.parameter_rows(shown, Scales.of(shown, system))}


@pytest.mark.parametrize(
    ("name", "system", "gas", "one_is", "unit"),
    [
        ("kh_md_m", "field", False, 3.28084, "mD.ft"),
        ("distance_m", "field", False, 3.28084, "ft"),
        ("distance_m", "metric", False, 1, "m"),
        ("extrapolated_pressure_mpa", "field", False, 145.038, "psi"),
        ("extrapolated_pressure_mpa", "metric", False, 10, "bar"),
        ("storage_m3_mpa", "field", False, 0.0433667, "bbl/psi"),
        ("storage_m3_mpa", "metric", False, 0.1, "m3/bar"),
        ("productivity_index_m3_d_mpa", "field", False, 0.0433667, "stb/d/psi"),
        ("productivity_index_m3_d_mpa", "field", True, 2.43486e-4, "Mscf/d/psi"),
        ("productivity_index_m3_d_mpa", "metric", True, 1e-4, "e3m3/d/bar"),
    ],
)
def test_parameters_convert_both_ways(name, system, gas, one_is, unit):
    scales = Scales.of(result(gas=gas), system)
    assert (scales.shown(name, 1), scales.unit(name).name) == (approx(one_is, rel=1e-5), unit)
    assert scales.stored(name, one_is) == approx(1, rel=1e-5)


def test_pressures_of_unknown_unit_and_relative_rates_are_left_as_they_are():
    scales = Scales.of(result(pressure_in_pa=False, rates_measured=False), "field")
    assert scales.pressures([12.5]).tolist() == [12.5] and scales.rate.from_si(1.0) == 1


def test_the_table_tells_a_value_from_an_unresolved_and_an_absent_one():
    table = rows(result())
    assert table["Permeability"].cells == (Cell("50.0", "45.0 to 55.0"), Cell("100", "80.0 to 125"))
    assert table["Permeability"].straight_line == "48.0"
    assert table["Permeability-thickness"].cells[0] == Cell("1,000", "900 to 1,100")
    assert table["Distance to the boundary"].cells == (Cell(), Cell(note="unresolved"))
    assert "Skin" not in table


def test_a_fixed_value_that_a_fit_could_not_hold_is_not_called_fixed():
    fits = (candidate(skin=(2, 2, 2)), candidate(skin=(0.5, 0.4, 0.6)))
    fixed = Adjustments(choice=FitChoice(fixed={"skin": 2}))
    notes = [cell.note for cell in rows(result(candidates=fits, adjustments=fixed))["Skin"].cells]
    assert notes == ["fixed", "could not be held at 2.00"]


def test_an_injector_has_an_injectivity_index():
    fits = (candidate(productivity_index_m3_d_mpa=(10, 9, 11)),)
    assert "Injectivity index" in rows(result(candidates=fits, period=Period("falloff", 0, H)))


@pytest.mark.parametrize(
    ("verdict", "words", "quoted"),
    [
        ("matched", "Homogeneous reservoir", 1),
        ("ambiguous", "Possibly homogeneous reservoir", 1),
        ("too-short", "Too short to name a model", 0),
        ("no-match", "No model matches", 0),
    ],
)
def test_the_finding_is_no_surer_than_the_verdict(verdict, words, quoted):
    shown = result(verdict=verdict)
    assert finding(shown.interpretation) == words
    assert len(tables.headline(shown, list(rows(shown).values()))) == quoted


def test_adjustments_are_described_in_the_readers_units():
    adjustments = Adjustments(10.5 * H, choice=FitChoice(0.3, Model(boundary="fault"), {"distance_m": 30.48}))
    assert tables.described(adjustments, Scales.of(result(), "field")) == [
        "start at 10.5 h",
        "smoothing 0.3",
        "model chosen: sealing fault",
        "distance to the boundary fixed at 100 ft",
    ]


def test_a_period_that_is_split_passes_to_its_larger_part_and_a_distant_one_to_none():
    old = [Period("drawdown", 0, 10), Period("buildup", 10, 30), Period("buildup", 50, 60)]
    new = [Period("drawdown", 0, 3), Period("drawdown", 3, 10.1), Period("buildup", 10.1, 30)]
    assert matches(old, [*new, Period("buildup", 59, 70)]) == {1: 0, 2: 1}
