"""The well-test paper's training curves: ten clean decades, drawn from its Table 1.

The paper leaves out the times, the well, the fluid and the rate, so they are fixed here.
"""

import numpy as np

from ml.formats.units import DAY, HOUR, MILLIDARCY
from ml.types import Floats, Integers
from ml.welltest.models.groups import Groups
from ml.welltest.models.response import response
from ml.welltest.paper_networks import CLASSES, POINTS
from ml.welltest.result import Model

TIMES_H = np.geomspace(1e-4, 1e6, POINTS)
THICKNESS, POROSITY = 9.14, 0.10
WELLBORE_RADIUS, VISCOSITY, COMPRESSIBILITY, RATE = 0.1, 1e-3, 1e-9, 10 / DAY


def paper_curves(count: int, seed: int) -> tuple[Floats, Integers]:
    """(count, 2, 244) of log10 hours and log10 derivative in MPa, and each curve's class counted from 0."""
    rng = np.random.default_rng(seed)
    labels = np.arange(count) % len(CLASSES)
    return np.array(
        [np.log10([TIMES_H, _derivative_mpa(label + 1, rng)]) for label in labels.tolist()]
    ), labels


def _derivative_mpa(paper_class: int, rng: np.random.Generator) -> Floats:
    permeability = rng.uniform(0.1, 50) * MILLIDARCY
    pore_storage = POROSITY * COMPRESSIBILITY * WELLBORE_RADIUS**2
    storage = rng.uniform(0, 0.25e-6) / (2 * np.pi * THICKNESS * pore_storage)
    times = TIMES_H * HOUR * permeability / (VISCOSITY * pore_storage)
    _, derivative = response(*_draw(paper_class, storage, rng), times)
    return derivative * RATE * VISCOSITY / (2 * np.pi * permeability * THICKNESS) / 1e6


def _draw(paper_class: int, storage: float, rng: np.random.Generator) -> tuple[Model, Groups]:
    if paper_class <= 2:
        skin = rng.uniform(0, 0.05) if paper_class == 1 else rng.uniform(0.05, 2)
        groups = Groups(storage, skin=skin, half_length=rng.uniform(20, 80) / WELLBORE_RADIUS)
        return Model("fracture-infinite", "homogeneous", "infinite"), groups
    skin = rng.uniform(0, 1)
    if paper_class == 3:
        groups = Groups(
            storage, skin=skin, omega=rng.uniform(0.01, 0.6), interporosity=10 ** rng.uniform(-9, -6)
        )
        return Model("vertical", "dual-porosity-pss", "infinite"), groups
    mobility, diffusivity = rng.uniform(1, 20, 2) if paper_class == 4 else rng.uniform(0, 1, 2)
    radius = rng.uniform(10, 200) / WELLBORE_RADIUS
    groups = Groups(storage, skin=skin, radius=radius, mobility_ratio=mobility, diffusivity_ratio=diffusivity)
    return Model(
        "vertical", "composite-decreasing" if paper_class == 4 else "composite-increasing", "infinite"
    ), groups
