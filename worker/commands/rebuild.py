"""`wellread rebuild TASK`: train a shipped model again from its simulator."""

import argparse
from importlib import import_module
from pathlib import Path

from ml.learning.card import TASKS, read_card, shipped_path
from worker.commands.progress_bar import progress_bar


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "wellread rebuild", description="Train a shipped model from its simulator."
    )
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("--out", type=Path, help="where to write it (default: over the shipped file)")
    arguments = parser.parse_args(argv)
    path = arguments.out or shipped_path(arguments.task)
    if not path.parent.is_dir():
        parser.error(f"the folder {path.parent} does not exist")
    with progress_bar() as progress:
        import_module(f"ml.{arguments.task}.shipped").rebuild(path, progress)
    print(f"Wrote {path}")
    for evaluation in read_card(path).evaluations:
        print(f"{evaluation.title}: {evaluation.confusion.accuracy:.1%} right on simulated data")
    return 0
