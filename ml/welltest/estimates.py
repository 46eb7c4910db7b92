"""Reported numbers: their intervals, those that the data or the inputs leave open, and those held fixed."""

import math
from collections.abc import Mapping

import numpy as np

from ml.errors import InputError
from ml.types import Floats
from ml.welltest.curve import Points
from ml.welltest.fit import Fit
from ml.welltest.parameters import PARAMETERS
from ml.welltest.problem import Constraint
from ml.welltest.quantities import missing, quantities
from ml.welltest.result import Estimate, Model, Unlock
from ml.welltest.shape import Shape
from ml.welltest.well_test import WellTest
from ml.welltest.wording import listed

NINETY_PERCENT = 1.7  # standard deviations: a little over the normal's, as the errors' size is estimated
WIDEST_RATIO = 10.0  # of high over low, for a number to count as resolved
LINEAR = ("skin", "extrapolated_pressure_mpa")  # the rest are positive, and their intervals are ratios
FRACTIONS = ("omega", "open_fraction")
LEAST_ERROR = 0.01  # the models themselves are no better than this
NUDGE = 1e-3
FIXED_WITHIN = 2e-3

INPUT_NAMES = {
    "rates": "the rates",
    "pressure_unit": "the pressure unit",
    "initial_pressure": "the pressure at the start",
    "producing_time": "the producing time",
    "absolute_pressure": "pressures rather than their change",
    "volume_factor": "the volume factor",
    "viscosity": "the viscosity",
    "thickness": "the thickness",
    "porosity": "the porosity",
    "compressibility": "the total compressibility",
    "wellbore_radius": "the wellbore radius",
}
INPUT_FIELDS = {"producing_time": "rates", "absolute_pressure": "initial_pressure"}


def estimates(
    fit: Fit, points: Points, test: WellTest, fixed: Mapping[str, float]
) -> tuple[dict[str, Estimate], tuple[str, ...]]:
    """The resolved numbers, and the names of the unresolved."""
    resolved, unresolved = {}, []
    for name, values in _nudged(fit, points, test).items():
        if missing(name, fit.model, test):
            continue
        estimate = _estimate(name, values, fit, points)
        if name in fixed and _holds(name, values, fixed[name]):
            estimate = Estimate(fixed[name], fixed[name], fixed[name])
        if estimate:
            resolved[name] = estimate
        else:
            unresolved.append(name)
    return resolved, tuple(unresolved)


def unlocks(fit: Fit, points: Points, test: WellTest) -> tuple[Unlock, ...]:
    waiting: dict[tuple[str, ...], list[str]] = {}
    for name in _nudged(fit, points, test):
        if needs := missing(name, fit.model, test):
            waiting.setdefault(needs, []).append(name)
    return tuple(
        Unlock(
            tuple(dict.fromkeys(INPUT_FIELDS.get(need, need) for need in needs)),
            tuple(names),
            f"Give {_inputs(needs)} to get {listed([_label(name) for name in names])}.",
        )
        for needs, names in sorted(waiting.items(), key=lambda item: len(item[0]))
    )


def constraint(fixed: Mapping[str, float], model: Model, points: Points, test: WellTest) -> Constraint | None:
    """Stiff residuals that hold each fixed number, in every model that has it."""
    for name, value in fixed.items():
        _check_fixed(name, value, model, test)

    def residuals(model: Model, shape: Shape) -> Floats:
        values = quantities(model, shape, points, test)
        held = [name for name in fixed if name in values and not missing(name, model, test)]
        misses = [_scaled(name, values[name]) - _scaled(name, np.array(fixed[name])) for name in held]
        return np.hstack([np.empty((np.size(shape["amplitude"]), 0)), *misses]) / FIXED_WITHIN

    return residuals if fixed else None


def check_held(fixed: Mapping[str, float], fit: Fit, points: Points, test: WellTest) -> None:
    """Refuse a value that this model cannot take, rather than quietly use another."""
    for name, values in _nudged(fit, points, test).items():
        if name in fixed and not missing(name, fit.model, test) and not _holds(name, values, fixed[name]):
            raise InputError(
                f"{PARAMETERS[name].label} cannot be held at that value in this model and with these data. "
                "Free it, or choose another model."
            )


def _holds(name: str, values: Floats, wanted: float) -> bool:
    return bool(abs(_scaled(name, values[0]) - _scaled(name, np.array(wanted))) < 0.03)


def _check_fixed(name: str, value: float, model: Model, test: WellTest) -> None:
    if name not in PARAMETERS or not PARAMETERS[name].fixable:
        raise InputError(f'"{name}" is not a parameter that can be fixed.')
    if not math.isfinite(value) or (name not in LINEAR and value <= 0) or (name in FRACTIONS and value >= 1):
        raise InputError(f"{value:g} is not a possible value for {_label(name)}.")
    if needs := missing(name, model, test):
        raise InputError(f"To fix {_label(name)}, give {_inputs(needs)}.")


def _nudged(fit: Fit, points: Points, test: WellTest) -> dict[str, Floats]:
    """Each number at the fit, and then with each coordinate nudged in turn."""
    count = len(fit.shape)
    rows = np.array(list(fit.shape.values())) + NUDGE * np.eye(count + 1, count, -1)
    shape = dict(zip(fit.shape, rows.T[..., None], strict=True)) | {"offset": fit.offset}
    with np.errstate(all="ignore"):
        return {name: np.ravel(value) for name, value in quantities(fit.model, shape, points, test).items()}


def _estimate(name: str, values: Floats, fit: Fit, points: Points) -> Estimate | None:
    scaled = _scaled(name, values)
    if not np.isfinite(scaled).all():
        return None
    gradient = (scaled[1:] - scaled[0]) / NUDGE
    value, reach = float(values[0]), NINETY_PERCENT * math.sqrt(abs(gradient @ fit.covariance @ gradient))
    if name == "skin":
        reach = math.hypot(reach, NINETY_PERCENT * LEAST_ERROR * abs(value))
        least = 0.0 if fit.model.well.startswith("fracture") else -math.inf
        return Estimate(value, max(value - reach, least), value + reach) if reach < max(4, value) else None
    if name in LINEAR:
        # The starting pressure's own error is as large as the scatter, and no coordinate carries it.
        reach = math.hypot(reach, NINETY_PERCENT * points.noise * points.scale / 1e6)
        return Estimate(value, value - reach, value + reach) if reach < points.scale / 3e6 else None
    reach = math.hypot(reach, NINETY_PERCENT * LEAST_ERROR)
    if 2 * reach > math.log(WIDEST_RATIO):
        return None
    return Estimate(
        value, value * math.exp(-reach), min(value * math.exp(reach), 1 if name in FRACTIONS else math.inf)
    )


def _scaled(name: str, values: Floats) -> Floats:
    with np.errstate(all="ignore"):
        return values if name in LINEAR else np.log(values)


def _inputs(needs: tuple[str, ...]) -> str:
    return listed([INPUT_NAMES[need] for need in needs])


def _label(name: str) -> str:
    return PARAMETERS[name].label.split(",")[0].lower()
