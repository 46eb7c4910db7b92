"""The shipped model's final labels along whole simulated logs: `python -m benchmarks.lithology_accuracy`."""

import numpy as np

from ml.learning.card import shipped_path
from ml.learning.metrics import Confusion
from ml.lithology.classification import classify
from ml.lithology.model import load
from ml.lithology.shipped import Recipe, wells

WELLS = 100
STREAM = 3  # not the training, test or demo wells


def main() -> None:
    model = load(shipped_path("lithology"))
    rows, idle = [], []
    for well in wells(Recipe(bed_s=(5, 15)), STREAM, WELLS):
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


if __name__ == "__main__":
    main()
