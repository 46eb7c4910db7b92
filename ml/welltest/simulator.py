"""Well tests with known answers: wide ranges of every model, recorded as roughly as real ones are."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator

from ml.welltest.irregular import irregular_transform, seen_from_afar
from ml.welltest.models.inversion import Inversion
from ml.welltest.result import Model
from ml.welltest.roughness import log_uniform, rate_history, record
from ml.welltest.shape import MODELS, shape_transform
from ml.welltest.well_test import WellTest

SHARES = (0.17, 0.69, 0.135, 0.005)  # of tests whose model has no, one, two and three features
CHANGING_STORAGE_SHARE = 0.35
UNIFORM_FLUX_SHARE = 0.3
OBSERVED_SHARE = 0.04  # of vertical wells: the gauge is in a neighbour
INVERSION = Inversion.spanning(1e-8, 2e3)


@dataclass(frozen=True)
class Simulated:
    model: Model
    shape: dict[str, float]  # with an amplitude of one unit of the test's pressure
    test: WellTest


def simulate(count: int, seed: int) -> Iterator[Simulated]:
    """Tests of unit duration, in no order."""
    random = np.random.default_rng(seed)
    features = np.array([len(model.features) for model in MODELS])
    chances = np.array(SHARES)[features] / np.bincount(features)[features]
    for index in random.choice(len(MODELS), count, p=chances):
        yield simulate_one(MODELS[index], random)


def simulate_one(model: Model, random: Generator) -> Simulated:
    first = -math.log(10) * random.uniform(min(1.8 + 0.9 * max(len(model.features) - 1, 0), 4), 6.3)
    shape = _draw(model, first, random)
    observed = model.well == "vertical" and random.random() < OBSERVED_SHARE
    if observed:
        reached = first + random.uniform(-2.0, 1.0)
        shape |= {"level": math.log(-reached / 2), "storage_time": reached - 2}
    transform = irregular_transform(model, shape, INVERSION.s, random)
    response = INVERSION.spline(transform * seen_from_afar(shape, INVERSION.s) if observed else transform)
    return Simulated(model, shape, record(response, math.exp(first), rate_history(random), random))


def _draw(model: Model, first: float, random: Generator) -> dict[str, float]:
    """Coordinates at which each feature shows, at least in part, between ln(time) `first` and 0."""
    features = len(model.features)
    latest = -2.0 - 2.0 * features if features else random.choice([-3.0, -1.0], p=[0.9, 0.1])
    hump = _between(first - 3.2, min(latest, first + 6.5), random)  # where the unit slope gives way
    edges = np.linspace(max(first + 0.3, hump + 1.5), 0.0, max(features, 1) + 1)
    shape = {"amplitude": 0.0, "storage_time": -60.0}
    if model.well == "vertical":
        shape["level"] = math.log((_damage(random) - hump) / 2 + 0.2)
    if model.well in ("fracture-infinite", "horizontal") and random.random() < UNIFORM_FLUX_SHARE:
        shape["uniform_flux"] = 0.0
    for order, part in enumerate(model.features):
        shape |= _feature(part, edges[order], edges[order + 1] - 1.5 * (order < features - 1), random)
    at_hump = math.log(shape_transform(model, shape, np.array([0.56 * math.exp(-hump)]))[0].clip(1e-6))
    shape["storage_time"] = hump - at_hump
    if random.random() < CHANGING_STORAGE_SHARE:
        lag = random.uniform(-3.0, 1.5)  # a late change is a small one: afterflow that lingers, or a hump
        size = random.uniform(0.1, 2.0) * math.exp(-1.5 * max(lag, 0))
        shape |= {
            "storage_ratio": size * (1 if random.random() < 0.65 else -0.7),
            "storage_lag": at_hump + lag,
        }
    return shape


def _damage(random: Generator) -> float:
    """About ln(CD exp(2 S)): from strongly stimulated to badly damaged."""
    low, high = [(-1.5, 4.0), (4.0, 25.0), (25.0, 60.0), (60.0, 160.0)][
        random.choice(4, p=[0.27, 0.5, 0.18, 0.05])
    ]
    return random.uniform(low, high)


def _feature(part: str, onset: float, end: float, random: Generator) -> dict[str, float]:
    """`onset` and `end` bound the stretch of ln(time) in which it should show."""

    def time(after: float, beyond: float) -> float:
        return _between(onset + after, end + beyond, random)

    def ratio(low: float, high: float) -> float:
        return math.log(log_uniform(low, high, random))

    if part.startswith("fracture"):
        skin = ratio(1e-3, 4e-3) if random.random() < 0.55 else ratio(0.01, 2.0)
        if part == "fracture-infinite":
            return {"length_time": time(2.3, 3.5), "skin": skin}
        conductivity = ratio(0.5, 40)
        return {
            "length_time": time(3.0 + max(conductivity, 0), 4.5),
            "skin": skin,
            "conductivity": conductivity,
        }
    if part == "partial-penetration":
        return {
            "thickness_time": time(3.0, 0.3),
            "open_fraction": ratio(0.05, 0.6),
            "sandface": ratio(3.5, 18),
        }
    if part == "horizontal":
        return {"thickness_time": time(1.5, -0.3), "aspect": ratio(0.03, 1.0), "sandface": ratio(3.5, 14)}
    if part == "dual-porosity-pss":
        return {"exchange_time": time(1.3, 0.5), "omega": ratio(0.001, 0.45)}
    if part == "dual-porosity-transient":
        return {"exchange_time": time(3.0, 0.5), "omega": ratio(0.001, 0.2)}
    if part.startswith("composite"):
        return {
            "radius_time": time(1.3, -1.2),
            "mobility_ratio": ratio(1.7, 25) * (1 if part == "composite-decreasing" else -1),
            "storativity_ratio": random.normal(0, random.choice([0.2, 1.0])),
        }
    if part == "closed":
        return {"distance_time": _between(max(onset + 1.5, -4.5), 0.9, random)}
    return {"distance_time": _between(max(onset + 0.8, -7.0), -0.7, random)}


def _between(low: float, high: float, random: Generator) -> float:
    return random.uniform(min(low, high - 0.5), high)
