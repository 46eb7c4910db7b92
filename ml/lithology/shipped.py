"""The recipe for the model that ships with Wellread. It sees only simulated rock."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ml.learning.card import Card, Evaluation
from ml.learning.metrics import Confusion
from ml.learning.model_file import count_weights, save_model
from ml.learning.training import Epoch, Settings, predict, seeded, train
from ml.lithology.augmentation import augment, keep_axes
from ml.lithology.model import OUTPUT
from ml.lithology.network import NETWORKS
from ml.lithology.preprocessing import CHANNELS, Preprocessing
from ml.lithology.rocks import ROCKS, draw_section
from ml.lithology.simulator import SAMPLE_RATE_HZ, SimulatedWell, simulate
from ml.lithology.windows import read_windows
from ml.types import Progress, no_progress

CLASSES = tuple(ROCKS)
PREPROCESSING = Preprocessing(SAMPLE_RATE_HZ, axis_counts=(1, 2, 3))
AXIS_COUNT_SHARES = (0.2, 0.1, 0.7)
SETTINGS = Settings(epochs=16, batch_size=16, learning_rate=0.01, schedule="one-cycle")
TRAINING, TEST = 0, 1  # streams of wells that share no random draw


@dataclass(frozen=True)
class Recipe:
    network: str = "paper-cnn"
    training_wells: int = 700
    test_wells: int = 200
    beds_per_well: int = 4
    bed_s: tuple[float, float] = (2.5, 4.0)  # thin, since a new bed teaches more than more of the same
    settings: Settings = SETTINGS


RECIPE = Recipe()


def rebuild(path: Path, progress: Progress = no_progress, recipe: Recipe = RECIPE) -> Card:
    """Simulate wells, train on some, score on the others, and write the model file."""
    images, labels = _examples(recipe, TRAINING, recipe.training_wells, progress, (0.0, 0.2))

    def report(epoch: Epoch) -> None:
        progress(0.2 + 0.7 * epoch.number / recipe.settings.epochs, f"Training, loss {epoch.loss:.3f}")

    with seeded(recipe.settings.seed):
        network = NETWORKS[recipe.network](len(CLASSES))
    train(network, images, labels, recipe.settings, augment=_augment, on_epoch=report)
    images, labels = _examples(recipe, TEST, recipe.test_wells, progress, (0.9, 1.0))
    card = Card(
        task="lithology",
        name="Simulated rock",
        network=recipe.network,
        weights=count_weights(network),
        classes={OUTPUT: CLASSES},
        preprocessing=asdict(PREPROCESSING),
        recipe=asdict(recipe),
        evaluations=tuple(_evaluate(network, images, labels, axes, recipe) for axes in (CHANNELS, 1)),
        simulated=True,
    )
    save_model(path, network, card)
    return card


def wells(recipe: Recipe, stream: int, count: int) -> Iterator[SimulatedWell]:
    for number in range(count):
        rng = np.random.default_rng([recipe.settings.seed, stream, number])
        yield simulate(draw_section(rng, recipe.beds_per_well, recipe.bed_s), rng)


def _examples(
    recipe: Recipe, stream: int, count: int, progress: Progress, span: tuple[float, float]
) -> tuple[Tensor, Tensor]:
    """The image and class of every window that lies wholly in one bed."""
    images, labels = [], []
    for number, well in enumerate(wells(recipe, stream, count), 1):
        rocks = [stretch.rock if stretch else None for stretch in well.stretches(PREPROCESSING.window_s)]
        pixels = read_windows(well.log, PREPROCESSING, 0, len(rocks)).images.pixels
        images.append(torch.from_numpy(pixels[[rock is not None for rock in rocks]]).half())
        labels += [CLASSES.index(rock) for rock in rocks if rock]
        progress(float(np.interp(number, (0, count), span)), "Simulating wells")
    return torch.cat(images), torch.tensor(labels)


def _augment(images: Tensor) -> Tensor:
    counts = 1 + torch.multinomial(torch.tensor(AXIS_COUNT_SHARES), len(images), replacement=True)
    return augment(keep_axes(images, counts))


def _evaluate(
    network: torch.nn.Module, images: Tensor, labels: Tensor, axes: int, recipe: Recipe
) -> Evaluation:
    with seeded(recipe.settings.seed):
        scores = [
            predict(network, keep_axes(part.float(), torch.full((len(part),), axes)))
            for part in images.split(32)
        ]
    return Evaluation(
        title="Rock, from three axes" if axes == CHANNELS else "Rock, from one axis",
        confusion=Confusion.of(CLASSES, labels.numpy(), torch.cat(scores).argmax(dim=1).numpy()),
        simulated=True,
        method=f"Windows of {PREPROCESSING.window_s:g} s, before smoothing, from {recipe.test_wells} "
        "simulated wells that the network never saw.",
    )
