"""A gas well's fitted numbers, from pseudo-pressure back to the pressure that a gauge reads."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ml.welltest.fluid import Fluid
from ml.welltest.periods.timeline import SHUT_INS
from ml.welltest.result import Candidate, Estimate
from ml.welltest.well_test import WellTest

PRESSURE = "extrapolated_pressure_mpa"
PRODUCTIVITY = "productivity_index_m3_d_mpa"


def in_real_pressure(candidate: Candidate, test: WellTest, fluid: Fluid) -> Candidate:
    if fluid.pseudo is None:
        return candidate
    parameters = dict(candidate.parameters)
    if PRODUCTIVITY in parameters:
        # The index is a rate over a drawdown, so it changes as the drawdown does.
        ends = test.start_pressure, float(test.pressure[-1])
        flowing, rest = ends if test.kind in SHUT_INS else reversed(ends)
        rest = parameters[PRESSURE].value * 1e6 if PRESSURE in parameters else rest
        drawdown = float(np.diff(fluid.real(np.array([flowing, rest])))[0])
        ratio = (rest - flowing) / drawdown if drawdown else 1.0
        parameters[PRODUCTIVITY] = _mapped(parameters[PRODUCTIVITY], lambda index: index * ratio)
    if PRESSURE in parameters:
        parameters[PRESSURE] = _mapped(
            parameters[PRESSURE], lambda p: float(fluid.real(np.array(p * 1e6))) / 1e6
        )
    return replace(candidate, parameters=parameters)


def _mapped(estimate: Estimate, rising: Callable[[float], float]) -> Estimate:
    return Estimate(rising(estimate.value), rising(estimate.low), rising(estimate.high))
