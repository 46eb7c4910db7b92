"""s times the transformed pD of each well, skin included, in an unbounded reservoir.

`u` is s f(s): plain s in a homogeneous reservoir. A negative skin added to pD makes the storage formula
diverge, so it enlarges the wellbore, or lengthens the fracture, instead.
"""

from collections.abc import Callable

import numpy as np
from scipy.special import erf, k0e, k1e

from ml.types import Floats
from ml.welltest.models.groups import Groups, Number
from ml.welltest.models.tables import ANGLE_STEP, COSH, tabulated
from ml.welltest.result import Well

EQUIVALENT_POINT = 0.732  # where uniform flux gives the pressure of infinite conductivity (Gringarten)

# Times over hD squared, across which flow has a vertical component.
LOG_STEP = 0.4
VERTICAL_TIMES = np.exp(np.arange(-26.0, 1.3, LOG_STEP))


def vertical(u: Floats, groups: Groups) -> Floats:
    """K0(z) / (z K1(z)) + S with z = sqrt(u): a cylinder (van Everdingen and Hurst)."""
    damage, enlargement = _split(groups.skin)
    return _cylinder(np.sqrt(u) * enlargement) + damage


def fracture_infinite(u: Floats, groups: Groups) -> Floats:
    """K0 averaged along the fracture, as seen from the equivalent point, or for uniform flux its centre."""
    damage, enlargement = _split(groups.skin)
    return _plane(np.sqrt(u) * groups.half_length * enlargement, _gauge_point(groups)) + damage


def fracture_finite(u: Floats, groups: Groups) -> Floats:
    """Infinite conductivity, plus the loss along the fracture: pi / FcD (coth(y) / y - 1 / y^2).

    With y^2 = 2 z / FcD, that is exact in bilinear and linear flow. The constants carry it into radial flow;
    they are fitted to a Cinco-Ley and Meng solution in segments, which they follow within 0.8% for FcD from
    0.3 to 100.
    """
    damage, enlargement = _split(groups.skin)
    z = np.sqrt(u) * groups.half_length * enlargement
    conductivity, square = groups.conductivity, z**2
    y = np.sqrt(2 * (z + 4.753 / (1 + 2.243 * conductivity)) / conductivity)
    loss = np.pi / conductivity * (1 / (y * np.tanh(y)) - 1 / y**2)
    late = 0.5456 / ((conductivity + 6.446) * (1 + 0.1604 * square))
    tips = 0.8303 * conductivity / (conductivity + 1.542) * square / ((13.06 + square) * (43.66 + square))
    return _plane(z, EQUIVALENT_POINT) + loss + late - tips + damage


def partial_penetration(u: Floats, groups: Groups) -> Floats:
    """Uniform flux through the top of the layer, with the pressure averaged over the open interval."""
    damage, enlargement = _split(groups.skin, groups.open_fraction)
    excess = _open_interval(groups.open_fraction)
    convergence = _vertical_flow(u, groups.thickness, enlargement, excess)
    return _cylinder(np.sqrt(u) * enlargement) + convergence + damage


def horizontal(u: Floats, groups: Groups) -> Floats:
    """A fracture of the well's length, plus the convergence on a line in the middle of the layer."""
    early_radial = groups.thickness / (2 * groups.half_length)
    damage, enlargement = _split(groups.skin, 1 / early_radial)
    reach = groups.half_length / (2 * groups.thickness * np.sqrt(VERTICAL_TIMES))
    point = _gauge_point(groups)
    along = (erf((1 + point) * reach) + erf((1 - point) * reach)) / 2
    convergence = early_radial * _vertical_flow(u, groups.thickness, enlargement, along * MID_LAYER)
    return _plane(np.sqrt(u) * groups.half_length, point) + convergence + damage


WELL_RESPONSES: dict[Well, Callable[[Floats, Groups], Floats]] = {
    "vertical": vertical,
    "fracture-infinite": fracture_infinite,
    "fracture-finite": fracture_finite,
    "partial-penetration": partial_penetration,
    "horizontal": horizontal,
}


def _split(skin: Number, locally: Number = 1.0) -> tuple[Floats, Floats]:
    """The skin that adds to pD, and the factor on the source's size. `locally` scales it to the sandface."""
    return np.maximum(skin, 0.0), np.exp(-np.minimum(skin, 0.0) * locally)


def _cylinder(z: Floats) -> Floats:
    return k0e(z) / (z * k1e(z))


def _gauge_point(groups: Groups) -> float:
    return 0.0 if groups.uniform_flux else EQUIVALENT_POINT


def _plane(z: Floats, point: float) -> Floats:
    """Uniform flux from both wings, seen at this fraction of the half-length."""
    return ((1 + point) * _mean_k0((1 + point) * z) + (1 - point) * _mean_k0((1 - point) * z)) / 2


@tabulated(1e-14, 1e12)
def _mean_k0(x: Floats) -> Floats:
    """The integral of K0 from 0 to x is that of (1 - exp(-x cosh a)) / cosh a over all a."""
    return (-np.expm1(-x * COSH) / (x * COSH)).sum(axis=-1) * ANGLE_STEP


def _vertical_flow(u: Floats, thickness: Number, radius: Number, excess: Floats) -> Floats:
    """The transform of radial flow's impulse response times `excess`, which is given at VERTICAL_TIMES.

    This one quadrature stands for a series of thousands of Bessel terms. The cylinder's impulse response is
    taken as 1 / (2 sqrt(t (t + c))), with the c that gives its exact late-time pressure.
    """
    weights = LOG_STEP / 2 * excess / np.sqrt(1 + 1.781 * (radius / thickness) ** 2 / VERTICAL_TIMES)
    decay = np.exp(np.maximum((u * thickness**2)[..., None] * -VERTICAL_TIMES, -50.0))
    return (decay @ weights[..., None])[..., 0]


def _open_interval(fraction: Number) -> Floats:
    """2 sum of sinc^2(n b) exp(-n^2 pi^2 t), or its early form while the far side is not yet felt."""
    root = np.sqrt(VERTICAL_TIMES)
    early = 1 / fraction - 1 - root / (np.sqrt(np.pi) * fraction**2)
    late = 2 * np.sinc(MODES * fraction) ** 2 @ MODE_DECAY
    return np.where(root < 0.005, early, late)


def _mid_layer() -> Floats:
    """A line source and its images in the top and base, less the plane source that they become."""
    images = np.exp(-(np.arange(1, 30)[:, None] ** 2) / (4 * VERTICAL_TIMES)).sum(axis=0)
    return 1 + 2 * images - 2 * np.sqrt(np.pi * VERTICAL_TIMES)


MODES = np.arange(1, 200)
MODE_DECAY = np.exp(-np.minimum((np.pi * MODES[:, None]) ** 2 * VERTICAL_TIMES, 100.0))
MID_LAYER = _mid_layer()
