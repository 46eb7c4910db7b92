"""The paper's three rocks, as the drill string feels them, and the beds that they lie in."""

from dataclasses import astuple, dataclass

import numpy as np


@dataclass(frozen=True)
class Rock:
    strength_mpa: float  # stronger rock is louder
    grain_mm: float  # finer grains move the energy upward
    brittleness: float  # the amplitude of chips breaking off, over that of steady shearing
    pebbles_per_turn: float  # each is an impact
    x_over_y: float  # the paper finds more high frequency in X for sandstone, and in Y for mudstone


ROCKS = {
    "fine gravel sandstone": Rock(110, 0.45, 1.3, 9.0, 1.1),
    "fine sandstone": Rock(80, 0.18, 1.1, 0.05, 1.25),
    "mudstone": Rock(40, 0.02, 0.35, 0.02, 0.8),
}
GRADES_INTO = {
    "fine gravel sandstone": "fine sandstone",
    "fine sandstone": "mudstone",
    "mudstone": "fine sandstone",
}
SCATTER = Rock(0.15, 0.25, 0.15, 0.3, 0.06)  # from bed to bed, in the logarithm of each property


@dataclass(frozen=True)
class Stretch:
    """Time spent in one bed, or off bottom if there is no rock."""

    rock: str | None
    seconds: float


def draw_bed(name: str, rng: np.random.Generator) -> Rock:
    """No bed is pure: a muddy sandstone and a sandy mudstone can be the same rock under two names."""
    impurity = rng.beta(1.3, 5.0) * (1.0 if GRADES_INTO[GRADES_INTO[name]] == name else 0.4)
    own, other = np.log(astuple(ROCKS[name])), np.log(astuple(ROCKS[GRADES_INTO[name]]))
    return Rock(*np.exp(rng.normal(own + impurity * (other - own), astuple(SCATTER))))


def draw_section(rng: np.random.Generator, beds: int, bed_s: tuple[float, float]) -> tuple[Stretch, ...]:
    """Beds that each differ from the last, and in half of the wells a spell off bottom."""
    names = list(ROCKS)
    order = np.cumsum([rng.integers(len(names)), *rng.integers(1, len(names), beds - 1)]) % len(names)
    section = [Stretch(names[index], rng.uniform(*bed_s)) for index in order]
    if rng.random() < 0.5:
        section.insert(rng.integers(beds + 1), Stretch(None, rng.uniform(*bed_s)))
    return tuple(section)
