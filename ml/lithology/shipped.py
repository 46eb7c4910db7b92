"""The recipe for the model that ships with Wellread. It sees only simulated rock."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path

import numpy as np

from ml.learning.card import Card
from ml.lithology.dataset import collect
from ml.lithology.examples import Example, Options
from ml.lithology.fitting import EFFORTS, Effort, confusion, fit
from ml.lithology.model import Learned
from ml.lithology.novelty import Familiar
from ml.lithology.preprocessing import CHANNELS, Preprocessing
from ml.lithology.rocks import draw_section
from ml.lithology.simulated_examples import well_examples
from ml.lithology.simulator import SAMPLE_RATE_HZ
from ml.lithology.split import TEST, TRAINING, VALIDATION, Split
from ml.lithology.training import judge, save
from ml.types import Progress, no_progress, part_of

# No loudness: nothing is known of the gain of a user's sensor.
PREPROCESSING = Preprocessing(SAMPLE_RATE_HZ, axis_counts=(1, 2, 3))
OPTIONS = Options(name="Simulated rock", simulated=True)
AXIS_COUNTS = (3, 1, 3, 2, 3, 1, 3, 3, 3, 3)  # of the wells, in turn
EFFORT = replace(EFFORTS[OPTIONS.network], most_windows=60_000, showings=150_000)
STREAM = 0  # of random draws, which no demo or benchmark well shares


@dataclass(frozen=True)
class Recipe:
    training_wells: int = 900
    validation_wells: int = 80
    test_wells: int = 200
    beds_per_well: int = 6  # of one window each, since a new bed teaches more than more of the same
    effort: Effort = EFFORT


RECIPE = Recipe()


def rebuild(path: Path, progress: Progress = no_progress, recipe: Recipe = RECIPE) -> Card:
    """Simulate wells, train on some, calibrate and score on the others, and write the model file."""
    counts = (recipe.training_wells, recipe.validation_wells, recipe.test_wells)
    examples = [example for number in range(sum(counts)) for example in _well(number, recipe)]
    data = collect(
        examples, PREPROCESSING, OPTIONS.network, recipe.effort.most_windows, part_of(progress, 0, 0.5)
    )
    wells = data.places.log
    parts = Split(np.repeat([TRAINING, VALIDATION, TEST], counts)[wells], wells, "Whole wells were held out.")
    known = parts.parts == TRAINING
    network = fit(data, known, PREPROCESSING, OPTIONS, recipe.effort, part_of(progress, 0.5, 1))
    temperature, evaluations = judge(network, data, parts, PREPROCESSING, OPTIONS)
    familiar = Familiar(len(data.classes)).fit(
        data.descriptors[known], data.places.label[known], wells[known], recipe.training_wells
    )
    by_axes = tuple(
        replace(
            evaluations[0],
            title=title,
            method=f"The test wells that have {axes} of the three axes.",
            confusion=confusion(network, data, (parts.parts == TEST) & (data.axes == axes), PREPROCESSING),
        )
        for axes, title in ((CHANNELS, "Test: from three axes"), (1, "Test: from one axis"))
    )
    learned = Learned(network, familiar, temperature)
    return save(path, learned, data, PREPROCESSING, OPTIONS, asdict(recipe), (*evaluations[:2], *by_axes))


def _well(number: int, recipe: Recipe) -> list[Example]:
    rng = np.random.default_rng([OPTIONS.seed, STREAM, number, 1])
    section = [stretch for stretch in draw_section(rng, recipe.beds_per_well, (1, 1)) if stretch.rock]
    axes = np.sort(rng.permutation(CHANNELS)[: AXIS_COUNTS[number % len(AXIS_COUNTS)]])
    return well_examples(section, (OPTIONS.seed, STREAM, number), axes.tolist())
