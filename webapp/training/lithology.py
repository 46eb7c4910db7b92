"""A project's own lithology models: what they learn from, asking for one, and putting one to use."""

from collections.abc import Iterable
from datetime import timedelta

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Q, QuerySet

from ml.errors import InputError
from ml.lithology.blocks import LabelledLog, wells_by_class
from ml.lithology.examples import NetworkName
from webapp.jobs.models import Job, JobKind, Queue
from webapp.jobs.services import submit
from webapp.labels.models import Label
from webapp.labels.stretches import labelled_stretches
from webapp.labels.ties import working_tie
from webapp.lithology.services import log_of, queue_names
from webapp.training.models import ModelInUse, ModelVersion, Task
from webapp.uploads.models import Revision, Upload
from webapp.wells.models import Project, Role

TRAIN = JobKind("train-lithology", "Training a lithology model for", Queue.TRAINING, timedelta(hours=6))


def vibration_logs(project: Project) -> QuerySet[Revision]:
    """The standing revision of each."""
    uploads = Upload.objects.filter(well__project=project, analysed__kind="vibration")
    revisions = Revision.objects.filter(pk__in=uploads.values("analysed"))
    return revisions.select_related("upload__well__project").order_by("upload__well__name", "upload")


def labelled_logs(project: Project) -> dict[Revision, LabelledLog]:
    wells = Label.objects.filter(well__project=project).values("well")
    return {
        revision: LabelledLog(
            log_of(revision),
            revision.upload.name,
            revision.upload.well.name,
            working_tie(revision),
            stretches,
        )
        for revision in vibration_logs(project).filter(upload__well__in=wells)
        if (stretches := labelled_stretches(revision))
    }


def are_samples(logs: Iterable[Revision]) -> bool:
    """The demo's simulated files, which alone have notes, can be downloaded and sent to any project."""
    samples = Upload.objects.filter(well__project__is_demo=True).exclude(note="")
    return all(samples.filter(sha256=log.upload.sha256).exists() for log in logs)


def last_training(project: Project) -> Job | None:
    jobs = project.jobs.filter(kind=TRAIN.name).order_by("pk")
    return jobs.filter(state__in=Job.ACTIVE).last() or jobs.last()


def usable_models(project: Project) -> QuerySet[ModelVersion]:
    """Its own, newest first. Only the demo's rock is simulated, so only it may use a shipped one."""
    owners = Q(project=project) | Q(project=None) if project.is_demo else Q(project=project)
    return ModelVersion.objects.filter(owners, task=Task.LITHOLOGY).order_by("-pk")


def ask_for_training(user: User, project: Project, network: NetworkName, window_s: float) -> Job:
    project.require(user, Role.ENGINEER)
    if len(wells_by_class(list(labelled_logs(project).values()))) < 2:
        raise InputError("Training needs vibration labelled with at least two rocks. Label some first.")
    with transaction.atomic():
        project.lock()
        if (job := last_training(project)) and job.is_active:
            raise InputError("A model is being trained already. Wait for it, or cancel it.")
        return submit(TRAIN, project, user, project.name, network=network, window_s=window_s)


@transaction.atomic
def use_model(user: User, project: Project, version: ModelVersion) -> None:
    """It names new logs as they arrive, and a job has it name each of those that are there."""
    project.require(user, Role.ENGINEER)
    project.lock()
    ModelInUse.objects.update_or_create(project=project, defaults={"version": version})
    for revision in vibration_logs(project):
        queue_names(user, revision)
