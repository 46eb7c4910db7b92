"""An upload's way from bytes to predictions: read it, stop if it leaves a question open, analyse it."""

from collections.abc import Callable

from ml.formats.reading import Kind, Reading
from ml.types import Progress, part_of
from webapp.predictions.models import Prediction
from webapp.uploads.models import Revision, Upload
from webapp.uploads.services import rerun_users_of
from worker.bodies.lithology import analyse_log, follow_reading
from worker.bodies.readings import read
from worker.bodies.welltests import analyse_gauge
from worker.runner import Attempt

# An analyser returns predictions that are not yet saved. Other kinds of file are only read.
ANALYSERS: dict[Kind, Callable[[Revision, Reading, Progress], list[Prediction]]] = {
    "gauge": analyse_gauge,
    "vibration": analyse_log,
}


def analyse_upload(attempt: Attempt) -> None:
    revision = attempt.job.revision
    upload = Upload.objects.filter(pk=revision.upload_id)
    reading = read(revision, part_of(attempt.progress, 0, 0.3))
    with attempt.writing():  # kept even if the analysis fails, so that the page can show what was read
        revision.save()
        upload.update(asked=revision.upload.asked)
    analyse = None if revision.needs_input else ANALYSERS.get(reading.summary.kind)
    predictions = analyse(revision, reading, part_of(attempt.progress, 0.3, 1)) if analyse else []
    with attempt.finishing():
        Prediction.objects.bulk_create(predictions)
        if not revision.needs_input:
            read_as_before = upload.filter(analysed__reading_key=revision.reading_key).exists()
            upload.update(analysed=revision)
            if not read_as_before:
                rerun_users_of(revision)
            follow_reading(revision, read_as_before)
