"""The rates that a user or a gauge file gives, as steps."""

from dataclasses import dataclass
from datetime import datetime
from functools import cached_property

import numpy as np

from ml.formats.inputs import Inputs
from ml.formats.reading import Gauge
from ml.types import Floats
from ml.welltest.periods.record import find_spikes, noise_level

CLOSED = 0.02  # of the highest rate: a meter reads up to this on a closed well
SMALLEST_STEP = 0.05  # of the rate


@dataclass(frozen=True)
class GivenRates:
    starts: Floats  # from the gauge file's first row
    rates: Floats  # each differs from the one before, and the first from zero
    measured: bool
    metered: bool  # reduced from a meter's readings, and not a list of the changes
    notes: tuple[str, ...] = ()  # what was done to them

    @cached_property
    def changes(self) -> Floats:
        return np.diff(self.rates, prepend=0)


def given_rates(gauge: Gauge, inputs: Inputs) -> GivenRates | None:
    """The rates among the inputs, or else the gauge file's own. None if there are none, or no flow."""
    if inputs.rates:
        time = np.array([_seconds(change.start, gauge, inputs) for change in inputs.rates])
        order = np.argsort(time, kind="stable")
        time, rate = time[order], np.array([change.rate for change in inputs.rates])[order]
        measured = True
    elif gauge.rates is not None:
        time, rate, measured = gauge.rates.time, gauge.rates.rate, gauge.rates.unit_known
    else:
        return None
    kept = np.isfinite(rate) & (np.diff(time, append=np.inf) > 0)
    time, rate = time[kept], rate[kept]
    if not rate.any():
        return None
    changes = np.diff(rate, prepend=0) != 0
    # A list of changes is taken at its word. One that changes about as often as the gauge reads is a meter's.
    seen = time[changes & (time >= gauge.time[0]) & (time <= gauge.time[-1])]
    noisy = len(seen) > 20 and (
        not inputs.rates or np.median(np.diff(np.searchsorted(gauge.time, seen))) < 10
    )
    if noisy:
        time, rate = reduce_to_steps(time, rate)
        changes = np.diff(rate, prepend=0) != 0
    if not changes.any():
        return None
    notes = (f"The metered rates are averaged into {changes.sum()} steady steps.",) if noisy else ()
    return GivenRates(time[changes], rate[changes], measured, bool(noisy or not inputs.rates), notes)


def _seconds(start: float | datetime, gauge: Gauge, inputs: Inputs) -> float:
    if not isinstance(start, datetime):
        return start
    from ml.formats.rates import seconds_on_gauge  # it brings in every file reader

    return seconds_on_gauge(start, gauge, inputs)


def reduce_to_steps(time: Floats, rate: Floats) -> tuple[Floats, Floats]:
    """A meter's readings as the few steady rates that explain them. Each step keeps its volume."""
    highest = float(np.quantile(np.abs(rate[rate != 0]), 0.95))
    flowing = np.abs(rate) > CLOSED * highest
    noise = noise_level(time[flowing], rate[flowing])
    kept = ~find_spikes(rate, max(noise, 0.002 * highest))
    time, rate = time[kept], rate[kept]
    totals = np.r_[0, np.cumsum(rate)]
    edges, stretches = [0], [(0, len(rate))]
    while stretches:
        first, stop = stretches.pop()
        if split := _best_split(totals, first, stop, noise, CLOSED * highest):
            edges.append(split)
            stretches += [(first, split), (split, stop)]
    starts = _without_needless(sorted(edges), totals, noise, CLOSED * highest)
    held = np.diff(time, append=2 * time[-1] - time[-2])
    steps = np.add.reduceat(rate * held, starts) / np.add.reduceat(held, starts)
    return time[starts], np.where(np.abs(steps) > CLOSED * highest, steps, 0.0)


def _contrast(
    totals: Floats, first: int, split: np.ndarray, stop: int, noise: float, closed: float
) -> Floats:
    """How plainly the rates either side of each split differ, or 0 where they hardly do."""
    before, after = split - first, stop - split
    left, right = (totals[split] - totals[first]) / before, (totals[stop] - totals[split]) / after
    step = np.abs(right - left)
    contrast = step * np.sqrt(before * after / (stop - first))
    least = np.maximum(SMALLEST_STEP * np.maximum(np.abs(left), np.abs(right)), closed)
    return contrast * ((contrast > 6 * noise) & (step > least))


def _best_split(totals: Floats, first: int, stop: int, noise: float, closed: float) -> int | None:
    if stop - first < 2:
        return None
    stride = max((stop - first) // 2000, 1)
    splits = np.arange(first + 1, stop, stride)
    contrast = _contrast(totals, first, splits, stop, noise, closed)
    if not contrast.any():
        return None
    near = int(splits[np.argmax(contrast)])
    splits = np.arange(max(near - stride, first + 1), min(near + stride + 1, stop))
    contrast = _contrast(totals, first, splits, stop, noise, closed)
    return int(splits[np.argmax(contrast)]) if contrast.any() else None


def _without_needless(edges: list[int], totals: Floats, noise: float, closed: float) -> list[int]:
    """A first split often lands a row or two off, and a second beside it then does its work."""
    kept = [0]
    for edge, stop in zip(edges[1:], [*edges[2:], len(totals) - 1], strict=False):
        if _contrast(totals, kept[-1], np.array([edge]), stop, noise, closed).any():
            kept.append(edge)
    return kept
