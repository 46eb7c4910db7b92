"""A model's dimensionless parameters."""

from dataclasses import dataclass

from ml.types import Floats

Number = float | Floats  # an array is a column, (curves, 1), which gives a batch of curves


@dataclass(frozen=True)
class Groups:
    """Lengths are in wellbore radii. Each part reads only its own fields."""

    storage: Number = 0.0  # CD, once it has stopped changing
    storage_ratio: Number = 1.0  # initial over final
    storage_time: Number = 0.0  # the tD around which it changes
    skin: Number = 0.0  # adds to pD
    half_length: Number = 1.0  # of the fracture or the horizontal well
    uniform_flux: bool = False  # along it, in place of infinite conductivity
    conductivity: Number = 1.0  # FcD
    thickness: Number = 1.0  # times sqrt(k / kz)
    open_fraction: Number = 1.0
    omega: Number = 1.0
    interporosity: Number = 1.0  # lambda
    radius: Number = 1.0  # of a composite's inner zone
    mobility_ratio: Number = 1.0  # inner over outer
    diffusivity_ratio: Number = 1.0
    distance: Number = 1.0  # to the boundary
