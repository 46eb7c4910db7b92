"""The parts put together: the pressure in a well that flows at a constant rate."""

import numpy as np

from ml.types import Floats
from ml.welltest.models.groups import Groups
from ml.welltest.models.inversion import Inversion
from ml.welltest.models.reservoirs import reflection, transfer
from ml.welltest.models.wells import WELL_RESPONSES
from ml.welltest.result import Model


def transform(model: Model, groups: Groups, s: Floats) -> Floats:
    """s times the transformed pD in the wellbore. Changing storage is Fair's exponential form."""
    u = transfer(model.reservoir, s, groups)
    sandface = WELL_RESPONSES[model.well](u, groups) + reflection(model, u, groups)
    change = groups.storage_time * s
    return sandface / (1 + groups.storage * s * sandface) * (1 + change / groups.storage_ratio) / (1 + change)


def response(model: Model, groups: Groups, times: Floats) -> tuple[Floats, Floats]:
    """pD and its logarithmic derivative at these positive tD: (times,), or (curves, times) for a batch."""
    inversion = Inversion.spanning(times.min(), times.max())
    pressure = inversion.spline(transform(model, groups, inversion.s))
    logs = np.log(times)
    return pressure(logs).T, pressure(logs, nu=1).T
