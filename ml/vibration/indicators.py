"""The paper's time-domain indicators, from tallies that can be merged.

All but the mean are taken about the stretch's own mean, since gravity or a sensor's offset would swamp them.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import special

from ml.types import Floats, Integers

Records = NDArray[np.void]  # (rows, axes)

POWERS = np.array([0.5, 1, 2])
# Of the live samples. `moments` holds the mean of |x - mean| to each of the POWERS.
TALLY = np.dtype(
    [("count", "<f8"), ("mean", "<f8"), ("least", "<f4"), ("greatest", "<f4"), ("moments", "<f8", 3)]
)
_NORMAL_MOMENTS = 2 ** (POWERS / 2) * special.gamma((POWERS + 1) / 2) / np.sqrt(np.pi)
_FAR = 20  # standard deviations, beyond which only the distance counts


@dataclass(frozen=True)
class Indicators:
    """A value for each axis, or NaN where it has no signal."""

    mean: Floats
    rms: Floats
    peak: Floats
    root_amplitude: Floats
    peak_indicator: Floats
    pulse_indicator: Floats
    is_exact: bool  # or else the square-root amplitude and the pulse indicator come from merged tallies


def indicators(tallies: Records) -> Indicators:
    """Of all the rows together."""
    (total,) = merge_tallies(tallies, np.array([0]))
    mean = np.where(total["count"] > 0, total["mean"], np.nan)
    root, rectified, square = np.where(total["count"] > 0, total["moments"].T, np.nan)
    peak = np.maximum(total["greatest"] - mean, mean - total["least"])
    with np.errstate(invalid="ignore", divide="ignore"):
        rms = np.sqrt(square)
        return Indicators(mean, rms, peak, root**2, peak / rms, peak / rectified, len(tallies) == 1)


def tally(live: Floats, width: int) -> Records:
    """A row for each `width` samples."""
    blocks = live.reshape(len(live), -1, width).swapaxes(0, 1)
    rows = np.zeros(blocks.shape[:2], TALLY)
    rows["least"], rows["greatest"] = np.fmin.reduce(blocks, axis=2), np.fmax.reduce(blocks, axis=2)
    absent = np.isnan(blocks)
    is_whole = not absent.any()
    blocks = blocks if is_whole else np.where(absent, 0, blocks)
    rows["count"] = width if is_whole else width - absent.sum(axis=2)
    count = np.maximum(rows["count"], 1)
    rows["mean"] = blocks.sum(axis=2, dtype=float) / count
    distance = np.abs(blocks - rows["mean"].astype(np.float32)[..., None])
    if not is_whole:
        distance[absent] = 0
    for index, powered in enumerate((np.sqrt(distance), distance, distance**2)):
        rows["moments"][..., index] = powered.sum(axis=2) / count
    return rows


def merge_tallies(rows: Records, starts: Integers) -> Records:
    """A row for each group of rows, given where the groups start."""
    merged = np.zeros((len(starts), rows.shape[1]), TALLY)
    merged["least"] = np.fmin.reduceat(rows["least"], starts)
    merged["greatest"] = np.fmax.reduceat(rows["greatest"], starts)
    merged["count"] = np.add.reduceat(rows["count"], starts)
    sizes = np.diff(starts, append=len(rows))
    share = rows["count"] / np.maximum(merged["count"], 1).repeat(sizes, axis=0)
    merged["mean"] = np.add.reduceat(share * rows["mean"], starts)
    shift = np.abs(rows["mean"] - merged["mean"].repeat(sizes, axis=0))
    merged["moments"] = np.add.reduceat(share[..., None] * _shifted(rows["moments"], shift), starts)
    return merged


def _shifted(moments: Floats, shift: Floats) -> Floats:
    """Moments about a point at a distance d from the mean.

    For normal samples E|x - point|^p = E|x - mean|^p 1F1(-p/2; 1/2; -d^2 / 2 sigma^2). For any others that is
    exact at p = 2, at d = 0 and at large d, and an estimate between.
    """
    distance = shift[..., None]
    sigma = (moments / _NORMAL_MOMENTS) ** (1 / POWERS)
    is_near = distance < _FAR * sigma
    ratio = np.divide(distance, sigma, out=np.zeros_like(sigma), where=is_near)
    shifted = np.where(is_near, moments * special.hyp1f1(-POWERS / 2, 0.5, -(ratio**2) / 2), distance**POWERS)
    shifted[..., 2] = moments[..., 2] + shift**2
    return shifted
