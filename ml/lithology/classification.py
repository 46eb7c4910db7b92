"""The rock along a vibration log."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage

from ml.formats.reading import Vibration
from ml.lithology.descriptors import describe
from ml.lithology.model import Model
from ml.lithology.off_bottom import off_bottom
from ml.lithology.sensor import Flags, sample_rate
from ml.lithology.smoothing import smooth
from ml.lithology.track import UNKNOWN, Reason, Track, Window
from ml.lithology.windows import SLICE_SAMPLES, check_log, stream_windows, window_count
from ml.types import Floats, Progress, no_progress


@dataclass(frozen=True)
class Scan:
    """All that is kept of each window once its samples are gone."""

    probabilities: Floats
    strangeness: Floats
    hiss: Flags
    level_db: Floats
    gap: Flags  # (windows, axes)
    flat: Flags  # (windows, axes)

    @property
    def working(self) -> Flags:
        """The axes that hold a signal in at least one window."""
        return np.asarray((~(self.gap | self.flat)).any(axis=0))


def classify(
    log: Vibration, model: Model, progress: Progress = no_progress, slice_samples: int = SLICE_SAMPLES
) -> Track:
    """Name the rock in each window, or say why it has no name."""
    check_log(log, model.preprocessing)
    scan = _scan(log, model, progress, slice_samples)
    reasons = _reasons(scan, model)
    named = np.array([reason is None for reason in reasons])
    labels = iter(smooth(scan.probabilities[named]))
    windows = tuple(
        Window(UNKNOWN if reason else model.classes[next(labels)], tuple(probabilities), reason)
        for probabilities, reason in zip(
            scan.probabilities.astype(float).round(7).tolist(), reasons, strict=True
        )
    )
    return Track(model.classes, model.preprocessing.window_s, windows, _notes(log, model, scan))


def _scan(log: Vibration, model: Model, progress: Progress, slice_samples: int) -> Scan:
    count, done, parts = window_count(log, model.preprocessing), 0, []
    for windows in stream_windows(log, model.preprocessing, slice_samples):
        described = describe(windows.signals, windows.images)
        probabilities = model.probabilities(model.images(windows), log.unit)
        strangeness = model.learned.familiar.strangeness(described)
        parts.append(
            (probabilities, strangeness, described.hiss, described.level_db, windows.gap, windows.flat)
        )
        done += len(probabilities)
        progress(done / count, "Naming the rock")
    return Scan(*map(np.concatenate, zip(*parts, strict=True)))


def _reasons(scan: Scan, model: Model) -> list[Reason | None]:
    """An axis that never works is done without. One that fails for a while leaves that while unnamed."""
    axes = scan.working if scan.working.any() else slice(None)
    gap, flat = (np.asarray(fault[:, axes].any(axis=1)) for fault in (scan.gap, scan.flat))
    reasons = np.full(len(gap), None)
    if model.preprocessing.hiss_is_off_bottom:
        reasons[off_bottom(scan.hiss, scan.level_db, ~(gap | flat))] = "off bottom"
    reasons[flat] = "dead sensor"
    reasons[gap] = "missing data"
    # As with the labels, one window does not make a bed, nor break one.
    rest = np.flatnonzero([reason is None for reason in reasons])
    strange = ndimage.median_filter(scan.strangeness[rest], 3, mode="mirror") > 1
    reasons[rest[strange]] = "unlike the training data"
    return list(reasons)


def _notes(log: Vibration, model: Model, scan: Scan) -> tuple[str, ...]:
    working, loudness = scan.working, model.preprocessing.loudness
    if not working.any():
        return ("No window holds an unbroken signal, so no rock is named. The sensor may be dead: check it.",)
    dead = (
        f"Axis {axis} is dead or broken throughout, and is left out."
        for axis, works in zip(log.axes, working, strict=True)
        if not works
    )
    notes = (*dead, *model.preprocessing.adaptations(sample_rate(log), int(working.sum())))
    if loudness and np.isnan(loudness.relative_db(scan.level_db, log.unit)).mean() > 0.5:
        return (
            *notes,
            "The log's unit or level differs from the training logs', so its loudness is not used.",
        )
    return notes
