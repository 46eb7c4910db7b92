"""One flow period, prepared once for all its fits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.types import Floats
from ml.welltest.curve import Points
from ml.welltest.history import after_flow
from ml.welltest.models.inversion import Inversion
from ml.welltest.residuals import Errors
from ml.welltest.result import Model
from ml.welltest.shape import Shape, Span, shape_transform
from ml.welltest.well_test import WellTest

FITTED_PER_DECADE = 10

# A shut-in after a flow of unknown length is fitted with that length, between these values of its logarithm.
PRODUCING_TIMES = np.linspace(-2.5, 6.5, 19)
PRODUCING_TIME = {"producing_time": Span(PRODUCING_TIMES[0], PRODUCING_TIMES[-1], 2.0, 2.0)}

# Further residuals, (rows, any), that hold a model's shape to what the engineer has fixed.
Constraint = Callable[[Model, Shape], Floats]


@dataclass(frozen=True)
class Problem:
    points: Points
    s: Floats
    operators: Floats  # (producing times, s, points): inversion and superposition in one matrix each
    errors: Errors
    unknowns: dict[str, Span]  # coordinates that every model needs besides its own
    constraint: Constraint | None

    @classmethod
    def of(cls, readings: Points, test: WellTest, constraint: Constraint | None) -> Self:
        points = readings.thinned(FITTED_PER_DECADE)
        times = np.append(0.0, points.elapsed)
        if test.producing_time_known:
            histories, unknowns, inversion = [points.steps], {}, points.steps.inversion(times)
        else:
            flows = np.exp(PRODUCING_TIMES)
            histories, unknowns = [after_flow(flow) for flow in flows], PRODUCING_TIME
            inversion = Inversion.spanning(min(times[1], flows[0]), flows[-1] + 1)
        each_node = inversion.spline(np.eye(len(inversion.s)))
        totals = np.stack([steps.superpose(each_node, times).T for steps in histories])
        operators = totals[..., 1:] - totals[..., :1]
        return cls(points, inversion.s, operators, Errors.of(points, test), unknowns, constraint)

    def change(self, model: Model, shape: Shape) -> Floats:
        """(rows, points), for a shape whose coordinates are columns."""
        changes = shape_transform(model, shape, self.s) @ self.operators
        if not self.unknowns:
            return changes[0]
        apart = np.abs(shape["producing_time"] - PRODUCING_TIMES) / (PRODUCING_TIMES[1] - PRODUCING_TIMES[0])
        return np.einsum("rk,krp->rp", np.maximum(1 - apart, 0), changes)
