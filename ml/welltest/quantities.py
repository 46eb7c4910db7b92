"""From a fit in the test's own scales to the engineer's numbers."""

import math
from typing import Any

import numpy as np

from ml.formats.units import DAY, HOUR, MILLIDARCY
from ml.types import Floats
from ml.welltest.curve import Points
from ml.welltest.derivative import direction
from ml.welltest.physical import LENGTHS
from ml.welltest.result import Model
from ml.welltest.shape import Shape, dimensionless, shape_transform
from ml.welltest.well_test import WellTest

_VOLUME = ("rates", "pressure_unit", "volume_factor")
_DIFFUSIVITY = (*_VOLUME, "thickness", "porosity", "compressibility")
NEEDS: dict[str, tuple[str, ...]] = {
    "permeability_md": (*_VOLUME, "viscosity", "thickness"),
    "kh_md_m": (*_VOLUME, "viscosity"),
    "skin": (*_DIFFUSIVITY, "wellbore_radius", "initial_pressure"),
    "storage_m3_mpa": _VOLUME,
    "vertical_permeability_md": ("thickness", "porosity", "compressibility", "viscosity"),
    "lambda": (*_DIFFUSIVITY, "wellbore_radius"),
    "extrapolated_pressure_mpa": ("producing_time", "pressure_unit", "absolute_pressure"),
    "productivity_index_m3_d_mpa": ("rates", "pressure_unit", "initial_pressure"),
    "radius_of_investigation_m": _DIFFUSIVITY,
} | dict.fromkeys(LENGTHS, _DIFFUSIVITY)


def missing(name: str, model: Model, test: WellTest) -> tuple[str, ...]:
    """The inputs that this number still needs."""
    have = {field: value is not None for field, value in vars(test.properties).items()} | {
        "rates": test.history.measured,
        "pressure_unit": test.pressure_in_pa,
        "initial_pressure": test.start_pressure_known,
        "producing_time": test.producing_time_known,
        "absolute_pressure": test.pressure_is_absolute,
    }
    on_fracture = name == "skin" and model.well.startswith("fracture")  # no wellbore radius is involved
    return tuple(
        need for need in (("initial_pressure",) if on_fracture else NEEDS.get(name, ())) if not have[need]
    )


def quantities(model: Model, shape: Shape, points: Points, test: WellTest) -> dict[str, Floats]:
    """Every number that this model has, by the names of PARAMETERS. The shape's coordinates are columns."""
    thickness, radius, porosity, viscosity, compressibility, volume_factor = (
        math.nan if value is None else value for value in vars(test.properties).values()
    )
    groups, unit_time = dimensionless(model, shape)
    seconds = unit_time * points.duration
    rate = abs(np.diff(test.history.rates, prepend=0.0)[-1])
    conductance = rate * volume_factor / (np.exp(shape["amplitude"]) * points.scale)  # 2 pi k h / viscosity
    kh = conductance * viscosity / (2 * math.pi)
    diffusivity = conductance / (2 * math.pi * thickness * porosity * compressibility)
    metres = np.sqrt(diffusivity * seconds)  # in the groups' unit of length
    values: dict[str, Any] = {
        "permeability_md": kh / thickness / MILLIDARCY,
        "kh_md_m": kh / MILLIDARCY,
        "skin": groups.skin,
        "storage_m3_mpa": conductance * groups.storage * seconds * 1e6,
    }
    if "storage_ratio" in shape:
        values |= {
            "storage_ratio": groups.storage_ratio,
            "storage_change_h": groups.storage_time * seconds / HOUR,
        }
    if model.well.startswith("fracture"):
        values["fracture_half_length_m"] = groups.half_length * metres
    else:
        # The true radius and the groups' differ by a skin, felt as strongly as flow converges on the well.
        convergence = (
            groups.thickness / (2 * groups.half_length)
            if model.well == "horizontal"
            else 1 / groups.open_fraction
        )
        values["skin"] = groups.skin + convergence * np.log(radius / metres)
    if model.well == "fracture-finite":
        values["fracture_conductivity"] = groups.conductivity
    if model.well == "horizontal":
        values["well_half_length_m"] = groups.half_length * metres
    if model.well == "partial-penetration":
        values["open_fraction"] = groups.open_fraction
    if "thickness_time" in shape:
        vertical_diffusivity = thickness**2 / (groups.thickness**2 * seconds)
        values["vertical_permeability_md"] = (
            vertical_diffusivity * porosity * viscosity * compressibility / MILLIDARCY
        )
    if "omega" in shape:
        values |= {"omega": groups.omega, "lambda": groups.interporosity * (radius / metres) ** 2}
    reach = 2 / np.sqrt(unit_time)
    if "radius_time" in shape:
        values["composite_radius_m"] = groups.radius * metres
        values |= {"mobility_ratio": groups.mobility_ratio, "diffusivity_ratio": groups.diffusivity_ratio}
        reach = np.minimum(reach, groups.radius) + np.maximum(reach - groups.radius, 0) / np.sqrt(
            groups.diffusivity_ratio
        )
    if "distance_time" in shape:
        values["distance_m"] = groups.distance * metres
    return (
        values | _deliverability(model, shape, points, test) | {"radius_of_investigation_m": reach * metres}
    )


def _deliverability(model: Model, shape: Shape, points: Points, test: WellTest) -> dict[str, Any]:
    """The reservoir's pressure, and the last flowing rate over its drawdown from that pressure."""
    steps, times = points.steps, np.array([0.0, 1.0])
    inversion = steps.inversion(times)
    at_start, at_end = steps.superpose(inversion.spline(shape_transform(model, shape, inversion.s)), times)[
        ..., None
    ]
    shut = test.kind in ("buildup", "falloff")
    depletion: Floats | float = 0.0
    if (
        model.boundary == "closed"
    ):  # s F(s) tends to 1 / (s * capacity), and the pressure to volume / capacity
        slowest = 1e-9
        depletion = (
            slowest
            * shape_transform(model, shape, np.array([slowest]))
            * (steps.sizes @ ((not shut) - steps.starts))
        )
    drawdown = (depletion - (at_start if shut else at_end)) * points.scale / 1e6
    rates = test.history.rates
    index = {
        "productivity_index_m3_d_mpa": abs(rates[-2:][0] if shut else rates[-1]) * DAY / np.abs(drawdown)
    }
    if not shut:
        return index
    start = test.start_pressure + direction(test.history) * shape.get("offset", 0.0) * points.scale
    return {"extrapolated_pressure_mpa": start / 1e6 + direction(test.history) * drawdown} | index
