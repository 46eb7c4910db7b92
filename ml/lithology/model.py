"""A lithology model, loaded and ready to be asked."""

from dataclasses import dataclass
from pathlib import Path
from typing import cast

import numpy as np
import torch
from torch import Tensor, nn

from ml.learning.card import Card
from ml.learning.model_file import load_model
from ml.learning.training import predict
from ml.lithology.examples import NetworkName
from ml.lithology.network import NETWORKS, Network
from ml.lithology.novelty import Familiar
from ml.lithology.preprocessing import CHANNELS, Preprocessing
from ml.lithology.spectrogram import DB_PER_UNIT, NETWORK_IMAGES, Images
from ml.lithology.windows import Windows
from ml.types import Floats

OUTPUT = "lithology"


class Learned(nn.Module):
    """All that a model file holds besides its card."""

    temperature: Tensor

    def __init__(self, network: Network, familiar: Familiar, temperature: float = 1.0) -> None:
        super().__init__()
        self.network, self.familiar = network, familiar
        self.register_buffer("temperature", torch.tensor(temperature))


@dataclass(frozen=True)
class Model:
    learned: Learned
    card: Card
    preprocessing: Preprocessing

    @property
    def network(self) -> Network:
        return self.learned.network

    @property
    def classes(self) -> tuple[str, ...]:
        return self.card.classes[OUTPUT]

    def images(self, windows: Windows) -> Images:
        return NETWORK_IMAGES[_name(self.card)](windows.signals, windows.images, self.preprocessing)

    def inputs(self, images: Images, unit: str | None) -> Tensor:
        level = relative_level(images.level_db, unit, self.preprocessing)
        return with_level(torch.from_numpy(images.pixels), level)

    def probabilities(self, images: Images, unit: str | None) -> Floats:
        scores = predict(self.network, self.inputs(images, unit))
        return (scores / self.learned.temperature).softmax(dim=1).numpy()


def load(path: Path) -> Model:
    def build(card: Card) -> Learned:
        classes = len(card.classes[OUTPUT])
        return Learned(NETWORKS[_name(card)](classes), Familiar(classes))

    learned, card = load_model(path, "lithology", build)
    return Model(learned, card, Preprocessing.of(card))


def relative_level(level_db: Floats, unit: str | None, settings: Preprocessing) -> Tensor:
    """Each window's level in the units of an image, or NaN where the model is to do without it."""
    relative = settings.loudness.relative_db(level_db, unit) if settings.loudness else level_db * np.nan
    return torch.from_numpy(relative / DB_PER_UNIT).float()


def with_level(pixels: Tensor, level: Tensor) -> Tensor:
    """The network's input: images with their level put back, and a last channel that says whether it was."""
    level = level.view(-1, 1, 1, 1)
    is_known = level.isfinite().expand(-1, 1, *pixels.shape[2:])
    inputs = torch.cat([pixels[:, :CHANNELS] + level.nan_to_num(), pixels[:, CHANNELS:], is_known], dim=1)
    return inputs.contiguous(memory_format=torch.channels_last)  # in which a CPU convolves fastest


def _name(card: Card) -> NetworkName:
    return cast(NetworkName, card.network)  # a file that names another is refused as it is loaded
