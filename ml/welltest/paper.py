"""The well-test paper's experiment: its CNN against its FCNN, on its five classes."""

from collections.abc import Iterator

import torch

from ml.learning.metrics import Confusion, Outcome
from ml.learning.model_file import count_weights
from ml.learning.training import Epoch, Settings, predict, seeded, train
from ml.types import Progress, no_progress
from ml.welltest.paper_curves import paper_curves
from ml.welltest.paper_networks import CLASSES, paper_cnn, paper_fcnn

NETWORKS = {"paper-cnn": paper_cnn, "paper-fcnn": paper_fcnn}


def reproduce(
    samples: int = 2500, epochs: int = 100, seed: int = 0, progress: Progress = no_progress
) -> Iterator[Outcome]:
    """Train each network on `samples` curves, and score it on as many fresh ones."""
    progress(0, "Generating curves")
    curves, labels = map(torch.from_numpy, paper_curves(2 * samples, seed))
    curves = (curves - curves[:samples].mean((0, 2), keepdim=True)) / curves[:samples].std(
        (0, 2), keepdim=True
    )
    settings = Settings(epochs, batch_size=128, learning_rate=0.005, schedule="step", seed=seed)
    for name, build in NETWORKS.items():

        def report(epoch: Epoch, name: str = name) -> None:
            progress(epoch.number / epochs, f"Training {name}")

        with seeded(seed):
            network = build()
        train(network, curves[:samples], labels[:samples], settings, on_epoch=report)
        predicted = predict(network, curves[samples:]).argmax(dim=1)
        confusion = Confusion.of(CLASSES, labels[samples:].numpy(), predicted.numpy())
        yield Outcome(name, count_weights(network), samples, confusion)
