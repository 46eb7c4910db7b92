"""Reservoirs that bear a model's name without being its ideal. Only the network's training sees them."""

import math
from dataclasses import replace

import numpy as np
from numpy.random import Generator
from scipy.special import k1

from ml.types import Floats
from ml.welltest.result import Model
from ml.welltest.shape import shape_transform

TRANSITIONS = ("exchange_time", "radius_time", "distance_time", "thickness_time")


def irregular_transform(model: Model, shape: dict[str, float], s: Floats, random: Generator) -> Floats:
    chance = random.random()
    if chance < 0.25 and model.boundary in ("channel", "closed"):
        return _off_centre(model, shape, s, random)
    if chance < 0.15 and model.boundary == "constant-pressure":
        return _leaky(model, shape, s)
    if chance > 0.8:
        return _blurred(model, shape, s, random)
    return shape_transform(model, shape, s)


def seen_from_afar(shape: dict[str, float], s: Floats) -> Floats:
    """The factor that turns a cylinder's response into a line source's, as an observation well sees it."""
    z = np.sqrt(s) * math.exp(-math.exp(shape["level"]))
    return z * k1(z)


def _off_centre(model: Model, shape: dict[str, float], s: Floats, random: Generator) -> Floats:
    """One side is felt first, and mirrors the rest."""
    nearer = shape | {"distance_time": shape["distance_time"] - random.uniform(1.0, 3.0)}
    others = shape_transform(model, shape, s) - shape_transform(replace(model, boundary="infinite"), shape, s)
    return shape_transform(replace(model, boundary="fault"), nearer, s) + 2 * others


def _leaky(model: Model, shape: dict[str, float], s: Floats) -> Floats:
    """Support from all around, or through the cap rock, levels the pressure faster than one edge does."""
    return shape_transform(
        replace(model, boundary="infinite"), shape, s + 0.7 / math.exp(shape["distance_time"])
    )


def _blurred(model: Model, shape: dict[str, float], s: Floats, random: Generator) -> Floats:
    """Blocks of two sizes, or an edge that is nearer on one side: each transition is drawn out."""
    spread = random.uniform(0.2, 1.0) * np.array([[-1.0], [1.0]])
    both = {name: shape[name] + spread for name in TRANSITIONS if name in shape}
    return np.atleast_2d(shape_transform(model, {**shape, **both}, s)).mean(axis=0)
