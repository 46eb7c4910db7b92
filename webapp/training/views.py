from collections import defaultdict

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from ml.errors import InputError
from ml.learning.card import TASKS
from ml.lithology.blocks import LabelledLog, holds_out_wells, wells_by_class
from ml.lithology.preprocessing import hertz
from ml.lithology.sensor import sample_rate
from webapp.http import SignedInRequest
from webapp.jobs.models import Job
from webapp.labels.models import Label
from webapp.lithology.palette import fills
from webapp.lithology.services import NAME_ROCK
from webapp.training import lithology
from webapp.training.figures import confusion_figure
from webapp.training.forms import TrainingForm
from webapp.training.models import ModelInUse, ModelVersion
from webapp.training.services import project_model, shipped_model
from webapp.wells.models import Project, Role

LOGS_LISTED = 12


def index(request: SignedInRequest) -> HttpResponse:
    chosen = ModelInUse.objects.filter(project__members=request.user).select_related("version")
    in_use = [*map(shipped_model, TASKS), *(each.version for each in chosen)]
    versions = ModelVersion.visible_to(request.user).select_related("project").order_by("-task", "-pk")
    return render(request, "training/index.html", {"versions": versions, "in_use": in_use})


def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    version = get_object_or_404(ModelVersion.visible_to(request.user), pk=pk)
    evaluations = [
        {
            "evaluation": evaluation,
            "name": f"confusion-{number}",
            "figure": confusion_figure(scores := evaluation.confusion),
            "rows": zip(
                scores.classes, scores.support, scores.precision, scores.recall, scores.f1, strict=True
            ),
        }
        for number, evaluation in enumerate(version.card.evaluations)
    ]
    context = {"version": version, "evaluations": evaluations}
    if project := version.project:
        context |= {
            "in_use": project_model(project),
            "may_use": project.allows(request.user, Role.ENGINEER),
        }
    return render(request, "training/model.html", context)


def project_card(request: SignedInRequest, pk: int) -> HttpResponse:
    """The project page fetches this afterwards, as it reads the tie of every labelled log."""
    project = get_object_or_404(Project.visible_to(request.user), pk=pk)
    revisions, labelled = list(lithology.vibration_logs(project)), lithology.labelled_logs(project)
    logs = list(labelled.values())
    seconds: defaultdict[str, float] = defaultdict(float)
    for span in (span for log in logs for span in log.stretches):
        seconds[span.label] += span.end - span.start
    names, wells = [rock.name for rock in project.rocks.all()], wells_by_class(logs)
    fill, job = fills(names), lithology.last_training(project)
    by_depth = set(Label.objects.filter(well__project=project, log=None).values_list("well", flat=True))
    context = {
        "project": project,
        "classes": [(name, fill[name], seconds[name], wells[name]) for name in names],
        "most_s": max([*seconds.values(), 1]),
        "can_train": len(wells) > 1,
        "holds_out_wells": holds_out_wells(logs),
        "slowest": _slowest(logs),
        "has_logs": bool(revisions),
        "unlabelled": [(r.upload, r.upload.well_id in by_depth) for r in revisions if r not in labelled][
            :LOGS_LISTED
        ],
        "job": job if job and job.state != Job.State.DONE else None,
        "naming": project.jobs.filter(kind=NAME_ROCK.name, state__in=Job.ACTIVE).count(),
        "form": TrainingForm(initial=job.arguments if job else None),
        "in_use": project_model(project),
        "versions": lithology.usable_models(project),
        "may_train": project.allows(request.user, Role.ENGINEER),
    }
    return render(request, "training/project.html", context)


@require_POST
def train(request: SignedInRequest, pk: int) -> HttpResponse:
    project = get_object_or_404(Project.visible_to(request.user), pk=pk)
    form = TrainingForm(request.POST)
    try:
        if not form.is_valid():
            raise InputError("Choose one of the networks, and a window of 0.1 to 60 s.")
        lithology.ask_for_training(request.user, project, **form.cleaned_data)
    except InputError as error:
        messages.error(request, str(error))
    return redirect(project)


@require_POST
def use(request: SignedInRequest, pk: int, version_pk: int) -> HttpResponse:
    project = get_object_or_404(Project.visible_to(request.user), pk=pk)
    version = get_object_or_404(lithology.usable_models(project), pk=version_pk)
    lithology.use_model(request.user, project, version)
    messages.info(request, f"{version.name} now names the rock in this project's logs.")
    return redirect(project)


def _slowest(logs: list[LabelledLog]) -> tuple[str, str] | None:
    """The name and rate of a log that would hold the model to less than the others record."""
    rates = sorted((sample_rate(each.log), each.name) for each in logs)
    return (rates[0][1], hertz(rates[0][0])) if rates and rates[0][0] < 0.9 * rates[-1][0] else None
