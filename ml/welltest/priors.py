"""What an engineer believes before seeing the fit's quality, as log probabilities."""

import math

import numpy as np

from ml.formats.inputs import Completion
from ml.welltest.curve import Points
from ml.welltest.estimates import estimates
from ml.welltest.fit import Fit
from ml.welltest.result import Model
from ml.welltest.well_test import WellTest

# On top of the simulator's even shares. A part costs more if it is rare in practice, or imitates others
# easily, as a composite does. An operator who has a horizontal well usually says so.
FEATURES = {
    "fracture-infinite": -0.8,
    "fracture-finite": -1.4,
    "partial-penetration": -1.5,
    "horizontal": -2.0,
    "dual-porosity-pss": -0.5,
    "dual-porosity-transient": -1.5,
    "composite-decreasing": -1.7,
    "composite-increasing": -1.7,
    "fault": -0.5,
    "constant-pressure": -1.0,
    "channel": -1.0,
    "closed": -0.7,
}
FURTHER_FEATURE = -1.5
VARIANTS = {"storage_ratio": -0.7, "uniform_flux": -0.7}

WELLS_OF: dict[Completion, tuple[str, ...]] = {
    "vertical": ("vertical", "partial-penetration"),
    "fractured": ("fracture-infinite", "fracture-finite"),
    "horizontal": ("horizontal",),
}
CONTRADICTION = -20.0

# These features end in radial flow, so one that is over before storage ends only stands in for a skin, or
# for another permeability. Each shows until this multiple of this time.
SHOWS_UNTIL = {
    "fracture-infinite": ("length_time", 0.3),
    "fracture-finite": ("length_time", 0.2),
    "partial-penetration": ("thickness_time", 0.3),
    "horizontal": ("thickness_time", 0.3),
    "dual-porosity-pss": ("exchange_time", 1.0),
    "dual-porosity-transient": ("exchange_time", 0.5),
    "composite-decreasing": ("radius_time", 2.0),
    "composite-increasing": ("radius_time", 2.0),
    "fault": ("distance_time", 1.5),
}
HIDDEN = -5.0  # for each unit of ln(time) by which it is hidden
MOST_HIDDEN = 1.6
LEAST_RISE = 1.25  # a barrier that does not lift the derivative this much is as good as hidden

PLAUSIBLE_LENGTHS = {"fracture_half_length_m": (1.0, 1000.0), "well_half_length_m": (10.0, 3000.0)}
PLAUSIBLE_ANISOTROPY = (1e-4, 5.0)
LEAST_VERTICAL_SKIN = -6.0  # below it, the well has been fractured
IMPLAUSIBLE = -3.0  # and no more, since it may be an input that is wrong


def model_prior(model: Model, completion: Completion | None) -> float:
    """The simpler model is preferred."""
    agrees = completion is None or model.well in WELLS_OF[completion]
    costs = [FEATURES[part] for part in _unvouched(model, completion)]
    return sum(costs) + FURTHER_FEATURE * len(costs[1:]) + CONTRADICTION * (not agrees)


def fit_prior(fit: Fit, points: Points, test: WellTest) -> float:
    """Against a variant, a feature that cannot be seen, and a number that no well has."""
    return (
        sum(VARIANTS.get(name, 0.0) for name in fit.shape)
        + HIDDEN * min(_hidden(fit, points, test.completion), MOST_HIDDEN)
        + IMPLAUSIBLE * min(_implausible(fit, points, test), 1.0)
    )


def _unvouched(model: Model, completion: Completion | None) -> list[str]:
    """A well that the completion vouches for is no complication."""
    vouched = model.well if completion in ("fractured", "horizontal") else None
    return [part for part in model.features if part != vouched]


def _hidden(fit: Fit, points: Points, completion: Completion | None) -> float:
    """By how much of ln(time) a feature is over before the reservoir shows."""
    unit_slope = math.exp(fit.shape["amplitude"] - fit.shape["storage_time"]) * points.elapsed
    hidden = 0.0
    for part in SHOWS_UNTIL.keys() & _unvouched(fit.model, completion):
        name, multiple = SHOWS_UNTIL[part]
        # Linear flow follows the unit slope at once if the skin is under 1. All else waits out the hump.
        clear = 5 if name == "length_time" and fit.shape["skin"] < 0 else 18
        stored = points.elapsed[unit_slope < clear * (points.change - fit.offset)]
        hidden += max(math.log(stored.max(initial=points.elapsed[0]) / multiple) - fit.shape[name], 0.0)
        if part in ("fault", "composite-decreasing"):
            hidden += 8 * max(LEAST_RISE - _rise(points), 0.0)
    return hidden


def _rise(points: Points) -> float:
    """The most that the derivative climbs after the unit slope, as a ratio."""
    derivative = points.derivative(0.3)
    after = np.maximum(derivative[derivative < 0.5 * points.change], 1e-9)
    return float(np.max(after / np.minimum.accumulate(after), initial=1.0))


def _implausible(fit: Fit, points: Points, test: WellTest) -> float:
    """By how much the resolved numbers' intervals miss what is plausible, in ln or in skin."""
    found, _ = estimates(fit, points, test, {})
    limits = dict(PLAUSIBLE_LENGTHS)
    if permeability := found.get("permeability_md"):
        least, most = PLAUSIBLE_ANISOTROPY
        limits["vertical_permeability_md"] = (least * permeability.low, most * permeability.high)
    beyond = sum(
        math.log(max(low / found[name].high, found[name].low / high, 1.0))
        for name, (low, high) in limits.items()
        if name in found
    )
    if fit.model.well == "vertical" and "skin" in found:
        beyond += max(LEAST_VERTICAL_SKIN - found["skin"].high, 0.0)
    return beyond
