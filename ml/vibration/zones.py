"""Zones in which a log keeps one character, as a start for labelling.

Each step of the log is described by its loudness and the shape of its spectrum, in dB. Neighbours are merged,
the most alike first (Ward's cost), until every boundary that is left is both beyond chance and large enough
to matter.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from ml.formats.reading import Vibration
from ml.lithology.sensor import sample_rate
from ml.types import Floats
from ml.vibration import spectra
from ml.vibration.pyramid import Pyramid

SHORTEST_STEP_S = 0.25
MOST_STEPS = 4096
SHORTEST_ZONE = 6  # steps
WIDE_BANDS = 10
RANGE_DB = 50  # under a step's loudest band there is only leakage
LEAST_SCATTER_DB = 0.3
LOUDNESS_DB = 6.0  # a change in loudness alone must pass what stick-slip and the weight on bit bring
SHAPE_DB = 1.5  # root mean square over the bands
BEYOND_CHANCE = 5.0  # Ward's cost for each feature, in units of its scatter; steady noise gives about 1
MOST_ZONES = 200


@dataclass(frozen=True)
class Zone:
    start_s: float
    end_s: float
    character: int  # alike zones share it; from 0, in order of first appearance
    rms: float  # of the axes together
    median_hz: float  # half of the power lies under it


def suggest_zones(log: Vibration, pyramid: Pyramid) -> tuple[Zone, ...]:
    """None where the whole log is of one character."""
    rate = sample_rate(log)
    edges, power = _steps(log, pyramid)
    heard = np.flatnonzero((np.nansum(power, axis=(1, 2)) > 0) & ~np.isinf(power).any(axis=(1, 2)))
    if len(heard) < 2 * SHORTEST_ZONE:
        return ()
    steps = _Steps(_features(power[heard]))
    cuts = _refined(steps, _merged(steps))
    if len(cuts) == 2:
        return ()
    edges_hz = pyramid.layout.edges_hz(rate)
    return tuple(
        Zone(
            float(edges[heard[first]] / rate),
            float(edges[heard[last - 1] + 1] / rate),
            character,
            *_loudness_and_pitch(power[heard[first:last]], edges_hz),
        )
        for (first, last), character in zip(pairwise(cuts), _characters(steps, cuts), strict=True)
    )


def _steps(log: Vibration, pyramid: Pyramid) -> tuple[Floats, Floats]:
    """The steps' edges in samples, and the power in their bands as (steps, axes, bands)."""
    rate, layout = sample_rate(log), pyramid.layout
    width = max(SHORTEST_STEP_S * rate, layout.frame / 2, log.samples / MOST_STEPS)
    edges, rows = pyramid.across(0, log.samples, int(log.samples / width))
    starts = np.arange(0, len(rows), max(1, round(width / edges[1])))
    density = spectra.where_heard(*spectra.mean_densities(rows["density"], rows["weight"], starts))
    return np.append(edges[starts], log.samples), density * np.diff(layout.edges_hz(rate)).astype(np.float32)


def _features(power: Floats) -> Floats:
    """For each step, its loudness and then each wide band's level against that. NaN on a silent axis."""
    starts = np.unique(np.linspace(0, power.shape[2], WIDE_BANDS, endpoint=False).astype(int) // 2 * 2)
    wide = np.add.reduceat(power, starts, axis=2).reshape(len(power), -1).astype(float)
    levels = spectra.decibels(wide + np.nanmax(wide, axis=1, keepdims=True) * 10 ** (-RANGE_DB / 10))
    levels = levels[:, ~np.isnan(levels).all(axis=0)]
    levels -= np.nanmedian(levels, axis=0)  # so that the loudness stays as it is when an axis falls silent
    loudness = np.nanmean(levels, axis=1, keepdims=True)
    return np.hstack([loudness, levels - loudness])


class _Steps:
    """Compares stretches of steps, each given by its sums and counts of every feature."""

    def __init__(self, features: Floats) -> None:
        self.count = len(features)
        parts = np.stack([np.nan_to_num(features), ~np.isnan(features)], axis=1)
        self.totals = np.cumulative_sum(parts, axis=0, include_initial=True)
        # Two steps apart, since the frames of neighbours overlap. Boundaries are too few to move a median.
        jumps = np.ma.median(np.ma.masked_invalid(np.abs(features[2:] - features[:-2])), axis=0)
        self.scatter = np.maximum(jumps.filled(0) / 0.954, LEAST_SCATTER_DB)

    def between(self, first: int, last: int) -> Floats:
        return np.asarray(self.totals[last] - self.totals[first])

    def cost(self, one: Floats, other: Floats) -> float:
        """How far beyond chance their difference is."""
        change, weight = _difference(one, other)
        costs = weight * (change / self.scatter) ** 2
        return float(max(costs[1:].mean(), costs[0] / 4))

    def size(self, one: Floats, other: Floats) -> float:
        """Of their difference. It matters from 1."""
        change, weight = _difference(one, other)
        weight = weight[1:] / self.scatter[1:] ** 2
        shape = np.sqrt(weight @ change[1:] ** 2 / max(weight.sum(), 1e-9))
        return float(max(abs(change[0]) / LOUDNESS_DB, shape / SHAPE_DB))


def _difference(one: Floats, other: Floats) -> tuple[Floats, Floats]:
    change = one[0] / np.maximum(one[1], 1) - other[0] / np.maximum(other[1], 1)
    return change, one[1] * other[1] / np.maximum(one[1] + other[1], 1)


def _merged(steps: _Steps) -> list[int]:
    """The steps at which zones start, and the end of the last."""
    cuts = list(range(steps.count + 1))

    def claim(index: int) -> tuple[bool, float]:
        """Whether a cut deserves to stay, and how strongly."""
        if index in (0, len(cuts) - 1):
            return True, np.inf
        first, cut, last = cuts[index - 1 : index + 2]
        sides = steps.between(first, cut), steps.between(cut, last)
        cost = steps.cost(*sides)
        is_long = min(cut - first, last - cut) >= SHORTEST_ZONE
        return is_long and cost > BEYOND_CHANCE and steps.size(*sides) >= 1, cost

    claims = [claim(index) for index in range(len(cuts))]
    while not (weakest := min(claims))[0] or len(cuts) > MOST_ZONES + 1:
        index = claims.index(weakest)
        del cuts[index], claims[index]
        claims[index - 1], claims[index] = claim(index - 1), claim(index)
    return cuts


def _refined(steps: _Steps, cuts: list[int]) -> list[int]:
    """Move each cut to where it best parts its two zones, since an early merge may have crossed it."""
    for index in range(1, len(cuts) - 1):
        first, last = cuts[index - 1], cuts[index + 1]
        cuts[index] = max(
            range(first + SHORTEST_ZONE, last - SHORTEST_ZONE + 1),
            key=lambda cut: steps.cost(steps.between(first, cut), steps.between(cut, last)),
        )
    return cuts


def _characters(steps: _Steps, cuts: list[int]) -> list[int]:
    """Each zone takes the character of the earlier ones that it is most like, or else a new one."""
    known: list[Floats] = []
    characters = []
    for first, last in pairwise(cuts):
        zone = steps.between(first, last)
        size, nearest = min(((steps.size(zone, other), n) for n, other in enumerate(known)), default=(1, 0))
        if size < 1:
            known[nearest] = known[nearest] + zone
        else:
            nearest = len(known)
            known.append(zone)
        characters.append(nearest)
    return characters


def _loudness_and_pitch(power: Floats, edges_hz: Floats) -> tuple[float, float]:
    mean = np.ma.masked_invalid(power).mean(axis=0).sum(axis=0).filled(0)
    below = np.cumulative_sum(mean, include_initial=True)
    return float(np.sqrt(below[-1])), float(np.interp(below[-1] / 2, below, edges_hz))
