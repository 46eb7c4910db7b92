"""The jobs of a vibration log: its plots, its rock names, and the Grad-CAM of a window."""

from functools import lru_cache

from ml.formats.reading import Reading, Vibration
from ml.lithology.classification import classify
from ml.lithology.explanation import explain
from ml.lithology.model import load
from ml.lithology.track import TRACK
from ml.types import Progress, part_of
from webapp.jobs.models import Job
from webapp.labels.models import Tie
from webapp.labels.services import import_again
from webapp.lithology.findings import finding, restate
from webapp.lithology.services import is_named_by, log_of, queue_names, refusal, standing_prediction
from webapp.predictions.models import Prediction
from webapp.training.models import ModelVersion, Task
from webapp.training.services import project_model
from webapp.uploads.models import Revision, Upload
from webapp.vibration.beds import keep_beds
from webapp.vibration.services import make_survey
from worker.runner import Attempt

loaded_model = lru_cache(maxsize=8)(load)  # a model file is named after its content


def analyse_log(revision: Revision, reading: Reading, progress: Progress) -> list[Prediction]:
    """Plot any log, and name its rock if the project has a model that the log can serve."""
    log = reading.data
    assert isinstance(log, Vibration)
    version = project_model(revision.upload.well.project)
    names_rock = version is not None and not refusal(log, version)
    make_survey(revision, part_of(progress, 0, 0.5 if names_rock else 1))
    if version is None or not names_rock:
        return []
    return [_predict(revision, version, revision.job, part_of(progress, 0.5, 1))]


def follow_reading(revision: Revision, read_as_before: bool) -> None:
    """Bring up to date what rests on an upload that has just been read, with the project locked.

    The project's model or a log's tie may also have changed while the file was being read.
    """
    user, upload = revision.job.created_by, Upload.objects.get(pk=revision.upload_id)
    if not read_as_before:
        import_again(upload)
    for log in (upload, *(tie.log for tie in Tie.objects.filter(drilling=upload))):
        restate(user, log)
    if revision.kind == "vibration":
        queue_names(user, revision)


def name_rock(attempt: Attempt) -> None:
    """Name an existing log with the project's new model. Its answer replaces the last in the history."""
    revision = Revision.objects.get(pk=attempt.job.arguments["revision"])
    version = ModelVersion.objects.get(pk=attempt.job.arguments["version"])
    prediction = _predict(revision, version, attempt.job, attempt.progress)
    with attempt.finishing():
        if version == project_model(attempt.job.project) and not is_named_by(revision, version):
            prediction.supersedes = standing_prediction(revision)
            prediction.save()
            restate(attempt.job.created_by, revision.upload)  # it may just have been tied


def preview_lithology(attempt: Attempt) -> None:
    preview = attempt.job.preview
    prediction = _predict(preview.revision, preview.model_version, attempt.job, attempt.progress)
    prediction.is_preview = True
    with attempt.finishing():
        prediction.save()


def explain_window(attempt: Attempt) -> None:
    explanation = attempt.job.explanation
    prediction = explanation.prediction
    maps = explain(
        log_of(prediction.revision), loaded_model(prediction.model_version.path), explanation.window
    )
    explanation.content = maps.to_bytes()
    with attempt.finishing():
        explanation.save(update_fields=["content"])


def _predict(revision: Revision, version: ModelVersion, job: Job, progress: Progress) -> Prediction:
    log = log_of(revision)
    track = classify(log, loaded_model(version.path), progress)
    prediction = Prediction(
        revision=revision,
        model_version=version,
        task=Task.LITHOLOGY,
        subject=f"Lithology of {track.duration_s:,.0f} s of vibration",
        finding=finding(track, revision),
        recorded=log.origin,
        result=TRACK.dump_python(track, mode="json"),
        created_by=job.created_by,
    )
    keep_beds(prediction, track)
    return prediction
