"""How the rock changes the response: through f(s), or by reflection from a change of mobility."""

import numpy as np
from scipy.special import i0e, i1e, k0e, k1e

from ml.types import Floats
from ml.welltest.models.boundaries import REFLECTIONS
from ml.welltest.models.groups import Groups
from ml.welltest.result import Model, Reservoir


def transfer(reservoir: Reservoir, s: Floats, groups: Groups) -> Floats:
    """s f(s): Warren and Root's pseudo-steady exchange with the matrix, or de Swaan's transient slabs."""
    matrix = 1 - groups.omega
    if reservoir == "dual-porosity-pss":
        return s * (groups.omega + matrix / (1 + matrix * s / groups.interporosity))
    if reservoir == "dual-porosity-transient":
        depth = np.sqrt(3 * matrix * s / groups.interporosity + 1e-300)
        return s * (groups.omega + matrix * np.tanh(depth) / depth)
    return s


def reflection(model: Model, u: Floats, groups: Groups) -> Floats | float:
    """What the outer zone and the boundary add to the well's own response."""
    if model.reservoir.startswith("composite"):
        return _composite(model, np.sqrt(u), groups)
    return _boundary(model, groups.distance * np.sqrt(u), 0.0)


def _boundary(model: Model, x: Floats, seen_from: Floats | float) -> Floats | float:
    if model.boundary == "infinite":
        return 0.0
    return REFLECTIONS[model.boundary](x) * np.exp(2 * np.minimum(seen_from - x, 0.0))


def _composite(model: Model, z: Floats, groups: Groups) -> Floats:
    """The coefficient of I0 in the inner zone that keeps pressure and flux continuous at its edge."""
    slowing = np.sqrt(groups.diffusivity_ratio)
    inner = groups.radius * z
    outer = inner * slowing
    pressure, flux = k0e(outer), k1e(outer)
    if model.boundary != "infinite":
        echo = _boundary(model, groups.distance * z * slowing, outer)
        pressure, flux = pressure + echo * i0e(outer), flux - echo * i1e(outer)
    pressure, flux = pressure * groups.mobility_ratio, flux * slowing
    returned = (pressure * k1e(inner) - flux * k0e(inner)) / (pressure * i1e(inner) + flux * i0e(inner))
    return returned * np.exp(-2 * inner)
