"""Fit one model to one flow period, and weigh the evidence for it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ml.types import Floats, Integers
from ml.welltest.problem import Problem
from ml.welltest.residuals import INFORMATION, LENIENT, penalty, weights
from ml.welltest.result import Model
from ml.welltest.shape import CHANGING_STORAGE, UNIFORM_FLUX, Shape, Span, spans

DIFFERENCE = 1e-4
DAMPINGS = np.array([0.02, 0.3, 6.0])  # tried together at each step, times the last that worked
LONGEST_MOVE = 2.0
LIKELY_SIZES = 32  # of the errors: the others add nothing to the evidence
BEYOND_THE_TEST = 12.0  # in ln(time): the engineer may fix a fault or a fracture that this test cannot see


@dataclass(frozen=True)
class Fit:
    model: Model
    shape: dict[str, float]
    covariance: Floats  # of the shape's coordinates, in their order
    offset: float  # by which the starting pressure seems to be wrong
    log_evidence: float


def fit(
    problem: Problem, model: Model, starts: Sequence[Mapping[str, float]], variant: dict[str, Span]
) -> Fit:
    """The best fit from these starts, whose amplitudes need not be right. `variant` adds coordinates."""
    objective = _Objective(problem, model, spans(model) | variant | problem.unknowns)
    with np.errstate(all="ignore"):  # a wild trial may overflow; its cost is then infinite
        row = objective.descend(objective.best_starts(starts, 3), LENIENT, steps=9, tolerance=0.1)
        found, size = objective.weigh(row)
        # The better the fit, the smaller the errors seem, which in turn sharpens the fit.
        for _ in range(3):
            row, previous = objective.descend(row, size, steps=14, tolerance=0.03), size
            found, size = objective.weigh(row)
            if size == previous:
                break
    return found


def refit(problem: Problem, earlier: Fit) -> Fit:
    variant = {
        name: span for name, span in (UNIFORM_FLUX | CHANGING_STORAGE).items() if name in earlier.shape
    }
    return fit(problem, earlier.model, [earlier.shape], variant)


class _Linear(NamedTuple):
    """Residuals, (rows, residuals), and their Jacobians, (rows, coordinates, residuals)."""

    misses: Floats  # of the pressures
    slopes: Floats
    prior: Floats  # whitened: of the prior, the leeway and any constraint
    prior_slopes: Floats


class _Objective:
    """Works on many rows of coordinates at once, since a batch costs little more than one curve."""

    def __init__(self, problem: Problem, model: Model, limits: dict[str, Span]) -> None:
        self.problem, self.model, self.names = problem, model, tuple(limits)
        self.low, self.high, self.centre, self.width = np.array(list(limits.values())).T
        if problem.constraint:
            free = np.array([name.endswith("_time") and name not in problem.unknowns for name in limits])
            self.low, self.high = self.low - BEYOND_THE_TEST * free, self.high + BEYOND_THE_TEST * free

    def best_starts(self, starts: Sequence[Mapping[str, float]], count: int) -> Floats:
        """The first start, and the best of the others, each with the amplitude that suits it."""
        rows = np.array([[start.get(name, np.nan) for name in self.names] for start in starts])
        rows = np.clip(np.where(np.isnan(rows), self.centre, rows), self.low, self.high)
        whitener = self.problem.errors.whiteners[LENIENT].T
        curves = self.problem.change(self.model, self._shape(rows)) @ whitener
        measured = self.problem.points.change @ whitener
        gain = np.nan_to_num(curves @ measured / (curves**2).sum(axis=1), nan=1.0).clip(0.05, 20)[:, None]
        rows[:, :1] = np.clip(rows[:, :1] + np.log(gain), self.low[0], self.high[0])
        return rows[[0, *(1 + np.argsort(penalty(gain * curves - measured)[1:]))][:count]]

    def descend(self, rows: Floats, size: int, steps: int, tolerance: float) -> Floats:
        """Levenberg and Marquardt's method within the limits, on all rows together. The best row."""
        whitener = self.problem.errors.whiteners[size].T
        rows, costs, damping = rows.copy(), self._cost(rows, whitener), np.full(len(rows), 3.0)
        moving: Integers = np.flatnonzero(np.isfinite(costs))
        for _ in range(steps):
            if not len(moving):
                break
            trials = self._trials(rows[moving], whitener, damping[moving])
            tried = self._cost(trials.reshape(-1, len(self.names)), whitener).reshape(len(moving), -1)
            best, gain = tried.argmin(axis=1), costs[moving] - tried.min(axis=1)
            better = gain > 0
            rows[moving[better]] = trials[better, best[better]]
            costs[moving[better]] -= gain[better]
            damping[moving] = np.maximum(damping[moving] * np.where(better, DAMPINGS[best], 200.0), 0.01)
            moving = moving[np.abs(gain) > tolerance]
        return rows[[costs.argmin()]]

    def weigh(self, row: Floats) -> tuple[Fit, int]:
        """The fit at this row, and the likeliest size of its errors.

        The evidence is Laplace's approximation, which charges for each coordinate that had to be tuned.
        """
        misses, slopes, prior, prior_slopes = (x[0] for x in self._linearised(row))
        errors = self.problem.errors
        whitened = (errors.whiteners.reshape(-1, len(misses)) @ misses).reshape(-1, len(misses))
        likelihoods = np.nan_to_num(errors.log_weights - penalty(whitened), nan=-1e9, neginf=-1e9)
        sizes = np.argsort(-likelihoods)[:LIKELY_SIZES]
        slopes = errors.whiteners[sizes] @ slopes.T
        curvatures = np.nan_to_num(INFORMATION * (slopes * weights(whitened[sizes])[..., None]).mT @ slopes)
        _, narrowing = np.linalg.slogdet(
            np.eye(len(self.names)) + curvatures * np.outer(self.width, self.width)
        )
        evidences = likelihoods[sizes] - (narrowing + np.nan_to_num(prior @ prior, nan=1e9)) / 2
        best = evidences.argmax()
        # Intervals should say what the data fix, so the prior counts for little in them.
        prior_slopes[:, : len(self.names)] /= 3
        covariance = np.linalg.pinv(curvatures[best] + prior_slopes @ prior_slopes.T, 1e-15, hermitian=True)
        size = int(sizes[best])
        offset = -(errors.offset**2) * (errors.whiteners[size].sum(axis=1) @ whitened[size])
        shape = dict(zip(self.names, row[0].tolist(), strict=True))
        return Fit(self.model, shape, covariance, float(offset), float(np.logaddexp.reduce(evidences))), size

    def _shape(self, rows: Floats) -> Shape:
        return {name: rows[:, index, None] for index, name in enumerate(self.names)}

    def _residuals(self, rows: Floats) -> tuple[Floats, Floats]:
        problem, shape = self.problem, self._shape(rows)
        misses = problem.change(self.model, shape) - problem.points.change
        held = [problem.constraint(self.model, shape)] if problem.constraint else []
        return misses, np.hstack([(rows - self.centre) / self.width, misses / problem.errors.leeway, *held])

    def _cost(self, rows: Floats, whitener: Floats) -> Floats:
        misses, prior = self._residuals(rows)
        cost = penalty(misses @ whitener) + (prior**2).sum(axis=1) / 2
        return np.where(np.isfinite(cost), cost, np.inf)

    def _linearised(self, rows: Floats) -> _Linear:
        count = len(self.names)
        nudged = (rows[:, None] + DIFFERENCE * np.eye(count + 1, count, -1)).reshape(-1, count)
        misses, prior = (x.reshape(len(rows), count + 1, -1) for x in self._residuals(nudged))
        slopes, prior_slopes = ((x[:, 1:] - x[:, :1]) / DIFFERENCE for x in (misses, prior))
        slopes[~np.isfinite(slopes)], prior_slopes[~np.isfinite(prior_slopes)] = 0.0, 0.0
        return _Linear(misses[:, 0], slopes, prior[:, 0], prior_slopes)

    def _trials(self, rows: Floats, whitener: Floats, damping: Floats) -> Floats:
        """(rows, dampings, coordinates)."""
        misses, slopes, prior, prior_slopes = self._linearised(rows)
        errors, slopes = misses @ whitener, slopes @ whitener
        weighted = slopes * weights(errors)[:, None]
        gradient = (weighted @ errors[..., None] + prior_slopes @ prior[..., None])[..., 0]
        curvature = weighted @ slopes.mT + prior_slopes @ prior_slopes.mT
        held = ((rows <= self.low) & (gradient > 0)) | ((rows >= self.high) & (gradient < 0))
        rounding = 1e-13 * np.diagonal(curvature, axis1=1, axis2=2)  # keeps the matrix from being singular
        stiffness = (damping[:, None] * DAMPINGS)[..., None] + (1e12 * held + rounding)[:, None]
        damped = curvature[:, None] + stiffness[..., None] * np.eye(len(self.names))
        moves = np.linalg.solve(damped, -gradient[:, None, :, None])[..., 0]
        moves /= np.maximum(np.abs(moves).max(axis=-1, keepdims=True) / LONGEST_MOVE, 1)
        return np.clip(rows[:, None] + moves, self.low, self.high)
