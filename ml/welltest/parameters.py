"""The numbers that an interpretation reports, by their JSON names."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Parameter:
    """`dimension` and `unit` are as in `ml.formats.units`; a pure number has neither."""

    label: str
    dimension: str | None = None
    unit: str | None = None
    field_unit: str | None = None
    fixable: bool = True  # false where it only follows from the others


def _length(label: str, fixable: bool = True) -> Parameter:
    return Parameter(label, "length", "m", "ft", fixable)


PARAMETERS = {
    "permeability_md": Parameter("Permeability", "permeability", "mD", "mD"),
    "kh_md_m": Parameter("Permeability-thickness", "permeability-thickness", "mD.m", "mD.ft"),
    "skin": Parameter("Skin"),
    "storage_m3_mpa": Parameter("Wellbore storage", "storage", "m3/MPa", "bbl/psi"),
    "storage_ratio": Parameter("Initial over final storage"),
    "storage_change_h": Parameter("Time of the storage change", "time", "h", "h"),
    "fracture_half_length_m": _length("Fracture half-length"),
    "fracture_conductivity": Parameter("Dimensionless fracture conductivity"),
    "well_half_length_m": _length("Producing half-length"),
    "vertical_permeability_md": Parameter("Vertical permeability", "permeability", "mD", "mD"),
    "open_fraction": Parameter("Open fraction of the layer"),
    "omega": Parameter("Storativity ratio, omega"),
    "lambda": Parameter("Interporosity flow coefficient, lambda"),
    "composite_radius_m": _length("Radius of the inner zone"),
    "mobility_ratio": Parameter("Mobility ratio, inner over outer"),
    "diffusivity_ratio": Parameter("Diffusivity ratio, inner over outer"),
    "distance_m": _length("Distance to the boundary"),
    "extrapolated_pressure_mpa": Parameter("Extrapolated pressure", "pressure", "MPa", "psi", False),
    "productivity_index_m3_d_mpa": Parameter(
        "Productivity index", "productivity", "m3/d/MPa", "stb/d/psi", False
    ),
    "radius_of_investigation_m": _length("Radius of investigation", False),
}
