"""Grad-CAM: where in a window's image the network found each rock."""

from operator import itemgetter

import numpy as np
import torch

from ml.errors import InputError
from ml.formats.reading import Vibration
from ml.learning.gradcam import grad_cam
from ml.lithology.heatmaps import Heatmaps
from ml.lithology.model import Model
from ml.lithology.spectrogram import DB_PER_UNIT
from ml.lithology.windows import check_log, read_windows, window_count


def explain(log: Vibration, model: Model, index: int) -> Heatmaps:
    """One window's image, with a heatmap for every class."""
    settings = model.preprocessing
    check_log(log, settings)
    count = window_count(log, settings)
    if not 0 <= index < count:
        raise InputError(f"The log has {count} windows, so there is no window {index + 1}.")
    pixels = read_windows(log, settings, index, index + 1).images.pixels[0]
    heat = [
        grad_cam(model.network, model.network.features, torch.from_numpy(pixels), itemgetter(number))
        for number in range(len(model.classes))
    ]
    return Heatmaps(
        classes=model.classes,
        time_s=np.linspace(index, index + 1, pixels.shape[2]) * settings.window_s,
        frequency_hz=settings.frequencies_hz,
        image_db=pixels.mean(axis=0) * DB_PER_UNIT,
        heat=np.stack(heat),
    )
