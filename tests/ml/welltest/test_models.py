import json
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.special import erf, exp1, iti0k0

from ml.formats.units import BARREL, DAY, FOOT, HOUR, PSI
from ml.welltest.models.groups import Groups
from ml.welltest.models.inversion import Inversion
from ml.welltest.models.response import response, transform
from ml.welltest.physical import pressure_drop
from ml.welltest.result import BOUNDARIES, RESERVOIRS, WELLS, Model
from ml.welltest.well_test import Properties, RateHistory

LINES = Path(__file__).with_name("reference-responses.jsonl").read_text().splitlines()
FIELDS = {
    "xf": "half_length",
    "fcd": "conductivity",
    "hD": "thickness",
    "open": "open_fraction",
    "lambda": "interporosity",
}


@pytest.mark.parametrize("line", LINES, ids=range(len(LINES)))
def test_the_reference_responses_agree(line):
    reference = json.loads(line)
    given = reference["model"]
    model = Model(given.pop("well"), given.pop("reservoir"), given.pop("boundary"))
    groups = Groups(**{FIELDS.get(name, name): value for name, value in given.items()})
    pressure, derivative = response(model, groups, np.array(reference["tD"]))
    exact = model.well in ("vertical", "fracture-infinite")
    assert pressure == pytest.approx(reference["pD"], rel=0.005 if exact else 0.02)
    assert derivative == pytest.approx(reference["derivative"], rel=0.03)


@given(st.floats(-8, 8))
def test_inversion_recovers_an_exponential_of_any_rate(exponent):
    rate, times = 10.0**exponent, np.geomspace(1e-3, 1e3, 50)
    inversion = Inversion.spanning(times[0], times[-1])
    found = inversion.spline(rate / (inversion.s + rate))(np.log(times))
    assert found == pytest.approx(-np.expm1(-rate * times), rel=2e-5)


@pytest.mark.parametrize(("well", "reservoir"), list(product(WELLS, RESERVOIRS)))
def test_every_combination_ends_in_its_boundarys_own_regime(well, reservoir):
    mobility = {"composite-decreasing": 4.0, "composite-increasing": 0.25}.get(reservoir, 1.0)
    groups = Groups(
        storage=50, skin=1, half_length=200, conductivity=5, thickness=100, open_fraction=0.3, omega=0.1,
        interporosity=1e-6, radius=1000, mobility_ratio=mobility, diffusivity_ratio=mobility, distance=1e5,
    )  # fmt: skip
    late = 1e13
    expected = {
        "infinite": mobility / 2,
        "fault": mobility,
        "constant-pressure": 0.0,
        "channel": np.sqrt(np.pi * late * mobility) / 2e5,
        "closed": 2 * late / 1e10,
    }
    for boundary in BOUNDARIES:
        pressure, derivative = response(Model(well, reservoir, boundary), groups, np.geomspace(1, late, 60))
        assert derivative[-1] == pytest.approx(expected[boundary], rel=0.01, abs=0.01)
        assert (np.diff(pressure) > 0).all()


def test_a_negative_skin_lowers_the_late_pressure_by_itself():
    pressure, _ = response(Model(), Groups(storage=1e4, skin=-5), np.array([1e10]))
    assert pressure[0] == pytest.approx(0.5 * (np.log(1e10) + 0.80907) - 5, rel=1e-3)


def test_a_uniform_flux_fracture_follows_gringartens_closed_form():
    times = np.geomspace(1e-3, 1e3, 13)
    pressure, _ = response(Model("fracture-infinite"), Groups(uniform_flux=True), times)
    expected = np.sqrt(np.pi * times) * erf(0.5 / np.sqrt(times)) + exp1(0.25 / times) / 2
    assert pressure == pytest.approx(expected, rel=1e-4)


def cinco_meng(s, conductivity, segments=40):
    """s times the transformed pD of a fracture in segments, each with its own flux."""
    edges = (1 - np.cos(np.pi * np.linspace(0, 1, segments + 1) ** 1.5)) / 2
    middles, widths, z = (edges[1:] + edges[:-1])[:, None] / 2, np.diff(edges), np.sqrt(s)

    def integral(x):
        return np.sign(x) * iti0k0(np.minimum(abs(x) * z, 40))[1] / z

    rock = np.diff(integral(edges - middles) + integral(edges + middles), axis=1) / 2
    along = np.pi / conductivity * (np.minimum(middles, middles.T) * widths - np.diag(widths**2 / 8))
    return 1 / (widths @ np.linalg.solve(rock + along, np.ones(segments)))


@pytest.mark.parametrize("conductivity", [0.3, 2, 15, 100])
def test_finite_conductivity_follows_a_solution_in_segments(conductivity):
    s = np.geomspace(1e-3, 1e5, 17)
    found = transform(Model("fracture-finite"), Groups(conductivity=conductivity), s)
    assert found == pytest.approx([cinco_meng(x, conductivity) for x in s], rel=0.01)


def test_changing_storage_moves_from_one_unit_slope_to_the_other():
    groups = Groups(storage=1e4, storage_ratio=5, storage_time=100, skin=1e4)
    _, derivative = response(Model(), groups, np.array([0.1, 1e5]))
    assert derivative == pytest.approx([0.1 / 5e4, 1e5 / 1e4], rel=0.01)


def test_a_batch_gives_what_each_curve_gives_alone():
    model, times = Model("horizontal", "composite-decreasing", "channel"), np.geomspace(1, 1e9, 30)
    shared = {"half_length": 500, "radius": 3e3, "mobility_ratio": 3, "distance": 1e4}
    batch, _ = response(model, Groups(thickness=np.array([[50.0], [300.0]]), **shared), times)
    assert batch[1] == pytest.approx(response(model, Groups(thickness=300, **shared), times)[0])


def test_a_rate_history_follows_the_line_source_in_field_units():
    properties = Properties(50 * FOOT, 0.3 * FOOT, 0.2, 2e-3, 1e-5 / PSI, 1.2)
    history = RateHistory(np.array([0.0, 10.0]) * HOUR, np.array([500.0, 0.0]) * BARREL / DAY, True)
    hours = np.array([-1.0, 0.0, 1.0, 10.0, 11.0, 30.0])

    def line_source(t):
        return 70.6 * 500 * 1.2 * 2 / (40 * 50) * (exp1(948 * 0.2 * 2 * 1e-5 * 0.09 / (40 * t)) + 2 * 3)

    drop = pressure_drop(Model(), {"permeability_md": 40, "skin": 3}, properties, history, hours * HOUR)
    flowing = [0, 0, line_source(1), line_source(10)]
    shut = [line_source(11) - line_source(1), line_source(30) - line_source(20)]
    assert drop / PSI == pytest.approx(flowing + shut, rel=1e-3)
