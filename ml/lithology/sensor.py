"""Whether a stretch of a log holds a signal at all."""

import numpy as np
from numpy.typing import NDArray

from ml.errors import InputError
from ml.formats.reading import Vibration
from ml.types import Floats

Flags = NDArray[np.bool_]

SHORTEST_FLAT = 32  # samples; fewer can repeat by chance
REPEATS = 0.9  # not 1, because a dead converter still flips its last bit now and then


def sample_rate(log: Vibration) -> float:
    if log.sample_rate_hz is None:
        raise InputError('The file does not give its sample rate. Set sample_rate, such as "20 kHz".')
    return log.sample_rate_hz


def is_flat(stretches: Floats) -> Flags:
    """Which stretches, along the last axis, come from a sensor that is dead, silent or stuck."""
    repeats = (stretches[..., 1:] == stretches[..., :-1]).sum(axis=-1, dtype=np.int32)
    return repeats > REPEATS * (stretches.shape[-1] - 1)


def has_gap(stretches: Floats) -> Flags:
    return np.asarray(~np.isfinite(stretches).all(axis=-1))
