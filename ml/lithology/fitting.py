"""A network fitted to a dataset's windows, and its scores for others."""

import math
from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ml.learning.metrics import Confusion
from ml.learning.training import Epoch, Settings, predict, seeded, train
from ml.lithology.augmentation import Augmentation
from ml.lithology.dataset import Dataset
from ml.lithology.examples import NetworkName, Options
from ml.lithology.model import relative_level, with_level
from ml.lithology.network import NETWORKS, Network
from ml.lithology.preprocessing import CHANNELS, Preprocessing
from ml.lithology.sensor import Flags
from ml.types import Floats, Progress

LABEL_SMOOTHING = 0.05  # labels are coarser than windows, so some windows are not what their label says


@dataclass(frozen=True)
class Effort:
    """What bounds a run's memory and time, whatever the amount of data."""

    most_windows: int
    showings: int  # of a window to the network, in one fit
    batch_size: int
    learning_rate: float
    weight_decay: float
    most_epochs: int = 60


EFFORTS: dict[NetworkName, Effort] = {
    "wellread": Effort(8000, 45_000, batch_size=32, learning_rate=0.006, weight_decay=0.1),
    "paper-cnn": Effort(2000, 20_000, batch_size=16, learning_rate=0.01, weight_decay=0.0),
}


def fit(
    data: Dataset,
    chosen: Flags,
    settings: Preprocessing,
    options: Options,
    effort: Effort,
    progress: Progress,
) -> Network:
    """Every class counts alike, however many windows it has."""
    places = data.places
    labels, images = torch.from_numpy(places.label[chosen]), torch.from_numpy(data.pixels[chosen])
    images[:, :CHANNELS] += _levels(data, chosen, settings).nan_to_num().view(-1, 1, 1, 1)
    weights = len(labels) / len(data.classes) / torch.bincount(labels)[labels].float()
    targets = nn.functional.one_hot(labels, len(data.classes)) * (1 - LABEL_SMOOTHING)
    targets = (targets + LABEL_SMOOTHING / len(data.classes)) * weights[:, None]
    epochs = min(math.ceil(effort.showings / len(labels)), effort.most_epochs)
    augmentation = Augmentation(places.wells(chosen), has_level=settings.loudness is not None)

    def report(epoch: Epoch) -> None:
        progress(epoch.number / epochs, f"Training, loss {epoch.loss:.3f}")

    with seeded(options.seed):
        network = NETWORKS[options.network](len(data.classes))
    schedule = Settings(
        epochs,
        effort.batch_size,
        effort.learning_rate,
        "one-cycle",
        weight_decay=effort.weight_decay,
        seed=options.seed,
    )
    train(network, images, targets, schedule, _loss, augmentation, report)
    return network


def scores(network: Network, data: Dataset, chosen: Flags, settings: Preprocessing) -> Floats:
    pixels, levels = torch.from_numpy(data.pixels[chosen]), _levels(data, chosen, settings)
    batches = zip(pixels.split(32), levels.split(32), strict=True)
    return torch.cat([predict(network, with_level(part.float(), level)) for part, level in batches]).numpy()


def confusion(network: Network, data: Dataset, chosen: Flags, settings: Preprocessing) -> Confusion:
    answers = scores(network, data, chosen, settings).argmax(axis=1)
    return Confusion.of(data.classes, data.places.label[chosen], answers)


def _levels(data: Dataset, chosen: Flags, settings: Preprocessing) -> Tensor:
    unit = settings.loudness.unit if settings.loudness else None
    return relative_level(data.descriptors.level_db[chosen], unit, settings)


def _loss(scores: Tensor, targets: Tensor) -> Tensor:
    """Cross-entropy, for each of the network's paths if it has several."""
    paths = scores.view(*targets.shape, -1)
    return nn.functional.cross_entropy(paths, targets[..., None].expand_as(paths))
