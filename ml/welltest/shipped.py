"""Train the shipped network, from the simulator alone."""

import math
from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from ml.learning.card import Card, Evaluation
from ml.learning.metrics import Confusion
from ml.learning.model_file import count_weights, save_model
from ml.learning.training import Epoch, Settings, predict, seeded, train
from ml.types import Progress, no_progress
from ml.welltest.curve import PLOTTED_PER_DECADE, Points
from ml.welltest.encoding import CHANNELS, LENGTH, PER_DECADE, encode
from ml.welltest.network import COORDINATES, MEMBERSHIP, PARTS, Network, loss, split, target
from ml.welltest.result import AXES
from ml.welltest.simulator import simulate

SIMULATING = 0.3  # of the whole time


@dataclass(frozen=True)
class Recipe:
    tests: int = 500_000
    held_out: int = 10_000
    settings: Settings = field(default=Settings(7, 256, 4e-3, "one-cycle", weight_decay=0.05))


RECIPE = Recipe()


def rebuild(path: Path, progress: Progress = no_progress, recipe: Recipe = RECIPE) -> Card:
    seed = recipe.settings.seed
    inputs, targets = examples(recipe.tests, seed, lambda done, step: progress(SIMULATING * done, step))

    def report(epoch: Epoch) -> None:
        done = epoch.number / recipe.settings.epochs
        progress(
            SIMULATING + (1 - SIMULATING) * done, f"Training: epoch {epoch.number}, loss {epoch.loss:.3f}"
        )

    with seeded(seed):
        network = Network()
    train(network, inputs, targets, recipe.settings, loss, on_epoch=report)
    card = Card(
        task="welltest",
        name="Wellread well-test network",
        network="wellread",
        weights=count_weights(network),
        classes=AXES,
        preprocessing={"channels": CHANNELS, "length": LENGTH, "points_per_decade": PER_DECADE},
        recipe=asdict(recipe),
        evaluations=evaluate(network, *examples(recipe.held_out, seed + 1)),
        simulated=True,
    )
    save_model(path, network, card)
    return card


def examples(count: int, seed: int, progress: Progress = no_progress) -> tuple[Tensor, Tensor]:
    inputs = np.empty((count, len(CHANNELS), LENGTH), np.float16)
    targets = np.empty((count, 1 + len(COORDINATES)), np.float32)
    for index, simulated in enumerate(simulate(count, seed)):
        if index % 2000 == 0:
            progress(index / count, "Simulating well tests")
        points = Points.of(simulated.test).thinned(PLOTTED_PER_DECADE)
        inputs[index] = encode(points, simulated.test)
        targets[index] = target(simulated.model, simulated.shape | {"amplitude": -math.log(points.scale)})
    return torch.from_numpy(inputs), torch.from_numpy(targets)


def evaluate(network: Network, inputs: Tensor, targets: Tensor) -> tuple[Evaluation, ...]:
    predicted = split(predict(network, inputs))[0].softmax(dim=1) @ MEMBERSHIP
    truth = MEMBERSHIP[targets[:, 0].long()]
    method = (
        f"The network alone, before any fit, on {len(inputs):,} fresh simulated tests. They are as rough as "
        "its training set, and many are too short or too noisy for anyone to name their model."
    )
    evaluations = []
    for axis, parts in AXES.items():
        columns = [PARTS.index(part) for part in parts]
        confusion = Confusion.of(parts, *(x[:, columns].argmax(dim=1).numpy() for x in (truth, predicted)))
        evaluations.append(Evaluation(axis.capitalize(), confusion, True, method))
    return tuple(evaluations)
