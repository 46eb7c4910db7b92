"""Asking for rock names, and for the reasons behind them."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction

from ml.errors import InputError
from ml.formats.reading import Vibration
from ml.formats.store import load_reading
from ml.lithology.preprocessing import Preprocessing
from ml.lithology.windows import check_log
from webapp.jobs.models import JobKind, Queue
from webapp.jobs.services import may_control, retry, submit
from webapp.predictions.models import Prediction
from webapp.training.models import ModelVersion
from webapp.training.services import shipped_model
from webapp.uploads.models import Revision
from webapp.wells.models import Role

PREVIEW = JobKind("preview-lithology", "Previewing the rock in", Queue.ANALYSIS, timedelta(hours=2))
EXPLAIN = JobKind("explain-window", "Grad-CAM of", Queue.INTERACTIVE, timedelta(minutes=2))


def log_of(revision: Revision) -> Vibration:
    log = load_reading(revision.reading_folder).data
    assert isinstance(log, Vibration)
    return log


def refusal(log: Vibration, version: ModelVersion) -> str | None:
    """Why the log cannot serve the model, if it cannot."""
    try:
        check_log(log, Preprocessing.of(version.card))
    except InputError as error:
        return str(error)
    return None


@transaction.atomic
def ask_for_preview(user: User, revision: Revision) -> None:
    project = revision.upload.well.project
    project.require(user, Role.FIELD)
    version = shipped_model("lithology")
    _take_turns(revision)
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
    _take_turns(prediction.revision)
    explanation = prediction.explanations.filter(window=window).defer("content").first()
    if explanation is None:
        job = submit(EXPLAIN, upload.well.project, user, f"window {window + 1} of {upload.name}")
        prediction.explanations.create(window=window, job=job)
    elif may_control(user, explanation.job):
        retry(user, explanation.job)


def _take_turns(revision: Revision) -> None:
    """Lock the revision, so that two people who ask at once start one job."""
    Revision.objects.select_for_update().get(pk=revision.pk)
