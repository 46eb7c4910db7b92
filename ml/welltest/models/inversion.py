"""From Laplace space to time, with one real value of s for each eighth of a decade.

Every response here is a sum of modes 1 - exp(-a t), whose s-multiplied transforms are a / (s + a). On
logarithmic grids of s and t, inversion is therefore a convolution, and one short filter that is right for
every a inverts them all. Neighbouring times share their values of s, which Stehfest's method cannot do:
ten decades cost about 100 evaluations, however many times are asked for.
"""

import math
from dataclasses import dataclass
from functools import cache
from typing import Self

import numpy as np
from scipy.interpolate import BSpline

from ml.types import Floats

STEP = math.log(10) / 8
TAPS = 20
FIRST_TAP = -4  # the filter reads s t from exp(FIRST_TAP * STEP) upward
DEGREE = 5
SPLINE_AT_KNOTS = np.array([1, 26, 66, 26, 1]) / 120


@dataclass(frozen=True)
class Inversion:
    s: Floats
    knots: Floats

    @classmethod
    def spanning(cls, first: float, last: float) -> Self:
        """Good for times from `first` to `last`."""
        low, high = math.floor(math.log(first) / STEP), math.floor(math.log(last) / STEP) + 1
        knots = np.arange(low - DEGREE, high + DEGREE + 1) * STEP
        count = len(knots) - DEGREE - 1
        first_centre = knots[(DEGREE + 1) // 2]
        return cls(np.exp((FIRST_TAP + TAPS - 1 - np.arange(count + TAPS - 1)) * STEP - first_centre), knots)

    def spline(self, transform: Floats) -> BSpline:
        """f against ln t, from s F(s) at `self.s` on the last axis. In its values, time comes first."""
        coefficients = _convolution(len(self.s)) @ transform.T
        return BSpline.construct_fast(self.knots.astype(float), coefficients, DEGREE)


@cache
def _filter() -> Floats:
    """Least-squares weights that give each mode's B-spline coefficients, to 3e-6 of its value.

    They sum to 1e5 in magnitude, so a kernel must be smooth to about 1e-10: no seams between formulas.
    """
    s = np.exp((FIRST_TAP + np.arange(TAPS)) * STEP)
    a = np.geomspace(1e-6, 1e7, 600)[:, None]
    modes = sum(
        share * a / (s * math.exp(shift * STEP) + a) for shift, share in enumerate(SPLINE_AT_KNOTS, -2)
    )
    return np.linalg.lstsq(modes / -np.expm1(-a), np.ones(len(a)), rcond=1e-11)[0]


@cache
def _convolution(nodes: int) -> Floats:
    rows = np.arange(nodes - TAPS + 1)[:, None]
    matrix = np.zeros((len(rows), nodes))
    matrix[rows, rows + np.arange(TAPS)] = _filter()[::-1]
    return matrix
