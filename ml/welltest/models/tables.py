"""Slow kernels of one variable, tabulated on first use."""

from collections.abc import Callable
from functools import cache

import numpy as np
from scipy.interpolate import CubicSpline

from ml.types import Floats

Kernel = Callable[[Floats], Floats]
ANGLE_STEP = 0.08
COSH = np.cosh(np.arange(0.5, 700) * ANGLE_STEP)  # midpoints, for K0(x) = integral of exp(-x cosh a) da


def tabulated(low: float, high: float) -> Callable[[Kernel], Kernel]:
    """Replace a positive kernel, which takes a column, by a log-log spline, constant beyond its ends."""

    def decorate(kernel: Kernel) -> Kernel:
        @cache
        def spline() -> CubicSpline:
            grid = np.arange(np.log(low), np.log(high) + 0.02, 0.02)
            return CubicSpline(grid, np.log(kernel(np.exp(grid)[:, None])))

        return lambda x: np.exp(spline()(np.log(np.clip(x, low, high))))

    return decorate
