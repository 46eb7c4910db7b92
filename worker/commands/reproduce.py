"""`wellread reproduce`: rerun a paper's experiment."""

import argparse
import json

from ml.lithology import paper as lithology
from ml.welltest import paper as welltest
from worker.commands.progress_bar import progress_bar


def positive(text: str) -> int:
    if int(text) < 1:
        raise ValueError(text)
    return int(text)


def main(argv: list[str]) -> int:
    parser = argparse.ArgumentParser("wellread reproduce", description="Rerun a paper's experiment.")
    parser.add_argument("paper", choices=["welltest", "lithology"])
    parser.add_argument(
        "--samples", type=positive, default=2500, help="training curves, for welltest (default: %(default)s)"
    )
    parser.add_argument("--epochs", type=positive, help="default: 100 for welltest, 30 for lithology")
    parser.add_argument("--json", action="store_true", help="print one JSON object per network")
    arguments = parser.parse_args(argv)
    with progress_bar() as progress:
        if arguments.paper == "welltest":
            outcomes = list(welltest.reproduce(arguments.samples, arguments.epochs or 100, progress=progress))
        else:
            outcomes = list(lithology.reproduce(arguments.epochs or 30, progress=progress))
    for outcome in outcomes:
        confusion = outcome.confusion
        if arguments.json:
            sizes = {name: getattr(outcome, name) for name in ("network", "weights", "training_samples")}
            print(json.dumps(sizes | confusion.scores()))
        else:
            print(
                f"{outcome.network}, {outcome.weights:,} weights: accuracy {confusion.accuracy:.1%}, "
                f"macro recall {confusion.macro_recall:.1%} and Score {confusion.score:.2f} on simulated data"
            )
    return 0
