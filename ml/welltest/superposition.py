"""Any rate history, as a sum of constant-rate responses."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.errors import InputError
from ml.types import Floats
from ml.welltest.models.inversion import Inversion
from ml.welltest.well_test import RateHistory


@dataclass(frozen=True)
class Steps:
    """Changes of rate, in time order."""

    starts: Floats
    sizes: Floats

    @classmethod
    def of(cls, history: RateHistory) -> Self:
        return cls(history.starts, np.diff(history.rates, prepend=0.0))

    def relative(self, duration: float = 1.0) -> "Steps":
        """In units of the last step, and of this duration."""
        if self.sizes[-1] == 0:
            raise InputError("The rate does not change at the start of this flow period. Check the rates.")
        return Steps(self.starts / duration, self.sizes / self.sizes[-1])

    def inversion(self, times: Floats) -> Inversion:
        """One that spans every delay between a step and a later time."""
        previous = np.searchsorted(self.starts, times) - 1
        delays = (times - self.starts[previous])[previous >= 0]
        if not len(delays):
            return Inversion.spanning(1.0, 1.0)
        return Inversion.spanning(delays.min(), times.max() - self.starts[0])

    def superpose(self, response: Callable[[Floats], Floats], times: Floats) -> Floats:
        """The sum of each step's `response`, a function of ln(delay) whose values have time first."""
        total = np.zeros((len(times), *response(times[:0]).shape[1:]))
        for start, size in zip(self.starts, self.sizes, strict=True):
            later = times > start
            total[later] += size * response(np.log(times[later] - start))
        return total

    def change(self, transform: Callable[[Floats], Floats], elapsed: Floats) -> Floats:
        """The change since time zero, for the response whose s F(s) is `transform`."""
        times = np.concatenate([[0.0], elapsed])
        inversion = self.inversion(times)
        total = self.superpose(inversion.spline(transform(inversion.s)), times)
        return total[1:] - total[0]

    def radial_time(self, elapsed: Floats) -> Floats:
        """Superposition time, on which radial flow is a straight line: the sum of size * ln(delay)."""
        total = np.zeros(len(elapsed))
        for start, size in zip(self.starts, self.sizes, strict=True):
            total += size * np.log(elapsed - start)
        return total
