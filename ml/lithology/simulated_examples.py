"""Simulated wells as examples to train on. A well is drilled only when it is read, and then let go."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ml.formats.reading import Vibration
from ml.lithology.examples import Example
from ml.lithology.rocks import Stretch
from ml.lithology.simulator import AXES, SAMPLE_RATE_HZ, simulate
from ml.types import Floats

Seed = tuple[int, ...]


def well_examples(section: Sequence[Stretch], seed: Seed, axes: Sequence[int] = (0, 1, 2)) -> list[Example]:
    """An example for each bed. The well, which is its own group, keeps only the given axes."""
    ends_s = np.cumsum([stretch.seconds for stretch in section]).tolist()
    log = Vibration(
        SAMPLE_RATE_HZ,
        tuple(AXES[axis] for axis in axes),
        sum(round(stretch.seconds * SAMPLE_RATE_HZ) for stretch in section),
        lambda start, stop: _samples(tuple(section), seed)[list(axes), start:stop],
    )
    return [
        Example(log, end_s - stretch.seconds, end_s, stretch.rock, group=str(seed))
        for stretch, end_s in zip(section, ends_s, strict=True)
        if stretch.rock
    ]


@lru_cache(maxsize=1)
def _samples(section: tuple[Stretch, ...], seed: Seed) -> Floats:
    return simulate(section, np.random.default_rng(seed)).samples
