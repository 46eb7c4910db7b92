"""The one training loop."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

import torch
from torch import Tensor, nn

Loss = Callable[[Tensor, Tensor], Tensor]  # from the network's output and the targets


@dataclass(frozen=True)
class Settings:
    epochs: int
    batch_size: int
    learning_rate: float
    schedule: Literal["constant", "step", "one-cycle"] = "constant"
    decay: float = 0.5  # what a step schedule multiplies the rate by, after each quarter of the run
    weight_decay: float = 0.0
    seed: int = 0


@dataclass(frozen=True)
class Epoch:
    number: int
    loss: float


@contextmanager
def seeded(seed: int) -> Iterator[None]:
    """Draw weights, batches and dropout from this seed, and leave torch's own state as it was."""
    with torch.random.fork_rng():
        torch.manual_seed(seed)
        yield


def train(
    network: nn.Module,
    inputs: Tensor,
    targets: Tensor,
    settings: Settings,
    loss: Loss = nn.functional.cross_entropy,
    augment: Callable[[Tensor], Tensor] | None = None,
    on_epoch: Callable[[Epoch], None] | None = None,
) -> None:
    """Train in place with Adam, on a GPU if there is one. Inputs may be stored at half precision."""
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    network.to(device)
    optimiser = torch.optim.AdamW(
        network.parameters(), settings.learning_rate, weight_decay=settings.weight_decay, fused=True
    )
    # Equal batches, because a last batch of one example breaks batch norm.
    batches = math.ceil(len(inputs) / settings.batch_size)
    scheduler = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: _rate_factor(settings, step / (settings.epochs * batches))
    )
    with seeded(settings.seed):
        for number in range(1, settings.epochs + 1):
            network.train()
            total = 0.0
            for chosen in torch.randperm(len(inputs)).tensor_split(batches):
                batch = inputs[chosen].to(device, torch.float32)
                error = loss(network(augment(batch) if augment else batch), targets[chosen].to(device))
                optimiser.zero_grad()
                error.backward()
                optimiser.step()
                scheduler.step()
                total += error.item() * len(chosen)
            if on_epoch:
                on_epoch(Epoch(number, total / len(inputs)))
    network.cpu().eval()


def predict(network: nn.Module, inputs: Tensor, batch_size: int = 128) -> Tensor:
    """The network's raw outputs, without dropout or gradients."""
    device = next(network.parameters()).device
    if network.training:  # the switch visits every layer, which is slow beside a small batch
        network.eval()
    with torch.inference_mode():
        return torch.cat([network(part.to(device, torch.float32)).cpu() for part in inputs.split(batch_size)])


def _rate_factor(settings: Settings, done: float) -> float:
    if settings.schedule == "step":
        return float(settings.decay ** int(done * 4))
    if settings.schedule == "one-cycle":
        return min(0.05 + 9.5 * done, (1 + math.cos(math.pi * done)) / 2)
    return 1.0
