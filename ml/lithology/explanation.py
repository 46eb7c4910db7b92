"""Grad-CAM: where in a window's image the network found each rock."""

from functools import partial

import numpy as np
from torch import Tensor

from ml.errors import InputError
from ml.formats.reading import Vibration
from ml.learning.gradcam import grad_cam
from ml.lithology.heatmaps import Heatmaps
from ml.lithology.model import Model
from ml.lithology.preprocessing import CHANNELS
from ml.lithology.spectrogram import DB_PER_UNIT
from ml.lithology.windows import check_log, read_windows, window_count


def explain(log: Vibration, model: Model, index: int) -> Heatmaps:
    """One window's image, with a heatmap for every class."""
    settings = model.preprocessing
    check_log(log, settings)
    count = window_count(log, settings)
    if not 0 <= index < count:
        raise InputError(f"The log has {count} windows, so there is no window {index + 1}.")
    images = model.images(read_windows(log, settings, index, index + 1))
    example = model.inputs(images, log.unit)[0]
    heat = [
        grad_cam(model.network, model.network.features, example, partial(_lead, number), by_row=True)
        for number in range(len(model.classes))
    ]
    columns = images.pixels.shape[3]
    return Heatmaps(
        classes=model.classes,
        time_s=(index + (np.arange(columns) + 0.5) / columns) * settings.window_s,
        frequency_hz=images.frequency_hz,
        image_db=images.pixels[0, :CHANNELS].mean(axis=0) * DB_PER_UNIT,
        heat=np.stack(heat),
    )


def _lead(number: int, scores: Tensor) -> Tensor:
    """What raises every class's score alike is evidence for none."""
    return scores[number] - scores.mean()
