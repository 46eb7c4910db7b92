"""Pressures from physical parameters: the forward model in the field's own terms."""

import math
from collections.abc import Mapping
from typing import Any

from ml.formats.units import HOUR, MILLIDARCY
from ml.types import Floats
from ml.welltest.models.groups import Groups
from ml.welltest.models.response import transform
from ml.welltest.result import Model
from ml.welltest.superposition import Steps
from ml.welltest.well_test import Properties, RateHistory

# Reported names, and the fields of Groups that they stand for.
LENGTHS = {
    "fracture_half_length_m": "half_length",
    "well_half_length_m": "half_length",
    "composite_radius_m": "radius",
    "distance_m": "distance",
}
RATIOS = {
    "fracture_conductivity": "conductivity",
    "open_fraction": "open_fraction",
    "omega": "omega",
    "lambda": "interporosity",
    "mobility_ratio": "mobility_ratio",
    "diffusivity_ratio": "diffusivity_ratio",
}


def pressure_drop(
    model: Model, values: Mapping[str, float], properties: Properties, history: RateHistory, times: Floats
) -> Floats:
    """The initial pressure less the well's, in Pa, at any times on the clock of `history.starts`.

    `values` has the names and units of PARAMETERS: permeability_md, and those of the model's parts. Skin
    and storage are zero unless given. Every property is needed.
    """
    thickness, radius, porosity, viscosity, compressibility, volume_factor = vars(properties).values()
    permeability = values["permeability_md"] * MILLIDARCY
    radius_time = porosity * viscosity * compressibility * radius**2 / permeability
    capacity = 2 * math.pi * porosity * compressibility * thickness * radius**2
    vertical = values.get("vertical_permeability_md", values["permeability_md"])
    own: dict[str, Any] = {field: values[name] / radius for name, field in LENGTHS.items() if name in values}
    own |= {field: values[name] for name, field in RATIOS.items() if name in values}
    groups = Groups(
        storage=values.get("storage_m3_mpa", 0.0) * 1e-6 / capacity,
        storage_ratio=values.get("storage_ratio", 1.0),
        storage_time=values.get("storage_change_h", 0.0) * HOUR / radius_time,
        skin=values.get("skin", 0.0),
        thickness=thickness / radius * math.sqrt(values["permeability_md"] / vertical),
        **own,
    )
    steps = Steps.of(history)
    inversion = steps.inversion(times)
    unit_response = inversion.spline(transform(model, groups, inversion.s * radius_time))
    per_rate = viscosity * volume_factor / (2 * math.pi * permeability * thickness)
    return per_rate * steps.superpose(unit_response, times)
