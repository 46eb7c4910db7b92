"""How far measured pressures may stray from the right model, and how those errors are correlated.

There are three sources, each of unknown size, so a grid of sizes is prepared and each fit takes the most
likely. Scatter is independent from reading to reading. Distortion is a smooth error in log time, so that
it moves the pressure in proportion to the derivative: uneven rock and unsteady rates. Wander is smooth in
real time: drift and tides. A wrong starting pressure and a wrong starting time are always allowed for.
"""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from scipy.linalg.lapack import dtrtri

from ml.types import Floats
from ml.welltest.curve import Points
from ml.welltest.derivative import Bourdet

SCATTERS = (0.4, 1.0, 2.2)  # times the estimate from neighbouring readings
DISTORTIONS = (0.003, 0.006, 0.012, 0.022, 0.04, 0.07, 0.12, 0.2, 0.35)  # relative error of the derivative
WANDERS = (0.0, 0.004, 0.012, 0.035, 0.1)  # times the usual derivative
SIZES = np.array(list(product(SCATTERS, DISTORTIONS, WANDERS)))
LENIENT = SIZES.tolist().index([1.0, 0.12, 0.012])  # for the first steps from a rough start
FREEDOM = 5.0  # Student's t, so that one bad point cannot steer a fit


@dataclass(frozen=True)
class Errors:
    whiteners: Floats  # (sizes, points, points): each turns residuals into independent errors of unit size
    log_weights: Floats  # the prior of each row of SIZES, and its density's normalising term
    offset: float  # the likely error of the starting pressure

    @classmethod
    def of(cls, points: Points, start_known: bool) -> Self:
        time, change = points.elapsed, points.change
        slope = _slope(points)
        usual = np.median(slope[len(slope) // 2 :])
        noise = max(points.noise, 1e-5)
        scatter = np.diag(noise**2 / points.readings)
        logs = np.log(time)
        distortion = np.outer(slope, slope) * (
            0.08 * _smooth(logs, 0.6) + 0.8 * _smooth(logs, 2.2) + np.diag(0.002 / points.readings)
        )
        wander = usual**2 * (0.3 * _smooth(time, 0.04) + _smooth(time, 0.3) + 2 * np.outer(time, time))
        offset = np.hypot(noise, min(0.7 * abs(change[0]), 0.01)) if start_known else 10.0
        delay = 0.5 * slope * time[0] / time
        always = offset**2 + np.outer(delay, delay) + np.diag(np.full(len(time), 1e-11))
        factors = np.linalg.cholesky(always + np.tensordot(SIZES**2, [scatter, distortion, wander], 1))
        prior = -SIZES[:, 2] / 0.04
        return cls(
            np.stack([dtrtri(factor, lower=1)[0] for factor in factors]),
            prior - np.log(np.diagonal(factors, axis1=1, axis2=2)).sum(axis=1),
            offset,
        )


def penalty(errors: Floats) -> Floats:
    """The negative log density of whitened errors, summed over the last axis."""
    return (FREEDOM + 1) / 2 * np.log1p(errors**2 / FREEDOM).sum(axis=-1)


def weights(errors: Floats) -> Floats:
    """With these, least squares has the gradient of `penalty`."""
    return (FREEDOM + 1) / (FREEDOM + errors**2)


def _slope(points: Points) -> Floats:
    """The size of d(pressure) / d ln(time), kept off zero where the pressure levels out or turns."""
    logs = np.log(points.elapsed)
    slope = np.abs(Bourdet(points.elapsed, logs, 0.4)(points.change))
    nearby = np.exp(-2 * np.abs(logs[:, None] - logs))
    return np.maximum(slope, 0.6 * nearby @ slope / nearby.sum(axis=1)) + 0.02 * np.median(slope) + 1e-6


def _smooth(places: Floats, length: float) -> Floats:
    """Matern's 3/2 correlation: the roughest that still has a derivative."""
    apart = np.sqrt(3) * np.abs(places[:, None] - places) / length
    return (1 + apart) * np.exp(-apart)
