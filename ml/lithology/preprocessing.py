"""How a model wants its vibration prepared. It is stored in the model's card."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import TypeAdapter, ValidationError

from ml.errors import InputError
from ml.learning.card import Card
from ml.types import Floats

CHANNELS = 3
SIZE = 156  # the paper's image has this many frequency rows and time columns
FFT_SIZE = 320  # the smallest fast transform that has SIZE bins above zero


@dataclass(frozen=True)
class Preprocessing:
    """The paper names no filter order, cut-off or window, so these follow from the model's sample rate."""

    sample_rate_hz: float
    window_s: float = 1.0
    axis_counts: tuple[int, ...] = (CHANNELS,)  # how many axes the training logs had
    filter_order: int = 4
    cutoff_of_rate: float = 0.01
    sigma_of_frame: float = 1 / 6

    @classmethod
    def of(cls, card: Card) -> Self:
        try:
            return TypeAdapter(cls).validate_python(card.preprocessing)
        except ValidationError:
            raise InputError("The model file is damaged: it does not say how to prepare a log.") from None

    @property
    def cutoff_hz(self) -> float:
        return self.cutoff_of_rate * self.sample_rate_hz

    @property
    def frequencies_hz(self) -> Floats:
        """The image's rows, lowest first."""
        return np.arange(1, SIZE + 1) * self.sample_rate_hz / FFT_SIZE

    def adaptations(self, sample_rate_hz: float, axes: int) -> tuple[str, ...]:
        """What is done so that such a log can serve the model. One that cannot is refused."""
        top_hz = self.frequencies_hz[-1]
        if sample_rate_hz < 2 * top_hz:
            raise InputError(
                f"This log's sample rate is {hertz(sample_rate_hz)}, too low for the model, which reads "
                f"vibration up to {hertz(top_hz)}. Record at {hertz(2 * top_hz)} or more, or use a model "
                "trained at this log's rate."
            )
        if axes not in self.axis_counts:
            raise InputError(
                f"This log has {_axes(axes)}, and the model was trained on {_axes(max(self.axis_counts))}. "
                "Choose the log's channels to match, or use another model."
            )
        notes = []
        if abs(sample_rate_hz / self.sample_rate_hz - 1) > 0.01:
            notes.append(
                f"The log is sampled at {hertz(sample_rate_hz)} and the model at "
                f"{hertz(self.sample_rate_hz)}, so only vibration up to {hertz(top_hz)} is used."
            )
        if axes < max(self.axis_counts):
            stand_in = (
                "That axis stands in for the others" if axes == 1 else "Their mean stands in for the third"
            )
            notes.append(
                f"The log has {_axes(axes)} and the model reads {max(self.axis_counts)}. "
                f"{stand_in}, which makes the answer less certain."
            )
        return tuple(notes)


def hertz(frequency: float) -> str:
    return f"{frequency / 1000:.4g} kHz" if frequency >= 1000 else f"{frequency:.4g} Hz"


def _axes(count: int) -> str:
    return "one axis" if count == 1 else f"{count} axes"
