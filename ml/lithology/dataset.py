"""Labelled windows, sampled so that time and memory are bounded however long the logs are."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

import numpy as np

from ml.errors import InputError
from ml.formats.reading import Vibration
from ml.lithology.descriptors import Descriptors, describe
from ml.lithology.examples import Example, NetworkName
from ml.lithology.preprocessing import Preprocessing
from ml.lithology.sensor import Flags, sample_rate
from ml.lithology.spectrogram import NETWORK_IMAGES
from ml.lithology.windows import SLICE_SAMPLES, windows_at
from ml.types import Floats, Integers, Progress, no_progress

OVERLAPS = (4, 2, 1)  # windows that start within one window's length: scarce data is cropped more often
FEWEST_WINDOWS = 5  # of a class: one each to validate and test on, a gap, and two to learn from


@dataclass(frozen=True)
class Places:
    """Where each window came from. Labels, groups and logs are numbered from zero."""

    label: Integers
    group: Integers
    log: Integers
    start_s: Floats
    scored: Flags  # these do not overlap one another

    def wells(self, chosen: Flags | slice = slice(None)) -> int:
        """How many wells or runs there can be: a group may be a block of one log, or hold many logs."""
        return min(len(np.unique(column[chosen])) for column in (self.group, self.log))


@dataclass(frozen=True)
class Dataset:
    classes: tuple[str, ...]
    places: Places
    pixels: Floats  # at half precision
    axes: Integers  # how many held a signal
    descriptors: Descriptors


def collect(
    examples: Sequence[Example],
    settings: Preprocessing,
    network: NetworkName,
    most_windows: int,
    progress: Progress = no_progress,
) -> Dataset:
    """Up to `most_windows` unbroken windows, shared between the classes and spread over their stretches."""
    classes = tuple(sorted({example.label for example in examples}))
    logs = list({id(example.log): example.log for example in examples}.values())
    places = _place(_joined(examples), classes, logs, settings.window_s, most_windows // len(classes))
    _check_counts(classes, places, settings.window_s)
    pixels, live, parts, done = None, [], [], 0
    for log, starts_s in _slices(logs, places, settings.window_s):
        windows = windows_at(log, settings, starts_s)
        images = NETWORK_IMAGES[network](windows.signals, windows.images, settings).pixels
        if pixels is None:
            pixels = np.empty((len(places.label), *images.shape[1:]), np.float16)
        pixels[done : done + len(images)] = images
        live.append((~(windows.gap | windows.flat)).sum(axis=1))
        parts.append(describe(windows.signals, windows.images))
        done += len(images)
        progress(done / len(pixels), "Reading the logs")
    assert pixels is not None
    axes = np.concatenate(live)
    working = np.ones(len(logs), int)
    np.maximum.at(working, places.log, axes)
    whole = axes == working[places.log]
    places = Places(*(column[whole] for column in vars(places).values()))
    _check_counts(classes, places, settings.window_s)
    return Dataset(classes, places, pixels[whole], axes[whole], Descriptors.joined(parts)[whole])


def _joined(examples: Sequence[Example]) -> list[Example]:
    """Stretches cut to their log's length, with those that touch and agree made one."""
    stretches: dict[tuple[int, str, str], list[Example]] = {}
    for example in sorted(examples, key=lambda example: example.start_s):
        rate = sample_rate(example.log)
        start_s, end_s = max(example.start_s, 0), min(example.end_s, example.log.samples / rate)
        run = stretches.setdefault((id(example.log), example.label, example.group), [])
        if run and start_s <= run[-1].end_s + 1 / rate:
            run[-1] = replace(run[-1], end_s=max(end_s, run[-1].end_s))
        elif end_s > start_s:
            run.append(replace(example, start_s=start_s, end_s=end_s))
    return [stretch for run in stretches.values() for stretch in run]


def _place(
    stretches: list[Example], classes: tuple[str, ...], logs: list[Vibration], window_s: float, quota: int
) -> Places:
    """Windows in order of log and time."""
    log_numbers = {id(log): number for number, log in enumerate(logs)}
    logs_of = np.array([log_numbers[id(stretch.log)] for stretch in stretches], int)
    groups = np.unique([stretch.group for stretch in stretches], return_inverse=True)[1]
    starts_s = np.array([stretch.start_s for stretch in stretches])
    slack_s = (
        np.array([each.end_s + 0.49 / sample_rate(each.log) for each in stretches]) - starts_s - window_s
    )
    parts = []
    for label, name in enumerate(classes):
        own = np.array([stretch.label == name for stretch in stretches], bool) & (slack_s >= 0)
        for overlap in OVERLAPS:
            counts = own * (slack_s * overlap // window_s + 1).astype(int)
            if counts.sum() <= quota:
                break
        chosen = np.linspace(0, counts.sum() - 1, min(quota, counts.sum())).round().astype(int)
        index = np.searchsorted(np.cumsum(counts), chosen, "right")
        step = chosen - (np.cumsum(counts) - counts)[index]
        start_s = starts_s[index] + step * window_s / overlap
        parts.append(
            (np.full(len(index), label), groups[index], logs_of[index], start_s, step % overlap == 0)
        )
    places = Places(*map(np.concatenate, zip(*parts, strict=True)))
    order = np.lexsort((places.start_s, places.log))
    return Places(*(column[order] for column in vars(places).values()))


def _slices(logs: list[Vibration], places: Places, window_s: float) -> Iterator[tuple[Vibration, Floats]]:
    """The windows' starts, a few neighbours at a time, so that no read is long."""
    reach_s = [max(window_s, SLICE_SAMPLES / sample_rate(log) / 2) for log in logs]
    for (number, _), run in groupby(
        zip(places.log, places.start_s, strict=True), lambda at: (at[0], math.floor(at[1] / reach_s[at[0]]))
    ):
        yield logs[number], np.array([start_s for _, start_s in run])


def _check_counts(classes: tuple[str, ...], places: Places, window_s: float) -> None:
    counts = np.bincount(places.label[places.scored], minlength=len(classes))
    if counts.min() < FEWEST_WINDOWS:
        raise InputError(
            f'There is too little of "{classes[counts.argmin()]}": it needs {FEWEST_WINDOWS} windows of '
            f"{window_s:g} s with an unbroken signal, and has {counts.min()}. Label more of it, leave it "
            "out, or choose a shorter window."
        )
