"""A fitted model's pressures, at any times and under the test's rates."""

from collections.abc import Mapping
from functools import partial

import numpy as np

from ml.types import Floats
from ml.welltest.derivative import direction
from ml.welltest.result import Candidate, Model
from ml.welltest.shape import shape_transform
from ml.welltest.superposition import Steps
from ml.welltest.well_test import WellTest


def pressures(candidate: Candidate, test: WellTest, times: Floats) -> Floats:
    """In the test's own scale of pressure. Times count from the period's start, and may be negative."""
    shape, duration = candidate.shape, float(test.elapsed[-1])
    change = fitted_change(
        candidate.model, shape, Steps.of(test.history).relative(duration), times / duration
    )
    return test.start_pressure + direction(test.history) * (change + shape["offset"])


def fitted_change(model: Model, shape: Mapping[str, float], steps: Steps, elapsed: Floats) -> Floats:
    if "producing_time" in shape:
        steps = after_flow(np.exp(shape["producing_time"]))
    return steps.change(partial(shape_transform, model, shape), elapsed)


def after_flow(producing_time: float) -> Steps:
    return Steps(np.array([-producing_time, 0.0]), np.array([-1.0, 1.0]))
