"""How far measured pressures may stray from the right model, and how those errors are correlated.

Five sources are of unknown size, so a grid of sizes is prepared, and each fit weighs them all:

- scatter, independent from reading to reading;
- ripple, a quick error in log time, which moves the pressure in proportion to the derivative;
- distortion, the same but slow: uneven rock and unsteady rates;
- wander, smooth in real time: drift and tides;
- afterflow that is not ideal storage, which fades a decade after the unit slope.

A wrong starting pressure, a wrong starting time and a wrong producing time are always allowed for.
"""

from dataclasses import dataclass
from itertools import product
from typing import Self

import numpy as np
from scipy.linalg.lapack import dtrtri

from ml.types import Floats
from ml.welltest.curve import Points
from ml.welltest.derivative import Bourdet
from ml.welltest.well_test import WellTest

SCATTERS = (0.4, 1.0, 2.2)  # times the estimate from neighbouring readings
RIPPLES = (0.004, 0.017, 0.05, 0.14, 0.35)  # relative errors of the derivative
DISTORTIONS = (0.012, 0.035, 0.1)
WANDERS = (0.0, 0.008, 0.03, 0.1)  # times the usual derivative
AFTERFLOWS = (0.0, 0.15)
SIZES = np.array(list(product(SCATTERS, RIPPLES, DISTORTIONS, WANDERS, AFTERFLOWS)))
LENIENT = SIZES.tolist().index([1.0, 0.14, 0.1, 0.008, 0.0])  # for the first steps from a rough start
# Smooth errors alone would excuse a curve that runs beside the data, and no engineer accepts one.
LEEWAY = 0.05  # of the pressure change
FREEDOM = 5.0  # Student's t, so that one bad point cannot steer a fit
INFORMATION = 0.8  # the share of its weighted least-squares curvature that such a likelihood really has


@dataclass(frozen=True)
class Errors:
    whiteners: Floats  # (sizes, points, points): each turns residuals into independent errors of unit size
    log_weights: Floats  # the prior of each row of SIZES, and its density's normalising term
    offset: float  # the likely error of the starting pressure
    leeway: Floats  # how far a fit may lie from each point and still be seen to pass through it

    @classmethod
    def of(cls, points: Points, test: WellTest) -> Self:
        time, logs, slope = points.elapsed, np.log(points.elapsed), _slope(points)
        usual, slopes = np.median(slope[len(slope) // 2 :]), np.outer(slope, slope)
        afterflow = slope / (1 + time / (10 * _hump(points, slope)))
        noise = max(points.noise, 1e-5)
        sources = [
            np.diag(noise**2 / points.readings),
            slopes * (0.05 * _smooth(logs, 0.4) + np.diag(0.003 / points.readings)),
            slopes * _smooth(logs, 1.8),
            usual**2 * (0.3 * _smooth(time, 0.04) + _smooth(time, 0.3) + 2 * np.outer(time, time)),
            np.outer(afterflow, afterflow) * _smooth(logs, 1.0),
        ]
        offset = (
            np.hypot(noise, min(0.7 * abs(points.change[0]), 0.01)) if test.start_pressure_known else 10.0
        )
        delay = 0.5 * slope * time[0] / time
        history = (0.05 if test.history.measured else 0.25) * _longer_flow(points)
        always = offset**2 + np.outer(delay, delay) + np.outer(history, history) + 1e-11 * np.eye(len(time))
        factors = np.linalg.cholesky(always + np.tensordot(SIZES**2, sources, 1))
        prior = -SIZES[:, 2] / 0.1 - SIZES[:, 3] / 0.04
        return cls(
            np.stack([dtrtri(factor, lower=1)[0] for factor in factors]),
            prior - np.log(np.diagonal(factors, axis1=1, axis2=2)).sum(axis=1),
            offset,
            LEEWAY * np.abs(points.change) + 0.5 * afterflow + 2 * offset,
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


def _hump(points: Points, slope: Floats) -> float:
    """About when the unit slope ended, even if that was before the first point."""
    steepness = slope / np.maximum(np.abs(points.change), slope)
    ended = int(np.argmax(np.append(steepness, 0.0) < 0.6))
    return float(points.elapsed[ended - 1] if ended else points.elapsed[0] * steepness[0])


def _longer_flow(points: Points) -> Floats:
    """How radial flow's pressures would change for a unit of ln(time) more in all the earlier rates."""
    time, starts = points.elapsed[:, None], points.steps.starts[:-1]
    return points.derivative(0.6)[-1] * (time / (time - starts)) @ points.steps.sizes[:-1]


def _smooth(places: Floats, length: float) -> Floats:
    """Matern's 3/2 correlation: the roughest that still has a derivative."""
    apart = np.sqrt(3) * np.abs(places[:, None] - places) / length
    return (1 + apart) * np.exp(-apart)
