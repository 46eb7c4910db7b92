from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from ml.learning.card import TASKS
from webapp.http import SignedInRequest
from webapp.training.figures import confusion_figure
from webapp.training.models import ModelVersion
from webapp.training.services import shipped_model


def index(request: SignedInRequest) -> HttpResponse:
    in_use = [shipped_model(task) for task in TASKS]
    versions = ModelVersion.visible_to(request.user).order_by("-task", "-pk")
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
    return render(request, "training/model.html", {"version": version, "evaluations": evaluations})
