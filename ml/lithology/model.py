"""A lithology model, loaded and ready to be asked."""

from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor

from ml.learning.card import Card
from ml.learning.model_file import load_model
from ml.learning.training import predict
from ml.lithology.network import NETWORKS, PaperCNN
from ml.lithology.preprocessing import Preprocessing
from ml.types import Floats

OUTPUT = "lithology"


@dataclass(frozen=True)
class Model:
    network: PaperCNN
    card: Card
    preprocessing: Preprocessing

    @property
    def classes(self) -> tuple[str, ...]:
        return self.card.classes[OUTPUT]

    def probabilities(self, pixels: Floats) -> Floats:
        return predict(self.network, channels_last(torch.from_numpy(pixels))).softmax(dim=1).numpy()


def load(path: Path) -> Model:
    network, card = load_model(
        path, "lithology", lambda card: NETWORKS[card.network](len(card.classes[OUTPUT]))
    )
    return Model(network, card, Preprocessing.of(card))


def channels_last(images: Tensor) -> Tensor:
    """The layout in which a CPU convolves fastest."""
    return images.contiguous(memory_format=torch.channels_last)
