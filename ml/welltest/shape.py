"""A model in the test's own scales, which is how the simulator, the network and the fit all see it.

Time is in units of the test's duration, and pressure in units of its whole change, so nothing here depends
on units, rates or rock properties. A length L appears as the time that diffusion takes to cross it,
L^2 / diffusivity. Every coordinate is the logarithm of a positive number.
"""

import math
from collections.abc import Mapping
from itertools import product
from typing import Any, NamedTuple

import numpy as np

from ml.types import Floats
from ml.welltest.models.groups import Groups, Number
from ml.welltest.models.response import transform
from ml.welltest.result import BOUNDARIES, RESERVOIRS, WELLS, Model

Shape = Mapping[str, Number]

MODELS = tuple(Model(*parts) for parts in product(WELLS, RESERVOIRS, BOUNDARIES))


class Span(NamedTuple):
    """A coordinate's limits, and a normal prior within them."""

    low: float
    high: float
    centre: float
    width: float


def _span(low: float, high: float, usual: float, width: float) -> Span:
    return Span(math.log(low), math.log(high), math.log(usual), width)


COMMON = {
    "amplitude": _span(1e-5, 1e3, 0.1, 3.0),  # pressure for a unit of pD
    "storage_time": _span(1e-11, 1e3, 1e-4, 4.0),  # when the unit slope would reach pD = 1
}
CHANGING_STORAGE = {
    "storage_ratio": _span(0.05, 30, 1.5, 1.0),
    "storage_lag": _span(0.005, 500, 3.0, 1.7),  # the time of the change over storage_time
}
UNIFORM_FLUX = {"uniform_flux": _span(1, 1, 1, 1.0)}  # it acts by being there
_LENGTH_TIME = _span(1e-7, 300, 0.05, 3.0)
_FRACTURE_SKIN = _span(1e-4, 10, 0.01, 2.5)
_SANDFACE = _span(1.5, 100, 7, 0.7)  # ln of the thickness in effective well radii
_EXCHANGE = {"omega": _span(1e-4, 0.65, 0.04, 1.5), "exchange_time": _span(1e-6, 30, 0.03, 2.5)}
_ZONE = {"radius_time": _span(1e-7, 1.5, 0.01, 2.5), "storativity_ratio": _span(0.02, 50, 1, 1.0)}
_DISTANCE = {"distance_time": _span(1e-6, 2.5, 0.05, 2.5)}

# A part's limits keep its signature within the test, so that it cannot pass for the plain model.
SPANS: dict[str, dict[str, Span]] = {
    "vertical": {"level": _span(0.3, 400, 8, 1.0)},  # about pD at the end, were flow radial throughout
    "fracture-infinite": {"length_time": _LENGTH_TIME, "skin": _FRACTURE_SKIN},
    "fracture-finite": {
        "length_time": _LENGTH_TIME,
        "skin": _FRACTURE_SKIN,
        "conductivity": _span(0.2, 100, 4, 1.3),
    },
    "partial-penetration": {
        "thickness_time": _span(1e-7, 10, 0.02, 2.5),
        "open_fraction": _span(0.02, 0.8, 0.2, 0.8),
        "sandface": _SANDFACE,
    },
    "horizontal": {
        "thickness_time": _span(1e-8, 10, 0.005, 2.5),
        "aspect": _span(0.005, 2, 0.15, 1.1),  # thickness over half-length
        "sandface": _SANDFACE,
    },
    "homogeneous": {},
    "dual-porosity-pss": _EXCHANGE,
    "dual-porosity-transient": _EXCHANGE | {"omega": _span(1e-4, 0.4, 0.015, 1.5)},
    "composite-decreasing": _ZONE | {"mobility_ratio": _span(1.25, 200, 5, 1.0)},
    "composite-increasing": _ZONE | {"mobility_ratio": _span(0.005, 0.8, 0.2, 1.0)},
    "infinite": {},
    "fault": _DISTANCE,
    "constant-pressure": _DISTANCE,
    "channel": _DISTANCE,
    "closed": {"distance_time": _span(1e-5, 6, 0.3, 2.0)},
}


def spans(model: Model) -> dict[str, Span]:
    return COMMON | SPANS[model.well] | SPANS[model.reservoir] | SPANS[model.boundary]


def shape_transform(model: Model, shape: Shape, s: Floats) -> Floats:
    groups, unit_time = dimensionless(model, shape)
    return np.exp(shape["amplitude"]) * transform(model, groups, s * unit_time)


def dimensionless(model: Model, shape: Shape) -> tuple[Groups, Number]:
    """The groups on a length of convenience, and the time that diffusion takes to cross that length.

    Pressures cannot tell the wellbore's radius from its skin, so the true radius comes in only when the
    numbers are reported.
    """
    value = {name: np.exp(coordinate) for name, coordinate in shape.items() if name != "offset"}
    fields, unit_time, size = _well(model, value)
    fields["storage"] = value["storage_time"] / unit_time
    if "storage_ratio" in value:
        fields["storage_ratio"] = value["storage_ratio"]
        fields["storage_time"] = value["storage_lag"] * fields["storage"]
    if "omega" in value:
        fields["omega"] = value["omega"]
        fields["interporosity"] = unit_time / value["exchange_time"]
    # Each thing further out is measured from the one within it, which keeps them in order.
    if "radius_time" in value:
        fields["radius"] = size = np.sqrt(size**2 + value["radius_time"] / unit_time)
        fields["mobility_ratio"] = value["mobility_ratio"]
        fields["diffusivity_ratio"] = value["mobility_ratio"] / value["storativity_ratio"]
    if "distance_time" in value:
        slowing = fields.get("diffusivity_ratio", 1.0)
        fields["distance"] = np.sqrt(size**2 + value["distance_time"] / (unit_time * slowing))
    return Groups(**fields, uniform_flux="uniform_flux" in value), unit_time


def _well(model: Model, value: dict[str, Any]) -> tuple[dict[str, Any], Number, Number]:
    """The well's groups, the unit of time, and how far out the well still does not look like a point."""
    if model.well == "vertical":
        level = np.minimum(value["level"], 15.0)
        return {"skin": value["level"] - level}, np.exp(-2 * level), 4.0
    if model.well.startswith("fracture"):
        fields = {"skin": value["skin"], "conductivity": value.get("conductivity", 1.0)}
        return fields, value["length_time"], 1.2
    sandface = np.minimum(value["sandface"], 7.0)
    thickness, damage = np.exp(sandface), value["sandface"] - sandface
    unit_time = value["thickness_time"] / thickness**2
    if model.well == "partial-penetration":
        fraction = value["open_fraction"]
        return {"thickness": thickness, "open_fraction": fraction, "skin": damage / fraction}, unit_time, 4.0
    half_length = thickness / value["aspect"]
    fields = {"thickness": thickness, "half_length": half_length, "skin": damage * value["aspect"] / 2}
    return fields, unit_time, 1.2 * half_length
