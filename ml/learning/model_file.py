"""A model version: safetensors weights with their card in the metadata."""

from collections.abc import Callable
from pathlib import Path
from typing import TypeVar

from safetensors.torch import load_file, save
from torch import nn

from ml.errors import InputError
from ml.learning.card import Card, Task, card_metadata, read_card

Network = TypeVar("Network", bound=nn.Module)


def count_weights(network: nn.Module) -> int:
    return sum(parameter.numel() for parameter in network.parameters())


def save_model(path: Path, network: nn.Module, card: Card) -> None:
    """Write and then rename, so that a reader never sees half a model."""
    tensors = {name: tensor.cpu().contiguous() for name, tensor in network.state_dict().items()}
    partial = path.with_name(f"{path.name}.partial")
    partial.write_bytes(save(tensors, card_metadata(card)))
    partial.replace(path)


def load_model(path: Path, task: Task, build: Callable[[Card], Network]) -> tuple[Network, Card]:
    """The network that `build` makes from the file's card, with its weights, ready to predict."""
    card = read_card(path)
    if card.task != task:
        raise InputError(f"{path.name} is a {card.task} model, and this needs a {task} model.")
    try:
        network = build(card)
        network.load_state_dict(load_file(path))
    except (KeyError, RuntimeError):
        raise InputError(f"{path.name} is damaged: its weights do not fit its network.") from None
    return network.eval(), card
