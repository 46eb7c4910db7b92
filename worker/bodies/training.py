"""Training a project's lithology model on its labelled logs."""

import tempfile
from pathlib import Path

from django.conf import settings

from ml.errors import InputError
from ml.lithology.blocks import grouped_examples, holds_out_wells
from ml.lithology.examples import Options
from ml.lithology.training import train_model
from webapp.training.lithology import are_samples, labelled_logs, use_model
from webapp.training.models import ModelVersion
from webapp.training.services import keep_model
from webapp.wells.models import Role
from worker.runner import Attempt


def train_lithology(attempt: Attempt) -> None:
    job, project = attempt.job, attempt.job.project
    if not project.allows(job.created_by, Role.ENGINEER):
        raise InputError(f"{job.created_by} is no longer an engineer here. Start the training anew.")
    attempt.progress(0, "Gathering the labelled vibration")
    logs = labelled_logs(project)
    labelled = list(logs.values())
    number = ModelVersion.objects.filter(project=project).count() + 1
    options = Options(
        network=job.arguments["network"],
        window_s=job.arguments["window_s"],
        name=f"{project.name}, model {number}",
        simulated=are_samples(logs),
    )
    with tempfile.TemporaryDirectory(dir=settings.DATA_DIR / "incoming") as scratch:
        path = Path(scratch, "model.safetensors")
        train_model(grouped_examples(labelled, options.window_s), options, path, attempt.progress)
        with attempt.finishing():
            version = keep_model("lithology", path, project, grouped_by_wells=holds_out_wells(labelled))
            if not version.weakness and project.allows(job.created_by, Role.ENGINEER):
                use_model(job.created_by, project, version)
