"""The survey's speed and memory, each view's time on a long log, and the zones found in simulated wells."""

import argparse
import resource
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np
from plotly.io.json import to_json_plotly

from ml.formats.reading import Vibration
from ml.formats.store import read_frames
from ml.lithology import rocks
from ml.lithology.simulator import AXES, SAMPLE_RATE_HZ, simulate
from ml.vibration.stretch import CLOSE, CLOSE_WAVEFORM, Stretch
from ml.vibration.survey import Survey, load_survey, save_survey
from webapp.vibration import figures

BED_S = 8
VIEWS: dict[str, Callable[[Stretch], object]] = {
    "waveform": lambda stretch: to_json_plotly(figures.waveform(stretch)),
    "indicators": Stretch.indicators,
    "spectrum": lambda stretch: to_json_plotly(figures.spectrum(stretch, stretch.spectrum(), False)),
    "STFT": lambda stretch: to_json_plotly(figures.stft(stretch, [0])),
    "scalogram": lambda stretch: to_json_plotly(figures.scalogram(stretch, 0)),
}


@contextmanager
def surveyed(log: Vibration) -> Iterator[Survey]:
    with tempfile.TemporaryDirectory() as folder:
        save_survey(log, Path(folder))
        yield load_survey(log, Path(folder))


def speed(gigabytes: float) -> None:
    frames = simulate(
        [rocks.Stretch(rock, BED_S) for rock in rocks.ROCKS], np.random.default_rng(0)
    ).samples.T
    repeats = round(gigabytes * 1e9 / frames.nbytes)
    with tempfile.NamedTemporaryFile() as file:
        file.writelines([frames.tobytes()] * repeats)
        file.flush()
        read = partial(read_frames, Path(file.name), len(AXES))
        began = time.process_time()
        with surveyed(Vibration(SAMPLE_RATE_HZ, AXES, repeats * len(frames), read)) as survey:
            print(f"Survey of {survey.duration_s / 3600:.1f} h: {time.process_time() - began:.1f} s of CPU")
            print(f"On disk: {survey.pyramid.path.stat().st_size / 1e6:.0f} MB")
            print(f"Peak memory: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e3:.0f} MB")
            for samples in (survey.log.samples, survey.log.samples // 10, CLOSE_WAVEFORM, CLOSE, 20_000, 80):
                stretch = Stretch(survey, survey.log.samples - samples, survey.log.samples)
                times = (f"{name} {milliseconds(view, stretch):.0f}" for name, view in VIEWS.items())
                print(f"{samples:>12,} samples, ms of CPU: {', '.join(times)}")


def milliseconds(view: Callable[[Stretch], object], stretch: Stretch) -> float:
    times = []
    for _ in range(3):
        began = time.process_time()
        view(stretch)
        times.append(time.process_time() - began)
    return 1e3 * float(np.median(times))


def zones(wells: int) -> None:
    """Each well drills the three rocks in a random order. A boundary counts if it is within 1 s."""
    found = spurious = 0
    for number in range(wells):
        rng = np.random.default_rng([1, number])
        section = [rocks.Stretch(rock, BED_S) for rock in rng.permutation(list(rocks.ROCKS)).tolist()]
        with surveyed(simulate(section, rng).log) as survey:
            starts = np.array([zone.start_s for zone in survey.zones[1:]])
        is_near = np.abs(starts[:, None] - [BED_S, 2 * BED_S]) <= 1
        found, spurious = found + is_near.any(axis=0).sum(), spurious + (~is_near.any(axis=1)).sum()
    print(f"Simulated boundaries found: {found} of {2 * wells}, with {spurious} spurious")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--gigabytes", type=float, default=2)
    parser.add_argument("--wells", type=int, default=30)
    arguments = parser.parse_args()
    speed(arguments.gigabytes)
    zones(arguments.wells)
