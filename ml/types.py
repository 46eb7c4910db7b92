"""Type names used across the science."""

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]

# Called with the fraction done and the step's name. It may raise, which is how a job is cancelled.
Progress = Callable[[float, str], None]


def no_progress(fraction: float, step: str) -> None:
    """The `Progress` for callers that do not watch."""


def part_of(progress: Progress, start: float, end: float) -> Progress:
    """The `Progress` for a stage that takes the whole from `start` to `end`."""
    return lambda fraction, step: progress(start + (end - start) * fraction, step)
