"""Asking for rock names, and for the reasons behind them."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction

from ml.errors import InputError
from ml.formats.reading import Vibration
from ml.formats.store import load_reading
from ml.lithology.preprocessing import Preprocessing
from ml.lithology.windows import check_log
from webapp.jobs.models import Job, JobKind, Queue
from webapp.jobs.services import may_control, retry, submit
from webapp.predictions.models import Prediction
from webapp.training.models import ModelVersion
from webapp.training.services import project_model, shipped_model
from webapp.uploads.models import Revision, Upload
from webapp.wells.models import Role

PREVIEW = JobKind("preview-lithology", "Previewing the rock in", Queue.ANALYSIS, timedelta(hours=2))
NAME_ROCK = JobKind("name-rock", "Naming the rock in", Queue.ANALYSIS, timedelta(hours=2))
EXPLAIN = JobKind("explain-window", "Grad-CAM of", Queue.INTERACTIVE, timedelta(minutes=2))


def log_of(revision: Revision) -> Vibration:
    log = load_reading(revision.reading_folder).data
    assert isinstance(log, Vibration)
    return log


def plotted(upload: Upload, number: str = "") -> Revision | None:
    """The numbered revision, or else the newest, of those whose plots were made."""
    done = upload.revisions.filter(job__state="done", kind="vibration", needs_input=False)
    return next((revision for revision in done if str(revision.number) == number), done.first())


def shown_prediction(revision: Revision) -> Prediction | None:
    """The newest, and a preview only if there is no other."""
    return revision.predictions.order_by("is_preview", "-pk").defer("result").first()


def standing_prediction(revision: Revision) -> Prediction | None:
    return revision.predictions.filter(is_preview=False, successor=None).defer("result").last()


def is_named_by(revision: Revision, version: ModelVersion) -> bool:
    standing = standing_prediction(revision)
    return standing is not None and standing.model_version_id == version.pk


def naming_job(revision: Revision, version: ModelVersion) -> Job | None:
    """The last job that was to name its rock with this model, unless that is done."""
    jobs = revision.upload.well.project.jobs.filter(kind=NAME_ROCK.name)
    job = jobs.filter(arguments__revision=revision.pk, arguments__version=version.pk).order_by("pk").last()
    return job if job and job.state != Job.State.DONE else None


def refusal(log: Vibration, version: ModelVersion) -> str | None:
    """Why the log cannot serve the model, if it cannot."""
    try:
        check_log(log, Preprocessing.of(version.card))
    except InputError as error:
        return str(error)
    return None


@transaction.atomic
def ask_for_names(user: User, revision: Revision) -> None:
    revision.upload.well.project.require(user, Role.FIELD)
    revision.upload.well.project.lock()
    queue_names(user, revision)


def queue_names(user: User, revision: Revision) -> None:
    """Have the project's model name a log, if it has not and the log can serve it. Lock the project."""
    project = revision.upload.well.project
    version = project_model(project)
    if version is None or is_named_by(revision, version) or refusal(log_of(revision), version):
        return
    if job := naming_job(revision, version):
        retry(user, job)
    else:
        submit(NAME_ROCK, project, user, revision.upload.name, revision=revision.pk, version=version.pk)


@transaction.atomic
def ask_for_preview(user: User, revision: Revision) -> None:
    project = revision.upload.well.project
    project.require(user, Role.FIELD)
    version = shipped_model("lithology")
    project.lock()
    if preview := revision.previews.filter(model_version=version).first():
        retry(user, preview.job)
    else:
        revision.previews.create(
            model_version=version, job=submit(PREVIEW, project, user, revision.upload.name)
        )


@transaction.atomic
def ask_for_explanation(user: User, prediction: Prediction, window: int) -> None:
    """Any member may ask, since it changes no answer."""
    upload = prediction.revision.upload
    upload.well.project.lock()
    explanation = prediction.explanations.filter(window=window).defer("content").first()
    if explanation is None:
        job = submit(EXPLAIN, upload.well.project, user, f"window {window + 1} of {upload.name}")
        prediction.explanations.create(window=window, job=job)
    elif may_control(user, explanation.job):
        retry(user, explanation.job)
