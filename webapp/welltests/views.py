from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render

from webapp.http import SignedInRequest
from webapp.predictions.models import Prediction
from webapp.training.models import Task
from webapp.welltests.records import analysis_of


def detail(request: SignedInRequest, pk: int) -> HttpResponse:
    prediction = get_object_or_404(Prediction.visible_to(request.user), task=Task.WELLTEST, pk=pk)
    context = {"prediction": prediction, "analysis": analysis_of(prediction)}
    return render(request, "welltests/detail.html", context)
