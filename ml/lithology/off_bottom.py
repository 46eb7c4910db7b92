"""When the bit is not cutting, told from the vibration alone.

Mud flowing past a bit that hangs off bottom is a quiet, steady hiss that fades with frequency. Cutting is
loud, and either swells with each turn and bounce of the bit or rings the tool at high frequency.
"""

import numpy as np

from ml.lithology.preprocessing import SIZE
from ml.lithology.sensor import Flags
from ml.lithology.spectrogram import DB_PER_UNIT
from ml.types import Floats

SWELL_DB = 0.65  # steady noise gives up to 0.5 dB by chance
RING_DB = 6.0  # of any upper frequency over the lower band; white noise gives up to 2 dB by chance
QUIET_DB = 18.0  # under the log's usual drilling: more than lies between the hardest rock and the softest
LOWER, UPPER = slice(4, SIZE // 2), slice(SIZE // 2, SIZE)
COLUMNS = 6  # averaged, to calm the noise and keep a swell of 1 to 10 Hz


def is_hiss(pixels: Floats) -> Flags:
    """Which images neither swell nor ring."""
    level = pixels[:, :, LOWER].mean(axis=2)
    swell = level.reshape(*level.shape[:2], -1, COLUMNS).mean(axis=3).std(axis=2).mean(axis=1)
    ring = pixels[:, :, UPPER].mean(axis=(1, 3)).max(axis=1) - level.mean(axis=(1, 2))
    return np.asarray((swell * DB_PER_UNIT < SWELL_DB) & (ring * DB_PER_UNIT < RING_DB))


def off_bottom(hiss: Flags, level_db: Floats, usable: Flags) -> Flags:
    """Which of the usable windows show no cutting."""
    idle = usable & hiss
    idle[1:-1] |= idle[:-2] & idle[2:]  # one knock against the wall is not drilling
    drilling = usable & ~idle
    if drilling.any():
        idle |= level_db < np.median(level_db[drilling]) - QUIET_DB
    return idle & usable
