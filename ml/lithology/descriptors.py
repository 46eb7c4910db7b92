"""A few plain numbers for each window, which owe nothing to a network or to the classes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from ml.lithology.off_bottom import is_hiss
from ml.lithology.preprocessing import CHANNELS
from ml.lithology.sensor import Flags
from ml.lithology.spectrogram import DB_PER_UNIT, TINY, Images, Signals, shares
from ml.types import Floats

ENERGY_BANDS, SHAPE_BANDS = 16, 8
TEXTURE_BLOCKS = (512, 64)  # to a window: 2 ms and 16 ms in a second


@dataclass(frozen=True)
class Descriptors:
    level_db: Floats
    energies_db: Floats  # in each band of each axis, on the log's own scale
    shape_db: Floats  # the spectrum about its level
    texture_db: Floats  # how much the power flickers, at each scale of time
    hiss: Flags

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))

    def __getitem__(self, chosen: Flags) -> Self:
        return type(self)(*(column[chosen] for column in vars(self).values()))


def describe(signals: Signals, compact: Images) -> Descriptors:
    axes = compact.pixels[:, :CHANNELS]
    energies = np.log(_in_bands(np.exp(2 * axes), ENERGY_BANDS).mean(axis=3)) * DB_PER_UNIT / 2
    power = np.diff(signals.samples) ** 2  # of the steps, in which a knock stands out from the rumble
    flicker = np.stack([_flicker(power, blocks) for blocks in TEXTURE_BLOCKS], axis=2)
    return Descriptors(
        compact.level_db,
        energies.reshape(len(axes), -1) + compact.level_db[:, None],
        _in_bands(axes, SHAPE_BANDS).mean(axis=(1, 3)) * DB_PER_UNIT,
        np.log((shares(signals.live)[:, None] @ flicker)[:, 0] + 1e-3) * DB_PER_UNIT,
        is_hiss(compact),
    )


def _flicker(power: Floats, blocks: int) -> Floats:
    """The spread of the change in log power from one block to the next."""
    length = max(power.shape[2] // blocks, 4)
    whole = power[..., : power.shape[2] // length * length].reshape(*power.shape[:2], -1, length)
    return np.diff(np.log(np.einsum("...i->...", whole) + TINY)).std(axis=2)


def _in_bands(pixels: Floats, bands: int) -> Floats:
    return pixels.reshape(*pixels.shape[:2], bands, -1, pixels.shape[3]).mean(axis=3)
