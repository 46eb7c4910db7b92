"""`wellread train lithology`: a model from labelled recordings."""

import argparse
import os
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from ml.errors import InputError
from ml.formats import units
from ml.learning.card import Card, Evaluation
from ml.lithology.examples import NETWORK_TITLES, Options
from ml.lithology.labels import open_examples, read_labels
from ml.types import part_of
from worker.commands.each_file import for_each_file
from worker.commands.progress_bar import progress_bar


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser("wellread train", description="Train a model on labelled recordings.")
    parser.add_argument("task", choices=["lithology"])
    parser.add_argument(
        "--labels",
        dest="files",
        nargs=1,
        required=True,
        metavar="LABELS.csv",
        help="a table with the columns file (relative to the table), label and group (a well or run)",
    )
    parser.add_argument("--out", type=Path, required=True, metavar="MODEL", help="the model file to write")
    parser.add_argument("--window", default="1 s", help="how much signal gets one label (default: 1 s)")
    parser.add_argument("--network", choices=NETWORK_TITLES, default=Options.network)
    parser.add_argument("--seed", type=int, default=Options.seed)
    parser.add_argument("--json", action="store_true", help="print the scores as one JSON object")
    arguments = parser.parse_args(argv)
    return for_each_file(
        arguments,
        lambda labels: _train(labels, arguments),
        lambda card: {"model": str(arguments.out), **_as_json(card)},
        lambda console, card: _show(console, card, arguments.out),
    )


def _train(labels: Path, arguments: argparse.Namespace) -> Card:
    out = arguments.out
    try:
        window_s = units.quantity(arguments.window, "time")
    except InputError as error:
        raise InputError(f"--window: {error}") from None
    recordings = read_labels(labels)
    if out.is_dir() or not out.parent.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"The model cannot be written to {out}. Name a file in a folder that exists.")
    if out.resolve() in (labels.resolve(), *(recording.path for recording in recordings)):
        raise InputError(f"{out} is one of the files to train on. Give the model another name.")
    options = Options(arguments.network, window_s, arguments.seed, name=out.stem)
    with progress_bar() as progress, open_examples(recordings, part_of(progress, 0, 0.1)) as examples:
        import torch  # only now, so that a mistake in the table is reported at once

        from ml.lithology.training import train_model

        torch.set_num_threads(1)  # the batches are too small to share, and threads stall on a busy machine
        return train_model(examples, options, out, part_of(progress, 0.1, 1))


def _as_json(card: Card) -> dict[str, Any]:
    network, baseline, *_ = card.evaluations
    return {
        "network": card.network,
        "weights": card.weights,
        "classes": card.classes["lithology"],
        **_scores(network),
        "baseline": _scores(baseline),
        "evaluations": [
            {"title": each.title, **_scores(each), "confusion": each.confusion.counts}
            for each in card.evaluations
        ],
        "recipe": card.recipe,
    }


def _scores(evaluation: Evaluation) -> dict[str, Any]:
    confusion = evaluation.confusion
    return {
        "balanced_accuracy": confusion.macro_recall,
        **confusion.scores(),
        "method": evaluation.method,
    }


def _show(console: Console, card: Card, out: Path) -> None:
    table = Table("", "Balanced accuracy", "Macro precision", "Windows", box=None)
    for evaluation in card.evaluations:
        scores = evaluation.confusion
        table.add_row(
            evaluation.title,
            f"{scores.macro_recall:.1%}",
            f"{scores.macro_precision:.1%}",
            f"{scores.support.sum():,}",
        )
    console.print(table)
    console.print(card.evaluations[0].method, soft_wrap=True)
    console.print(f"Wrote {out}, which knows {', '.join(card.classes['lithology'])}.", soft_wrap=True)
