"""Reading an upload, with the answers that its project gave for files like it."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

from django.conf import settings

from ml.errors import InputError
from ml.formats.inputs import READING_FIELDS, Inputs, parse_inputs
from ml.formats.rates import rate_changes
from ml.formats.read import open_reading
from ml.formats.reading import Gauge, Rates, Reading, Summary
from ml.formats.store import VERSION, load_reading, save_reading
from ml.types import Progress, no_progress, part_of
from webapp.data_folder import whole_folder
from webapp.uploads.models import Revision, Upload
from webapp.uploads.services import rates_upload


def read(revision: Revision, progress: Progress) -> Reading:
    """Read a revision's file, and note what was found on the revision and its upload without saving them."""
    progress(0, "Reading the file")
    folder = _stored_reading(revision.upload, revision.inputs, progress)
    reading = load_reading(folder)
    while answers := _remembered(revision, reading.summary):
        try:
            folder = _stored_reading(revision.upload, revision.inputs | answers, progress)
        except InputError:
            break  # the answer does not suit this file after all, so the question stands
        reading = load_reading(folder)
        revision.inputs |= answers
        revision.remembered += answers
    revision.reading_key = folder.name
    revision.kind = reading.summary.kind
    revision.needs_input = bool(reading.summary.questions)
    return reading


def analysis_inputs(revision: Revision, gauge: Gauge) -> Inputs:
    """A revision's inputs, with the rates of the upload that `rates_file` names put on the gauge's clock."""
    inputs = parse_inputs(revision.inputs)
    if inputs.rates_file is None:
        return inputs
    source = rates_upload(revision.upload.well, inputs.rates_file)
    reading = read(source.latest, no_progress)
    rates = reading.data.rates if isinstance(reading.data, Gauge) else reading.data
    if reading.summary.questions:
        raise InputError(f"The rates in {source.name} wait for an answer. Give it on that file's page.")
    if not isinstance(rates, Rates):
        raise InputError(f"{source.name} holds no rates. Choose another file, or type the rates.")
    return replace(inputs, rates=rate_changes(rates, gauge, inputs), rates_file=None)


def _remembered(revision: Revision, summary: Summary) -> dict[str, Any]:
    fields = {question.field for question in summary.questions} - revision.inputs.keys()
    well = revision.upload.well
    # A workbook often has a sheet for each well, so that answer serves only the same well.
    layouts = {
        field: f"{summary.layout}/{well.pk}" if field == "sheet" else summary.layout for field in fields
    }
    revision.upload.asked |= layouts
    answers = well.project.answers.filter(layout__in=layouts.values())
    return {answer.field: answer.value for answer in answers if layouts.get(answer.field) == answer.layout}


def _stored_reading(upload: Upload, inputs: Mapping[str, Any], progress: Progress) -> Path:
    """The folder of this reading. It is named after all that decides it, and appears whole or not at all."""
    choices = {name: inputs[name] for name in inputs.keys() & READING_FIELDS}
    recipe = json.dumps([upload.sha256, upload.name, choices, version("wellread"), VERSION], sort_keys=True)
    folder = settings.DATA_DIR / "readings" / hashlib.sha256(recipe.encode()).hexdigest()
    if folder.exists():
        return folder
    with (
        whole_folder(folder) as draft,
        open_reading(
            upload.path, parse_inputs(choices), name=upload.name, progress=part_of(progress, 0, 0.7)
        ) as new,
    ):
        save_reading(new, draft, part_of(progress, 0.7, 1))
    return folder
