"""The paper's augmentation: crops and level jitter. No flips, as time and frequency each have a direction."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn

from ml.lithology.model import with_level
from ml.lithology.preprocessing import CHANNELS
from ml.lithology.spectrogram import DB_PER_UNIT

KEPT_TIME = 7 / 8
STRETCH = 0.03  # of the frequency axis, either way
LEVEL_JITTER_DB = 2.0
AXIS_JITTER_DB = 0.3
BAND_JITTER_DB = 6.0  # over the root of the number of wells
BANDS = 5
LEVEL_DROPOUT = 0.15  # so that the network can also read a log whose gain is not known


@dataclass(frozen=True)
class Augmentation:
    """Turns a batch of images, which hold their relative level, into the network's inputs."""

    wells: int
    has_level: bool

    def __call__(self, images: Tensor) -> Tensor:
        level = images[:, :CHANNELS].mean(dim=(1, 2, 3))
        images = crop(images)
        # A few wells cannot show how a new mounting will colour the spectrum, so that is drawn instead.
        colour = band_jitter(images, BAND_JITTER_DB / max(self.wells, 2) ** 0.5)
        images[:, :CHANNELS] += colour - level.view(-1, 1, 1, 1)
        level += torch.randn_like(level) * LEVEL_JITTER_DB / DB_PER_UNIT
        level[torch.rand_like(level) < (LEVEL_DROPOUT if self.has_level else 1)] = torch.nan
        return with_level(images, level)


def crop(images: Tensor) -> Tensor:
    """Cut some time from the ends, and stretch the frequencies a little."""
    rows, columns = images.shape[2:]
    kept = round(columns * KEPT_TIME)
    first = int(torch.randint(columns - kept + 1, ()))
    # The nearest row, as blending neighbours would smooth the speckle that a real image has.
    chosen = torch.arange(rows) * torch.empty(()).uniform_(1 - STRETCH, 1 + STRETCH)
    return images[:, :, chosen.round().long().clamp_max(rows - 1), first : first + kept]


def band_jitter(images: Tensor, spread_db: float) -> Tensor:
    """A smooth gain over frequency for each axis: slight for most images, and strong for a few."""
    count, device = len(images), images.device
    strength = 3 * spread_db * torch.rand(count, 1, 1, device=device) ** 2
    knots = strength * torch.randn(count, CHANNELS, BANDS, device=device)
    knots += AXIS_JITTER_DB * torch.randn(count, CHANNELS, 1, device=device)
    gain_db = nn.functional.interpolate(knots, images.shape[2], mode="linear", align_corners=True)
    return gain_db[..., None] / DB_PER_UNIT
