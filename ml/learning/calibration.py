"""Probabilities that mean what they say: of the answers given at 80%, four in five are right."""

import numpy as np
from scipy import optimize, special

from ml.types import Floats, Integers

TEMPERATURES = (0.25, 8.0)
BINS = 10


def fit_temperature(scores: Floats, truth: Integers) -> float:
    """What to divide a network's scores by, from held-out examples, with every class counting alike.

    As in Platt's method, a class of n examples is taken as right only (n + 1) / (n + 2) of the time,
    so that a few examples with no error among them do not make the network certain. It minimises the
    Brier score, which a few wrong labels sway less than they do the log loss.
    """
    counts = np.bincount(truth)[truth]
    doubt = 1 / (counts[:, None] + 2)
    targets = np.where(np.eye(scores.shape[1], dtype=bool)[truth], 1 - doubt, doubt / (scores.shape[1] - 1))

    def brier(temperature: float) -> float:
        return float(np.sum((targets - special.softmax(scores / temperature, axis=1)) ** 2 / counts[:, None]))

    return float(optimize.minimize_scalar(brier, bounds=TEMPERATURES).x)


def calibration_error(probabilities: Floats, truth: Integers) -> float:
    """The mean gap between confidence and accuracy, over bins of confidence, every class counting alike."""
    confidence = probabilities.max(axis=1)
    weights = 1 / np.bincount(truth)[truth]
    gaps = weights * (confidence - (probabilities.argmax(axis=1) == truth))
    bins = np.minimum(confidence * BINS, BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, gaps)).sum() / weights.sum())
