"""Fit one model to one flow period, and weigh the evidence for it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import astuple, dataclass
from typing import Self

import numpy as np

from ml.types import Floats
from ml.welltest.curve import Points
from ml.welltest.history import after_flow
from ml.welltest.models.inversion import Inversion
from ml.welltest.residuals import LENIENT, SIZES, Errors, penalty, weights
from ml.welltest.result import Model
from ml.welltest.shape import CHANGING_STORAGE, Shape, Span, shape_transform, spans
from ml.welltest.well_test import WellTest

FITTED_PER_DECADE = 10
PRODUCING_TIMES = np.linspace(-2.5, 6.5, 19)  # ln, for a shut-in after a flow of unknown length
PRODUCING_TIME = {"producing_time": Span(PRODUCING_TIMES[0], PRODUCING_TIMES[-1], 2.0, 2.0)}
DIFFERENCE = 1e-4
DAMPINGS = np.array([0.02, 0.3, 6.0])  # tried together at each step, times the last that worked

# Further residuals, (rows, any), that hold a model's shape to what the engineer has fixed.
Constraint = Callable[[Model, Shape], Floats]


@dataclass(frozen=True)
class Problem:
    """One flow period, prepared once for all its fits."""

    points: Points
    s: Floats
    operators: Floats  # (producing times, s, points): inversion and superposition in one matrix each
    errors: Errors
    constraint: Constraint | None

    @classmethod
    def of(cls, points: Points, test: WellTest, constraint: Constraint | None = None) -> Self:
        points = points.thinned(FITTED_PER_DECADE)
        known = test.producing_time_known
        histories = [points.steps] if known else [after_flow(time) for time in np.exp(PRODUCING_TIMES)]
        times = np.append(0.0, points.elapsed)
        inversion = histories[-1].inversion(times) if known else Inversion.spanning(min(times[1], 0.05), 700)
        each_node = inversion.spline(np.eye(len(inversion.s)))
        totals = np.stack([steps.superpose(each_node, times).T for steps in histories])
        operators = totals[..., 1:] - totals[..., :1]
        return cls(points, inversion.s, operators, Errors.of(points, test.start_pressure_known), constraint)

    def change(self, model: Model, shape: Shape) -> Floats:
        """(rows, points), for a shape whose coordinates are columns."""
        changes = shape_transform(model, shape, self.s) @ self.operators
        if len(changes) == 1:
            return changes[0]
        apart = np.abs(shape["producing_time"] - PRODUCING_TIMES) / (PRODUCING_TIMES[1] - PRODUCING_TIMES[0])
        return np.einsum("rk,krp->rp", np.maximum(1 - apart, 0), changes)


@dataclass(frozen=True)
class Fit:
    model: Model
    shape: dict[str, float]
    covariance: Floats  # of the shape's coordinates, in their order
    offset: float  # by which the starting pressure seems to be wrong
    log_evidence: float
    distortion: float


def fit(problem: Problem, model: Model, starts: Sequence[Mapping[str, float]], changing: bool = False) -> Fit:
    """The best fit from these starts, whose amplitudes need not be right."""
    objective = _Objective(problem, model, changing)
    with np.errstate(all="ignore"):  # a wild trial may overflow; its cost is then infinite
        rows = objective.descend(objective.best_starts(starts, 3), LENIENT, steps=9, tolerance=0.1)
        size = LENIENT
        for _ in range(3):
            previous, size = size, int(objective.log_evidences(rows[:1]).argmax())
            if size != previous or len(rows) > 1:
                rows = objective.descend(rows[:1], size, steps=14, tolerance=0.03)
        return objective.result(rows[:1])


class _Objective:
    """Works on many rows of coordinates at once, since a batch costs little more than one curve."""

    def __init__(self, problem: Problem, model: Model, changing: bool) -> None:
        self.problem, self.model = problem, model
        limits = spans(model) | (CHANGING_STORAGE if changing else {})
        limits |= PRODUCING_TIME if len(problem.operators) > 1 else {}
        self.names = tuple(limits)
        self.low, self.high, self.centre, self.width = np.array([astuple(span) for span in limits.values()]).T
        if problem.constraint:  # the engineer may know of a fault or a fracture that this test cannot see
            free = 12.0 * np.array([name.endswith("_time") and name != "producing_time" for name in limits])
            self.low, self.high = self.low - free, self.high + free

    def shape(self, rows: Floats) -> Shape:
        return {name: rows[:, index, None] for index, name in enumerate(self.names)}

    def residuals(self, rows: Floats) -> tuple[Floats, Floats]:
        """Those of the pressures, and the whitened ones of the prior and the constraint."""
        shape, prior = self.shape(rows), (rows - self.centre) / self.width
        if self.problem.constraint:
            prior = np.hstack([prior, self.problem.constraint(self.model, shape)])
        return self.problem.change(self.model, shape) - self.problem.points.change, prior

    def linearised(self, rows: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Both kinds of residual, each followed by its Jacobian, (rows, coordinates, residuals)."""
        count = len(self.names)
        nudged = rows[:, None] + DIFFERENCE * np.eye(count + 1, count, -1)
        misses, prior = (
            x.reshape(len(rows), count + 1, -1) for x in self.residuals(nudged.reshape(-1, count))
        )
        slopes, prior_slopes = (np.nan_to_num(x[:, 1:] - x[:, :1]) / DIFFERENCE for x in (misses, prior))
        return misses[:, 0], slopes, prior[:, 0], prior_slopes

    def cost(self, rows: Floats, size: int) -> Floats:
        misses, prior = self.residuals(rows)
        cost = penalty(misses @ self.problem.errors.whiteners[size].T) + (prior**2).sum(axis=1) / 2
        return np.where(np.isfinite(cost), cost, np.inf)

    def best_starts(self, starts: Sequence[Mapping[str, float]], count: int) -> Floats:
        """The first start, and the best of the others, each with the amplitude that suits it."""
        rows = np.array([[start.get(name, np.nan) for name in self.names] for start in starts])
        rows = np.clip(np.where(np.isnan(rows), self.centre, rows), self.low, self.high)
        whitener = self.problem.errors.whiteners[LENIENT].T
        curves, measured = (
            self.problem.change(self.model, self.shape(rows)) @ whitener,
            self.problem.points.change @ whitener,
        )
        gain = np.nan_to_num(curves @ measured / (curves**2).sum(axis=1), nan=1.0).clip(0.05, 20)[:, None]
        rows[:, :1] = np.clip(rows[:, :1] + np.log(gain), self.low[0], self.high[0])
        return rows[[0, *(1 + np.argsort(penalty(gain * curves - measured)[1:]))][:count]]

    def descend(self, rows: Floats, size: int, steps: int, tolerance: float) -> Floats:
        """Levenberg and Marquardt's method within the limits, on all rows together. Best first."""
        whitener = self.problem.errors.whiteners[size].T
        rows, costs, damping = rows.copy(), self.cost(rows, size), np.full(len(rows), 3.0)
        moving = np.flatnonzero(np.isfinite(costs))
        for _ in range(steps):
            if not len(moving):
                break
            trials = self._trials(rows[moving], whitener, damping[moving])
            tried = self.cost(trials.reshape(-1, len(self.names)), size).reshape(len(moving), -1)
            best = tried.argmin(axis=1)
            gain = costs[moving] - tried.min(axis=1)
            better = gain > 0
            rows[moving[better]] = trials[better, best[better]]
            costs[moving[better]] -= gain[better]
            damping[moving] = np.maximum(damping[moving] * np.where(better, DAMPINGS[best], 200.0), 0.01)
            moving = moving[(gain > tolerance) | (gain < -tolerance)]
        return rows[np.argsort(costs)]

    def _trials(self, rows: Floats, whitener: Floats, damping: Floats) -> Floats:
        """(rows, dampings, coordinates)."""
        misses, slopes, prior, prior_slopes = self.linearised(rows)
        errors, slopes = misses @ whitener, slopes @ whitener
        weighted = slopes * weights(errors)[:, None]
        gradient = (weighted @ errors[..., None] + prior_slopes @ prior[..., None])[..., 0]
        curvature = weighted @ slopes.mT + prior_slopes @ prior_slopes.mT
        held = ((rows <= self.low) & (gradient > 0)) | ((rows >= self.high) & (gradient < 0))
        stiffness = (damping[:, None] * DAMPINGS)[..., None] + 1e12 * held[:, None]
        damped = curvature[:, None] + stiffness[..., None] * np.eye(len(self.names))
        moves = np.linalg.solve(damped, -gradient[:, None, :, None])[..., 0]
        moves /= np.maximum(np.abs(moves).max(axis=-1, keepdims=True) / 2, 1)
        return np.clip(rows[:, None] + moves, self.low, self.high)

    def log_evidences(self, row: Floats) -> Floats:
        """For each size of the errors, by Laplace's approximation. It charges for every parameter needed."""
        return self._laplace(row)[0]

    def _laplace(self, row: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """The log evidences, the curvatures that the pressures give, the prior's, and the residuals."""
        misses, slopes, prior, prior_slopes = (x[0] for x in self.linearised(row))
        whiteners = self.problem.errors.whiteners
        whitened = (whiteners.reshape(-1, len(misses)) @ np.column_stack([misses, slopes.T])).reshape(
            len(SIZES), len(misses), -1
        )
        errors, slopes = whitened[..., 0], whitened[..., 1:]
        curvatures = (0.8 * slopes * weights(errors)[..., None]).mT @ slopes
        narrowing = np.linalg.slogdet(
            np.eye(len(self.names)) + curvatures * np.outer(self.width, self.width)
        )[1]
        evidences = self.problem.errors.log_weights - penalty(errors) - (narrowing + prior @ prior) / 2
        return np.nan_to_num(evidences, nan=-1e9, neginf=-1e9), curvatures, prior_slopes, misses

    def result(self, row: Floats) -> Fit:
        evidences, curvatures, prior_slopes, misses = self._laplace(row)
        size = int(evidences.argmax())
        # Intervals should say what the data fix, so the prior counts for little in them.
        prior_slopes[:, : len(self.names)] /= 3
        covariance = np.linalg.pinv(
            np.nan_to_num(curvatures[size]) + prior_slopes @ prior_slopes.T, 1e-15, True
        )
        whitener = self.problem.errors.whiteners[size]
        offset = -(self.problem.errors.offset**2) * (whitener.sum(axis=1) @ (whitener @ misses))
        shape = dict(zip(self.names, row[0].tolist(), strict=True))
        return Fit(
            self.model,
            shape,
            covariance,
            float(offset),
            float(np.logaddexp.reduce(evidences)),
            SIZES[size, 1],
        )
