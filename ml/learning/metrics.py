"""A confusion matrix and the scores that follow from it."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.types import Floats, Integers


@dataclass(frozen=True)
class Confusion:
    """Rows are the true class, columns the predicted. Macro figures cover the classes that occur."""

    classes: tuple[str, ...]
    counts: tuple[tuple[int, ...], ...]

    @classmethod
    def of(cls, classes: tuple[str, ...], truth: Integers, predicted: Integers) -> Self:
        counts = np.zeros((len(classes), len(classes)), dtype=int)
        np.add.at(counts, (truth, predicted), 1)
        return cls(classes, tuple(map(tuple, counts.tolist())))

    @property
    def support(self) -> Integers:
        return np.sum(self.counts, axis=1)

    @property
    def accuracy(self) -> float:
        return float(np.trace(self.counts) / self.support.sum())

    @property
    def precision(self) -> Floats:
        return np.diag(self.counts) / np.maximum(np.sum(self.counts, axis=0), 1)

    @property
    def recall(self) -> Floats:
        return np.diag(self.counts) / np.maximum(self.support, 1)

    @property
    def f1(self) -> Floats:
        return 2 * np.diag(self.counts) / np.maximum(self.support + np.sum(self.counts, axis=0), 1)

    @property
    def macro_precision(self) -> float:
        return self._macro(self.precision)

    @property
    def macro_recall(self) -> float:
        """Also called balanced accuracy."""
        return self._macro(self.recall)

    @property
    def score(self) -> float:
        """The well-test paper's Score: the square of the mean F1."""
        return self._macro(self.f1) ** 2

    def scores(self) -> dict[str, float]:
        """The figures that the commands print, by their names in JSON."""
        names = ("accuracy", "score", "macro_precision", "macro_recall")
        return {name: getattr(self, name) for name in names}

    def _macro(self, per_class: Floats) -> float:
        return float(per_class[self.support > 0].mean())


@dataclass(frozen=True)
class Outcome:
    """How one network fared in a paper's experiment."""

    network: str
    weights: int
    training_samples: int
    confusion: Confusion
