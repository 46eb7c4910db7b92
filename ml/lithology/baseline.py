"""The score to beat: logistic regression on the energy in a few frequency bands of each axis."""

import numpy as np
import torch
from torch import nn

from ml.types import Floats, Integers


def baseline(energies: Floats, labels: Integers, others: Floats) -> Integers:
    """The class of each of `others`, learned from `energies` with every class counting alike."""
    mean, spread = energies.mean(axis=0), energies.std(axis=0) + 1e-6
    known, asked = (torch.from_numpy((part - mean) / spread).double() for part in (energies, others))
    targets = torch.from_numpy(labels)
    weights = 1 / torch.bincount(targets).clamp_min(1).double()
    slopes = torch.zeros(known.shape[1], len(weights), dtype=torch.double, requires_grad=True)
    intercepts = torch.zeros_like(weights, requires_grad=True)
    optimiser = torch.optim.LBFGS([slopes, intercepts], max_iter=100, line_search_fn="strong_wolfe")

    def loss() -> torch.Tensor:
        optimiser.zero_grad()
        error = nn.functional.cross_entropy(known @ slopes + intercepts, targets, weights)
        error = error + slopes.square().sum() / (2 * len(known))
        error.backward()
        return error

    optimiser.step(loss)
    return np.asarray((asked @ slopes + intercepts).argmax(dim=1))
