from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import TypeAdapter
from scipy.special import exp1

from ml.errors import InputError
from ml.formats.units import DAY, HOUR, MILLIDARCY
from ml.welltest.curve import Points
from ml.welltest.fit import fit
from ml.welltest.history import pressures
from ml.welltest.interpretation import interpret
from ml.welltest.network import SHIPPED, load_network
from ml.welltest.physical import pressure_drop
from ml.welltest.problem import Problem
from ml.welltest.ranking import Ranked
from ml.welltest.result import FitChoice, Interpretation, Model
from ml.welltest.verdict import judge
from ml.welltest.well_test import Properties, RateHistory, WellTest

ROCK = Properties(20.0, 0.1, 0.2, 1e-3, 1e-9, 1.2)
INITIAL = 30e6
RATE = 200 / DAY
WELL = {"permeability_md": 40.0, "skin": 3.0, "storage_m3_mpa": 0.02}
DIFFUSIVITY = 40 * MILLIDARCY / (0.2 * 1e-3 * 1e-9)
BUILDUP = RateHistory(np.array([-200 * HOUR, 0.0]), np.array([RATE, 0.0]), True)
DRAWDOWN = RateHistory(np.zeros(1), np.array([RATE]), True)
PLAIN = Model()
FAULT = Model(boundary="fault")

FEATURES = {
    PLAIN: {"skin": -3.0, "storage_m3_mpa": 0.5},
    Model("fracture-infinite"): {"fracture_half_length_m": 60, "skin": 0.2},
    Model("fracture-finite"): {"fracture_half_length_m": 60, "skin": 0.0, "fracture_conductivity": 4},
    Model("partial-penetration"): {"open_fraction": 0.2, "vertical_permeability_md": 1.0},
    Model("horizontal"): {"well_half_length_m": 150, "vertical_permeability_md": 10, "skin": 0.3},
    Model(reservoir="dual-porosity-pss"): {"omega": 0.05, "lambda": 2e-6},
    Model(reservoir="dual-porosity-transient"): {"omega": 0.01, "lambda": 3e-7},
    Model(reservoir="composite-decreasing"): {
        "composite_radius_m": 40,
        "mobility_ratio": 5,
        "diffusivity_ratio": 5,
    },
    Model(reservoir="composite-increasing"): {
        "composite_radius_m": 60,
        "mobility_ratio": 0.2,
        "diffusivity_ratio": 0.2,
    },
    FAULT: {"distance_m": 50},
    Model(boundary="constant-pressure"): {"distance_m": 60},
    Model(boundary="channel"): {"distance_m": 50},
    Model(boundary="closed"): {"distance_m": 300},
    Model("fracture-infinite", boundary="closed"): {
        "fracture_half_length_m": 30,
        "skin": 0,
        "distance_m": 400,
    },
}


@pytest.fixture(scope="module")
def network():
    return load_network(SHIPPED)


def well_test(model=PLAIN, history=BUILDUP, hours=72, points=600, noise=100.0, **values):
    times = np.append(0, np.geomspace(2, hours * HOUR, points))
    pressure = INITIAL - pressure_drop(model, WELL | values, ROCK, history, times)
    pressure += np.random.default_rng(0).normal(0, noise, len(times))
    kind = "drawdown" if history.rates[-1] else "buildup"
    return WellTest(kind, 0.0, times[1:], pressure[1:], pressure[0], history, ROCK)


def values(result):
    return {name: estimate.value for name, estimate in result.candidates[0].parameters.items()}


@pytest.fixture(scope="module")
def plain(network):
    return interpret(well_test(), network)


@pytest.mark.parametrize("model", FEATURES, ids=lambda model: "+".join(model.features))
def test_each_model_is_named_and_its_parameters_come_back(model, network):
    truth = WELL | FEATURES[model]
    result = interpret(well_test(model, **FEATURES[model]), network)
    assert (result.candidates[0].model, result.verdict) == (model, "matched")
    found = values(result)
    assert found["permeability_md"] == pytest.approx(40, rel=0.03)
    assert found["skin"] == pytest.approx(truth["skin"], abs=0.6)
    assert found["extrapolated_pressure_mpa"] == pytest.approx(30, abs=0.03) or model.boundary == "closed"
    unseen = {"storage_m3_mpa"} if truth["skin"] == 0 else set()  # a clean fracture outruns storage at once
    for name in truth.keys() - {"skin", "diffusivity_ratio", *unseen}:
        assert found[name] == pytest.approx(truth[name], rel=0.3), name


def test_a_line_source_buildup_gives_the_textbook_numbers(network):
    def drop(seconds):
        per_unit = RATE * 1.2e-3 / (2 * np.pi * 40 * MILLIDARCY * 20)
        return per_unit * (exp1(0.01 / (4 * DIFFUSIVITY * seconds)) / 2 + 3)

    times, flowed = np.geomspace(60, 72 * HOUR, 40), 200 * HOUR
    pressure = INITIAL - drop(flowed + times) + drop(times)
    result = interpret(
        WellTest("buildup", 0, times, pressure, INITIAL - drop(flowed), BUILDUP, ROCK), network
    )
    assert values(result) == pytest.approx(
        {
            "permeability_md": 40,
            "kh_md_m": 800,
            "skin": 3,
            "extrapolated_pressure_mpa": 30,
            "productivity_index_m3_d_mpa": 200 / (drop(flowed) / 1e6),
            "radius_of_investigation_m": np.sqrt(4 * DIFFUSIVITY * 72 * HOUR),
        },
        rel=0.01,
    )
    assert result.candidates[0].unresolved == ("storage_m3_mpa",)


def test_a_closed_reservoir_builds_up_to_its_material_balance(network):
    result = interpret(well_test(Model(boundary="closed"), distance_m=300), network)
    depletion = RATE * 1.2 * 200 * HOUR / (np.pi * 300**2 * 20 * 0.2 * 1e-9)
    assert values(result)["extrapolated_pressure_mpa"] == pytest.approx((INITIAL - depletion) / 1e6, abs=0.01)


def test_a_falloff_mirrors_a_buildup(plain, network):
    test = well_test(history=replace(BUILDUP, rates=-BUILDUP.rates))
    assert values(interpret(replace(test, kind="falloff"), network)) == pytest.approx(values(plain), rel=0.01)


def test_changing_storage_is_not_taken_for_the_reservoir(network):
    result = interpret(well_test(storage_m3_mpa=0.2, storage_ratio=3, storage_change_h=0.02), network)
    assert result.candidates[0].model == PLAIN
    assert values(result)["storage_ratio"] == pytest.approx(3, rel=0.1)


@pytest.mark.parametrize(("skin", "expected"), [(0.0, 1), (0.5, 2)])
def test_a_fracture_takes_the_papers_class_by_its_skin(skin, expected, plain, network):
    test = well_test(Model("fracture-infinite"), fracture_half_length_m=60, skin=skin)
    assert (interpret(test, network).paper_class, plain.paper_class) == (expected, None)


def test_units_do_not_change_the_answer(network):
    test = replace(well_test(FAULT, distance_m=50), properties=Properties())
    scaled = replace(
        test,
        elapsed=test.elapsed / HOUR,
        pressure=test.pressure / 6894.76,
        start_pressure=test.start_pressure / 6894.76,
        history=replace(BUILDUP, starts=BUILDUP.starts / HOUR),
    )
    one, other = (interpret(x, network).candidates[:3] for x in (test, scaled))
    assert [c.model for c in one] == [c.model for c in other]
    assert [c.probability for c in one] == pytest.approx([c.probability for c in other], abs=1e-3)


def test_with_no_inputs_the_model_is_named_and_the_inputs_are_asked_for(network):
    test = well_test(Model(reservoir="dual-porosity-pss"), omega=0.05, **{"lambda": 2e-6})
    bare = replace(
        test, properties=Properties(), history=replace(BUILDUP, measured=False), pressure_in_pa=False
    )
    result = interpret(bare, network)
    assert values(result) == pytest.approx({"omega": 0.05}, rel=0.1)
    (unlock,) = (unlock for unlock in result.unlocks if "kh_md_m" in unlock.parameters)
    assert set(unlock.inputs) == {"rates", "pressure_unit", "volume_factor", "viscosity"}


def test_with_no_producing_time_a_boundary_is_never_matched_or_invented(network):
    unknown = RateHistory(np.zeros(1), -np.ones(1), False)
    fault = interpret(replace(well_test(FAULT, distance_m=50), history=unknown), network)
    assert (fault.candidates[0].model, fault.verdict) == (FAULT, "ambiguous")
    brief = well_test(history=replace(BUILDUP, starts=np.array([-40 * HOUR, 0])))
    assert interpret(replace(brief, history=unknown), network).candidates[0].model == PLAIN


def test_a_drawdown_with_no_first_point_gives_permeability_but_no_skin(network):
    test = well_test(history=DRAWDOWN)
    late = replace(test, elapsed=test.elapsed[200:], pressure=test.pressure[200:])
    found = values(
        interpret(replace(late, start_pressure=late.pressure[0], start_pressure_known=False), network)
    )
    assert found["permeability_md"] == pytest.approx(40, rel=0.02)
    assert "skin" not in found


def test_a_boundary_only_just_felt_is_ambiguous_and_says_how_much_longer(network):
    result = interpret(well_test(Model(boundary="channel"), distance_m=300, noise=3e3, points=40), network)
    assert result.verdict == "ambiguous"
    assert "times as long" in " ".join(result.explanation)


@pytest.mark.parametrize(
    ("spoil", "verdict", "reason"),
    [
        (lambda t, p: p[0] + t, "too-short", "wellbore storage alone"),
        (lambda t, p: np.full_like(p, p[0]), "no-match", "noise"),
        (lambda t, p: p[0] + np.random.default_rng(1).normal(0, 1e3, len(p)), "no-match", "noise"),
        (lambda t, p: p - 2 * t, "no-match", "leak"),
    ],
)
def test_what_is_not_a_reservoir_is_not_matched(spoil, verdict, reason, network):
    test = well_test()
    pressure = spoil(test.elapsed, test.pressure)
    result = interpret(replace(test, pressure=pressure, start_pressure=pressure[0]), network)
    assert (result.verdict, result.paper_class) == (verdict, None)
    assert reason in " ".join(result.explanation)
    assert len(result.candidates) >= 3


def test_a_test_that_ends_in_storage_is_too_short(network):
    assert interpret(well_test(storage_m3_mpa=2, hours=1), network).verdict == "too-short"


def test_a_handful_of_points_names_no_model(network):
    result = interpret(well_test(points=8), network)
    assert (result.verdict, result.candidates) == ("too-short", ())


def test_afterflow_that_is_not_ideal_storage_does_not_pass_for_a_fault(network):
    test = well_test(storage_m3_mpa=0)
    pressure = test.start_pressure + (test.pressure - test.start_pressure) * -np.expm1(-test.elapsed / 200)
    found = values(interpret(replace(test, pressure=pressure), network))
    assert found["permeability_md"] == pytest.approx(40, rel=0.1)


def test_spikes_are_left_out(plain, network):
    test = well_test()
    test.pressure[[100, 400, 580]] += 1e6
    assert values(interpret(test, network)) == pytest.approx(values(plain), rel=0.005)


def test_the_completion_is_believed(network):
    test = replace(well_test(skin=-4, storage_m3_mpa=1), completion="fractured")
    assert interpret(test, network).candidates[0].well.startswith("fracture")


def test_a_chosen_model_comes_first_with_an_honest_verdict(network):
    result = interpret(well_test(FAULT, distance_m=50), network, FitChoice(model=PLAIN, smoothing=0.3))
    assert [candidate.model for candidate in result.candidates[:2]] == [PLAIN, FAULT]
    assert (result.verdict, result.curve.smoothing) == ("no-match", 0.3)


def verdict_between(chances, evidences):
    """On a fracture and a horizontal well that were fitted to the same readings."""
    test = well_test(Model("fracture-infinite"), fracture_half_length_m=60, skin=0.2)
    points = Points.of(test)
    shape = {"amplitude": 0.0, "storage_time": -12.0, "length_time": -4.0, "skin": -2.0}
    best = fit(Problem.of(points, test, None), Model("fracture-infinite"), [shape], {})
    deep = best.shape | {"thickness_time": -9.0, "aspect": -2.5, "sandface": 2.0}
    fits = best, replace(best, model=Model("horizontal"), shape=deep)
    ranked = [Ranked(replace(f, log_evidence=e), p) for f, p, e in zip(fits, chances, evidences, strict=True)]
    return judge(ranked, points.thinned(20), test, None)


def test_a_model_that_leads_only_by_being_commoner_is_not_matched():
    assert verdict_between((0.85, 0.15), (0, -4))[0] == "matched"
    assert verdict_between((0.85, 0.15), (0, 0))[0] == "ambiguous"


def test_a_chosen_model_far_behind_its_rival_is_said_to_be():
    verdict, (sentence, *_) = verdict_between((0.02, 0.98), (-6, 0))
    assert verdict == "ambiguous"
    assert sentence.startswith('The data favour "horizontal well" (98%) over the chosen')


def test_a_fixed_value_is_held_and_the_rest_follow(network):
    test = well_test()
    right = interpret(test, network, FitChoice(model=PLAIN, fixed={"skin": 3.0}))
    assert (right.verdict, values(right)["skin"]) == ("matched", 3.0)
    assert values(right)["permeability_md"] == pytest.approx(40, rel=0.01)
    wrong = interpret(test, network, FitChoice(model=PLAIN, fixed={"permeability_md": 55.0}))
    assert (wrong.verdict, values(wrong)["permeability_md"]) == ("no-match", 55.0)


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (FitChoice(fixed={"porosity": 1}), "not a parameter"),
        (FitChoice(fixed={"permeability_md": -1}), "not a possible value"),
        (FitChoice(model=Model("fracture-infinite"), fixed={"skin": -2}), "cannot be held"),
        (FitChoice(smoothing=float("nan")), "smoothing"),
    ],
)
def test_an_impossible_choice_is_refused(choice, message, network):
    with pytest.raises(InputError, match=message):
        interpret(well_test(points=30), network, choice)


def test_a_candidate_redraws_the_whole_history(plain):
    times = np.array([-300.0, -150, -1, 1, 60]) * HOUR
    expected = INITIAL - pressure_drop(PLAIN, WELL, ROCK, BUILDUP, times)
    assert pressures(plain.candidates[0], well_test(), times) == pytest.approx(expected, abs=1e4)


def test_grad_cam_points_at_the_feature(network):
    result = interpret(
        well_test(Model(reservoir="dual-porosity-pss"), omega=0.05, **{"lambda": 2e-6}), network
    )
    dip = result.curve.elapsed[np.argmin(result.curve.derivative)]
    assert abs(np.log10(result.curve.elapsed[np.argmax(result.attention)] / dip)) < 1


@settings(max_examples=12)
@given(
    st.lists(st.tuples(st.floats(1e-3, 1e5), st.floats(-1e7, 1e7)), min_size=1, max_size=30),
    st.sampled_from([BUILDUP, DRAWDOWN]),
)
def test_any_readings_give_a_result_that_survives_json(network, readings, history):
    steps, pressure = np.array(readings).T
    result = interpret(WellTest("buildup", 0, steps.cumsum(), pressure, 0.0, history, ROCK), network)
    adapter = TypeAdapter(Interpretation)
    assert adapter.validate_json(adapter.dump_json(result)) == result
    assert len(result.candidates) >= 3 or len(readings) < 9
