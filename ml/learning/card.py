"""What a model file says about itself. Reading it needs no torch, so the web process can."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError
from safetensors import SafetensorError, safe_open

from ml.errors import InputError
from ml.learning.metrics import Confusion

FORMAT = 1
Task = Literal["welltest", "lithology"]
TASKS: tuple[Task, ...] = ("welltest", "lithology")


@dataclass(frozen=True)
class Evaluation:
    """One of the network's outputs, scored on data that it did not train on."""

    title: str
    confusion: Confusion
    simulated: bool
    method: str


@dataclass(frozen=True)
class Card:
    task: Task
    name: str
    network: str
    weights: int
    classes: dict[str, tuple[str, ...]]  # by output
    preprocessing: dict[str, Any]
    recipe: dict[str, Any]
    evaluations: tuple[Evaluation, ...]
    simulated: bool  # it has seen only simulated data


CARD = TypeAdapter(Card)


def shipped_path(task: Task) -> Path:
    return Path(__file__).parents[1] / task / "shipped.safetensors"


def card_metadata(card: Card) -> dict[str, str]:
    return {"wellread_format": str(FORMAT), "card": CARD.dump_json(card).decode()}


def read_card(path: Path) -> Card:
    try:
        with safe_open(path, framework="numpy") as file:
            metadata = file.metadata() or {}
        version = int(metadata["wellread_format"])
        if version <= FORMAT:
            return CARD.validate_json(metadata["card"])
    except OSError:
        raise InputError(f"The model file {path.name} cannot be opened. Check its path.") from None
    except (SafetensorError, KeyError, ValidationError, ValueError):
        raise InputError(f"{path.name} is damaged, or is not a Wellread model file.") from None
    raise InputError(f"{path.name} was written by a newer Wellread. Upgrade to use it.")
