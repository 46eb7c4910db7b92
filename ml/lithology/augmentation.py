"""The paper's augmentation: crops and level jitter. No flips, as time and frequency each have a direction."""

import torch
from torch import Tensor, nn

from ml.lithology.model import channels_last
from ml.lithology.preprocessing import CHANNELS, SIZE
from ml.lithology.spectrogram import DB_PER_UNIT, mixing

LONGEST_CROP = (8, 20)  # rows and columns
LEVEL_JITTER_DB = 1.0
AXIS_JITTER_DB = 0.5
CONTRAST_JITTER = 0.04


def augment(images: Tensor) -> Tensor:
    return jitter_level(crop(channels_last(images)))


def crop(images: Tensor) -> Tensor:
    """Cut some time from either end and some of the highest frequencies, and stretch what is left."""
    rows, columns = (SIZE - int(torch.randint(most + 1, ())) for most in LONGEST_CROP)
    first = int(torch.randint(SIZE - columns + 1, ()))
    # Blending neighbours would smooth the speckle that an image has when it is classified.
    part = images[:, :, :rows, first : first + columns]
    return nn.functional.interpolate(part, (SIZE, SIZE), mode="nearest-exact")


def jitter_level(images: Tensor) -> Tensor:
    def draw(channels: int) -> Tensor:
        return torch.randn(len(images), channels, 1, 1, device=images.device)

    shift_db = LEVEL_JITTER_DB * draw(1) + AXIS_JITTER_DB * draw(CHANNELS)
    return images * (1 + CONTRAST_JITTER * draw(1)) + shift_db / DB_PER_UNIT


def keep_axes(images: Tensor, counts: Tensor) -> Tensor:
    """The images that logs would give if each had only so many of its axes, chosen at random."""
    live = torch.rand(len(images), CHANNELS).argsort(dim=1) < counts[:, None]
    weights = torch.from_numpy(mixing(live.numpy())).to(images)
    mixed = (weights @ images.flatten(2)).view(images.shape)
    return mixed - mixed.mean(dim=(1, 2, 3), keepdim=True)
