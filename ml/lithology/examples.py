"""What training is given. Building it needs no torch, so the web process can."""

from dataclasses import dataclass
from typing import Literal

from ml.formats.reading import Vibration

NetworkName = Literal["wellread", "paper-cnn"]
NETWORK_TITLES: dict[NetworkName, str] = {
    "wellread": "Wellread's network",
    "paper-cnn": "The paper's network",
}


@dataclass(frozen=True)
class Example:
    """A stretch of a log that has one label.

    The stretches of one log must share one `Vibration` object. Those that touch and agree in label and
    group are joined, so a stretch may be shorter than a window.
    """

    log: Vibration
    start_s: float
    end_s: float
    label: str
    group: str  # a well, run or depth block, which is held out whole
    source: str = ""  # what a message calls the log


@dataclass(frozen=True)
class Options:
    network: NetworkName = "wellread"
    window_s: float = 1.0
    seed: int = 0
    name: str = "Lithology"
    simulated: bool = False  # every log came from the simulator
