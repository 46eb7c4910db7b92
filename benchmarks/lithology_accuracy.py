"""Lithology on simulated wells: `python -m benchmarks.lithology_accuracy [logs] [unknown] [paper]`."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from ml.learning.card import shipped_path
from ml.learning.metrics import Confusion
from ml.lithology.classification import classify
from ml.lithology.examples import Options
from ml.lithology.model import load
from ml.lithology.paper import reproduce
from ml.lithology.rocks import ROCKS, Stretch, draw_section
from ml.lithology.simulated_examples import well_examples
from ml.lithology.simulator import SAMPLE_RATE_HZ, SimulatedWell, simulate
from ml.lithology.track import UNKNOWN
from ml.lithology.training import train_model

WELLS = 60
STREAM = 3  # not the shipped model's wells, nor the demo's
GRAVEL, *FINE = ROCKS


def wells() -> Iterator[SimulatedWell]:
    for number in range(WELLS):
        rng = np.random.default_rng([0, STREAM, number])
        yield simulate(draw_section(rng, 4, (5, 15)), rng)


def logs() -> None:
    """The shipped model's final labels along whole logs."""
    model = load(shipped_path("lithology"))
    rows, idle = [], []
    for well in wells():
        for stretch, window in zip(well.stretches(1), classify(well.log, model).windows, strict=True):
            if stretch:
                idle.append((stretch.rock is None, window.reason is not None))
            if stretch and stretch.rock and not window.reason:
                truth, label = map(model.classes.index, (stretch.rock, window.label))
                rows.append((truth, np.argmax(window.probabilities), label))
    truths, raw, smoothed = np.transpose(rows)
    print(f"{WELLS} simulated wells with beds of 5 to 15 s")
    for title, labels in (("the network's own", raw), ("smoothed", smoothed)):
        recall = Confusion.of(model.classes, truths, labels).macro_recall
        flickers = np.sum((np.diff(labels) != 0) & (np.diff(truths) == 0))
        print(f"Labels, {title}: macro recall {recall:.3f}, {flickers} changes where the rock has none")
    off, unnamed = np.transpose(idle)
    print(f"Off-bottom windows left unnamed: {unnamed[off].sum()} of {off.sum()}")
    print(f"Drilling windows left unnamed: {unnamed[~off].sum()} of {(~off).sum()}")


def unknown() -> None:
    """A model that is trained, as a user's is, on twelve wells with no gravel."""
    section = [Stretch(rock, 6) for rock in FINE * 2]
    examples = [example for number in range(12) for example in well_examples(section, (1, STREAM, number))]
    with tempfile.TemporaryDirectory() as folder:
        train_model(examples, Options(simulated=True), Path(folder, "model"))
        model = load(Path(folder, "model"))
    noise = np.random.default_rng(0).standard_normal((3, 100 * SAMPLE_RATE_HZ), np.float32)
    answers: dict[str, list[bool]] = {}
    for name, samples in (("white noise", noise), ("silence", 0 * noise)):
        answers[name] = [w.label == UNKNOWN for w in classify(SimulatedWell(samples, ()).log, model).windows]
    for well in wells():
        for stretch, window in zip(well.stretches(1), classify(well.log, model).windows, strict=True):
            if stretch:
                name = "known rock" if stretch.rock in FINE else stretch.rock or "off bottom"
                answers.setdefault(name, []).append(window.label == UNKNOWN)
    for name, flags in answers.items():
        print(f"Unknown, of {len(flags)} windows of {name}: {np.mean(flags):.1%}")


def paper() -> None:
    """Both networks on the paper's protocol."""
    for outcome in reproduce():
        scores = outcome.confusion
        print(
            f"{outcome.network}, {outcome.weights:,} weights, {outcome.training_samples} training windows: "
            f"{scores.support.sum() - np.trace(scores.counts)} errors in {scores.support.sum()} windows, "
            f"macro precision {scores.macro_precision:.3f}, macro recall {scores.macro_recall:.3f}",
            flush=True,
        )


if __name__ == "__main__":
    for part in (logs, unknown, paper):
        if part.__name__ in sys.argv or len(sys.argv) == 1:
            part()
