"""Whether a window is like those that a model learned from.

A network cannot say: it keeps only what tells its own classes apart, and is often surest far from them.
So the window's descriptors are compared with each class's, by Mahalanobis distance. The spectrum and the
texture are judged apart, or the wide spread of spectra from well to well would hide a new texture.
"""

from typing import Self

import numpy as np
import torch
from torch import Tensor, nn

from ml.lithology.descriptors import SHAPE_BANDS, TEXTURE_BLOCKS, Descriptors
from ml.types import Floats, Integers

FOLDS = 10
USUAL = 0.98  # the share of windows from held-out groups that sets the limit...
MARGIN = 1.1  # ...which is this much further out


class Region(nn.Module):
    """An ellipsoid round each class. It is a module so that it is saved with the weights."""

    centres: Tensor
    whitening: Tensor
    limit: Tensor

    def __init__(self, classes: int, size: int, least_spread_db: float) -> None:
        """No class is taken to be tighter than `least_spread_db`, however alike its few wells were."""
        super().__init__()
        self.least_spread_db = least_spread_db
        self.register_buffer("centres", torch.zeros(classes, size))
        self.register_buffer("whitening", torch.zeros(classes, size, size))
        self.register_buffer("limit", torch.ones(()))

    def fit(self, points: Floats, labels: Integers, groups: Integers, wells: int) -> None:
        """The limit is how far out groups lie when the ellipsoids are drawn without them.

        A few wells cannot show how far the next will stray, so they get a wider limit than they seem to need.
        """
        folds = np.unique(groups, return_inverse=True)[1] % FOLDS
        distances = []
        for fold in np.unique(folds):
            held = (folds == fold) & np.isin(labels, labels[folds != fold])
            if held.any():
                distances.append(_distance(points[held], *self._draw(points[~held], labels[~held])))
        self.centres, self.whitening = map(torch.from_numpy, self._draw(points, labels))
        least = points.shape[1] ** 0.5 * (1 + 2 / wells)
        self.limit.fill_(MARGIN * max(np.quantile(np.concatenate(distances), USUAL), least))

    def strangeness(self, points: Floats) -> Floats:
        return _distance(points, self.centres.numpy(), self.whitening.numpy()) / float(self.limit)

    def _draw(self, points: Floats, labels: Integers) -> tuple[Floats, Floats]:
        classes = [points[labels == label] for label in np.unique(labels)]
        floor = self.least_spread_db**2 * np.eye(points.shape[1])
        spreads = [np.cov(own.T, bias=True) + floor for own in classes]
        whitening = np.linalg.cholesky(np.linalg.inv(spreads))
        return np.stack([own.mean(axis=0) for own in classes]), whitening.astype(np.float32)


class Familiar(nn.Module):
    def __init__(self, classes: int) -> None:
        super().__init__()
        self.shape = Region(classes, SHAPE_BANDS, least_spread_db=2.0)
        self.texture = Region(classes, len(TEXTURE_BLOCKS), least_spread_db=1.0)

    def fit(self, windows: Descriptors, labels: Integers, groups: Integers, wells: int) -> Self:
        self.shape.fit(windows.shape_db, labels, groups, wells)
        self.texture.fit(windows.texture_db, labels, groups, wells)
        return self

    def strangeness(self, windows: Descriptors) -> Floats:
        """Above 1 for a window unlike the training data."""
        return np.maximum(
            self.shape.strangeness(windows.shape_db), self.texture.strangeness(windows.texture_db)
        )


def _distance(points: Floats, centres: Floats, whitening: Floats) -> Floats:
    """From each point to the nearest class."""
    return np.linalg.norm((points - centres[:, None]) @ whitening, axis=2).min(axis=0)
