"""What Grad-CAM found in one window. Reading it needs no torch."""

from dataclasses import dataclass

from ml.lithology.stored import Stored
from ml.types import Floats


@dataclass(frozen=True)
class Heatmaps(Stored):
    classes: tuple[str, ...]
    time_s: Floats
    frequency_hz: Floats
    image_db: Floats  # (frequency, time): the mean of the network's channels, about the window's level
    heat: Floats  # (classes, frequency, time), each from 0 to 1

    def of(self, rock: str) -> Floats:
        return self.heat[self.classes.index(rock)]
