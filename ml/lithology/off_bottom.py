"""When the bit is not cutting, told from the vibration alone.

Mud flowing past a bit that hangs off bottom is a quiet, steady hiss that fades with frequency. Cutting is
loud, and either swells with each turn and bounce of the bit or rings the tool at high frequency.
"""

import numpy as np

from ml.lithology.preprocessing import CHANNELS
from ml.lithology.sensor import Flags
from ml.lithology.spectrogram import DB_PER_UNIT, Images
from ml.types import Floats

SWELL_DB = 0.55  # steady noise gives up to 0.4 dB by chance
RING_DB = 6.0  # of any upper frequency over the lower band; white noise gives up to 2 dB by chance
QUIET_DB = 18.0  # under the log's usual drilling: more than lies between the hardest rock and the softest


def is_hiss(images: Images) -> Flags:
    """Which compact images neither swell nor ring."""
    pixels, hz = images.pixels[:, :CHANNELS], images.frequency_hz
    upper = hz > hz[-1] / 2
    widths = np.gradient(hz) * (~upper & (hz > hz[-1] / 32))
    level = (widths / widths.sum()).astype(np.float32) @ pixels
    swell = level.std(axis=2).mean(axis=1)
    ring = pixels[:, :, upper].mean(axis=(1, 3)).max(axis=1) - level.mean(axis=(1, 2))
    return np.asarray((swell * DB_PER_UNIT < SWELL_DB) & (ring * DB_PER_UNIT < RING_DB))


def off_bottom(hiss: Flags, level_db: Floats, usable: Flags) -> Flags:
    """Which of the usable windows show no cutting."""
    idle = usable & hiss
    idle[1:-1] |= idle[:-2] & idle[2:]  # one knock against the wall is not drilling
    drilling = usable & ~idle
    if drilling.any():
        idle |= level_db < np.median(level_db[drilling]) - QUIET_DB
    return idle & usable
