"""How closely a fit follows the plotted points."""

import math

import numpy as np

from ml.types import Floats
from ml.welltest.curve import Points
from ml.welltest.derivative import Bourdet
from ml.welltest.fit import Fit
from ml.welltest.history import fitted_change


def change_of(fit: Fit, points: Points) -> Floats:
    return fitted_change(fit.model, fit.shape, points.steps, points.elapsed) + fit.offset


def misfit(fit: Fit, points: Points) -> float:
    """The root mean square relative error of the derivative, beyond what scatter explains, per log time."""
    logs = np.log(points.elapsed)
    bourdet = Bourdet(points.elapsed, logs, 0.35)
    measured, fitted = bourdet(points.change), bourdet(change_of(fit, points))
    scatter = points.noise * np.sqrt(bourdet(np.eye(len(logs))) ** 2 @ (1 / points.readings))
    size = (np.abs(measured) + np.abs(fitted)) / 2
    errors = (measured - fitted) / (np.maximum(size, 0.3 * np.median(size)) + 4 * scatter + 1e-12)
    return math.sqrt(np.average(errors**2, weights=np.gradient(logs).clip(0.0, 1.0)))
