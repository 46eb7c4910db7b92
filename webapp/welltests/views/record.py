"""A gauge record as a whole: marking a period on it, and its readings close up."""

import numpy as np
from django import forms
from django.http import Http404, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render

from ml.errors import InputError
from ml.formats.reading import Gauge
from ml.formats.store import load_reading
from ml.formats.units import HOUR
from ml.types import Floats
from webapp.display import System, system_of
from webapp.http import SignedInRequest
from webapp.jobs.models import Job
from webapp.plots import thinned
from webapp.uploads.models import Revision, Upload
from webapp.wells.models import Role
from webapp.welltests import services
from webapp.welltests.figures.history import bare_history
from webapp.welltests.forms import MarkForm
from webapp.welltests.models import Marking
from webapp.welltests.scales import pressure_unit


class WindowForm(forms.Form):
    first = forms.FloatField()
    last = forms.FloatField()
    units = forms.ChoiceField(choices=[("field", "Field"), ("metric", "Metric")])


def mark(request: SignedInRequest, pk: int) -> HttpResponse:
    upload = get_object_or_404(Upload.visible_to(request.user), pk=pk)
    revision, system = upload.last_read, system_of(request)
    if revision is None or revision.kind != "gauge" or revision.needs_input:
        return redirect(upload)
    gauge = _gauge(revision)
    form = MarkForm(request.POST if request.method == "POST" else None, float(gauge.time[-1]))
    if form.is_bound:
        upload.well.project.require(request.user, Role.ENGINEER)
    if form.is_valid():
        try:
            number = services.mark(request.user, upload, form.period()).revision.number
            return redirect(f"{request.path}?revision={number}")
        except InputError as error:
            form.add_error(None, str(error))
    marking = Marking.objects.filter(revision=upload.latest, period__isnull=False).first()
    if marking and request.GET.get("revision") != str(marking.revision.number):
        marking = None
    if marking and marking.revision.job.state == Job.State.DONE:
        return redirect(marking.revision.predictions.defer("result").filter(supersedes=None).latest("pk"))
    if marking and marking.period:
        form.initial = marking.period | {
            edge: round(marking.period[edge] / HOUR, 6) for edge in ("start", "end")
        }
    unit = pressure_unit(gauge.unit is not None, system)
    context = {
        "upload": upload,
        "revision": revision,
        "form": form,
        "job": marking.revision.job if marking else None,
        "figure": bare_history(*_readings(gauge, slice(None), system), unit, not gauge.is_change),
        "may_adjust": upload.well.project.allows(request.user, Role.ENGINEER),
    }
    return render(request, "welltests/mark.html", context)


def pressures(request: SignedInRequest, pk: int, number: int) -> HttpResponse:
    """The readings between two hours, for a plot that has been zoomed."""
    revision = get_object_or_404(Revision.visible_to(request.user), upload=pk, number=number, kind="gauge")
    window = WindowForm(request.GET)
    if not window.is_valid():
        return JsonResponse({"detail": "Give first and last in hours, and units."}, status=400)
    gauge, asked = _gauge(revision), window.cleaned_data
    first, last = np.searchsorted(gauge.time, [asked["first"] * HOUR, asked["last"] * HOUR]).tolist()
    time_h, pressure = _readings(gauge, slice(max(first - 1, 0), last + 1), asked["units"])
    return JsonResponse({"hours": time_h.tolist(), "pressure": pressure.tolist()})


def _gauge(revision: Revision) -> Gauge:
    gauge = load_reading(revision.reading_folder).data
    if not isinstance(gauge, Gauge):
        raise Http404
    return gauge


def _readings(gauge: Gauge, rows: slice, system: System) -> tuple[Floats, Floats]:
    kept = thinned(gauge.pressure[rows], 800)
    unit = pressure_unit(gauge.unit is not None, system)
    return gauge.time[rows][kept] / HOUR, unit.from_si(gauge.pressure[rows][kept])
