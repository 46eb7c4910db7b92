"""What a boundary reflects back to the well, which it sees as a point.

Each takes x = distance * sqrt(u), and is scaled by exp(2 x) so that it cannot underflow.
"""

import numpy as np
from scipy.special import i1e, k0e, k1e

from ml.types import Floats
from ml.welltest.models.tables import ANGLE_STEP, COSH, Kernel, tabulated
from ml.welltest.result import Boundary


def fault(x: Floats) -> Floats:
    """One image well."""
    return k0e(2 * x)


def constant_pressure(x: Floats) -> Floats:
    """One image well of the opposite sign."""
    return -k0e(2 * x)


@tabulated(1e-16, 40.0)
def channel(x: Floats) -> Floats:
    """2 sum of K0(2 n x): the images of a well midway between two faults, summed under K0's integral."""
    return 2 * (np.exp(-2 * x * (COSH - 1)) / -np.expm1(-2 * x * COSH)).sum(axis=-1) * ANGLE_STEP


def closed(x: Floats) -> Floats:
    """K1(x) / I1(x): a circle around the well."""
    return k1e(x) / i1e(x)


REFLECTIONS: dict[Boundary, Kernel] = {
    "fault": fault,
    "constant-pressure": constant_pressure,
    "channel": channel,
    "closed": closed,
}
