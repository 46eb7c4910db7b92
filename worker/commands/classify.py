"""`wellread classify`: the rock in each window of each vibration log."""

import sys
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from rich.console import Console
from rich.table import Table

from ml.formats.inputs import inputs_beside
from ml.formats.read import open_reading
from ml.learning.card import shipped_path
from ml.lithology.classification import classify
from ml.lithology.labels import vibration_of
from ml.lithology.model import Model, load
from ml.lithology.track import SIMULATED_ONLY, Track
from worker.commands.each_file import file_parser, for_each_file


def main(argv: list[str]) -> int:
    parser = file_parser("classify", "Name the rock in each window of each vibration log.")
    parser.add_argument("--model", type=Path, help="a model file; the shipped one knows only simulated rock")
    arguments = parser.parse_args(argv)
    if arguments.json and not arguments.model:
        print(SIMULATED_ONLY, file=sys.stderr)  # for the person whose script reads only the windows
    # Loaded with the first file, so that a bad model is reported the way a bad file is.
    model = cache(lambda: load(arguments.model or shipped_path("lithology")))
    return for_each_file(arguments, lambda path: _classify(path, model()), _as_json, _show)


def _classify(path: Path, model: Model) -> Track:
    with open_reading(path, inputs_beside(path)) as reading:
        track = classify(vibration_of(reading), model)
    caveat = (SIMULATED_ONLY,) if model.card.simulated else ()
    questions = (question.text for question in reading.summary.questions)
    return replace(track, notes=(*caveat, *questions, *track.notes))


def _as_json(track: Track) -> dict[str, Any]:
    windows = [
        {
            "start_s": round(index * track.window_s, 6),
            "label": window.label,
            "probabilities": dict(zip(track.classes, window.probabilities, strict=True)),
            "reason": window.reason,
        }
        for index, window in enumerate(track.windows)
    ]
    return {"windows": windows, "notes": track.notes}


def _show(console: Console, track: Track) -> None:
    table = Table("From (s)", "To (s)", "Rock", "Confidence", box=None)
    for bed in track.beds():
        table.add_row(
            f"{bed.start_s:.10g}",
            f"{bed.end_s:.10g}",
            f"{bed.label} ({bed.reason})" if bed.reason else bed.label,
            "" if bed.confidence is None else f"{bed.confidence:.0%}",
        )
    console.print(table)
    for note in track.notes:
        console.print(note, style="yellow", soft_wrap=True)
