"""Lithology training on real vibration, through the commands: `python -m benchmarks.lithology FOLDER`.

FOLDER holds a labels.csv with the columns file, label and group. Whole groups are held out in turn.
"""

import argparse
import contextlib
import io
import json
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from ml.learning.calibration import calibration_error
from ml.lithology.track import UNKNOWN
from worker.commands import classify, train

FOLDS = 5


def run(command: Callable[[list[str]], int], *arguments: object) -> list[dict]:
    with contextlib.redirect_stdout(io.StringIO()) as printed:
        status = command([*map(str, arguments), "--json"])
    if status:
        raise SystemExit(printed.getvalue())
    return [json.loads(line) for line in printed.getvalue().splitlines()]


def folds(table: pd.DataFrame) -> pd.Series:
    """The groups in order of class, dealt round the folds."""
    groups = table.sort_values(["label", "group"]).group.unique()
    return table.group.map({group: number % FOLDS for number, group in enumerate(groups)})


def held_out(known: pd.DataFrame, new: pd.DataFrame, options: list[str]) -> pd.DataFrame:
    """A row for each window of the new recordings."""
    with tempfile.TemporaryDirectory() as folder:
        labels, model = Path(folder, "labels.csv"), Path(folder, "model")
        known.to_csv(labels, index=False)
        wall, cpu = time.perf_counter(), time.process_time()
        [own] = run(train.main, "lithology", "--labels", labels, "--out", model, *options)
        print(
            f"Trained in {time.perf_counter() - wall:.0f} s, {time.process_time() - cpu:.0f} s of CPU. "
            f"Its test: {own['balanced_accuracy']:.3f}, baseline {own['baseline']['balanced_accuracy']:.3f}",
            flush=True,
        )
        results = run(classify.main, *new.file, "--model", model)
    return pd.DataFrame(
        {"truth": truth, "label": window["label"], **window["probabilities"]}
        for truth, result in zip(new.label, results, strict=True)
        for window in result["windows"]
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other options are passed to train.")
    parser.add_argument("folder", type=Path)
    arguments, options = parser.parse_known_args()
    table = pd.read_csv(arguments.folder / "labels.csv")
    table["file"] = [(arguments.folder / name).resolve() for name in table.file]
    fold = folds(table)
    windows = pd.concat(held_out(table[fold != n], table[fold == n], options) for n in np.unique(fold))
    probabilities = windows.iloc[:, 2:].fillna(0)
    for title, answers in (("final label", windows.label), ("network's own", probabilities.idxmax(axis=1))):
        recall = (answers == windows.truth).groupby(windows.truth.to_numpy()).mean()
        print(f"Balanced accuracy, {title}: {recall.mean():.3f} {recall.round(2).to_dict()}")
    error = calibration_error(probabilities.to_numpy(), probabilities.columns.get_indexer(windows.truth))
    print(
        f"{len(windows)} windows, {(windows.label == UNKNOWN).mean():.1%} unknown, miscalibration {error:.3f}"
    )


if __name__ == "__main__":
    main()
