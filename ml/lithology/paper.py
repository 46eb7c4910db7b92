"""The lithology paper's experiment on simulated wells, with our network beside its own."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from ml.learning.metrics import Outcome
from ml.learning.model_file import count_weights
from ml.lithology.dataset import collect
from ml.lithology.examples import Example, NetworkName, Options
from ml.lithology.fitting import EFFORTS, confusion, fit
from ml.lithology.preprocessing import Preprocessing
from ml.lithology.rocks import ROCKS, Stretch
from ml.lithology.simulated_examples import well_examples
from ml.lithology.simulator import SAMPLE_RATE_HZ
from ml.lithology.split import TRAINING, split
from ml.types import Progress, no_progress, part_of

WINDOWS = (750, 230, 430)  # of the paper's three rocks
BED_S, BEDS_PER_WELL, BATCH_SIZE = 5, 6, 8
SETTINGS = Preprocessing(SAMPLE_RATE_HZ)
NETWORKS: tuple[NetworkName, ...] = ("paper-cnn", "wellread")
STREAM, FRESH_STREAM = 4, 5


def reproduce(
    epochs: int = 30, fresh_wells: int = 200, seed: int = 0, progress: Progress = no_progress
) -> Iterator[Outcome]:
    """Train on 70% of the wells. The rest are too few for a steady score, so fresh wells give it."""
    rng = np.random.default_rng([seed, STREAM])
    beds = rng.permutation(np.repeat(list(ROCKS), np.array(WINDOWS) // BED_S))
    fresh_beds = rng.permutation(list(ROCKS) * (fresh_wells * BEDS_PER_WELL // len(ROCKS)))
    examples, fresh = _wells(beds, BED_S, (seed, STREAM)), _wells(fresh_beds, 1, (seed, FRESH_STREAM))
    for number, name in enumerate(NETWORKS):
        own = part_of(progress, number / len(NETWORKS), (number + 1) / len(NETWORKS))
        yield _experiment(examples, fresh, Options(name, seed=seed), epochs, own)


def _experiment(
    examples: list[Example], fresh: list[Example], options: Options, epochs: int, progress: Progress
) -> Outcome:
    name = options.network
    effort = replace(EFFORTS[name], showings=epochs * sum(WINDOWS), most_epochs=epochs, batch_size=BATCH_SIZE)
    data = collect(examples, SETTINGS, name, len(ROCKS) * max(WINDOWS), part_of(progress, 0, 0.2))
    known = (split(data.places, SETTINGS.window_s, options.seed).parts == TRAINING) & data.places.scored
    network = fit(data, known, SETTINGS, options, effort, part_of(progress, 0.2, 0.8))
    data = collect(fresh, SETTINGS, name, len(fresh), part_of(progress, 0.8, 1))
    scored = confusion(network, data, data.places.scored, SETTINGS)
    return Outcome(name, count_weights(network), int(known.sum()), scored)


def _wells(rocks: np.ndarray, bed_s: float, stream: tuple[int, int]) -> list[Example]:
    return [
        example
        for number, beds in enumerate(rocks.reshape(-1, BEDS_PER_WELL).tolist())
        for example in well_examples([Stretch(rock, bed_s) for rock in beds], (*stream, number))
    ]
