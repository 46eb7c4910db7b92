"""How a model wants its vibration prepared. It is stored in the model's card."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from pydantic import TypeAdapter, ValidationError

from ml.errors import InputError
from ml.learning.card import Card
from ml.types import Floats

CHANNELS = 3
CLOCK_TOLERANCE = 0.05  # rates this close count as one: a small logger's clock wanders by a few per cent
LEVEL_MARGIN_DB = 6.0  # beyond the training windows' levels, another gain is likelier than another rock


@dataclass(frozen=True)
class Loudness:
    """The levels of the training windows. Only a log on the same scale can be compared with them."""

    unit: str | None
    low_db: float
    high_db: float

    def relative_db(self, level_db: Floats, unit: str | None) -> Floats:
        """Levels about the middle of the range, or NaN where they cannot be compared."""
        relative = level_db - (self.low_db + self.high_db) / 2
        is_within = np.abs(relative) <= (self.high_db - self.low_db) / 2 + LEVEL_MARGIN_DB
        return np.where(is_within & (unit == self.unit), relative, np.nan)


@dataclass(frozen=True)
class Preprocessing:
    """The paper names no filter order, cut-off or window, so these follow from the model's sample rate."""

    sample_rate_hz: float
    window_s: float = 1.0
    axis_counts: tuple[int, ...] = (CHANNELS,)  # how many axes the training logs had
    filter_order: int = 4
    cutoff_of_rate: float = 0.01
    sigma_of_frame: float = 1 / 6
    loudness: Loudness | None = None  # None if the model takes no notice of it
    hiss_is_off_bottom: bool = True  # not so if the training windows held such a signal

    @classmethod
    def of(cls, card: Card) -> Self:
        try:
            return TypeAdapter(cls).validate_python(card.preprocessing)
        except ValidationError:
            raise InputError("The model file is damaged: it does not say how to prepare a log.") from None

    @property
    def window_samples(self) -> int:
        return round(self.sample_rate_hz * self.window_s)

    def is_faster(self, sample_rate_hz: float) -> bool:
        return sample_rate_hz > self.sample_rate_hz * (1 + CLOCK_TOLERANCE)

    def adaptations(self, sample_rate_hz: float, axes: int) -> tuple[str, ...]:
        """What is done so that such a log can serve the model. One that cannot is refused."""
        top = hertz(self.sample_rate_hz / 2)
        if sample_rate_hz < self.sample_rate_hz * (1 - CLOCK_TOLERANCE):
            raise InputError(
                f"This log's sample rate is {hertz(sample_rate_hz)}, too low for the model, which reads "
                f"vibration up to {top}. Record at {hertz(self.sample_rate_hz)} or more, or use a model "
                "trained at this log's rate."
            )
        if axes not in self.axis_counts:
            trained = " or ".join(map(_axes, self.axis_counts))
            raise InputError(
                f"This log has a signal on {_axes(axes)}, and the model was trained on {trained}. "
                "Choose the log's channels to match, or use another model."
            )
        notes = []
        if self.is_faster(sample_rate_hz):
            notes.append(
                f"The log is sampled at {hertz(sample_rate_hz)} and the model at "
                f"{hertz(self.sample_rate_hz)}, so only vibration up to {top} is used."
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
