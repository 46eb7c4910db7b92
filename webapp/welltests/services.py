"""What an engineer may do to a flow period. Each holds the project's lock, as a new revision does."""

from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction

from ml.errors import InputError
from ml.welltest.analysis_result import Adjustments
from ml.welltest.periods.timeline import Period
from webapp.jobs.models import Job, JobKind, Queue
from webapp.jobs.services import submit
from webapp.predictions.models import Prediction
from webapp.uploads.models import Revision, Upload
from webapp.uploads.services import Written, revise
from webapp.wells.models import Role
from webapp.welltests.models import Marking, Refit
from webapp.welltests.records import ADJUSTMENTS, PERIOD

REFIT = JobKind("refit-period", "Refitting", Queue.INTERACTIVE, timedelta(minutes=5))


@transaction.atomic
def refit(user: User, prediction: Prediction, adjustments: Adjustments) -> Refit:
    upload = prediction.revision.upload
    upload.well.project.require(user, Role.ENGINEER)
    hold_current(prediction)
    if running := prediction.refits.filter(job__state__in=Job.ACTIVE).first():
        raise InputError(
            f"{running.job.created_by} is already refitting this period, so your changes were not made. "
            "Wait for that result, and make them on it."
        )
    subject = f"the {prediction.subject.lower()} in {upload.name}"
    return prediction.refits.create(
        job=submit(REFIT, upload.well.project, user, subject),
        adjustments=ADJUSTMENTS.dump_python(adjustments, mode="json"),
    )


@transaction.atomic
def change_inputs(user: User, prediction: Prediction, changes: Written) -> Revision:
    """Run the whole file again with other rates or properties. Every period keeps its adjustments."""
    upload = prediction.revision.upload
    upload.well.project.require(user, Role.FIELD)
    _hold_inputs(prediction.revision)
    return revise(user, upload, changes)


@transaction.atomic
def mark(user: User, upload: Upload, period: Period) -> Marking:
    """Run the file again, with a period that was not found in it."""
    upload.well.project.require(user, Role.ENGINEER)
    if _hold(upload).latest.job.is_active:
        raise InputError("This file is being interpreted. Mark the period once that has finished.")
    return Marking.objects.create(revision=revise(user, upload, {}), period=PERIOD.dump_python(period))


@transaction.atomic
def unmark(user: User, prediction: Prediction) -> Marking:
    """Run the file again without a period that was marked by hand."""
    upload = prediction.revision.upload
    upload.well.project.require(user, Role.ENGINEER)
    hold_current(prediction)
    if not prediction.adjustments.get("marked"):
        raise InputError("Only a period that was marked by hand can be removed.")
    return Marking.objects.create(revision=revise(user, upload, {}), removes=prediction)


def hold_current(prediction: Prediction) -> None:
    """Keep a prediction current until the transaction ends, or say what has overtaken it."""
    _hold_inputs(prediction.revision)
    if successor := Prediction.objects.filter(supersedes=prediction).defer("result").first():
        raise InputError(
            f"{successor.created_by} has refitted this period in the meantime, so your changes were not "
            "made. Open the current result, and make them there."
        )


def _hold_inputs(revision: Revision) -> None:
    upload = _hold(revision.upload)
    if upload.analysed_id != revision.pk or upload.latest.job.is_active:
        raise InputError(
            f"{upload.latest.job.created_by} has run this file again in the meantime, so your changes were "
            "not made. Open the current result, and make them there."
        )


def _hold(upload: Upload) -> Upload:
    upload.well.project.lock()
    return upload.well.uploads.get(pk=upload.pk)
